import browser from 'webextension-polyfill';

/**
 * Starts a session for each port of this name that the extension opens. Its signal ends it when the port closes,
 * the page is left, or a newer port takes over.
 */
export function onSession(
  name: string,
  start: (port: browser.Runtime.Port, signal: AbortSignal) => void,
): void {
  // Each injection runs the script again, and an instance from before the extension was reloaded has lost its id.
  const world = globalThis as Record<symbol, typeof browser.runtime | undefined>;
  if (world[Symbol.for(name)]?.id) return;
  const runtime = (world[Symbol.for(name)] = browser.runtime);
  let latest: AbortController | undefined;
  runtime.onConnect.addListener((port) => {
    if (port.name !== name || port.sender?.id !== runtime.id) return;
    latest?.abort();
    const session = (latest = new AbortController());
    const end = (): void => session.abort();
    port.onDisconnect.addListener(end);
    addEventListener('pagehide', (event) => event.isTrusted && end(), { signal: session.signal });
    start(port, session.signal);
  });
}
