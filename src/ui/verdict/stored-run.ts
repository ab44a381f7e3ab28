import { emptyTables, type Row } from '../../engine/run/rows.ts';
import { RESULT_WORDS, type Verdict } from '../../engine/run/verdict.ts';
import { readBatchInfo, readRows, readRunHeader } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { readOriginal, readSnapshot } from '../../store/snapshots.ts';
import type { Origin } from '../evidence/origin.ts';
import { useStored } from '../extension.ts';
import type { Loaded } from '../kit/hooks.ts';
import type { IconName } from '../kit/icon.tsx';
import type { Tone } from '../kit/notice.tsx';
import type { TableSource } from '../table/source.ts';

const BLOCK_ROWS = 200;
const KEPT_BLOCKS = 8;

/** The header of a run as it grows. It is null where there is no such run. */
export function useRun(runId: string): Loaded<RunHeader | null> {
  return useStored('runs', async () => (await readRunHeader(runId)) ?? null, [runId]);
}

/** Reads a block at a time and keeps the latest few, so that scrolling rarely waits and memory stays flat. */
export function blockReader(read: TableSource['read']): TableSource['read'] {
  const blocks = new Map<number, Promise<Row[]>>();
  const blockAt = (first: number): Promise<Row[]> => {
    const block = blocks.get(first) ?? read(first, first + BLOCK_ROWS);
    blocks.delete(first);
    blocks.set(first, block);
    if (blocks.size > KEPT_BLOCKS) blocks.delete(blocks.keys().next().value!);
    return block;
  };
  return async (start, end) => {
    const first = start - (start % BLOCK_ROWS);
    const length = Math.ceil((end - first) / BLOCK_ROWS);
    const parts = await Promise.all(Array.from({ length }, (_, at) => blockAt(first + at * BLOCK_ROWS)));
    return parts.flat().slice(start - first, end - first);
  };
}

const knownSources = new WeakMap<RunHeader, TableSource[]>();

/** The same for the same header, so that rows which one part of the screen has read are there for another. */
export function sourcesOfRun(run: RunHeader): TableSource[] {
  const sources =
    knownSources.get(run) ??
    emptyTables(run.columns).map(({ name, columns }, index) => ({
      name,
      columns,
      count: run.tables[index]!.rowCount,
      read: blockReader((start, end) => readRows(run.id, name, start, end)),
    }));
  knownSources.set(run, sources);
  return sources;
}

export function originOfRun(runId: string): Origin {
  return {
    runId,
    async snapshotOf(batch) {
      const info = await readBatchInfo(runId, batch);
      return info && readSnapshot(info.sourceVersion);
    },
    async originalOf(batch) {
      const info = await readBatchInfo(runId, batch);
      return info && readOriginal(info.sourceVersion);
    },
  };
}

export const LOOKS: Record<Verdict['result'], [Tone, IconName]> = {
  complete: ['good', 'check'],
  unverified: ['warn', 'info'],
  incomplete: ['bad', 'alert'],
};

export function verdictOf(run: RunHeader): [Tone, IconName, string] {
  // A run that may still grow is neither complete nor incomplete.
  const { state, pause } = run.crawl ?? {};
  if (state === 'running') return ['info', 'wait', 'Reading'];
  if (state === 'paused')
    return ['warn', 'pause', pause?.reason === 'interrupted' ? 'Interrupted' : 'Paused'];
  const { result } = run.verdict;
  return [...LOOKS[result], RESULT_WORDS[result]];
}

export function rowCount({ tables }: RunHeader): number {
  return tables.reduce((sum, table) => sum + table.rowCount, 0);
}
