// A found table as a definition, so that its rows come from the one evaluator and have evidence.
import { uniqueNames } from '../export/sheet.ts';
import type { FactpinDefinition, FactpinField, FactpinSelector } from '../formats/factpin-schema.ts';
import { Refusal } from '../refusal.ts';
import { attributeOf, isElement, type ElementNode, type Tree } from '../tree/tree.ts';
import { dataTables, type DataTable } from './data-tables.ts';
import { findColumn, shownColumns } from './header.ts';

/** An id with a run of digits is likely made anew on each visit. */
const LASTING_ID = /^(?!.*\d{3})[a-z][\w-]*$/i;

function selectorOf({ snapshot, nodes }: Tree, table: ElementNode): FactpinSelector {
  if (snapshot.kind === 'pdf') return `table[data-table="${attributeOf(table, 'data-table')}"]`;
  const where = (test: (element: ElementNode) => boolean): unknown[] =>
    nodes.filter((node) => isElement(node) && test(node));
  const nth = (step: string, test: (element: ElementNode) => boolean): FactpinSelector => ({
    xpath: `(//${step})[${where(test).indexOf(table) + 1}]`,
  });
  const id = attributeOf(table, 'id') ?? '';
  if (LASTING_ID.test(id) && where((each) => attributeOf(each, 'id') === id).length === 1) return `#${id}`;
  if (table.name === 'table')
    return nth(snapshot.kind === 'xml' ? '*[name()="table"]' : 'table', ({ name }) => name === 'table');
  const role = attributeOf(table, 'role')!;
  return role.includes('"')
    ? nth('*', () => true)
    : nth(`*[@role="${role}"]`, (each) => attributeOf(each, 'role') === role);
}

/** A column goes by its header where that is its own in every part, and else by its position. */
function fieldsOf(parts: readonly DataTable[]): FactpinField[] {
  const columns = [...new Set(parts.flatMap(({ grid }) => shownColumns(grid)))].sort((a, b) => a - b);
  const unique = uniqueNames();
  return columns.map((column) => {
    const name = parts[0]!.columns?.[column];
    const isOwn = !!name && parts.every((part) => findColumn(part.columns ?? [], name).length === 1);
    return { id: unique(name || `Column ${column + 1}`), column: isOwn ? name : column + 1 };
  });
}

/** One record, called `name`, with a text field for each column. The parts of a PDF table are joined. */
export function tableDefinition(tree: Tree, tableId: string, name = tableId): FactpinDefinition {
  const parts = dataTables(tree).filter((table) => table.tableId === tableId);
  if (!parts.length)
    throw new Refusal('unknown_table', `The document has no ${tableId}. List its tables again.`);
  const hasRecords = parts.some(({ dataRows }) => dataRows.length > 0);
  const table = selectorOf(tree, parts[0]!.grid.table);
  return {
    factpin: 1,
    name,
    records: [{ name, table, ...(!hasRecords && { required: false }), fields: fieldsOf(parts) }],
  };
}
