// Labelled values and a table of a printed page, as the fields and the record of a definition.
import type { FactpinDefinition, FactpinField } from '../../formats/factpin/schema.ts';
import { isFigure } from '../../plan/sources/printed-labels.ts';
import { wordingOf } from '../../plan/sources/printed-lines.ts';
import { isSum } from '../../tables/invoice-words.ts';
import type { Tree } from '../../tree/tree.ts';
import { isNumeric } from '../../values/value.ts';
import { typeColumns, type Question, type Untyped } from '../columns/column-types.ts';
import { freeName } from '../columns/names.ts';
import { finishRecord, settleIds } from '../columns/record.ts';
import { attachSigns } from '../columns/sign-columns.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { rowsOfTables } from '../tables/rows.ts';
import { rowsOf, tableColumns } from '../tables/table-records.ts';
import { isAmount, labelledValues, listTablesOf, type LabelledValue, type ListTable } from './spots.ts';

export interface PrintedParts {
  parts: Pick<FactpinDefinition, 'locale' | 'fields' | 'records'>;
  questions: Question[];
}

function untyped(value: LabelledValue, id: string): Untyped {
  const { side, label, line, meaning, words } = value;
  const text = wordingOf(words);
  const isDate = meaning === 'date' || meaning === 'due';
  // Bare digits under any other label name something, such as a customer.
  const isTyped = isAmount(value) || isDate || (!meaning && isFigure(words) && !/^\d+$/.test(text));
  const field: FactpinField = {
    id,
    [side]: label,
    ...(line && { line }),
    ...(!isTyped && { type: 'string' }),
  };
  return { field, values: [text] };
}

/** `isRequired` says which of the values every such file has. */
export function printedParts(
  tree: Tree,
  values: readonly LabelledValue[],
  table: ListTable | undefined,
  isRequired: (value: LabelledValue) => boolean = () => true,
): PrintedParts {
  const pageIndex = pageIndexOf(tree);
  const columns = table ? tableColumns(pageIndex, table.parts) : [];
  const taken = new Set<string>();
  settleIds(columns, taken);
  attachSigns(columns);
  const own = values.map((value) => {
    const name = (value.line ?? 1) > 1 ? `${value.label} ${value.line}` : value.label;
    return untyped(value, freeName(taken.has(name) ? `${name} (document)` : name, taken));
  });
  // The file's other dates and amounts may show how these are written.
  const others = labelledValues(tree).filter((value) => value.meaning && !values.includes(value));
  const witnesses = others.map((value) => untyped(value, ''));
  const { locale, questions } = typeColumns([...columns, ...own, ...witnesses], undefined);
  const fields = own.map(({ field }, at) => {
    if (field.type === 'string') delete field.type;
    return { ...field, ...(isRequired(values[at]!) && { required: true }) };
  });
  // The next file may bill an hour and a half.
  for (const { field } of columns) if (field.type === 'integer') field.type = 'number';
  const start = table && { ...rowsOfTables(pageIndex, table.parts).record, name: freeName('item', taken) };
  const record = start && finishRecord(start, columns, rowsOf(table.parts).length);
  const hasSums =
    labelledValues(tree).some(({ meaning }) => isSum(meaning)) &&
    columns.some(({ field: { type } }) => type && isNumeric(type));
  return {
    parts: {
      ...(locale && { locale }),
      ...(fields.length > 0 && { fields }),
      ...(record && { records: [{ ...record, ...(hasSums && { lineItems: true }) }] }),
    },
    questions: questions.filter(({ field }) => field !== ''),
  };
}

/** What these spots read, with the fields in the order given. Of several tables, the last counts. */
export function partsOfSpots(tree: Tree, ids: readonly string[]): PrintedParts {
  const values = ids.flatMap((id) => labelledValues(tree).find((value) => value.id === id) ?? []);
  const tables = ids.flatMap((id) => listTablesOf(tree).find((table) => table.id === id) ?? []);
  return printedParts(tree, values, tables.at(-1));
}
