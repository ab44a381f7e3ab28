// Notes the steps and views of a recording, from which it can be repeated.
import { OUTPUT_KEY, type CommandResult } from '../../protocol/command.ts';
import type { UserStep } from '../../protocol/page.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { readRunHeader } from '../../store/runs/runs.ts';
import type { Recording } from '../../store/session.ts';
import { addToTrail } from '../../store/trails.ts';
import { callEngine } from '../engine.ts';

const inTurn = (work: () => Promise<void>): Promise<void> => navigator.locks.request('trail', work);

let latest = 0;

/** The time of an event. Events are stored as their work ends, so no two may have the same. */
export const trailTime = (): number => (latest = Math.max(Date.now(), latest + 0.01));

export const trailWritten = (): Promise<void> => inTurn(async () => {});

export function noteStep({ runId, definition }: Recording, at: number, taken: UserStep): Promise<void> {
  return inTurn(async () => {
    const step = await callEngine('describeStep', {
      ...taken,
      definition: (await definitions.get(definition))!,
    });
    await addToTrail(runId, { at, step: { ...step, wrote: taken.wrote } });
  });
}

export const noteWrite = ({ runId }: Recording, at: number): Promise<void> =>
  inTurn(() => addToTrail(runId, { at, wrote: true }));

export async function noteView(
  { runId }: Recording,
  at: number,
  { url, _capture }: CommandResult,
): Promise<void> {
  const batches = _capture[OUTPUT_KEY]!.ok ? (await readRunHeader(runId))?.batchCount : undefined;
  await inTurn(() => addToTrail(runId, { at, view: { url, batches } }));
}
