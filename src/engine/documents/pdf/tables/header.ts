/** Which lines are the header of a table without drawn columns. */
import { around, overlapY, type Rect } from '../text/geometry.ts';
import type { Line } from './model.ts';
import { hasMeasures } from './regions.ts';
import { rulesBetween, runsAcross } from './rules.ts';
import { LEADING, TABLE } from './thresholds.ts';
import { isDate, isMeasure, isValue, startsMidSentence } from './wording.ts';

const isBold = (line: Line): boolean => line.every(({ bold }) => bold);

/** The lines of a region, and what can be asked about each by its index. */
class Region {
  /** The first line with several cells. */
  readonly firstRow: number;
  readonly #whole: Rect;
  readonly #labelEnd: number;

  constructor(
    readonly lines: readonly Line[],
    readonly levels: readonly Rect[],
  ) {
    this.firstRow = lines.findIndex((line) => line.length > 1);
    this.#whole = around(lines.flat());
    this.#labelEnd = Math.min(...lines.filter((line) => line.length > 1).map((line) => line[0]!.right));
  }

  hasLabel(index: number): boolean {
    return this.lines[index]![0]!.left < this.#labelEnd;
  }

  isRuledAbove(index: number): boolean {
    const [above, line] = [this.lines[index - 1]!, this.lines[index]];
    return line !== undefined && runsAcross(rulesBetween(this.levels, above[0]!, line[0]!), this.#whole);
  }

  /** In ems. */
  gapAbove(index: number): number {
    const line = this.lines[index]!;
    return -overlapY(around(this.lines[index - 1]!), around(line)) / line[0]!.size;
  }
}

/** Small numbers and dates name columns too, where they are set apart from what follows. */
function namesColumns(region: Region, index: number): boolean {
  const [line, next] = [region.lines[index]!, region.lines[index + 1]];
  if (!next) return false;
  const hasLabel = region.hasLabel(index);
  const plain = line.every(
    ({ text }, at) =>
      !isMeasure(text) || ((at > 0 || !hasLabel) && (/^\d\d?\+?$/.test(text) || isDate(text))),
  );
  // A rule under the first line says nothing where every row has one.
  const ruledOff = region.isRuledAbove(index + 1) && (index > 0 || !region.isRuledAbove(2));
  if (!ruledOff && !(isBold(line) && !isBold(next))) return plain && !hasLabel;
  return (
    plain ||
    (line.filter(({ text }) => isValue(text)).length * 3 < line.length && !isValue(line.at(-1)!.text))
  );
}

/** Where the body starts, given its first line with values. */
function startOfBody(region: Region, values: number): number {
  const { lines, firstRow } = region;
  let start = values;
  // Headings of groups.
  while (start > firstRow + 1 && lines[start - 1]!.length === 1 && region.hasLabel(start - 1)) start--;
  // Where cells are centred or set at the bottom, the first record begins above its values.
  let widest = region.gapAbove(values);
  for (let index = values - 1; index > firstRow && lines[index]!.length < lines[values]!.length; index--) {
    if (region.gapAbove(index) > widest + LEADING.closer) start = Math.min(start, index);
    widest = Math.max(widest, region.gapAbove(index));
  }
  return start;
}

/** How many of the lines are the header: those above a rule, or else above the values, or else the first row. */
export function headerLength(lines: readonly Line[], levels: readonly Rect[]): number {
  const region = new Region(lines, levels);
  const { firstRow } = region;
  const values = lines.findIndex((line, index) => hasMeasures(line) && !namesColumns(region, index));
  const reach = Math.min(values < 0 ? Infinity : values, TABLE.headerLines, lines.length - 1);
  for (let index = firstRow + 1; index <= reach; index++) {
    const names = lines[index]!.length - Number(region.hasLabel(index));
    const divides = names > lines[index - 1]!.length && index < values && !region.hasLabel(index - 1);
    if (region.isRuledAbove(index) && !divides) return index;
  }
  if (values >= 0 && values <= TABLE.headerLines) return values <= firstRow ? 0 : startOfBody(region, values);
  const wraps = (line: Line): boolean =>
    (isBold(line) && isBold(lines[firstRow]!)) || line.every(({ text }) => startsMidSentence(text));
  let end = firstRow + 1;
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
