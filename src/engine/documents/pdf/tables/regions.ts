/** Finds the runs of lines that may be a table: lines of several phrases, and the lone lines among them. */
import { around, overlapX, overlapY, type Rect, widthOf } from '../text/geometry.ts';
import type { Phrase } from '../text/lines.ts';
import { isAligned } from './columns.ts';
import type { Line } from './model.ts';
import { runsAcross, rulesBetween } from './rules.ts';
import { COLUMN, GAP, LEADING, TABLE } from './thresholds.ts';
import { isCaption, isMeasure, isNote, isValue, startsMidSentence } from './wording.ts';

/** How many of the latest rows a line is compared with. */
const RECENT_ROWS = 6;

export const hasMeasures = (line: Line): boolean =>
  line.length > 1 && line.some(({ text }) => isMeasure(text));

const gapAbove = (above: Line, below: Line): number =>
  -overlapY(around(above), around(below)) / below[0]!.size;
const endsTables = (line: Line): boolean => {
  const text = line.map((phrase) => phrase.text).join(' ');
  return isNote(text) || (isCaption(text) && line.length <= 2);
};
const bridges = (phrase: Phrase, line: Line): boolean =>
  line.filter((other) => overlapX(phrase, other) > 0).length > 1;

function countAligned(line: Line, rows: readonly Line[]): number {
  return line.filter((phrase) => rows.some((row) => row.some((other) => isAligned(phrase, other)))).length;
}

const matches = (line: Line, rows: readonly Line[]): boolean =>
  countAligned(line, rows) >= Math.max(2, COLUMN.matching * line.length);

function isSentence([phrase]: Line, rows: readonly Line[]): boolean {
  return (
    widthOf(phrase!) > TABLE.sentence * widthOf(around(rows.flat())) &&
    rows.some((row) => bridges(phrase!, row))
  );
}

/** A justified line of prose falls into phrases too, but its gaps are all alike and narrow. */
function isLooseProse(line: Line): boolean {
  const gaps = line.slice(1).map((phrase, index) => (phrase.left - line[index]!.right) / phrase.size);
  const words = line.flatMap((phrase) => phrase.words);
  const plain = words.filter(({ text }) => /^\p{Ll}/u.test(text));
  return (
    Math.max(...gaps) < GAP.justified &&
    words.length > TABLE.proseWords &&
    plain.length * 2 > words.length &&
    !isValue(line.at(-1)!.text)
  );
}

const isRow = (line: Line): boolean => line.length > 1 && !endsTables(line) && !isLooseProse(line);

/** Whether a line names the columns of another table, below rows that already have their values. */
function isNewHeader(line: Line, recent: readonly Line[], gap: number, afterHeading: boolean): boolean {
  if (!recent.some(hasMeasures) || line.some(({ text }) => isMeasure(text))) return false;
  const overValues = line
    .slice(1)
    .filter((phrase) => recent.at(-1)!.some((other) => isMeasure(other.text) && overlapX(phrase, other) > 0));
  const names = overValues.some(({ text }) => isValue(text) && !/\d/.test(text)) ? 0 : overValues.length;
  if (names && gap > (afterHeading && names > 1 ? LEADING.wrapped : LEADING.blank)) return true;
  // A summary of labels and amounts may stand right above a header with more columns.
  const summary = recent.some(
    (row) => hasMeasures(row) && !isValue(row[0]!.text) && row[0]!.left < line[0]!.right,
  );
  return (
    summary &&
    line.length > 2 &&
    recent.every((row) => row.length < line.length) &&
    !line.some(({ text }) => isValue(text))
  );
}

/** Whether the last line of `path`, which leads down from the latest row, is the next row. */
function belongs(rows: readonly Line[], path: readonly Line[]): boolean {
  const line = path.at(-1)!;
  const lone = path.slice(1, -1);
  const recent = rows.slice(-RECENT_ROWS);
  const known = [...rows.slice(0, RECENT_ROWS), ...recent];
  const latest = rows.at(-1)!;
  const gap = Math.max(...path.slice(1).map((each, index) => gapAbove(path[index]!, each)));
  const inBody = recent.some(hasMeasures);
  if (gap > LEADING.end || lone.some(endsTables)) return false;
  const sentences = lone.filter((each) => isSentence(each, [...recent, line])).length;
  if (sentences) return sentences <= TABLE.sentences && inBody && hasMeasures(line) && matches(line, known);
  if (isNewHeader(line, recent, gap, lone.length > 0)) return false;
  // The foot of the page may follow closely, but it keeps to no column.
  const strays = rows.length > RECENT_ROWS && line.length < latest.length && !countAligned(line, known);
  if (strays && gap > LEADING.wrapped) return false;
  if (gap <= LEADING.blank || matches(line, known)) return true;
  return (
    hasMeasures(line) &&
    !line.some((phrase) => bridges(phrase, latest)) &&
    (!inBody || line.length >= latest.length)
  );
}

