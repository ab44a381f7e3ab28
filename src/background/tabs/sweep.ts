// Has a page scroll through one of its grids, and reads the page with all that the grid has shown.
import type { TabSnapshot } from '../../protocol/engine.ts';
import type { SweepRequest, Swept } from '../../protocol/page.ts';
import { isOwnTab, showInOwnWindow } from './open.ts';
import { fromPage, readTab, sendToPage, type Frame } from './pages.ts';
import { getTab } from './access.ts';
import { siteOf } from './own-refusal.ts';

/** A sweep may take minutes, so the page is asked again and again, and answers each time within this. */
const ASK_AGAIN_MS = 5000;
/** The user is waiting for a suggestion. */
const SUGGESTION_WAIT_MS = 2000;

async function awaitSweep(frame: Frame, request: Omit<SweepRequest, 'timeoutMs'>): Promise<Swept> {
  const site = siteOf((await getTab(frame.tabId)).url ?? '');
  for (;;) {
    const swept = fromPage(await sendToPage(frame, 'sweep', { ...request, site, timeoutMs: ASK_AGAIN_MS }));
    if (swept !== 'working') return swept;
  }
}

/** A hidden tab draws nothing, so one of our own is brought into sight. The user's is left where it is. */
export async function sweepGrid(frame: Frame, request: Omit<SweepRequest, 'timeoutMs'>): Promise<Swept> {
  const swept = await awaitSweep(frame, request);
  if (swept !== 'hidden' || !(await isOwnTab(frame.tabId))) return swept;
  await showInOwnWindow(frame.tabId);
  await sendToPage(frame, 'awaitVisible', { timeoutMs: ASK_AGAIN_MS });
  return awaitSweep(frame, request);
}

/** The page as it stands, but with every column of a grid that draws only those in sight. */
export async function readWithAllColumns(tabId: number): Promise<TabSnapshot> {
  const plain = await readTab(tabId);
  const frame = plain.find(({ narrowedGrid }) => narrowedGrid !== undefined);
  if (!frame) return plain;
  const step = crypto.randomUUID();
  const swept = await awaitSweep(
    { tabId, frameId: frame.frameId },
    {
      step,
      position: frame.narrowedGrid!,
      rows: 0,
      goOn: false,
      mayGrow: false,
      watchesUser: false,
      waitMs: SUGGESTION_WAIT_MS,
    },
  );
  return swept === 'done' ? readTab(tabId, false, { swept: step }) : plain;
}
