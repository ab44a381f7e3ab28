/** Finds columns from the white space that runs down between phrases, and puts phrases into them. */
import { around, middleX, runsOf } from '../text/geometry.ts';
import { type Phrase, phraseOf } from '../text/lines.ts';
import type { Line, Interval } from './model.ts';
import { type CellText, cellTextOf, type PositionedPhrase } from './cell-text.ts';
import { COLUMN } from './thresholds.ts';
import { isDate, isNumber, isValue } from './wording.ts';

const shared = (a: Interval, b: Interval): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** What helps to tell one name over several columns from several names that stand close. */
export interface HeaderHints {
  names: Phrase[];
  underlined: Set<Phrase>;
}

/** Whether a phrase is flush left, flush right or centred with something above or below it. */
export function isAligned({ left, right, size }: Phrase, other: Interval, ems = COLUMN.aligned): boolean {
  const [atLeft, atRight] = [left - other.left, right - other.right];
  return [atLeft, atRight, (atLeft + atRight) / 2].some((offset) => Math.abs(offset) < ems * size);
}

/** The x at which the fewest phrases stand, if enough more stand on both sides of it. */
function deepestValley(phrases: readonly Phrase[]): number | undefined {
  const steps = phrases
    .flatMap(({ left, right }) => [
      { x: left, change: 1 },
      { x: right, change: -1 },
    ])
    .sort((a, b) => a.x - b.x || a.change - b.change);
  let depth = 0;
  const depths = steps.map(({ change }) => (depth += change));
  const peaksAfter = [...depths];
  for (let index = depths.length - 2; index >= 0; index--)
    peaksAfter[index] = Math.max(depths[index]!, peaksAfter[index + 1]!);
  let best: number | undefined;
  let [least, peak] = [COLUMN.crossing, 0];
  for (const [index, here] of depths.slice(0, -1).entries()) {
    peak = Math.max(peak, here);
    const share = here / Math.min(peak, peaksAfter[index]!);
    if (share < least) [least, best] = [share, (steps[index]!.x + steps[index + 1]!.x) / 2];
  }
  return best;
}

function spansOf(phrases: readonly Phrase[]): Interval[] {
  const x = deepestValley(phrases);
  if (x === undefined) return phrases.length ? [around(phrases)] : [];
  return [
    ...spansOf(phrases.filter(({ right }) => right <= x)),
    ...spansOf(phrases.filter(({ left }) => left >= x)),
  ];
}

/** Whether each of two columns has its own nearest name. */
function areNamedApart(a: Interval, b: Interval, names: Line): boolean {
  const nearest = (column: Interval): Phrase =>
    names.reduce((best, name) => (shared(name, column) > shared(best, column) ? name : best));
  const isNear = (column: Interval): boolean =>
    -shared(nearest(column), column) < COLUMN.offset * nearest(column).size;
  return nearest(a) !== nearest(b) && isNear(a) && isNear(b);
}

/** Indented labels, or centred dashes among right-aligned numbers, are one column though they never overlap. */
function joinUnnamed(
  columns: readonly Interval[],
  rows: readonly Line[],
  header: readonly Line[],
): Interval[] {
  const names = header
    .flat()
    .filter((name) => columns.filter((column) => shared(name, column) > 0).length === 1);
  const isNamed = (column: Interval): boolean => names.some((name) => shared(name, column) > 0);
  const shareLine = (a: Interval, b: Interval): boolean =>
    rows.some((line) =>
      line.some((one) => shared(one, a) > 0 && line.some((other) => other !== one && shared(other, b) > 0)),
    );
  const spanOf = (run: Interval[]): Interval => ({ left: run[0]!.left, right: run.at(-1)!.right });
  const areTwo = (a: Interval, b: Interval): boolean =>
    (isNamed(a) && isNamed(b)) || shareLine(a, b) || areNamedApart(a, b, header.at(-1)!);
  return runsOf(columns, (_, next, run) => areTwo(spanOf(run), next)).map(spanOf);
}

/**
 * A name over no column belongs to a neighbour without one, or to a column that is empty on this page. A first column of
 * labels often has no name, and one of dates has.
 */
