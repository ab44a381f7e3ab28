import { setTimeout } from 'node:timers/promises';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { diffRuns } from '../../src/engine/diff/diff.ts';
import { EXPORT_FORMATS, exportRows, jsonBlob } from '../../src/engine/export/export.ts';
import { runOfBatch, type Run } from '../../src/engine/run/run.ts';
import { splitBatch } from '../../src/store/runs/chunks.ts';
import { packPart } from '../../src/store/runs/packing.ts';
import type { Benchmark } from '../benchmark.ts';
import { orderTable } from '../generate.ts';
import { ORDER_SELECTORS } from '../pages.ts';
import { median } from '../race.ts';
import { factpinBatch } from '../rows.ts';

interface Input {
  html: string;
  run: Run;
}

type Cost = Record<'ms' | 'MB', number>;

const MAX_ROUNDS = 3;

const runOf = (html: string): Run => runOfBatch(factpinBatch(html, ORDER_SELECTORS));

/** Each makes what it needs, untimed, and returns the work. */
const WORKS: Record<string, (input: Input) => () => unknown> = {
  extract:
    ({ html }) =>
    () =>
      runOf(html),
  // What the Worker does before it hands the rows to IndexedDB, which Node does not have.
  store:
    ({ run }) =>
    () =>
      Array.from(splitBatch(run.batches[0]!, 0, new Map(), new Map()).parts.values(), packPart),
  diff({ html, run }) {
    const later = runOf(html.replaceAll('00.50', '00.75'));
    return () => diffRuns(run, later);
  },
};
for (const format of EXPORT_FORMATS)
  WORKS[`export ${format}`] =
    ({ run }) =>
    () =>
      format === 'json' ? jsonBlob(run) : exportRows(run, format);

function bytesInUse(): number {
  const { used_heap_size: heap, external_memory: external } = getHeapStatistics();
  return heap + external;
}

/** Memory is the most that the work held beyond its input: after each collection, and at its end. */
async function costOf(work: () => unknown): Promise<Cost> {
  // The file that the work before made is freed only after a turn of the event loop.
  globalThis.gc!();
  await setTimeout(20);
  globalThis.gc!();
  const before = bytesInUse();
  const profiler = new GCProfiler();
  profiler.start();
  // The sizes do not take turns, so the clock would count whatever else the machine did meanwhile.
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  const held = profiler
    .stop()
    .statistics.map(
      ({ afterGC: { heapStatistics } }) => heapStatistics.usedHeapSize + heapStatistics.externalMemory,
    );
  const peak = held.reduce((most, each) => Math.max(most, each), bytesInUse());
  // Node keeps a Blob's bytes where V8 does not count them.
  return {
    ms: (user + system) / 1000,
    MB: (peak - before + (result instanceof Blob ? result.size : 0)) / 1e6,
  };
}

/** One size at a time: the larger run, kept in memory, would slow every collection for the smaller. */
async function costsAt(rows: number, rounds: number): Promise<Map<string, Cost>> {
  const html = orderTable(rows);
  const input = { html, run: runOf(html) };
  const costs = new Map<string, Cost>();
  for (const [name, prepare] of Object.entries(WORKS)) {
    const work = prepare(input);
    const tries: Cost[] = [];
    while (tries.length < rounds) tries.push(await costOf(work));
    costs.set(name, { ms: median(tries.map(({ ms }) => ms)), MB: median(tries.map(({ MB }) => MB)) });
  }
  return costs;
}

export default {
  title: `ten times the rows, of ${ORDER_SELECTORS.fields.length} fields each (at most ${MAX_ROUNDS} rounds)`,
  sides: ['100,000', '10,000'],
  async *run(setting) {
    const rounds = Math.min(setting.rounds, MAX_ROUNDS);
    // Code that is not yet compiled would slow the smaller size, and flatter the ratio.
    await costsAt(2000, 1);
    const [small, large] = [await costsAt(10_000, rounds), await costsAt(100_000, rounds)];
    for (const [name, cost] of large) {
      for (const unit of ['ms', 'MB'] as const) {
        const subject = `${name}, ${unit === 'ms' ? 'CPU time' : 'memory'}`;
        yield { subject, measured: cost[unit], against: small.get(name)![unit], unit, target: 12 };
      }
    }
  },
} satisfies Benchmark;
