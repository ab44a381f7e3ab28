// The table as a run. Each value stays in a batch of the page that it was read from, so that its evidence opens.
import { uniqueNames } from '../../export/sheet.ts';
import type { Batch, BatchRecord, Column, DefinitionRef, Fact } from '../../plan/batch.ts';
import { batchTime, completenessOf, failureIdOf } from '../../plan/resolution.ts';
import { renameRecords } from '../../run/join/join.ts';
import type { Issue, Run } from '../../run/run.ts';
import { decideVerdict, RESULT_WORDS, type Judged } from '../../run/verdict.ts';
import { isNumeric, type ValueType } from '../../values/value.ts';
import { columnKey, everyRecord, type Memory, type Page, type SeenRecord, type SeenTable } from './model.ts';
import type { Source } from './sources.ts';

/** A column that holds values of two types is text, which any value is. */
function withTypesOfValues({ columns, shapes, pages, records }: Source): Column[] {
  const used = new Map<string, Set<number>>();
  for (const { name, cells } of everyRecord(records))
    for (const [id, { batch, facts }] of cells) {
      const key = `${name}\0${id}`;
      if (facts.length) used.set(key, (used.get(key) ?? new Set<number>()).add(pages[batch]!.shape));
    }
  return columns.map((column) => {
    const typeIn = (shape: number): ValueType =>
      shapes[shape]!.find((each) => columnKey(each) === columnKey(column))?.type ?? column.type;
    const types = [...new Set([...(used.get(`${column.record}\0${column.id}`) ?? [])].map(typeIn))];
    if (types.length < 2) return { ...column, type: types[0] ?? column.type };
    const number = types.includes('money') ? 'money' : 'number';
    return { ...column, type: types.every(isNumeric) && !types.includes('percent') ? number : 'string' };
  });
}

/** By record name, the columns for when it was first and last seen. */
function timeColumns(columns: readonly Column[]): Map<string | null, Column[]> {
  const unique = uniqueNames(columns.map(({ id }) => id));
  const times = new Map<string | null, Column[]>();
  for (const { record, within } of columns) {
    if (record === null || times.has(record)) continue;
    const columnOf = (name: string): Column => ({
      id: unique(within ? `${name} (${record})` : name),
      record,
      ...(within && { within }),
      type: 'datetime',
    });
    times.set(record, ['First seen', 'Last seen'].map(columnOf));
  }
  return times;
}

function judge({ lists, gaps }: Memory): Judged {
  const latest = lists.reduce((at, { id }) => (id.at > at ? id.at : at), '');
  const [issues, doubts]: [Issue[], Issue[]] = [[], []];
  for (const { id, result } of lists.filter((each) => each.result !== 'complete')) {
    const which = id.at === latest ? 'The latest run' : `The run of ${id.at.slice(0, 10)}`;
    const message = `${which} is ${RESULT_WORDS[result]}, so rows may be missing.`;
    if (result === 'incomplete' && id.at === latest)
      issues.push({ code: 'unfinished', message, url: id.page });
    else doubts.push({ code: 'end_unproven', message, url: id.page });
  }
  for (const [from, to] of gaps.slice(-3)) {
    const message = `The runs of ${from.slice(0, 10)} and ${to.slice(0, 10)} share no row, so some may have come and gone between them.`;
    doubts.push({ code: 'possible_gap', message, url: '' });
  }
  const checks = [{ code: 'runs_whole', message: 'The latest run of each list is Complete.' }];
  return decideVerdict({ checks: issues.length + doubts.length ? [] : checks, doubts, issues });
}

/** What one page gives to the table. A batch can add only to the records of those before it, which have a lower `depth`. */
interface Slot {
  page: number;
  depth: number;
  batch: Batch;
}

