// The one way to open a tab for a job, and to close it.
import browser from 'webextension-polyfill';
import { pause } from '../../protocol/rpc.ts';
import { readSession, writeActivity, writeSession } from '../../store/session.ts';
import { getTab } from './access.ts';
import { restrictSites } from './site-restrictions.ts';
import { unregisterProbes } from './early-probe.ts';

const BLANK = 'about:blank';
const CHECK_MS = 20;
const OWNER = 'own-tab:';
/** A window that lacks the focus opens behind the others, and counts as hidden. It is wide, so that sites keep their desktop layout. */
const OWN_WINDOW = { focused: true, width: 1100, height: 700 };

/** Who a tab of ours was opened for. What happens in such a tab is not the user signing in. */
const ownerKey = (tabId: number): string => OWNER + tabId;
export const isOwnTab = async (tabId: number): Promise<boolean> => !!(await readSession(ownerKey(tabId)));

async function create(visible: boolean): Promise<number> {
  const inWindow = async (options: browser.Windows.CreateCreateDataType): Promise<browser.Tabs.Tab> =>
    (await browser.windows.create({ url: BLANK, ...options })).tabs![0]!;
  // Only a visible tab loads rows as it is scrolled. A window of its own leaves the user's tab where it is.
  if (visible) return (await inWindow(OWN_WINDOW)).id!;
  // On macOS the browser runs on without a window.
  const tab = browser.tabs
    .create({ url: BLANK, active: false })
    .catch(() => inWindow({ focused: false, state: 'minimized' }));
  return (await tab).id!;
}

export async function showInOwnWindow(tabId: number): Promise<void> {
  await browser.windows.create({ tabId, ...OWN_WINDOW });
}

/** `id` names the request, so that one which is sent again gets the same tab. */
export async function openTab(id: string, visible: boolean, sites?: string[]): Promise<number> {
  const known = await readSession<number>(`opened:${id}`);
  if (known !== undefined) return known;
  const tabId = await create(visible);
  await Promise.all([
    writeSession(`opened:${id}`, tabId),
    writeSession(ownerKey(tabId), id),
    restrictSites(tabId, sites),
    // A tab that nobody has looked at is the first that Chrome unloads when memory is short.
    browser.tabs.update(tabId, { autoDiscardable: false, muted: true }),
  ]);
  // The blank page's arrival must not be taken for that of the first real one.
  while ((await getTab(tabId)).status !== 'complete') await pause(CHECK_MS);
  return tabId;
}

export async function closeTab(tabId: number): Promise<void> {
  const id = await readSession<string>(ownerKey(tabId));
  await Promise.allSettled([
    browser.tabs.remove(tabId),
    writeActivity(tabId, undefined),
    restrictSites(tabId, undefined),
  ]);
  await Promise.all([writeSession(`opened:${id}`, undefined), writeSession(ownerKey(tabId), undefined)]);
  if (!(await chrome.storage.session.getKeys()).some((key) => key.startsWith(OWNER)))
    await unregisterProbes();
}
