// What every workbook reader makes of a sheet. Time and memory follow the filled cells, never their addresses.
import { checkLimit } from '../../limits.ts';
import { isBlank } from '../../tree/spaces.ts';

/** Rows and columns count from 1, and the ends are included. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface CellContent {
  text: string;
  /** For a number or a date, what is stored: the number with all its digits, or the date in ISO 8601. */
  value?: string;
  /** For a date, how the sheet shows it. That is its text where it heads a column, as `Jan-27` does. */
  label?: string;
}

/** Its range is more than one slot where it is merged. */
export interface SheetCell extends Range, CellContent {
  bold: boolean;
}

/** A range that was formatted as a table. */
export interface DeclaredTable extends Range {
  headerRows: number;
  footerRows: number;
}

export class Worksheet {
  readonly cells: SheetCell[] = [];
  readonly merges: Range[] = [];
  readonly hiddenRows = new Set<number>();
  readonly hiddenColumns: [first: number, last: number][] = [];
  /** Rows that the author treats as a header: the last frozen one, and one with filter buttons. */
  readonly pinnedRows: number[] = [];
  readonly tables: DeclaredTable[] = [];

  constructor(
    readonly name: string,
    public isHidden = false,
  ) {}

  /** Cells may come in any order. A blank one is left out. */
  add(top: number, left: number, { text, value, label }: CellContent, bold = false): void {
    if (isBlank(text)) return;
    const cell = { top, left, bottom: top, right: left, text, value, label, bold };
    // Each cell becomes an element and its text.
    checkLimit('documentNodes', this.cells.push(cell) * 2);
  }

  merge(top: number, left: number, rows: number, columns: number): void {
    if (rows > 1 || columns > 1)
      checkLimit(
        'documentNodes',
        this.merges.push({ top, left, bottom: top + rows - 1, right: left + columns - 1 }),
      );
  }
}

export const truthContent = (isTrue: boolean): CellContent => ({ text: isTrue ? 'TRUE' : 'FALSE' });
