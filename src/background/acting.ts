// Applies a command's actions, each at most once, even if the service worker is killed between any two lines.
import type { Action } from '../engine/formats/actions.ts';
import { DISCONNECTED, pause } from '../protocol/calls.ts';
import type { TabReading } from '../protocol/engine.ts';
import type { Calm } from '../protocol/page.ts';
import { fail } from '../protocol/result.ts';
import { requireSite } from './access.ts';
import { callEngine } from './engine.ts';
import { writeJournal, type Journal } from './journal.ts';
import { fromPage, readTab, sendToPage } from './pages.ts';
import { watchTab } from './settling.ts';

const WAIT_MS = 15_000;
/** A frame of another origin changes without the top one knowing, so the page is read this often anyway. */
const LOOK_AGAIN_MS = 1000;

export const waitMsOf = ({ command }: Journal): number => command.limits?.waitMs ?? WAIT_MS;

export function settle(journal: Journal, timeoutMs = waitMsOf(journal)): Promise<Calm> {
  return watchTab(journal.command.tabId).settle(journal.site, timeoutMs);
}

export async function readSite({ command, site }: Journal, hold = false): Promise<TabReading> {
  const reading = await readTab(command.tabId, hold);
  requireSite(site, reading[0].url);
  return reading;
}

/** Waits until the page differs from its last reading and has settled again. */
export async function awaitNextState(journal: Journal, deadline: number): Promise<Calm> {
  const { tabId } = journal.command;
  const left = (): number => Math.max(0, deadline - Date.now());
  await sendToPage({ tabId, frameId: 0 }, 'awaitChange', { timeoutMs: Math.min(left(), LOOK_AGAIN_MS) });
  return settle(journal, left());
}

/** The engine finds the element in a snapshot, so an action's selector means what a field's does. */
async function findElement(journal: Journal, selector: string, deadline: number) {
  for (;;) {
    const reading = await readSite(journal, true);
    const place = await callEngine('find', { reading, selector }, journal.command.limits?.evaluationMs);
    if (place) return { frame: reading[place.frame]!, position: place.position };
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

async function apply(journal: Journal, action: Action, index: number): Promise<void> {
  const { tabId } = journal.command;
  if (action.type === 'wait') {
    // With a selector, `ms` is how long to wait for it.
    if (action.selector)
      await findElement(journal, action.selector, Date.now() + (action.ms ?? waitMsOf(journal)));
    else await pause(action.ms ?? 0);
    return;
  }
  const deadline = Date.now() + waitMsOf(journal);
  do {
    const { frame, position } = await findElement(journal, action.selector ?? ':root', deadline);
    const { frameId, documentId, serial } = frame;
    await watchTab(tabId).arm(frameId);
    journal.sent = { index, frameId, documentId };
    await writeJournal(journal);
    const request = { step: stepOf(journal, index), reading: { documentId, serial }, position, action };
    const answer = await sendToPage({ tabId, frameId }, 'act', request);
    // A click that leaves the page may take the answer with it.
    if ((!answer.ok && answer.problem.code === DISCONNECTED) || fromPage(answer)) return;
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

/** A loaded page that needs no action is read at once. */
export async function applyActions(journal: Journal, actions: Action[], loading: boolean): Promise<Calm> {
  let calm = loading || journal.sent ? await settle(journal) : 'settled';
  for (let index = await firstUnapplied(journal); index < actions.length; index++) {
    await apply(journal, actions[index]!, index);
    calm = await settle(journal);
  }
  return calm;
}