export function tableOf(source: Source, definition: DefinitionRef): SeenTable {
  const { pages, records, ...memory } = source;
  const own = withTypesOfValues(source);
  // A result of another program's format may not say when it was read.
  const times = pages.every(({ at }) => at) ? timeColumns(own) : new Map<string | null, Column[]>();
  const columns = [...own, ...[...times.values()].flat()];
  const slots = new Map<string, Slot>();
  const slotAt = (page: number, depth: number): Slot => {
    const key = `${depth} ${page}`;
    if (!slots.has(key)) {
      const { batch } = pages[page]!;
      const [facts, resolutions] = depth ? [[], []] : [[...batch.facts], [...batch.resolutions]];
      slots.set(key, { page, depth, batch: { ...batch, columns, records: [], facts, resolutions } });
    }
    return slots.get(key)!;
  };
  const slotUnder = (home: Slot, page: number): Slot =>
    page === home.page ? home : slotAt(page, home.depth + 1);
  const latestFirst = (a: number, b: number): number =>
    Number(pages[a]!.at < pages[b]!.at) - Number(pages[a]!.at > pages[b]!.at) || a - b;
  const inOrder = (a: Slot, b: Slot): number => a.depth - b.depth || latestFirst(a.page, b.page);

  const [firstSeen, isNew, shapeOf]: [string[], boolean[], number[]] = [[], [], []];
  const put = (siblings: SeenRecord[], parent: string | null, slotOf: (page: number) => Slot): void => {
    const placed = siblings.map((record) => ({ record, home: slotOf(record.batch) }));
    for (const { record, home } of placed.sort(
      (a, b) => inOrder(a.home, b.home) || a.record.place - b.record.place,
    )) {
      const id = String(firstSeen.length);
      firstSeen.push(record.firstSeen);
      isNew.push(record.isNew);
      shapeOf.push(record.shape);
      home.batch.records.push({ id, name: record.name!, key: record.key, parent });
      for (const [field, { facts, resolution, batch }] of record.cells) {
        const into = slotUnder(home, batch).batch;
        for (const fact of facts) into.facts.push({ ...fact, field, groupKey: id });
        const moved = resolution && { ...resolution, field, groupKey: id };
        if (moved) into.resolutions.push({ ...moved, failureId: failureIdOf(moved) });
      }
      const page = pages[record.batch]!;
      for (const [at, column] of (times.get(record.name) ?? []).entries())
        home.batch.facts.push(timeFact(column.id, at ? page.at : record.firstSeen, page, id));
      put(record.children, id, (each) => slotUnder(home, each));
    }
  };
  put(records, null, (page) => slotAt(page, 0));

  const ordered = [...slots.values()].sort(inOrder);
  const judged = judge(memory);
  const run: Run = {
    runVersion: 2,
    definition,
    columns,
    batches: ordered.map(({ batch }) => ({ ...batch, ...completenessOf(batch) })),
    traversal: {
      complete: judged.complete,
      stop: 'These are the rows of all runs, each once.',
      failures: judged.verdict.issues,
    },
    coverage: { verdict: 'unconfirmed', expected: null, observed: records.length },
    ...judged,
  };
  const sightings = ordered.map(({ page }) => {
    const { batch: _batch, ...sighting } = pages[page]!;
    return sighting;
  });
  return { run, state: { seenVersion: 1, ...memory, sightings, firstSeen, isNew, shapeOf } };
}

/** The page does not say when it was read, so the time has no quote. */
function timeFact(field: string, at: string, { batch }: Page, groupKey: string): Fact {
  const value = batchTime(new Date(at));
  const evidence = { url: batch.url, observedAt: batch.observedAt, wording: value };
  return { field, value, evidence, evidences: [], groupKey };
}

/** A row is a record that holds no other. */
function newRecords({ run, state }: SeenTable): BatchRecord[] {
  const records = run.batches.flatMap((batch) => batch.records);
  const parents = new Set(records.map(({ parent }) => parent));
  return records.filter(({ id }) => state.isNew[Number(id)] && !parents.has(id));
}

export const countNewRows = (table: SeenTable): number => newRecords(table).length;

/** The rows that are new, with the records that hold them. */
export function newRowsOf(table: SeenTable): Run {
  const { run } = table;
  const records = run.batches.flatMap((batch) => batch.records);
  const rows = newRecords(table);
  const kept = new Set<string | null>(rows.map(({ id }) => id));
  for (const { id, parent } of records.toReversed()) if (kept.has(id)) kept.add(parent);
  const batches = run.batches
    .map((batch) => renameRecords(batch, (id) => (kept.has(id) ? id : undefined)))
    .filter(
      (batch) =>
        batch.records.length > 0 || [...batch.facts, ...batch.resolutions].some(({ groupKey }) => groupKey),
    );
  const observed = records.filter(({ id, parent }) => parent === null && kept.has(id)).length;
  const traversal = { ...run.traversal, stop: 'These are the rows that are new.' };
  return { ...run, batches, traversal, coverage: { ...run.coverage, observed } };
}
