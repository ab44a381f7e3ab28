/** Decides which printed lines are one row, where no rule says so. */
import { around, type Rect, runsOf } from '../text/geometry.ts';
import type { Phrase } from '../text/lines.ts';
import { type CellText, gapBetween, labelOf } from './cell-text.ts';
import { RowStatistics } from './row-statistics.ts';
import { rulesBetween, runsAcross } from './rules.ts';
import { COLUMN, LEADING, TABLE } from './thresholds.ts';
import { endsMidSentence, isBullet, isValue, startsMidSentence } from './wording.ts';

/** How many lines of a ruled band are records in their own right. `byText` counts those without values too. */
export function recordCount(band: readonly CellText[], byText: boolean): number {
  const first = Math.min(...band.map(({ parts }) => parts[0]!.column));
  const full = band.filter(({ parts }) => parts.length > 1 && parts[0]!.column === first);
  const withValues = full.filter(({ parts }) =>
    parts.slice(1).some(({ phrase }) => isValue(phrase.text) && !phrase.text.startsWith('(')),
  );
  if (withValues.length > 1 || !byText) return withValues.length;
  const started = full.filter(({ parts }) => !parts.some(({ phrase }) => startsMidSentence(phrase.text)));
  return started.length >= TABLE.unruledRecords ? started.length : 1;
}

/** Under a heading the labels of several rows are indented; the rest of a wrapped label is indented alone. */
function startsIndentedGroup(heading: Phrase, entry: CellText, next: CellText | undefined): boolean {
  const indent = heading.left + COLUMN.aligned * entry.size;
  return next !== undefined && entry.left > indent && next.left > indent;
}

/** Where the spacing is even, only the wording shows that a label goes on. */
function continuesLabel(row: readonly CellText[], label: Phrase): boolean {
  const labels = row.flatMap((entry) => labelOf(entry) ?? []);
  return (
    endsMidSentence(labels.at(-1)!.text) ||
    (startsMidSentence(label.text) && !startsMidSentence(labels[0]!.text))
  );
}

/** The tests run from the surest sign to the weakest. An amount is a value outside the column of labels. */
function continuesRow(
  row: readonly CellText[],
  entry: CellText,
  next: CellText | undefined,
  habits: RowStatistics,
): boolean {
  const last = row.at(-1)!;
  const gap = gapBetween(last, entry);
  const [had, has] = [row.flatMap((each) => habits.values(each)), habits.values(entry)];
  const [hadAmounts, hasAmounts] = [had.some(Boolean), has.some(Boolean)];
  const label = labelOf(entry);
  const above = row.map(labelOf).findLast(Boolean);
  const tight = gap < habits.rowGap - LEADING.closer;
  const afterHeading = row.length === 1 && last.parts.length === 1 && above !== undefined;

  if (has.some((column) => had.includes(column))) return false;
  if (gap < -LEADING.staggered && habits.rowGap > -LEADING.staggered) return true;
  if (hadAmounts && hasAmounts) return false;
  const mayBeWrapped = tight || (habits.dated && !label && gap < habits.rowGap + LEADING.closer);
  if (gap > (mayBeWrapped ? LEADING.blank : LEADING.wrapped)) return false;
  if (label && afterHeading && (above.text.endsWith(':') || above.bold !== label.bold)) return false;
  const leansDown = next !== undefined && !hasAmounts && gapBetween(entry, next) < gap - LEADING.closer;
  if (leansDown && (hadAmounts || label || !tight)) return false;
  const [first] = entry.parts;
  if (entry.parts.length === 1 && first!.columnSpan > 1 && habits.holdsValues(first!.column)) return false;
  if (!label) return !afterHeading || tight || hasAmounts;
  if (!above) return !hadAmounts && (tight || habits.singleRecord);
  if (has.includes(0) && habits.dated) return false;
  if (tight || continuesLabel(row, label)) return true;
  if (!afterHeading || !hasAmounts || above.bold || isBullet(label.words[0]!.text)) return false;
  return habits.wraps(above, label) && !startsIndentedGroup(above, entry, next);
}

export function groupRows(entries: readonly CellText[], levels: readonly Rect[]): CellText[][] {
  const habits = new RowStatistics(entries);
  const whole = around(entries);
  const bands = runsOf(entries, (a, b) => runsAcross(rulesBetween(levels, a, b), whole));
  const single = bands.filter(
    (band) =>
      recordCount(band, true) <= 1 && band.filter((entry) => habits.values(entry).some(Boolean)).length <= 1,
  );
  const ruledByRow = bands.length >= TABLE.unruledRecords && single.length >= TABLE.nearlyAll * bands.length;
  return bands.flatMap((band) => {
    if (ruledByRow && single.includes(band)) return [band];
    return runsOf(band, (_, entry, row) => !continuesRow(row, entry, band[band.indexOf(entry) + 1], habits));
  });
}