function addName(columns: Interval[], name: Phrase, names: readonly Phrase[], isDated: boolean): void {
  if (columns.some((column) => shared(name, column) > 0)) return;
  const after = columns.findLastIndex(({ left }) => left < name.left) + 1;
  const [nearest] = columns
    .slice(Math.max(isDated ? 0 : 1, after - 1), after + 1)
    .concat(after ? [] : columns.slice(0, 1))
    .filter((column) => !names.some((each) => shared(each, column) > 0))
    .sort((a, b) => shared(name, b) - shared(name, a));
  if (!nearest) columns.splice(after, 0, { left: name.left, right: name.right });
  else
    [nearest.left, nearest.right] = [Math.min(nearest.left, name.left), Math.max(nearest.right, name.right)];
}

export function columnsOf(body: readonly Line[], header: readonly Line[]): Interval[] {
  const rows = body.filter((line) => line.length > 1);
  const spans = spansOf(rows.flat());
  if (!header.length) return spans;
  const columns = joinUnnamed(spans, rows, header);
  const fullest = header.reduce((best, line) => (line.length >= best.length ? line : best));
  // Cells that are centred in their rows may share a line with no other.
  const lone = body.flat().filter((phrase) => columns.every((column) => shared(phrase, column) <= 0));
  const overLone = header.flat().filter((name) => lone.some((phrase) => shared(name, phrase) > 0));
  const isDated = 2 * rows.filter(([first]) => isDate(first!.text)).length > rows.length;
  for (const name of new Set([...header.at(-1)!, ...fullest, ...overLone]))
    addName(columns, name, header.flat(), isDated);
  return columns;
}

function place(phrase: Phrase, columns: readonly Interval[]): PositionedPhrase {
  const first = columns.findIndex((column) => shared(phrase, column) > 0);
  if (first >= 0) {
    return {
      phrase,
      column: first,
      columnSpan: columns.findLastIndex((column) => shared(phrase, column) > 0) - first + 1,
    };
  }
  const gaps = columns.map((column) => shared(phrase, column));
  return { phrase, column: gaps.indexOf(Math.max(...gaps)), columnSpan: 1 };
}

/** Cells that stand as close as words do are parted at the gap between their columns. */
function parted(
  whole: PositionedPhrase,
  columns: readonly Interval[],
  header: HeaderHints | undefined,
): PositionedPhrase[] {
  if (whole.columnSpan === 1 || header?.underlined.has(whole.phrase)) return [whole];
  const columnOf = (span: Interval): number =>
    place({ ...whole.phrase, left: span.left, right: span.right }, columns).column;
  const pieces = runsOf(
    whole.phrase.words,
    (a, b) =>
      columnOf({ left: middleX(a), right: middleX(a) }) !== columnOf({ left: middleX(b), right: middleX(b) }),
  )
    .map(phraseOf)
    .map((phrase) => place(phrase, columns));
  const fits = ({ phrase, column }: PositionedPhrase): boolean =>
    isAligned(phrase, columns[column]!) ||
    (header
      ? header.names.some(
          (name) =>
            name !== whole.phrase && Math.abs(middleX(name) - middleX(phrase)) < COLUMN.aligned * name.size,
        )
      : isValue(phrase.text));
  if (pieces.length > 1 && pieces.every((piece) => piece.columnSpan === 1 && fits(piece))) return pieces;
  // A long description may run right up to the amount beside it.
  const last = place(phraseOf(whole.phrase.words.slice(-1)), columns);
  const flushRight =
    Math.abs(last.phrase.right - columns[last.column]!.right) < COLUMN.aligned * last.phrase.size;
  if (
    header ||
    whole.phrase.words.length < 2 ||
    last.column === whole.column ||
    !flushRight ||
    !isNumber(last.phrase.text) ||
    /\d$/.test(whole.phrase.words.at(-2)!.text)
  )
    return [whole];
  return [place(phraseOf(whole.phrase.words.slice(0, -1)), columns), last];
}

export function entryIn(line: Line, columns: readonly Interval[], header?: HeaderHints): CellText {
  const parts = line.flatMap((phrase) => parted(place(phrase, columns), columns, header));
  for (const [index, part] of parts.entries()) {
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    // A phrase that only reaches into its neighbour's column leaves that column to the neighbour.
    if (previous && previous.column === part.column && part.columnSpan > 1)
      [part.column, part.columnSpan] = [part.column + 1, part.columnSpan - 1];
    if (next && next.column > part.column)
      part.columnSpan = Math.min(part.columnSpan, next.column - part.column);
  }
  return cellTextOf(parts);
}
