// A statement prints a date once a day. The rows below it that have none are of the same day.
import { perTree } from '../select/per-tree.ts';
import type { ElementNode, Tree } from '../tree/tree.ts';
import { holdsAmount, looksLikeDate } from '../values/classify.ts';
import { partsById, type DataTable } from './data-tables.ts';
import { textOf } from './lines.ts';
import { BALANCE_WORD } from './total-words.ts';

const DATE_HEADER =
  /^((post(ing|ed)?|booking|trans(action)?) )?date$|^(buchungs)?(datum|tag)$|^(fecha|data|day)$/i;

/** Whether an empty first cell of this table may stand for the date above it. Elsewhere it is a date that is not known. */
export function mayOmitDates({ snapshot }: Tree, columns: readonly string[] | undefined): boolean {
  if (!columns || !DATE_HEADER.test(columns[0] ?? '')) return false;
  return snapshot.kind === 'pdf' || columns.some((name) => BALANCE_WORD.test(name));
}

function datesOf(parts: readonly DataTable[]): [row: ElementNode, cell: ElementNode][] {
  const omitted: [ElementNode, ElementNode][] = [];
  let last: { node: ElementNode; text: string; part: DataTable } | undefined;
  for (const part of parts) {
    for (const row of part.dataRows) {
      const [first, ...rest] = part.grid.slots[row]!;
      const text = textOf(first);
      // A table that prints a day twice does not leave out repeats, except that a new page may start with one.
      if (text && (!looksLikeDate(text) || (text === last?.text && part === last.part))) return [];
      if (text) last = { node: first!.node, text, part };
      else if (last && rest.some((cell) => holdsAmount(textOf(cell))))
        omitted.push([part.grid.rowNodes[row]!, last.node]);
    }
  }
  return omitted;
}

/** For each row that leaves out its date, the cell that has it, which may be on an earlier page. */
export const omittedDates = perTree(
  (tree) =>
    new Map(
      [...partsById(tree).values()].filter(([first]) => mayOmitDates(tree, first!.columns)).flatMap(datesOf),
    ),
);
