// A page's first scripts run before anything can be injected, so the probe is registered for the sites that our own tabs open.
// oxlint-disable-next-line import/default -- only the name of the built file
import probeScript from '../../content/probe/probe-script.ts?script&iife';

const PREFIX = 'probe ';

/** What this service worker has registered, and need not ask Chrome about. */
const registered = new Set<string>();

const inTurn = (work: () => Promise<void>): Promise<void> => navigator.locks.request('early-probe', work);

export function registerProbe(sitePattern: string): Promise<void> {
  const id = PREFIX + sitePattern;
  return inTurn(async () => {
    if (registered.has(id) || (await chrome.scripting.getRegisteredContentScripts({ ids: [id] })).length)
      return;
    const script = {
      id,
      matches: [sitePattern],
      js: [probeScript],
      allFrames: true,
      persistAcrossSessions: false,
    };
    await chrome.scripting.registerContentScripts([{ ...script, runAt: 'document_start', world: 'MAIN' }]);
    registered.add(id);
  });
}

/** For when the last tab of our own has closed. */
export function unregisterProbes(): Promise<void> {
  return inTurn(async () => {
    registered.clear();
    const ids = (await chrome.scripting.getRegisteredContentScripts())
      .map(({ id }) => id)
      .filter((id) => id.startsWith(PREFIX));
    if (ids.length) await chrome.scripting.unregisterContentScripts({ ids });
  });
}
