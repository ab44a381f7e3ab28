/** Finds columns from the white space that runs down between phrases, and puts phrases into them. */
import { around, middleX, runsOf } from '../../pdf/geometry.ts';
import { type Phrase, phraseOf } from '../../pdf/lines.ts';
import type { Line, Span } from './model.ts';
import { type Entry, entryOf, type Placed } from './rows.ts';
import { COLUMN } from './thresholds.ts';
import { isNumber, isValue } from './wording.ts';

const shared = (a: Span, b: Span): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** What helps to tell one name over several columns from several names that stand close. */
export interface HeaderHints {
  names: Phrase[];
  underlined: Set<Phrase>;
}

/** Whether a phrase is flush left, flush right or centred with something above or below it. */
export function isAligned({ left, right, size }: Phrase, other: Span, ems = COLUMN.aligned): boolean {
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

function spansOf(phrases: readonly Phrase[]): Span[] {
  const x = deepestValley(phrases);
  if (x === undefined) return phrases.length ? [around(phrases)] : [];
  return [
    ...spansOf(phrases.filter(({ right }) => right <= x)),
    ...spansOf(phrases.filter(({ left }) => left >= x)),
  ];
}

/** The lowest line of the header also knows the columns that are empty on this page. */
export function columnsOf(body: readonly Line[], header: readonly Line[]): Span[] {
  const rows = body.filter((line) => line.length > 1);
  let columns = spansOf(rows.flat());
  const names = header.flat();
  const namesOf = (column: Span): Phrase[] =>
    names.filter(
      (name) => shared(name, column) > 0 && columns.filter((other) => shared(name, other) > 0).length === 1,
    );
  const together = (a: Span, b: Span): boolean =>
    rows.some((line) =>
      line.some((one) => shared(one, a) > 0 && line.some((other) => other !== one && shared(other, b) > 0)),
    );
  // Indented labels, or centred dashes among right-aligned numbers, are one column though they never overlap.
  const isOne = (a: Span, b: Span): boolean =>
    names.length > 0 &&
    !(namesOf(a).length && namesOf(b).length) &&
    !together(a, b) &&
    !isNamedApart(a, b, header.at(-1)!);
  columns = runsOf(
    columns,
    (_, next, run) => !isOne({ left: run[0]!.left, right: run.at(-1)!.right }, next),
  ).map((run) => ({ left: run[0]!.left, right: run.at(-1)!.right }));
  for (const name of header.at(-1) ?? []) {
    if (columns.some((column) => shared(name, column) > 0)) continue;
    const after = columns.findLastIndex(({ left }) => left < name.left) + 1;
    const unnamed = [columns[after], after > 1 ? columns[after - 1] : undefined].filter(
      (column) => column && !names.some((each) => shared(each, column) > 0),
    );
    const [nearest] = unnamed.sort((a, b) => shared(name, b!) - shared(name, a!));
    if (nearest)
      Object.assign(nearest, {
        left: Math.min(nearest.left, name.left),
        right: Math.max(nearest.right, name.right),
      });
    else columns.splice(after, 0, { left: name.left, right: name.right });
  }
  return columns;
}

/** Whether each of two columns has its own nearest name. */
function isNamedApart(a: Span, b: Span, names: Line): boolean {
  const nearest = (column: Span): Phrase =>
    names.reduce((best, name) => (shared(name, column) > shared(best, column) ? name : best));
  return (
    nearest(a) !== nearest(b) &&
    [a, b].every((column) => shared(nearest(column), column) > -2 * nearest(column).size)
  );
}

function place(phrase: Phrase, columns: readonly Span[]): Placed {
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
function parted(whole: Placed, columns: readonly Span[], header: HeaderHints | undefined): Placed[] {
  if (whole.columnSpan === 1 || header?.underlined.has(whole.phrase)) return [whole];
  const columnOf = (span: Span): number =>
    place({ ...whole.phrase, left: span.left, right: span.right }, columns).column;
  const pieces = runsOf(
    whole.phrase.words,
    (a, b) =>
      columnOf({ left: middleX(a), right: middleX(a) }) !== columnOf({ left: middleX(b), right: middleX(b) }),
  )
    .map(phraseOf)
    .map((phrase) => place(phrase, columns));
  const fits = ({ phrase, column }: Placed): boolean =>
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

export function entryIn(line: Line, columns: readonly Span[], header?: HeaderHints): Entry {
  const parts = line.flatMap((phrase) => parted(place(phrase, columns), columns, header));
  for (const [index, part] of parts.entries()) {
    const [previous, next] = [parts[index - 1], parts[index + 1]];
    // A phrase that only reaches into its neighbour's column leaves that column to the neighbour.
    if (previous && previous.column === part.column && part.columnSpan > 1)
      [part.column, part.columnSpan] = [part.column + 1, part.columnSpan - 1];
    if (next && next.column > part.column)
      part.columnSpan = Math.min(part.columnSpan, next.column - part.column);
  }
  return entryOf(parts);
}
