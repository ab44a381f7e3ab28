// Earlier versions of the stored shapes, as today's code reads them. The disk keeps a value as it is until it is next written.
import { impliedVerdict, withDrift } from '../engine/run/verdict.ts';
import type { RunHeader } from '../model/run-header.ts';
import { driftOf } from '../model/run-history.ts';

/** A run's header had no verdict. */
type HeaderVersion1 = Omit<RunHeader, 'runVersion' | 'verdict'> & { runVersion: 1 };

function migrateHeader(old: HeaderVersion1): RunHeader {
  const header = { ...old, runVersion: 2 as const, ...impliedVerdict(old, old.problemCount, old.url) };
  return { ...header, ...withDrift(header.verdict, driftOf(header), header.url) };
}

export function migrate<T>(value: T): T {
  const isOldHeader = (value as Partial<HeaderVersion1> | null | undefined)?.runVersion === 1;
  return isOldHeader ? (migrateHeader(value as HeaderVersion1) as T) : value;
}
