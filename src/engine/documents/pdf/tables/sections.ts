/** Finds the lines that name a statement's sections, such as "Deposits" and "Withdrawals". */
import { ANY_TOTAL } from '../../../tables/total-words.ts';
import type { Word } from '../text/words.ts';
import { type Table, textOf } from './model.ts';

const NAME = /^(?!.*(?:continued|cont['’.]|fortsetzung))\p{L}[^\d]{2,50}$/iu;
/** In ems. */
const FARTHEST = 3;

export class Sections {
  readonly names = new WeakSet<Word[]>();
  /** The tables that a later part may go on. Above such a part stands the head of its page, and no name. */
  readonly #open = new Set<number>();

  /** `before` is the block that is read right before the table, on its page. */
  add(table: Table, id: number, before: Table | { lines: Word[][] } | undefined): void {
    const line = before && 'lines' in before ? before.lines.at(-1) : undefined;
    const isNear = line && table.top - line[0]!.bottom < FARTHEST * line[0]!.size;
    if (isNear && !this.#open.has(id) && NAME.test(line.map(({ text }) => text).join(' ')))
      this.names.add(line);
    const lastRow = table.cells.at(-1)?.row;
    const label = table.cells.find(({ row, words }) => row === lastRow && words.length);
    if (label && ANY_TOTAL.test(textOf(label)) && !/forward|übertrag/i.test(textOf(label)))
      this.#open.delete(id);
    else this.#open.add(id);
  }
}
