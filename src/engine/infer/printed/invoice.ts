// An invoice as its number, dates, parties and totals, with its line items.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import { labelKey } from '../../plan/sources/label-source.ts';
import { printedLabels } from '../../plan/sources/printed-labels.ts';
import { wordingOf } from '../../plan/sources/printed-lines.ts';
import { totalMismatch } from '../../plan/totals.ts';
import { meaningOf, plainLabel } from '../../tables/invoice-words.ts';
import type { ElementNode, Tree } from '../../tree/tree.ts';
import { holdsAmount } from '../../values/classify.ts';
import { isNumeric } from '../../values/value.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { shareOf } from '../page-index/relations.ts';
import { rowsOf } from '../tables/table-records.ts';
import { printedParts, type PrintedParts } from './definition.ts';
import { isUnanimous, labelledValues, listTablesOf, type LabelledValue } from './spots.ts';

/** Under the title "Invoice", such a label is that of its number. */
const BARE_NUMBER = /^(?:no|nr|n|number|nummer|numero|)$/;
const ORDER = ['number', 'date', 'due', 'party', 'subtotal', 'charge', 'tax', 'total'];

function invoiceValues(tree: Tree): LabelledValue[] {
  const isTitled = printedLabels(tree).some(
    ({ page, words }) => page === 1 && meaningOf(wordingOf(words)) === 'number',
  );
  if (!isTitled) return [];
  const all = labelledValues(tree).map((value): LabelledValue =>
    BARE_NUMBER.test(plainLabel(value.label)) ? { ...value, meaning: 'number' } : value,
  );
  const distinct = new Map(
    all.filter(({ meaning }) => meaning).map((value) => [labelKey(value.label), value]),
  );
  const values = [...distinct.values()].filter((value) => isUnanimous(tree, value));
  if (!values.some(({ meaning }) => meaning === 'number')) return [];
  return values.sort((one, other) => ORDER.indexOf(one.meaning!) - ORDER.indexOf(other.meaning!));
}

/** The check of a column against the subtotal, if it holds on this invoice. */
function checkOf(tree: Tree, { parts }: PrintedParts, subtotal: number): FactpinDefinition['totals'] {
  const field = parts.fields?.[subtotal];
  if (!field?.type || !parts.records) return undefined;
  const { facts } = extract(compileDefinition({ factpin: 1, ...parts }), tree, TRIAL);
  const total = facts.find((fact) => fact.field === field.id);
  const column = parts.records[0]!.fields.findLast(({ id, type }) => {
    const amounts = facts.filter((fact) => fact.field === id);
    return total && type && isNumeric(type) && !totalMismatch(id, amounts, total);
  });
  return column && [{ sum: column.id, equals: field.id }];
}

/** Undefined unless the file gives one invoice number. */
export function describeInvoice(
  tree: Tree,
): (PrintedParts & Pick<FactpinDefinition, 'totals'> & { rows: ElementNode[] }) | undefined {
  const values = invoiceValues(tree);
  if (!values.length) return undefined;
  const pageIndex = pageIndexOf(tree);
  const tables = listTablesOf(tree);
  const hasAmounts = (row: ElementNode): boolean => holdsAmount(pageIndex.text(row));
  const items = tables.find(({ parts }) => shareOf(rowsOf(parts), hasAmounts) >= 0.5) ?? tables[0];
  const isRequired = ({ meaning }: LabelledValue): boolean => !/^(due|tax|charge)$/.test(meaning!);
  const described = printedParts(tree, values, items, isRequired);
  const subtotal = values.findIndex(({ meaning }) => meaning === 'subtotal');
  const totals = checkOf(tree, described, subtotal);
  return { ...described, ...(totals && { totals }), rows: items ? rowsOf(items.parts) : [] };
}
