import { around, median, runsOf, widthOf } from '../text/geometry.ts';
import type { Phrase } from '../text/lines.ts';
import { type CellText, gapBetween, labelOf } from './cell-text.ts';
import { COLUMN } from './thresholds.ts';
import { isDate, isValue, startsMidSentence } from './wording.ts';

/** What the table as a whole says about its rows. */
export class RowStatistics {
  readonly #valueColumns = new Set<number>();
  readonly #rights = new Map<number, number>();
  /** The usual space above a new row, in ems. */
  readonly rowGap: number;
  /** Rows start with a date, so a line without one is seldom a row. */
  readonly dated: boolean;
  /** Then there is no space between rows to go by. */
  readonly singleRecord: boolean;

  constructor(entries: readonly CellText[]) {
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
    const isAnchor = (entry: CellText): boolean =>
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
    this.singleRecord = !widest.length;
  }

  holdsValues(column: number): boolean {
    return column > 0 && this.#valueColumns.has(column);
  }

  /** The columns of values in which the line has one. */
  values({ parts }: CellText): number[] {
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
