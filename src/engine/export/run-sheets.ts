// A run as sheets: its rows, the evidence and problems behind them, and its verdicts.
import type { Evidence, Location, Resolution } from '../plan/batch.ts';
import { type Cell, problemsOutsideRows, type Row, RowReader, type RowTable } from '../run/rows.ts';
import { isRecognised, isUnsure } from '../run/recognition.ts';
import type { Issue, LongRun } from '../run/run.ts';
import { RESULT_WORDS, type Verdict } from '../run/verdict.ts';
import { type Sheet, type SheetColumn, uniqueNames, type Value, type Workbook } from './sheet.ts';

/** Its rows are read anew each time that they are asked for. */
type Table = Omit<RowTable, 'rows'> & { rows: Iterable<Row> };

const nameOf = (table: Table): string => table.name ?? 'Rows';

function* valueRows({ columns, rows }: Table, marksUnsure: boolean): Generator<Value[]> {
  for (const { cells } of rows) {
    const values: Value[] = [];
    for (const [index, { list, type }] of columns.entries()) {
      const { facts } = cells[index]!;
      const isList = facts.length > (list ? 0 : 1);
      values.push(isList ? facts.map(({ value }) => value) : (facts[0]?.value ?? null));
      if (type !== 'money') continue;
      // A list names its currency once, unless the items differ.
      const currency = facts[0]?.currency;
      const isMixed = facts.some((fact) => fact.currency !== currency);
      values.push(isMixed ? facts.map((fact) => fact.currency ?? '') : (currency ?? null));
    }
    if (marksUnsure) {
      const unsure = columns.filter((_, index) => cells[index]!.facts.some(isUnsure));
      values.push(unsure.length ? unsure.map(({ id }) => id) : null);
    }
    yield values;
  }
}

function hasRecognised({ rows }: Table): boolean {
  for (const { cells } of rows) if (cells.some(({ facts }) => facts.some(isRecognised))) return true;
  return false;
}

function rowSheet(table: Table, hasScans: boolean): Sheet {
  const unique = uniqueNames(table.columns.map(({ id }) => id));
  const columns = table.columns.flatMap(({ id, type }): SheetColumn[] => [
    { name: id, type },
    ...(type === 'money' ? [{ name: unique(`${id}_currency`), type: 'string' as const }] : []),
  ]);
  // Every scan gets the column, so that its shape does not depend on how well it was read.
  const marksUnsure = hasScans && hasRecognised(table);
  if (marksUnsure) columns.push({ name: unique('unsure'), type: 'string' });
  return { name: nameOf(table), columns, rows: valueRows(table, marksUnsure) };
}

/** A location in words. */
export function describeLocation({
  nodePath,
  offset,
  pointer,
  row,
  column,
  page,
  box,
  recognition,
}: Location = {}): string {
  const parts = [
    page !== undefined && `page ${page}`,
    box && `box ${Object.values(box).join(' ')}`,
    (recognition === 'confirmed' || recognition === 'corrected') && `${recognition} by the user`,
    nodePath,
    pointer && `JSON ${pointer}`,
    row !== undefined && `row ${row}, column ${column}`,
    offset !== undefined && `offset ${offset}`,
  ];
  return parts.filter(Boolean).join(', ');
}

const EVIDENCE_COLUMNS = [
  'Table',
  'Row',
  'Field',
  'Value',
  'Quote',
  'Place',
  'Address',
  'Time',
  'Problem',
].map((name): SheetColumn => ({ name, type: name === 'Row' ? 'integer' : 'string' }));

type EvidenceOrigin = Pick<Evidence, 'url' | 'observedAt'> & Partial<Evidence>;

function cited({ wording, location, url, observedAt }: EvidenceOrigin): Value[] {
  return [wording ?? null, describeLocation(location), url, observedAt];
}

function problemRows(where: Value[], problem: Resolution, page: EvidenceOrigin): Value[][] {
  const sources = problem.evidences.length > 0 ? problem.evidences : [page];
  return sources.map((source) => [
    ...where,
    problem.field,
    null,
    ...cited(source),
    `${problem.state}: ${problem.reason}`,
  ]);
}

