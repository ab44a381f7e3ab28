/** Writes laid-out pages as a snapshot. Spaces and line ends are real text, so raw text reads as the page does. */
import type { Cell, Table } from './tables/model.ts';
import { isHeading, rowRoles } from './tables/roles.ts';
import { Sections } from './tables/sections.ts';
import { joinSplitRow } from './tables/split-rows.ts';
import { Flag, type ImageType, type Snapshot, SnapshotWriter } from '../../tree/snapshot.ts';
import { asShown, mapped, overlapX, type Rect, runsOf } from './text/geometry.ts';
import { isTable, type PageLayout, type Paragraph, type TextLayer } from './layout.ts';
import { readingLines } from './text/lines.ts';
import { MIN_SPACE, type Word } from './text/words.ts';

/** Chinese and Japanese put no space where a line wraps. */
const UNSPACED = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff60]{2}$/u;

const rounded = (points: number): number => Math.round(points * 10) / 10;

/** Whether two words are parts of one that was drawn in pieces. */
function touch(a: Word, b: Word): boolean {
  if (a.recognition) return false;
  const level = a.turn === 0 && b.turn === 0 && !b.slanted && Math.abs(a.bottom - b.bottom) < 0.1 * a.size;
  return level && b.order !== a.order + 1 && Math.abs(overlapX(a, b)) < (MIN_SPACE / 2) * a.size;
}

export class PdfWriter {
  readonly #writer: SnapshotWriter;
  readonly #boxes: NonNullable<Snapshot['boxes']> = [];
  readonly #sections = new Sections();
  #held: [PageLayout, ReadonlyMap<Table, number>] | undefined;
  #page = 0;
  #height = 0;
  #layer: TextLayer = { turn: 0, blocks: [] };

  constructor(
    url: string,
    readonly imageType?: ImageType,
  ) {
    this.#writer = new SnapshotWriter('pdf', url);
    this.#writer.open('pdf', Flag.block);
  }

  /** A page is held back until the next has come, which may have the rest of its last row. */
  addPage(page: PageLayout, tableNumbers: ReadonlyMap<Table, number>): void {
    const earlier = new Map(Array.from(this.#held?.[1] ?? [], ([table, id]) => [id, table]));
    for (const [table, id] of tableNumbers) {
      if (earlier.has(id)) joinSplitRow(earlier.get(id)!, table);
      earlier.delete(id);
    }
    if (this.#held) this.#writePage(...this.#held);
    this.#held = [page, tableNumbers];
  }

  #writePage({ width, height, noText, sheets }: PageLayout, tableNumbers: ReadonlyMap<Table, number>): void {
    if (this.#page++) this.#writer.text('\n');
    this.#height = height;
    const attributes = ['number', this.#page, 'width', rounded(width), 'height', rounded(height)].map(String);
    const blocks = sheets.flatMap((sheet) => sheet.blocks.map((block) => ({ block, sheet })));
    for (const [at, { block }] of blocks.entries()) {
      if (isTable(block)) this.#sections.add(block, tableNumbers.get(block)!, blocks[at - 1]?.block);
    }
    this.#element(
      'page',
      noText ? [...attributes, 'data-no-text', ''] : attributes,
      blocks,
      '\n',
      ({ block, sheet }) => {
        this.#layer = sheet;
        if (isTable(block)) this.#table(block, tableNumbers.get(block)!);
        else this.#paragraph(block);
      },
    );
  }

  finish(): Snapshot {
    if (this.#held) this.#writePage(...this.#held);
    this.#writer.close();
    const { imageType } = this;
    return { ...this.#writer.snapshot, boxes: this.#boxes, ...(imageType && { imageType }) };
  }

  #element<T>(
    name: string,
    attributes: string[],
    items: readonly T[],
    separator: string,
    write: (item: T) => void,
  ): void {
    this.#writer.open(name, Flag.block, attributes);
    for (const [index, item] of items.entries()) {
      if (index && separator) this.#writer.text(separator);
      write(item);
    }
    this.#writer.close();
  }

  #box(rect: Rect): [number, number, number, number] {
    const { turn, toPage } = this.#layer;
    const { left, top, right, bottom } = toPage ? mapped(asShown(rect, turn), toPage) : asShown(rect, turn);
    if (this.imageType) return [Math.round(left), Math.round(top), Math.round(right), Math.round(bottom)];
    return [rounded(left), rounded(this.#height - bottom), rounded(right), rounded(this.#height - top)];
  }

  #words(lines: Word[][], page = this.#page): void {
    let previous: Word | undefined;
    for (const line of lines) {
      for (const word of line) {
        const joins =
          previous &&
          (word === line[0] ? UNSPACED.test(previous.text.at(-1)! + word.text[0]!) : touch(previous, word));
        if (previous && !joins) this.#writer.text(' ');
        const box = [this.#writer.text(word.text), page, ...this.#box(word)] as const;
        this.#boxes.push(word.recognition ? [...box, word.recognition] : [...box]);
        previous = word;
      }
    }
  }

  #paragraph({ lines }: Paragraph): void {
    this.#element('p', [], lines, '\n', (line) =>
      this.#element('line', this.#sections.names.has(line) ? ['data-section', ''] : [], [line], '', (words) =>
        this.#words([words]),
      ),
    );
  }

  #table(table: Table, id: number): void {
    const rows = runsOf(table.cells, (a, b) => a.row !== b.row);
    const roles = rowRoles(table, rows);
    const roleOf = ([first]: Cell[]): string => roles[first!.row]!;
    const attributes = ['data-table', String(id), 'data-box', this.#box(table).join(' ')];
    this.#element(
      'table',
      attributes,
      runsOf(rows, (a, b) => roleOf(a) !== roleOf(b)),
      '\n',
      (group) => {
        const role = roleOf(group[0]!);
        this.#element(role, [], group, '\n', (row) =>
          this.#row(row, role === 'thead', role === 'tbody' && isHeading(row, table)),
        );
      },
    );
  }

  #row(cells: Cell[], inHeader: boolean, heading: boolean): void {
    const first = cells.find(({ words }) => words.length > 0);
    this.#element('tr', [], cells, '', (cell) => {
      if (cell.words.length && cell !== first) this.#writer.text(' ');
      const rows = cell.rowSpan > 1 ? ['rowspan', String(cell.rowSpan)] : [];
      const columns = cell.columnSpan > 1 ? ['colspan', String(cell.columnSpan)] : [];
      const scope = heading && cell === first ? ['scope', 'rowgroup'] : [];
      this.#element(
        inHeader || scope.length ? 'th' : 'td',
        [...rows, ...columns, ...scope],
        [cell],
        '',
        ({ words, overflow }) => {
          this.#words(readingLines(words));
          if (!overflow?.length) return;
          this.#writer.text(' ');
          this.#words(readingLines(overflow), this.#page + 1);
        },
      );
    });
  }
}
