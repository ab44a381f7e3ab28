/** The header of a table without drawn columns: where it ends, and how its stacked names span the columns. */
import { around, middleX, middleY, overlapX, type Rect, widthOf } from '../../pdf/geometry.ts';
import { entryIn, isAligned } from './columns.ts';
import type { Cell, Line, Span } from './model.ts';
import { hasMeasures } from './regions.ts';
import type { Entry, Placed } from './rows.ts';
import { rulesBetween, runsAcross } from './rules.ts';
import { LEADING, RULE, TABLE } from './thresholds.ts';
import { isDate, isMeasure, isValue, startsMidSentence } from './wording.ts';

/** How many of the region's lines are its header. */
export function headerLength(lines: readonly Line[], levels: readonly Rect[]): number {
  const whole = around(lines.flat());
  const ruledAbove = (index: number): boolean =>
    runsAcross(rulesBetween(levels, lines[index - 1]![0]!, lines[index]![0]!), whole);
  const isBold = (line: Line): boolean => line.every(({ bold }) => bold);
  const labelEnd = Math.min(...lines.filter((line) => line.length > 1).map((line) => line[0]!.right));
  const hasLabel = (line: Line): boolean => line[0]!.left < labelEnd;
  // Small numbers and dates name columns too, where they are set apart from what follows.
  const namesColumns = (line: Line, index: number): boolean => {
    const plain = line.every(
      ({ text }, at) =>
        !isMeasure(text) || (at + Number(!hasLabel(line)) > 0 && (/^\d\d?\+?$/.test(text) || isDate(text))),
    );
    const next = lines[index + 1];
    const ruledOff =
      next !== undefined && ruledAbove(index + 1) && !(lines[index + 2] && ruledAbove(index + 2) && !index);
    const setApart = next !== undefined && (ruledOff || (isBold(line) && !isBold(next)));
    const mostlyWords =
      line.filter(({ text }) => isValue(text)).length * 3 <= line.length - 1 && !isValue(line.at(-1)!.text);
    return setApart ? plain || mostlyWords : plain && next !== undefined && !hasLabel(line);
  };
  const body = lines.findIndex((line, index) => hasMeasures(line) && !namesColumns(line, index));
  const firstRow = lines.findIndex((line) => line.length > 1);
  const reach = Math.min(body < 0 ? Infinity : body, TABLE.headerLines, lines.length - 1);
  for (let index = firstRow + 1; index <= reach; index++) {
    const divided =
      lines[index]!.length - Number(hasLabel(lines[index]!)) > lines[index - 1]!.length &&
      index < body &&
      !hasLabel(lines[index - 1]!);
    if (ruledAbove(index) && !divided) return index;
  }
  if (body >= 0 && body <= TABLE.headerLines) {
    let end = body;
    while (end > firstRow + 1 && lines[end - 1]!.length === 1 && hasLabel(lines[end - 1]!)) end--;
    return body <= firstRow ? 0 : end;
  }
  let end = firstRow + 1;
  const wraps = (line: Line): boolean =>
    (isBold(line) && isBold(lines[firstRow]!)) || line.every(({ text }) => startsMidSentence(text));
  while (end < reach && wraps(lines[end]!)) end++;
  return end < reach ? end : firstRow + 1;
}

/** Leaves out what stands above the names of the columns without belonging to them: an address, an account number. */
export function withoutPreamble(header: readonly Line[], levels: readonly Rect[]): Line[] {
  const most = Math.max(...header.map((line) => line.length));
  const widest = header.findIndex((line) => line.length === most);
  const last = header.findLastIndex((line, index) => {
    if (index >= widest) return false;
    const [above, below] = [around(line), around(header[index + 1]!)];
    const underlined = rulesBetween(levels, above, below).length > 0;
    const apart = below.top - above.bottom > (underlined ? 2 : 1) * LEADING.blank * line[0]!.size;
    return (
      apart ||
      line.some(({ text }) => /: \S/.test(text)) ||
      (line[0]!.text.endsWith(':') && line.length * 2 <= most)
    );
  });
  return header.slice(last + 1);
}

interface Name extends Cell {
  rect: Rect;
}

/** The columns under a phrase: those of the short rule below it, or else those that it is centred over. */
function widen(
  part: Placed,
  entry: Entry,
  lower: readonly Entry[],
  columns: readonly Span[],
  levels: readonly Rect[],
): Placed {
  const { phrase } = part;
  const others = entry.parts.filter((other) => other !== part);
  const isFree = (from: number, to: number): boolean =>
    others.every(({ column, columnSpan }) => column > to || column + columnSpan <= from);
  const next =
    lower.find((each) => each.parts.some((other) => overlapX(other.phrase, phrase) > -2 * phrase.size)) ??
    lower[0];
  if (!next) return part;
  for (const rule of rulesBetween(levels, phrase, next)) {
    if (rule.left > middleX(phrase) || rule.right < middleX(phrase)) continue;
    const under = (column: Span): boolean =>
      (column.left + column.right) / 2 > rule.left && (column.left + column.right) / 2 < rule.right;
    const [from, to] = [columns.findIndex(under), columns.findLastIndex(under)];
    if (from > 0 && isFree(from, to)) return { phrase, column: from, columnSpan: to - from + 1 };
  }
  const own = columns[part.column]!;
  const below = lower.flatMap((each) => each.parts).filter((other) => other.columnSpan === 1);
  const under = below.find((other) => other.column === part.column)?.phrase;
  const stacked = under ?? own;
  const wraps =
    !under ||
    (Math.abs(under.size - phrase.size) < 0.5 && under.top - phrase.bottom < LEADING.wrapped * phrase.size);
  if (part.column === 0 || (part.columnSpan === 1 && wraps && isAligned(phrase, stacked, 0.5))) return part;
  let best = part;
  let least = Infinity;
  for (let from = part.column; from > 0 && isFree(from, part.column); from--) {
    for (let to = part.column + part.columnSpan - 1; to < columns.length && isFree(from, to); to++) {
      const covered = below.filter(({ column }) => column >= from && column <= to);
      if (new Set(covered.map(({ column }) => column)).size <= to - from) continue;
      const names = around(covered.map((other) => other.phrase));
      const middle =
        (Math.min(columns[from]!.left, names.left) + Math.max(columns[to]!.right, names.right)) / 2;
      // Of the spans that are about as well centred, the widest is meant.
      const offset = Math.max(Math.abs(middle - middleX(phrase)), phrase.size) - (to - from) / 100;
      const rivals = others.filter((other) => other.column > 0);
      const nearest = [from, to].every((column) =>
        rivals.every((other) => distance(other, columns[column]!) > distance(part, columns[column]!)),
      );
      if (offset < least && nearest)
        [least, best] = [offset, { phrase, column: from, columnSpan: to - from + 1 }];
    }
  }
  return least < 2 * phrase.size ? best : part;
}

const distance = ({ phrase }: Placed, { left, right }: Span): number =>
  Math.abs(middleX(phrase) - (left + right) / 2);

/** The header's cells, and the number of rows that they take. */
export function headerCells(
  lines: readonly Line[],
  columns: readonly Span[],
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
  const meet = (a: Cell | Placed, b: Cell | Placed): boolean =>
    a.column < b.column + b.columnSpan && b.column < a.column + a.columnSpan;
  for (const [index, entry] of entries.entries()) {
    for (const each of entry.parts) {
      const { phrase, column, columnSpan } = widen(each, entry, entries.slice(index + 1), columns, levels);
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
