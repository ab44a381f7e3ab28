// Applies a command's actions, each at most once, even if the service worker is killed between any two lines.
import type { Action } from '../../engine/run/actions.ts';
import { DISCONNECTED, pause } from '../../protocol/rpc.ts';
import type { TabSnapshot } from '../../protocol/engine.ts';
import type { SettleState, PageState } from '../../protocol/page.ts';
import { fail } from '../../model/result.ts';
import { requireSite } from './access.ts';
import { callEngine } from '../engine.ts';
import { writeJournal, type Journal } from './journal.ts';
import { callPage, fromPage, readTab, sendToPage } from './pages.ts';
import { watchTab } from './settling.ts';

const WAIT_MS = 15_000;
/** A frame of another origin changes without the top one knowing, so the page is read this often anyway. */
const LOOK_AGAIN_MS = 1000;

export const waitMsOf = ({ command }: Journal): number => command.limits?.waitMs ?? WAIT_MS;

export function settle(journal: Journal, timeoutMs = waitMsOf(journal)): Promise<SettleState> {
  return watchTab(journal.command.tabId).settle(journal.site, timeoutMs);
}

export async function readSite({ command, site }: Journal, hold = false): Promise<TabSnapshot> {
  const reading = await readTab(command.tabId, hold);
  requireSite(site, reading[0].url);
  return reading;
}

/** Waits until the page differs from its last reading and has settled again. */
export async function awaitNextState(journal: Journal, deadline: number): Promise<SettleState> {
  const { tabId } = journal.command;
  const left = (): number => Math.max(0, deadline - Date.now());
  await sendToPage({ tabId, frameId: 0 }, 'awaitChange', { timeoutMs: Math.min(left(), LOOK_AGAIN_MS) });
  return settle(journal, left());
}

/**
 * The engine finds the element in a snapshot, so an action's selector means what a field's does. Gives nothing if,
 * on a second look, the page shows all of `instead` in its place.
 */
async function findElement(journal: Journal, selector: string, deadline: number, instead: string[] = []) {
  for (let looks = 0; ; looks++) {
    const reading = await readSite(journal, true);
    const find = (wanted: string) =>
      callEngine('find', { reading, selector: wanted }, journal.command.limits?.evaluationMs);
    const place = await find(selector);
    if (place) return { reading, frame: reading[place.frame]!, position: place.position };
    if (looks && instead.length && (await Promise.all(instead.map(find))).every(Boolean)) return undefined;
    if (Date.now() >= deadline)
      fail(
        'target_missing',
        `The page shows nothing that matches "${selector}".`,
        'Reload it, check that you are signed in, and try again.',
      );
    await awaitNextState(journal, deadline);
  }
}

const stepOf = ({ command }: Journal, index: number): string => `${command.id}/${index}`;

/** Returns the page as it was before, if something was done to it. */
async function apply(
  journal: Journal,
  action: Action,
  index: number,
  ready: string[],
): Promise<TabSnapshot | undefined> {
  const { tabId } = journal.command;
  if (action.type === 'wait') {
    // With a selector, `ms` is how long to wait for it.
    if (action.selector)
      await findElement(journal, action.selector, Date.now() + (action.ms ?? waitMsOf(journal)));
    else await pause(action.ms ?? 0);
    return undefined;
  }
  const deadline = Date.now() + waitMsOf(journal);
  do {
    const instead = action.type === 'click' ? ready : [];
    const found = await findElement(journal, action.selector ?? ':root', deadline, instead);
    if (!found) return undefined;
    const { reading, frame, position } = found;
    const { frameId, documentId, serial } = frame;
    await watchTab(tabId).arm(frameId);
    journal.sent = { index, frameId, documentId };
    await writeJournal(journal);
    const request = { step: stepOf(journal, index), reading: { documentId, serial }, position, action };
    const answer = await sendToPage({ tabId, frameId }, 'act', request);
    // A click that leaves the page may take the answer with it.
    if ((!answer.ok && answer.problem.code === DISCONNECTED) || fromPage(answer)) return reading;
  } while (Date.now() < deadline);
  fail(
    'target_missing',
    `The page keeps replacing "${action.selector}".`,
    'Try again when it has calmed down.',
  );
}

/** An action is sent again only if the very document that it was meant for says that it never came. */
async function firstUnapplied(journal: Journal): Promise<number> {
  if (!journal.sent) return 0;
  const { index, frameId, documentId } = journal.sent;
  const page = await sendToPage({ tabId: journal.command.tabId, frameId }, 'describe', {});
  const missed =
    page.ok && page.value.documentId === documentId && !page.value.steps.includes(stepOf(journal, index));
  return missed ? index : index + 1;
}

/** A page that keeps still after an action may yet be waiting for its rows, with the old ones on show. */
async function awaitEffect(journal: Journal, before: TabSnapshot): Promise<PageState> {
  const frame = { tabId: journal.command.tabId, frameId: journal.sent!.frameId };
  const effect = await sendToPage(frame, 'awaitEffect', { timeoutMs: waitMsOf(journal) });
  if (effect.ok && effect.value === 'prompt') return 'settled';
  const calm = await settle(journal);
  // What changes in a frame of another origin is not seen from this one.
  return calm === 'settled' && effect.ok && effect.value === 'none' && before.length === 1
    ? 'no_effect'
    : calm;
}

/** Only in a page that has been used can a button be gone because it was pressed. */
async function isUsed({ command: { tabId } }: Journal): Promise<boolean> {
  return fromPage(await callPage({ tabId, frameId: 0 }, 'describe', {})).used;
}

/**
 * A loaded page that needs no action is read at once. `ready` are the selectors that show the actions' work to be
 * done, and `before` is the page ahead of the last one.
 */
export async function applyActions(
  journal: Journal,
  actions: Action[],
  ready: string[],
  loading: boolean,
): Promise<{ standing: PageState; before?: TabSnapshot }> {
  let calm = loading || journal.sent ? await settle(journal) : 'settled';
  const done = ready.length && !journal.sent && (await isUsed(journal)) ? ready : [];
  let [before, last]: (TabSnapshot | undefined)[] = [];
  for (let index = await firstUnapplied(journal); index < actions.length; index++) {
    last = await apply(journal, actions[index]!, index, done);
    before = last ?? before;
    calm = await settle(journal);
  }
  return { standing: last && calm === 'settled' ? await awaitEffect(journal, last) : calm, before };
}
