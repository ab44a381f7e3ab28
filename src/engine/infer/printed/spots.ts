// What can be pointed at on a printed page: values that have a label, and tables.
import { perTree } from '../../select/per-tree.ts';
import { labelKey, valuesByLabel } from '../../plan/sources/label-source.ts';
import {
  around,
  hasColon,
  isFigure,
  printedLabels,
  SIDES,
  valueAt,
  type Side,
} from '../../plan/sources/printed-labels.ts';
import {
  boxAround,
  upwards,
  wordingOf,
  type Phrase,
  type PrintedWord,
} from '../../plan/sources/printed-lines.ts';
import { isSum, meaningOf, type Meaning } from '../../tables/invoice-words.ts';
import { summaryRows } from '../../tables/line-items.ts';
import type { Box } from '../../tree/snapshot.ts';
import { attributeOf, closest, type ElementNode, type Tree } from '../../tree/tree.ts';
import { kindOf, holdsAmount } from '../../values/classify.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { groupTables, rowsOf, tablesIn, type LaidTable } from '../tables/table-records.ts';

export interface LabelledValue {
  id: string;
  side: Side;
  label: string;
  line?: number;
  meaning: Meaning | undefined;
  words: Phrase;
  page: number;
}

export interface ListTable {
  id: string;
  /** Without the rows of tax and totals. */
  parts: LaidTable[];
}

/** The places of one field or table share their `id`. */
export interface Spot {
  id: string;
  kind: 'value' | 'table';
  name: string;
  box: Box;
}

/** The tables that list things, the largest first. Addresses and labelled values are often laid out as tables too. */
export const listTablesOf = perTree((tree): ListTable[] => {
  const pageIndex = pageIndexOf(tree);
  const summary = summaryRows(tree);
  const isList = (parts: LaidTable[]): boolean => {
    const { columns = [], grid } = parts[0]!;
    const rows = rowsOf(parts);
    const firsts = rows.map(({ children }) => pageIndex.text(children[0]!));
    const labels = firsts.filter((text) => /[:：]$/.test(text) || meaningOf(text));
    const headsValues = columns.some((name) => /^(number|due|party)$/.test(meaningOf(name) ?? ''));
    const amounts = rows.flatMap(({ children }) =>
      children.filter((cell) => holdsAmount(pageIndex.text(cell))),
    );
    if (!rows.length) return false;
    if (columns.length > 2 && amounts.length > Math.max(rows.length, 2) - 1 && labels.length < 2) return true;
    if (headsValues || labels.length * 2 > rows.length) return false;
    return columns.length > 0 || grid.slots[0]!.length > 2;
  };
  const withItems = (table: LaidTable): LaidTable => ({
    ...table,
    dataRows: table.dataRows.filter((row) => !summary.has(table.grid.rowNodes[row]!)),
  });
  return groupTables(tablesIn(pageIndex))
    .map((parts) => parts.map(withItems))
    .filter(isList)
    .map((parts) => ({ id: `table ${parts[0]!.grid.table.index}`, parts }));
});

/** Whether the value is of the kind that such a label has. */
function suits(meaning: Meaning | undefined, words: Phrase): boolean {
  const text = wordingOf(words);
  if (meaning === 'party') return !isFigure(words) && !meaningOf(text);
  if (meaning === 'date' || meaning === 'due') return kindOf(text) === 'date' || /\d.* \d{4}$/.test(text);
  if (meaning === 'number') return /\d/.test(text) && words.length < 4 && !/[.,]\d\d$/.test(text);
  return !!meaning && (kindOf(text) === 'number' || holdsAmount(text)) && !text.includes('%');
}

/** "VAT 20%:" is called VAT, and holds at any rate. */
const nameOf = (label: Phrase): string =>
  wordingOf(label)
    .replace(/[(@]? ?\d[\d.,]* ?%\)?|[:：]$/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** In the order of the pages. Where two labels could claim a word, the likelier has it. */
export const labelledValues = perTree((tree): LabelledValue[] => {
  const listed = new Set<ElementNode | undefined>(
    listTablesOf(tree).flatMap(({ parts }) => [
      ...rowsOf(parts),
      ...parts.flatMap(({ grid, headerRows }) => headerRows.map((row) => grid.rowNodes[row]!)),
    ]),
  );
  const claims = printedLabels(tree)
    .filter(({ words }) => !listed.has(around(words, 'tr')))
    .flatMap((printed) =>
      SIDES.flatMap((side) => {
        const lines = valueAt(printed, side);
        if (!lines[0] || listed.has(around(lines[0], 'tr'))) return [];
        const label = nameOf(printed.words);
        const known = meaningOf(label);
        const meaning = suits(known, lines[0]) ? known : undefined;
        const isMarked = hasColon(printed.words);
        if (!meaning && !isMarked && !isFigure(lines[0])) return [];
        const merit = (meaning ? 8 : 0) + (isMarked ? 4 : 0) + (printed.rest.length ? 2 : 0);
        const isSideUsual = (side === 'below') === (meaning === 'party' && !isMarked);
        return { printed, side, lines, label, meaning, merit: merit + Number(isSideUsual) };
      }),
    );
  const taken = new Set<PrintedWord>();
  const kept = new Set(
    claims
      .toSorted((one, other) => other.merit - one.merit)
      .filter(({ printed, lines, meaning }) => {
        if ([...printed.words, ...lines[0]!].some((word) => taken.has(word))) return false;
        // The lines of an address yield to a label among them, which has the same merit.
        for (const word of [...printed.words, ...(meaning === 'party' ? lines[0]! : lines.flat())])
          taken.add(word);
        return true;
      }),
  );
  return claims
    .filter((claim) => kept.has(claim))
    .flatMap(({ printed: { page }, side, lines, label, meaning }): LabelledValue[] => {
      const id = `${side} ${labelKey(label)}`;
      if (meaning !== 'party') return [{ id, side, label, meaning, page, words: lines.flat() }];
      // The first line is the party's name, and the others are its address.
      return lines.flatMap((words, at) =>
        at && taken.has(words[0]!)
          ? []
          : {
              id: `${id} ${at + 1}`,
              side,
              label,
              line: at + 1,
              meaning: at ? undefined : meaning,
              page,
              words,
            },
      );
    });
});

/** Whether the label has this value wherever it stands. */
export const isUnanimous = (tree: Tree, { side, label, line, words }: LabelledValue): boolean =>
  valuesByLabel(tree, side, label, line).every((other) => wordingOf(other) === wordingOf(words));

export const isAmount = ({ meaning }: LabelledValue): boolean => isSum(meaning) || meaning === 'charge';

/** Tables come first, since their totals lie on top of them. */
export function spotsOn(tree: Tree, page: number): Spot[] {
  const tables = listTablesOf(tree).flatMap(({ id, parts }) =>
    parts.flatMap(({ grid: { table }, columns = [] }): Spot | [] => {
      const sheet = closest(table, ({ name }) => name === 'page')!;
      if (attributeOf(sheet, 'number') !== String(page)) return [];
      const [x0, y0, x1, y1] = attributeOf(table, 'data-box')!.split(' ').map(Number);
      const name = ['Table', columns.filter(Boolean).join(', ')].filter(Boolean).join(': ');
      return { id, kind: 'table', name, box: { x0: x0!, y0: y0!, x1: x1!, y1: y1! } };
    }),
  );
  const values = labelledValues(tree)
    .filter((value) => value.page === page)
    .map(({ id, label, words }): Spot => {
      const name = `${label}: ${wordingOf(words)}`;
      return { id, kind: 'value', name, box: upwards(tree, boxAround(words)) };
    });
  return [...tables, ...values];
}
