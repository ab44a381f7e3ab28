/** Lays out pages one after another, from their printed and their recognised text, and writes them as a snapshot. */
import type { Watchdog } from '../../limits.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { isTable, layOut, type PageContent, type TextLayer } from './layout.ts';
import type { Recognised } from './ocr/recognise.ts';
import { markOddNumbers } from './odd-numbers.ts';
import { TableNumbers } from './tables/continuation.ts';
import type { Table } from './tables/model.ts';
import { holdsMiddle, mapped } from './text/geometry.ts';
import type { Word } from './text/words.ts';
import type { PdfWriter } from './write.ts';

export interface PageParts {
  width: number;
  height: number;
  printed?: PageContent;
  /** The page's content is not there as text. */
  isScan: boolean;
  /** For a scan, its text. For another page, that of its pictures. */
  recognised: Recognised[];
}

/** A picture among printed text is mostly a chart, a logo or a photograph, so it must be plainly a table to count. */
const PICTURED_TABLE = { rows: 3, filled: 0.6, likely: 0.7 };

function isPlainTable(block: TextLayer['blocks'][number]): boolean {
  if (!isTable(block)) return false;
  const filled = block.cells.filter(({ words }) => words.length);
  const likely = filled.filter(({ words }) => words.every(({ recognition }) => recognition === 'likely'));
  return (
    block.cells.at(-1)!.row + 1 >= PICTURED_TABLE.rows &&
    filled.length >= PICTURED_TABLE.filled * block.cells.length &&
    likely.length >= PICTURED_TABLE.likely * filled.length
  );
}

function markOddNumbersIn(layers: readonly TextLayer[]): void {
  for (const block of layers.flatMap(({ blocks }) => blocks)) if (isTable(block)) markOddNumbers(block);
}

export class Pages {
  readonly #numbers = new TableNumbers();
  #hasText = false;
  #written: Promise<void> = Promise.resolve();

  constructor(
    readonly writer: PdfWriter,
    readonly watched: Watchdog,
  ) {}

  /** Resolves once the page before is written, so that one page is prepared while the last is being recognised. */
  async add(parts: Promise<PageParts>): Promise<void> {
    const before = this.#written;
    this.#written = Promise.all([parts, before]).then(([page]) => this.watched(() => this.#write(page)));
    // The next call reports the failure.
    this.#written.catch(() => {});
    await before;
  }

  /** Nothing if no page has text. */
  async finish(): Promise<Snapshot | undefined> {
    await this.#written;
    return this.#hasText ? this.writer.finish() : undefined;
  }

  #write({ width, height, printed, isScan, recognised }: PageParts): void {
    const earlier = this.#numbers.open;
    const pictured = recognised.flatMap(({ toPage, ...content }) => {
      const isPrinted = (word: Word): boolean => {
        const shown = mapped(word, toPage);
        return !!printed?.words.some((other) => holdsMiddle(other, shown) || holdsMiddle(shown, other));
      };
      const layers = layOut(
        { ...content, fills: [], words: content.words.filter((word) => !isPrinted(word)) },
        earlier,
      );
      markOddNumbersIn(layers);
      const isWanted = isScan || layers.some(({ blocks }) => blocks.some(isPlainTable));
      return isWanted ? layers.map((layer) => ({ ...layer, toPage })) : [];
    });
    const own = printed ? layOut(printed, earlier) : [];
    if (printed?.words.some(({ recognition }) => recognition)) markOddNumbersIn(own);
    const sheets = [...own, ...pictured];
    const blocks = sheets.flatMap((sheet) => sheet.blocks);
    const items = blocks.flatMap((block): (Table | string)[] =>
      isTable(block) ? [block] : block.lines.map((line) => line.map(({ text }) => text).join(' ')),
    );
    const noText = isScan && !recognised.length;
    this.writer.addPage({ width, height, noText, sheets }, this.#numbers.addPage(items));
    this.#hasText ||= !noText && blocks.length > 0;
  }
}
