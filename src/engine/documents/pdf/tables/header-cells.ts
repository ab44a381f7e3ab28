/** Stacks the names of a header without drawn columns into cells, and finds the columns that each one spans. */
import { around, middleY, overlapX, overlapY, type Rect, widthOf } from '../text/geometry.ts';
import { entryIn, isAligned } from './columns.ts';
import type { CellText, PositionedPhrase } from './cell-text.ts';
import type { Cell, Line, Interval } from './model.ts';
import { rulesBetween } from './rules.ts';
import { COLUMN, LEADING, RULE } from './thresholds.ts';

interface Name extends Cell {
  rect: Rect;
}

const middleOf = ({ left, right }: Interval): number => (left + right) / 2;

/** A name among the other names of its line, over the lines of the header below it. */
interface HeaderContext {
  others: PositionedPhrase[];
  lower: readonly CellText[];
  columns: readonly Interval[];
}

const isFree = ({ others }: HeaderContext, from: number, to: number): boolean =>
  others.every(({ column, columnSpan }) => column > to || column + columnSpan <= from);

function spanOfRule(
  { phrase }: PositionedPhrase,
  setting: HeaderContext,
  levels: readonly Rect[],
): PositionedPhrase | undefined {
  const { lower, columns } = setting;
  const isNear = (other: PositionedPhrase): boolean =>
    -overlapX(other.phrase, phrase) < COLUMN.offset * phrase.size;
  for (const rule of rulesBetween(
    levels,
    phrase,
    lower.find(({ parts }) => parts.some(isNear)) ?? lower[0]!,
  )) {
    const isOver = (span: Interval): boolean => middleOf(span) > rule.left && middleOf(span) < rule.right;
    const [from, to] = [columns.findIndex(isOver), columns.findLastIndex(isOver)];
    if (isOver(phrase) && from > 0 && isFree(setting, from, to))
      return { phrase, column: from, columnSpan: to - from + 1 };
  }
  return undefined;
}

/** Whether a name is only the first line of the name below it. */
function wraps({ phrase, column, columnSpan }: PositionedPhrase, { lower, columns }: HeaderContext): boolean {
  const under = lower
    .flatMap(({ parts }) => parts)
    .find((other) => other.column === column && other.columnSpan === 1)?.phrase;
  const follows =
    !under ||
    (Math.round(under.size) === Math.round(phrase.size) &&
      -overlapY(under, phrase) < LEADING.wrapped * phrase.size);
  return columnSpan === 1 && follows && isAligned(phrase, under ?? columns[column]!, COLUMN.stacked);
}

/** The run of named columns that a name is centred over. Of those about as well centred, the widest is meant. */
function spanOfCentre(part: PositionedPhrase, setting: HeaderContext): PositionedPhrase {
  const { phrase } = part;
  const { others, lower, columns } = setting;
  const below = lower.flatMap(({ parts }) => parts).filter(({ columnSpan }) => columnSpan === 1);
  const distance = (name: PositionedPhrase, column: number): number =>
    Math.abs(middleOf(name.phrase) - middleOf(columns[column]!));
  const isNearest = (column: number): boolean =>
    others.every((other) => !other.column || distance(other, column) > distance(part, column));
  let best = part;
  let least = COLUMN.offset * phrase.size;
  for (let from = part.column; from > 0 && isFree(setting, from, part.column); from--) {
    for (let to = part.column + part.columnSpan - 1; to < columns.length && isFree(setting, from, to); to++) {
      const covered = below.filter(({ column }) => column >= from && column <= to);
      if (
        new Set(covered.map(({ column }) => column)).size <= to - from ||
        !isNearest(from) ||
        !isNearest(to)
      )
        continue;
      const names = around(covered.map((other) => other.phrase));
      const middle =
        (Math.min(columns[from]!.left, names.left) + Math.max(columns[to]!.right, names.right)) / 2;
      const offset = Math.max(Math.abs(middle - middleOf(phrase)), phrase.size);
      if (offset < least || (offset === least && to - from >= best.columnSpan)) {
        [least, best] = [offset, { phrase, column: from, columnSpan: to - from + 1 }];
      }
    }
  }
  return best;
}

/** The columns under a name: those of the short rule below it, or else those that it is centred over. */
function widen(part: PositionedPhrase, setting: HeaderContext, levels: readonly Rect[]): PositionedPhrase {
  if (!setting.lower.length) return part;
  return (
    spanOfRule(part, setting, levels) ??
    (part.column === 0 || wraps(part, setting) ? part : spanOfCentre(part, setting))
  );
}

/** The header's cells, and the number of rows that they take. */
export function headerCells(
  lines: readonly Line[],
  columns: readonly Interval[],
  levels: readonly Rect[],
): { cells: Cell[]; rows: number } {
  const underlined = lines
    .slice(1)
    .flatMap(([below], index) =>
      lines[index]!.filter((name) =>
        rulesBetween(levels, name, below!).some((rule) => overlapX(rule, name) > RULE.across * widthOf(name)),
      ),
    );
  const hints = { names: lines.flat(), underlined: new Set(underlined) };
  const entries = lines.map((line) => entryIn(line, columns, hints));
  const names: Name[] = [];
  const meet = (a: Cell | PositionedPhrase, b: Cell | PositionedPhrase): boolean =>
    a.column < b.column + b.columnSpan && b.column < a.column + a.columnSpan;
  for (const [index, entry] of entries.entries()) {
    for (const each of entry.parts) {
      const setting = {
        others: entry.parts.filter((other) => other !== each),
        lower: entries.slice(index + 1),
        columns,
      };
      const { phrase, column, columnSpan } = widen(each, setting, levels);
      const above = names.filter((name) => meet(name, { phrase, column, columnSpan }));
      const last = above.at(-1);
      const ruled =
        last &&
        rulesBetween(levels, { ...last.rect, top: last.rect.bottom - 1 }, phrase).some(
          (rule) => overlapX(rule, phrase) > 0,
        );
      const within = last && last.column >= column && last.column + last.columnSpan <= column + columnSpan;
      const alone = above.every((name) => name === last || name.row < last!.row);
      if (last && ((within && alone && !ruled) || middleY(phrase) < last.rect.bottom)) {
        Object.assign(last, within && { column, columnSpan }, {
          words: [...last.words, ...phrase.words],
          rect: around([last.rect, phrase]),
        });
      } else {
        const row = Math.max(-1, ...above.map((name) => name.row)) + 1;
        names.push({ row, column, rowSpan: 1, columnSpan, words: phrase.words, rect: phrase });
      }
    }
  }
  const rows = Math.max(-1, ...names.map(({ row }) => row)) + 1;
  const cells = names.map(({ row, column, columnSpan, words }) => {
    const next = names.filter(
      (other) => other.row > row && meet(other, { row, column, columnSpan, words, rowSpan: 1 }),
    );
    return {
      row,
      column,
      columnSpan,
      words,
      rowSpan: Math.min(rows, ...next.map((other) => other.row)) - row,
    };
  });
  return { cells, rows };
}
