// Shows evidence in a tab that still has the page.
import browser from 'webextension-polyfill';
import type { EvidenceRequest } from '../protocol/panel.ts';
import { attempt, fail, unwrap, type Result } from '../model/result.ts';
import { readBatchInfo } from '../store/runs/runs.ts';
import { readSession, writeSession } from '../store/session.ts';
import { callEngine } from './engine.ts';
import { fromPage, readTab, sendToPage, type Frame } from './tabs/pages.ts';
import { withLease } from './tabs/step.ts';

const LIT = 'highlight';
const SEE_SAVED = 'See it in the saved page.';

/** Runs requests in order, so that a slow one never replaces the highlight of a later one. */
const inTurn = <T>(work: () => Promise<T>): Promise<T> => navigator.locks.request(LIT, work);

async function clear(): Promise<void> {
  const frames = (await readSession<Frame[]>(LIT)) ?? [];
  await Promise.all([
    ...frames.map((frame) => sendToPage(frame, 'release', {})),
    writeSession(LIT, undefined),
  ]);
}

async function light(tabId: number, request: EvidenceRequest): Promise<void> {
  const reading = await readTab(tabId, true);
  await writeSession(
    LIT,
    reading.map(({ frameId }): Frame => ({ tabId, frameId })),
  );
  const { frame, marks } = await callEngine('locate', { ...request, reading });
  const { frameId, documentId, serial } = reading[frame]!;
  const lit = await sendToPage({ tabId, frameId }, 'highlight', { reading: { documentId, serial }, marks });
  if (!fromPage(lit)) fail('page_changed', 'The page is changing under this value.', SEE_SAVED);
}

export function showEvidence(request: EvidenceRequest, activate: boolean): Promise<{ tabId: number }> {
  return inTurn(async () => {
    const [batch, tabs] = await Promise.all([
      readBatchInfo(request.runId, request.batch),
      chrome.tabs.query({}),
    ]);
    // A frozen tab answers nothing until it is brought to the front.
    const showing = tabs.filter(
      ({ url, discarded, frozen }) => url && url === batch?.url && !discarded && (activate || !frozen),
    );
    let failed: Result<void> | undefined;
    await clear();
    for (const { id, windowId, frozen } of showing.sort((a, b) => Number(b.active) - Number(a.active))) {
      const tabId = id!;
      if (frozen) await browser.tabs.update(tabId, { active: true });
      const result = await attempt(() => withLease(tabId, () => light(tabId, request)));
      if (result.ok) {
        if (activate)
          await Promise.all([
            browser.tabs.update(tabId, { active: true }),
            browser.windows.update(windowId, { focused: true }),
          ]);
        return { tabId };
      }
      failed ??= result;
      await clear();
    }
    if (failed) unwrap(failed);
    fail('page_gone', 'No open tab shows this page any more.', SEE_SAVED);
  });
}

export function clearEvidence(): Promise<void> {
  return inTurn(clear);
}
