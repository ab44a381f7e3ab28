// A definition tried on a stored snapshot. The rows stay here, since a message has room for only so many.
import { compileDefinition, parseDefinitionText } from '../engine/formats/compile.ts';
import type { Batch } from '../engine/plan/batch.ts';
import { problemsOutsideRows, tablesOf, type RowTable } from '../engine/run/rows.ts';
import { runOnPage } from '../engine/run/run-on-page.ts';
import type { Run } from '../engine/run/run.ts';
import type { Tree } from '../engine/tree/tree.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import { rowsPerMessage, type PreviewRun } from '../protocol/preview.ts';
import type { Handlers } from '../protocol/rpc.ts';

const SAMPLES = 10;

function firstOfEach<Item>(items: readonly Item[], kindOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  return items.filter((item) => {
    const kind = kindOf(item);
    return counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind)! <= SAMPLES;
  });
}

function samplesOf(batch: Batch): Batch {
  return {
    ...batch,
    facts: firstOfEach(batch.facts, ({ field, value }) => `${/^https?:/.test(value)} ${field}`),
    resolutions: firstOfEach(batch.resolutions, ({ field, state }) => `${state} ${field}`),
    records: [],
    groupCompleteness: {},
  };
}

function problemsOf(batch: Batch): Pick<PreviewRun, 'outsideRows' | 'inCells'> {
  const outside = new Set(problemsOutsideRows(batch.columns, batch));
  const inCells = batch.resolutions.filter((each) => each.state !== 'not_applicable' && !outside.has(each));
  return {
    outsideRows: [...outside].slice(0, SAMPLES).map(({ reason }) => reason),
    inCells: inCells[0] && { count: inCells.length, firstReason: inCells[0].reason },
  };
}

export function previewHandlers(
  storedTree: (hash: string) => Promise<Tree>,
): Handlers<TopicCalls<'previews'>> {
  let latest: { text: string; snapshot: string; tables: RowTable[] } | undefined;

  async function evaluate(text: string, snapshot: string): Promise<{ run: Run; tables: RowTable[] }> {
    latest = undefined;
    const definition = compileDefinition(parseDefinitionText(text));
    const origin = { sourceId: definition.ref.parser_id, sourceVersion: snapshot, observedAt: new Date() };
    const run = runOnPage(definition, await storedTree(snapshot), origin);
    const tables = tablesOf({ columns: run.batches[0]!.columns, batches: run.batches });
    latest = { text, snapshot, tables };
    return { run, tables };
  }

  return {
    async preview({ text, snapshot }) {
      const { run, tables } = await evaluate(text, snapshot);
      return {
        ...run,
        ...problemsOf(run.batches[0]!),
        text,
        batches: run.batches.map(samplesOf),
        tables: tables.map(({ name, columns, rows }) => ({
          name,
          columns,
          count: rows.length,
          rows: rows.slice(0, Math.min(100, rowsPerMessage(columns))),
        })),
      };
    },
    async previewRows({ text, snapshot, table, start, end }) {
      const isKept = latest?.text === text && latest.snapshot === snapshot;
      return (isKept ? latest! : await evaluate(text, snapshot)).tables[table]!.rows.slice(start, end);
    },
  };
}
