// A found table as a definition, so that its rows come from the one evaluator and have evidence.
import { uniqueNames } from '../../export/sheet.ts';
import type { FactpinDefinition, FactpinField, FactpinSelector } from '../../formats/factpin/schema.ts';
import { LIMITS } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import { perTree } from '../../select/per-tree.ts';
import { attributeOf, isElement, type ElementNode, type Tree } from '../../tree/tree.ts';
import { figure } from '../../wording.ts';
import { partsById, type DataTable } from '../../tables/data-tables.ts';
import { isTable } from '../../tables/grid.ts';
import { findColumn, shownColumns } from '../../tables/header.ts';

/** An id with a run of digits is likely made anew on each visit. */
const LASTING_ID = /^(?!.*\d{3})[a-z][\w-]*$/i;

/** The XPath steps that find this table, the plainest first. */
function stepsTo({ snapshot }: Tree, element: ElementNode): string[] {
  const role = attributeOf(element, 'role');
  const byName = snapshot.kind === 'xml' ? '*[name()="table"]' : 'table';
  return [...(element.name === 'table' ? [byName] : []), ...(role ? [`*[@role=${xpathLiteral(role)}]`] : [])];
}

export const xpathLiteral = (text: string): string =>
  text.includes('"') ? `concat("${text.replaceAll('"', `", '"', "`)}")` : `"${text}"`;

/** Each table's selector: its id where that is its own, else its position among those of its sort. */
const selectors = perTree((tree) => {
  const elements = tree.nodes.filter(isElement);
  const counts = new Map<string, number>();
  const count = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key)!;
  const idOf = (element: ElementNode): string => attributeOf(element, 'id') ?? '';
  for (const element of elements) count(`#${idOf(element)}`);
  const selectorOf = (table: ElementNode): FactpinSelector => {
    if (tree.snapshot.kind === 'pdf') return `table[data-table="${attributeOf(table, 'data-table')}"]`;
    const [xpath] = stepsTo(tree, table).map((step) => `(//${step})[${count(step)}]`);
    const id = idOf(table);
    return LASTING_ID.test(id) && counts.get(`#${id}`) === 1 ? `#${id}` : { xpath: xpath! };
  };
  return new Map(elements.filter(isTable).map((table) => [table, selectorOf(table)]));
});

/** A column goes by its header where that is its own in every part, and else by its position. */
function fieldsOf(parts: readonly DataTable[], most: number): FactpinField[] {
  const columns = [...new Set(parts.flatMap(({ grid }) => shownColumns(grid)))]
    .sort((a, b) => a - b)
    .slice(0, most);
  if (columns.length > LIMITS.definitionFields) {
    const reason = `The table is over the limit of ${figure(LIMITS.definitionFields)} columns for rows.`;
    throw new Refusal('limit', `${reason} Take its cells as JSON.`, parts[0]!.tableId);
  }
  const unique = uniqueNames();
  return columns.map((column) => {
    const name = parts[0]!.columns?.[column];
    const isOwn = !!name && parts.every((part) => findColumn(part.columns ?? [], name).length === 1);
    return { id: unique(name || `Column ${column + 1}`), column: isOwn ? name : column + 1 };
  });
}

/** One record, called `name`, with a text field for each column. The parts of a PDF table are joined. */
export function tableDefinition(
  tree: Tree,
  tableId: string,
  name = tableId,
  mostColumns = Infinity,
): FactpinDefinition {
  const parts = partsById(tree).get(tableId);
  if (!parts) throw new Refusal('unknown_table', `The document has no ${tableId}. List its tables again.`);
  const hasRecords = parts.some(({ dataRows }) => dataRows.length > 0);
  const table = selectors(tree).get(parts[0]!.grid.table);
  return {
    factpin: 1,
    name,
    records: [{ name, table, ...(!hasRecords && { required: false }), fields: fieldsOf(parts, mostColumns) }],
  };
}
