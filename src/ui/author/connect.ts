import browser from 'webextension-polyfill';
import { PORTS } from '../../protocol/picker.ts';
import { ask } from '../extension.ts';

/** Starts a script in the tab. It works until the port is disconnected, or `onEnd` says that its page went away. */
export async function connectTo<Event>(
  script: keyof typeof PORTS,
  tabId: number,
  onEvent: (event: Event) => void,
  onEnd?: () => void,
): Promise<browser.Runtime.Port> {
  await ask('injectAuthoring', { tabId, script });
  const port = browser.tabs.connect(tabId, { name: PORTS[script] });
  port.onMessage.addListener((event) => onEvent(event as Event));
  port.onDisconnect.addListener(() => {
    onEnd?.();
    // Chrome logs an error that nobody has looked at, and a page that was left is no error here.
    return chrome.runtime.lastError;
  });
  return port;
}