/** How many lone lines above the first row are the top of its header. */
function linesAbove(
  lines: readonly Line[],
  start: number,
  floor: number,
  rows: Line[],
  levels: readonly Rect[],
): number {
  const whole = around(rows.flat());
  let taken = 0;
  for (let index = start - 1; index >= Math.max(floor, start - TABLE.headerLines); index--) {
    const [line, below] = [lines[index]!, lines[index + 1]!];
    const [phrase] = line as [Phrase];
    if (runsAcross(rulesBetween(levels, phrase, below[0]!), whole)) return start - 1 - index;
    if (endsTables(line) || gapAbove(line, below) > LEADING.blank || overlapX(phrase, whole) < 0) break;
    const underlined = rulesBetween(levels, phrase, below[0]!).some((rule) => overlapX(rule, phrase) > 0);
    const offLabels = phrase.left > rows.at(-1)![0]!.right;
    if (isSentence(line, rows) && !(underlined && offLabels)) break;
    const fits =
      gapAbove(line, below) < LEADING.wrapped &&
      !rows.slice(0, RECENT_ROWS).some((row) => bridges(phrase, row));
    if (taken === start - 1 - index && offLabels && (underlined || fits)) taken++;
    const over = {
      ...phrase,
      top: phrase.top - LEADING.blank * phrase.size,
      bottom: phrase.top - LEADING.blank * phrase.size,
    };
    if (index === floor && runsAcross(rulesBetween(levels, over, phrase), whole)) return start - index;
  }
  return taken;
}

/** How many lone lines below the last row are the rest of its wrapped cells, or a last row with one cell. */
function linesBelow(lines: readonly Line[], end: number, rows: Line[], levels: readonly Rect[]): number {
  const whole = around(rows.flat());
  let taken = 0;
  for (const line of lines.slice(end, end + TABLE.loneLines)) {
    const above = lines[end + taken - 1]!;
    const [phrase] = line as [Phrase];
    const closed = runsAcross(rulesBetween(levels, above[0]!, phrase), whole);
    if (closed || line.length > 1 || endsTables(line) || gapAbove(above, line) > LEADING.wrapped) break;
    const recent = rows.slice(-RECENT_ROWS);
    if (recent.some((row) => bridges(phrase, row)) || phrase.size < TABLE.smallPrint * above[0]!.size) break;
    const isLabel =
      phrase.left < rows.at(-1)![0]!.right && rows.at(-1)![0]!.left < whole.left + 2 * phrase.size;
    const under = { ...phrase, top: phrase.bottom + phrase.size, bottom: phrase.bottom + phrase.size };
    const framed = runsAcross(rulesBetween(levels, phrase, under), whole);
    const wrapsElsewhere = lines
      .slice(Math.max(0, end - rows.length), end)
      .some((each) => each.length === 1 && isAligned(each[0]!, phrase));
    if (
      overlapX(phrase, whole) < 0 ||
      (isLabel && !framed && !wrapsElsewhere && !startsMidSentence(phrase.text))
    )
      break;
    taken++;
  }
  return taken;
}

export function regionsOf(lines: readonly Line[], levels: readonly Rect[]): Line[][] {
  const regions: Line[][] = [];
  let floor = 0;
  for (let start = 0; start < lines.length; start++) {
    if (!isRow(lines[start]!)) continue;
    const rows = [lines[start]!];
    let last = start;
    for (let next = start + 1; next < lines.length && next - last <= TABLE.loneLines + 1; next++) {
      const line = lines[next]!;
      if (!isRow(line) && !(!endsTables(line) && rows.length > 1 && matches(line, rows.slice(-RECENT_ROWS))))
        continue;
      if (!belongs(rows, lines.slice(last, next + 1))) break;
      rows.push(line);
      last = next;
    }
    const end = last + 1 + linesBelow(lines, last + 1, rows, levels);
    regions.push(lines.slice(start - linesAbove(lines, start, floor, rows, levels), end));
    floor = rows.length > 1 ? end : last + 1;
    start = end - 1;
  }
  return regions;
}
