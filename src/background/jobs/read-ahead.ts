// Reading a tab before its capture is asked for, and the fresh snapshot by which that capture confirms it.
import { attempt, type Result } from '../../model/result.ts';
import type { Command } from '../../protocol/command.ts';
import type { StepAnswer } from '../../protocol/job.ts';
import type { Reading } from '../../protocol/page.ts';
import { callJob } from '../engine.ts';
import { requireAccess } from '../tabs/access.ts';
import { isWatched } from '../tabs/settling.ts';
import { readView, withLease } from '../tabs/step.ts';
import { readsWholeList } from './crawls.ts';
import { actionsOf, checkPage, fingerprintOf, jobsOf } from './preflight.ts';

/** The latest command that was read ahead, and so has passed its preflight. */
let expected: { tabId: number; fingerprint: string } | undefined;
let commandsUnderWay = 0;

export function readAsItStands(tabId: number, what: Reading = {}): Promise<StepAnswer> {
  return withLease(tabId, () => readView(tabId, 'settled', false, what));
}

/** Only a page at rest is read ahead, and only for a command that would do nothing to it. */
export async function readAhead(command: Command): Promise<void> {
  const { tabId } = command;
  const [jobs, { url, loading }] = await Promise.all([jobsOf(command), requireAccess(tabId)]);
  const goesOn = actionsOf(command, jobs).length > 0 || jobs.some((job) => readsWholeList(command, job));
  if (goesOn || loading || commandsUnderWay || isWatched(tabId)) return;
  checkPage(command, jobs, url);
  const fingerprint = fingerprintOf(command);
  expected = { tabId, fingerprint };
  const first = await readAsItStands(tabId, { isAhead: true, isPageOnly: true });
  if (first.snapshot) await callJob('readAhead', { command, fingerprint, jobs, actions: [], url, first });
}

/** Every command goes through here. The one that was read ahead has its snapshot taken while it is checked again. */
export async function withConfirmation<T>(
  command: Command,
  work: (confirming?: Promise<Result<StepAnswer>>) => Promise<T>,
): Promise<T> {
  const { tabId } = command;
  const isExpected = expected?.tabId === tabId && expected.fingerprint === fingerprintOf(command);
  expected = undefined;
  commandsUnderWay++;
  try {
    return await work(isExpected ? attempt(() => readAsItStands(tabId, { isPageOnly: true })) : undefined);
  } finally {
    commandsUnderWay--;
  }
}
