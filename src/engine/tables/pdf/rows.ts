/** Decides which printed lines are one row, where no rule says so. */
import { around, median, overlapY, type Rect, runsOf, widthOf } from '../../pdf/geometry.ts';
import type { Phrase } from '../../pdf/lines.ts';
import { runsAcross, rulesBetween } from './rules.ts';
import { COLUMN, LEADING, TABLE } from './thresholds.ts';
import { endsMidSentence, isBullet, isDate, isValue, startsMidSentence } from './wording.ts';

export interface Placed {
  phrase: Phrase;
  column: number;
  columnSpan: number;
}

/** A printed line with its phrases in their columns. */
export interface Entry extends Rect {
  parts: Placed[];
  size: number;
}

export function entryOf(parts: Placed[]): Entry {
  const phrases = parts.map(({ phrase }) => phrase);
  return { ...around(phrases), parts, size: median(phrases.map(({ size }) => size)) };
}

const labelOf = ({ parts: [first] }: Entry): Phrase | undefined =>
  first!.column === 0 ? first!.phrase : undefined;
const gapBetween = (above: Entry, below: Entry): number => -overlapY(above, below) / below.size;

/** How many lines of a ruled band are records in their own right. `byText` counts those without values too. */
export function recordCount(band: readonly Entry[], byText: boolean): number {
  const first = Math.min(...band.map(({ parts }) => parts[0]!.column));
  const full = band.filter(({ parts }) => parts.length > 1 && parts[0]!.column === first);
  const withValues = full.filter(({ parts }) =>
    parts.slice(1).some(({ phrase }) => isValue(phrase.text) && !phrase.text.startsWith('(')),
  );
  if (withValues.length > 1 || !byText) return withValues.length;
  const started = full.filter(({ parts }) => !parts.some(({ phrase }) => startsMidSentence(phrase.text)));
  return started.length >= TABLE.unruledRecords ? started.length : 1;
}

/** What the table as a whole says about its rows. */
class Habits {
  readonly #valueColumns = new Set<number>();
  readonly #rights = new Map<number, number>();
  /** The usual space above a new row, in ems. */
  readonly rowGap: number;
  /** Rows start with a date, so a line without one is seldom a row. */
  readonly dated: boolean;

  constructor(entries: readonly Entry[]) {
    const parts = entries.flatMap((entry) => entry.parts).filter(({ columnSpan }) => columnSpan === 1);
    for (const run of runsOf(
      parts.sort((a, b) => a.column - b.column),
      (a, b) => a.column !== b.column,
    )) {
      const phrases = run.map(({ phrase }) => phrase);
      this.#rights.set(run[0]!.column, around(phrases).right);
      if (phrases.filter(({ text }) => isValue(text)).length >= COLUMN.values * run.length)
        this.#valueColumns.add(run[0]!.column);
    }
    const labels = entries.flatMap((entry) => labelOf(entry) ?? []);
    this.dated = labels.filter(({ text }) => isDate(text)).length > COLUMN.values * labels.length;
    const hasValues = [...this.#valueColumns].some((column) => column > 0);
    const isAnchor = (entry: Entry): boolean =>
      hasValues
        ? this.values(entry).some((column) => column > 0)
        : entry.parts.length > 1 && !startsMidSentence(labelOf(entry)?.text ?? 'a');
    // Between two lines that are surely in different rows, the widest gap is the one between the rows.
    const widest: number[] = [];
    let gap: number | undefined;
    for (const [index, entry] of entries.entries()) {
      if (gap !== undefined) gap = Math.max(gap, gapBetween(entries[index - 1]!, entry));
      if (!isAnchor(entry)) continue;
      if (gap !== undefined) widest.push(gap);
      gap = -Infinity;
    }
    this.rowGap = median(widest);
  }

  holdsValues(column: number): boolean {
    return column > 0 && this.#valueColumns.has(column);
  }

  /** The columns of values in which the line has one. */
  values({ parts }: Entry): number[] {
    return parts
      .filter(({ column, phrase }) => this.#valueColumns.has(column) && isValue(phrase.text))
      .map(({ column }) => column);
  }

  /** Whether the first word of `next` would not have fitted behind `label`. */
  wraps(label: Phrase, next: Phrase): boolean {
    return (
      label.words.length > 1 &&
      label.right + widthOf(next.words[0]!) >= (this.#rights.get(0) ?? Infinity) - label.size
    );
  }
}

function continuesRow(row: readonly Entry[], entry: Entry, next: Entry | undefined, habits: Habits): boolean {
  const last = row.at(-1)!;
  const gap = gapBetween(last, entry);
  const [had, has] = [row.flatMap((each) => habits.values(each)), habits.values(entry)];
  if (has.some((column) => had.includes(column))) return false;
  if (gap < -LEADING.staggered && habits.rowGap > -LEADING.staggered) return true;
  if (gap > Math.max(LEADING.wrapped, 0)) return false;
  const [hadAmounts, hasAmounts] = [had.some(Boolean), has.some(Boolean)];
  if (hadAmounts && hasAmounts) return false;
  const label = labelOf(entry);
  const above = row.map(labelOf).findLast(Boolean);
  const isHeading = row.length === 1 && last.parts.length === 1 && above !== undefined;
  if (label && isHeading && (above.text.endsWith(':') || above.bold !== label.bold)) return false;
  // A line that stands nearer to the next belongs to that one.
  if (next && !hasAmounts && gapBetween(entry, next) < gap - LEADING.closer && (hadAmounts || label))
    return false;
  if (
    entry.parts.length === 1 &&
    entry.parts[0]!.columnSpan > 1 &&
    habits.holdsValues(entry.parts[0]!.column)
  )
    return false;
  if (!label) return !isHeading || gap < habits.rowGap - LEADING.closer || hasAmounts;
  if (!above) return !hadAmounts && gap < habits.rowGap - LEADING.closer;
  if (has.includes(0) && habits.dated) return false;
  if (gap < habits.rowGap - LEADING.closer || endsMidSentence(above.text)) return true;
  const first = row.map(labelOf).find(Boolean)!;
  if (startsMidSentence(label.text) && !startsMidSentence(first.text)) return true;
  if (isBullet(label.words[0]!.text)) return false;
  return (
    isHeading &&
    hasAmounts &&
    !above.bold &&
    habits.wraps(above, label) &&
    !isIndentedLike(entry, next, above)
  );
}

/** Under a heading the labels of several rows are indented; the rest of a wrapped label is indented alone. */
function isIndentedLike(entry: Entry, next: Entry | undefined, heading: Phrase): boolean {
  const near = COLUMN.aligned * entry.size;
  return next !== undefined && entry.left > heading.left + near && next.left > heading.left + near;
}

export function groupRows(entries: readonly Entry[], levels: readonly Rect[]): Entry[][] {
  const habits = new Habits(entries);
  const whole = around(entries);
  const bands = runsOf(entries, (a, b) => runsAcross(rulesBetween(levels, a, b), whole));
  const single = bands.filter(
    (band) =>
      recordCount(band, false) <= 1 && band.filter((entry) => habits.values(entry).some(Boolean)).length <= 1,
  );
  const ruledByRow = bands.length >= TABLE.unruledRecords && single.length >= TABLE.nearlyAll * bands.length;
  return bands.flatMap((band) => {
    if (ruledByRow && single.includes(band)) return [band];
    return runsOf(band, (_, entry, row) => !continuesRow(row, entry, band[band.indexOf(entry) + 1], habits));
  });
}
