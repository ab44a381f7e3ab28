// Applies a command's actions, each at most once, even if the service worker is killed between any two lines.
import type { Action } from '../../engine/run/actions.ts';
import { DISCONNECTED, pause } from '../../protocol/rpc.ts';
import { fail } from '../../model/result.ts';
import { requireSite } from './access.ts';
import { callEngine } from '../engine.ts';
import { callPage, fromPage, readTab, sendToPage } from './pages.ts';
import { watchTab } from './settling.ts';
import type { PageState, TabStep } from '../../engine/job/host.ts';
import type { StepRequest } from '../../protocol/job.ts';
import { writeSession, readSession } from '../../store/session.ts';

/** A frame of another origin changes without the top one knowing, so the page is read this often anyway. */
const LOOK_AGAIN_MS = 1000;

/** A step that applies actions. `site` is where the tab stood when it began. */
type Acting = Pick<StepRequest, 'id' | 'tabId' | 'waitMs'> & { site: string };

/** The last action that may have been applied, and the document that it was sent to. */
interface Sent {
  stepId: string;
  index: number;
  frameId: number;
  documentId: string;
}

/** The journal is kept in session storage, which outlives the service worker. */
export const journalKey = (tabId: number): string => `acting:${tabId}`;

const settle = ({ tabId, site, waitMs }: Acting, timeoutMs = waitMs): Promise<PageState> =>
  watchTab(tabId).settle(site, timeoutMs);

/**
 * The engine finds the element in a snapshot, so an action's selector means what a field's does. Gives nothing if,
 * on a second look, the page shows all of `instead` in its place.
 */
async function findElement(acting: Acting, selector: string, deadline: number, instead: string[] = []) {
  const left = (): number => Math.max(0, deadline - Date.now());
  for (let looks = 0; ; looks++) {
    const reading = await readTab(acting.tabId, true);
    requireSite(acting.site, reading[0].url);
    const find = (wanted: string) => callEngine('find', { reading, selector: wanted });
    const found = await find(selector);
    if (found) return { frame: reading[found.frame]!, position: found.position, frames: reading.length };
    if (looks && instead.length && (await Promise.all(instead.map(find))).every(Boolean)) return undefined;
    if (!left())
      fail(
        'target_missing',
        `The page shows nothing that matches "${selector}".`,
        'Reload it, check that you are signed in, and try again.',
      );
    await watchTab(acting.tabId).awaitChange(Math.min(left(), LOOK_AGAIN_MS));
    await settle(acting, left());
  }
}

/** If something was done to the page, says in which frame, and how many frames were read apart. */
async function apply(acting: Acting, action: Action, index: number, doneIfShown: string[]) {
  const { id, tabId, waitMs } = acting;
  if (action.type === 'wait') {
    // With a selector, `ms` is how long to wait for it.
    if (action.selector) await findElement(acting, action.selector, Date.now() + (action.ms ?? waitMs));
    else await pause(action.ms ?? 0);
    return undefined;
  }
  const deadline = Date.now() + waitMs;
  do {
    const found = await findElement(
      acting,
      action.selector ?? ':root',
      deadline,
      action.type === 'click' ? doneIfShown : [],
    );
    if (!found) return undefined;
    const { frameId, documentId, serial } = found.frame;
    await watchTab(tabId).arm(frameId);
    await writeSession(journalKey(tabId), { stepId: id, index, frameId, documentId } satisfies Sent);
    const request = {
      step: `${id}/${index}`,
      reading: { documentId, serial },
      position: found.position,
      action,
    };
    const answer = await sendToPage({ tabId, frameId }, 'act', request);
    // A click that leaves the page may take the answer with it.
    if ((!answer.ok && answer.problem.code === DISCONNECTED) || fromPage(answer))
      return { frameId, frames: found.frames };
  } while (Date.now() < deadline);
  fail(
    'target_missing',
    `The page keeps replacing "${action.selector}".`,
    'Try again when it has calmed down.',
  );
}

/** An action is sent again only if the very document that it was meant for says that it never came. */
async function firstUnapplied(tabId: number, { stepId, index, frameId, documentId }: Sent): Promise<number> {
  const page = await sendToPage({ tabId, frameId }, 'describe', {});
  const missed =
    page.ok && page.value.documentId === documentId && !page.value.steps.includes(`${stepId}/${index}`);
  return missed ? index : index + 1;
}

/** Only in a page that has been used can a button be gone because it was pressed. */
async function isUsed(tabId: number): Promise<boolean> {
  return fromPage(await callPage({ tabId, frameId: 0 }, 'describe', {})).used;
}

export async function applyActions(
  acting: Acting,
  { actions, doneIfShown }: Extract<TabStep, { type: 'act' }>,
): Promise<{ state: PageState; noEffect?: boolean }> {
  const { id, tabId, waitMs } = acting;
  const journal = await readSession<Sent>(journalKey(tabId));
  const sent = journal?.stepId === id ? journal : undefined;
  let state = sent ? await settle(acting) : 'settled';
  const done = doneIfShown.length && !sent && (await isUsed(tabId)) ? doneIfShown : [];
  let last: Awaited<ReturnType<typeof apply>>;
  for (let index = sent ? await firstUnapplied(tabId, sent) : 0; index < actions.length; index++) {
    last = await apply(acting, actions[index]!, index, done);
    state = await settle(acting);
  }
  if (!last || state !== 'settled') return { state };
  // A page that keeps still after an action may yet be waiting for its rows, with the old ones on show.
  const effect = await sendToPage({ tabId, frameId: last.frameId }, 'awaitEffect', { timeoutMs: waitMs });
  if (effect.ok && effect.value === 'prompt') return { state };
  // What changes in a frame of another origin is not seen from this one.
  return { state: await settle(acting), noEffect: effect.ok && effect.value === 'none' && last.frames === 1 };
}