function* cellEvidence(
  where: Value[],
  { facts, resolution }: Cell,
  page: EvidenceOrigin,
): Generator<Value[]> {
  for (const { field, value, evidences } of facts)
    for (const evidence of evidences)
      yield [
        ...where,
        field,
        value,
        ...cited(evidence),
        evidence.location?.recognition === 'unsure' ? 'unsure: It may be misread.' : null,
      ];
  if (resolution && resolution.state !== 'not_applicable') yield* problemRows(where, resolution, page);
}

/** The verdict only counts the values that failed. Each is named by its own resolution. */
export function issuesBesideValues({ issues }: Verdict): Issue[] {
  return issues.filter(({ code }) => code !== 'value_problems');
}

/** What no row shows comes first, where it cannot be overlooked. */
function* evidenceRows(run: LongRun, tables: Table[]): Generator<Value[]> {
  const lost = (url: string, problem: string): Value[] => [
    null,
    null,
    null,
    null,
    null,
    null,
    url,
    null,
    problem,
  ];
  for (const { url, code, message } of issuesBesideValues(run.verdict))
    yield lost(url, `${code}: ${message}`);
  const pages: EvidenceOrigin[] = [];
  for (const batch of run.batches) {
    pages.push({ url: batch.url, observedAt: batch.observedAt });
    for (const url of batch.unreadFrames ?? []) yield lost(url, 'This frame could not be read.');
    for (const problem of problemsOutsideRows(run.columns, batch))
      yield* problemRows([null, null], problem, batch);
  }
  for (const table of tables) {
    // The number that Excel shows, below the header.
    let number = 1;
    let above: Cell[] | undefined;
    for (const { cells } of table.rows) {
      const where = [nameOf(table), String(++number)];
      // A value of the page or of a parent record repeats down its rows, and is cited at the first.
      for (const [column, cell] of cells.entries())
        if (cell !== above?.[column]) yield* cellEvidence(where, cell, pages[cell.batch]!);
      above = cells;
    }
  }
}

const MAX_NAMED_PROBLEMS = 10;

function problemVerdicts({ batches, verdict }: LongRun): [string, string][] {
  const named = new Set<string>();
  let count = 0;
  const add = (where: string, reason: string): void => {
    count++;
    if (named.size < MAX_NAMED_PROBLEMS) named.add(`${where}: ${reason}`);
  };
  for (const { url, message } of issuesBesideValues(verdict)) add(url, message);
  for (const { resolutions } of batches)
    for (const { field, state, reason } of resolutions) if (state !== 'not_applicable') add(field, reason);
  return [['Problems', String(count)], ...Array.from(named, (text): [string, string] => ['Problem', text])];
}

/** The result in its one word, and the doubts and checks behind it. */
export function resultLines({ result, doubts, checks }: Verdict): [string, string][] {
  const lines = (label: string, findings: { message: string }[]): [string, string][] =>
    Array.from(new Set(findings.map(({ message }) => message)), (message) => [label, message]);
  return [['Result', RESULT_WORDS[result]], ...lines('Doubt', doubts), ...lines('Check', checks)];
}

function verdictsOf(run: LongRun): [string, string][] {
  const { verdict, traversal, coverage, definition, batches } = run;
  const first = batches.at(0);
  const expected = coverage.expected === null ? 'no count to check against' : `${coverage.expected} expected`;
  return [
    ...resultLines(verdict),
    ['Traversal', traversal.stop],
    ['Coverage', `${coverage.verdict}: ${coverage.observed} read, ${expected}`],
    ['Definition', `${definition.parser_id}, version ${definition.version}`],
    ['Read', first ? `${first.observedAt}, ${first.url}` : 'No page'],
    ...problemVerdicts(run),
  ];
}

export function runWorkbook(run: LongRun, chosen: RowTable[]): Workbook {
  let hasScans = false;
  const reader = new RowReader(run.batches, ({ facts }) => (hasScans ||= facts.some(isRecognised)));
  const tables = chosen.map((table) => ({
    ...table,
    rows: { [Symbol.iterator]: () => reader.rowsOf(table) },
  }));
  return {
    tables: tables.map((table) => rowSheet(table, hasScans)),
    appendices: [{ name: 'Evidence', columns: EVIDENCE_COLUMNS, rows: evidenceRows(run, tables) }],
    // Most formats never ask, and it takes a pass over the run.
    get verdicts() {
      return verdictsOf(run);
    },
  };
}
