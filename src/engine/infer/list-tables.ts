// A document's tables as people choose among them, each with the definition that reads it.
import type { FactpinDefinition } from '../formats/factpin/schema.ts';
import { uniqueNames } from '../export/sheet.ts';
import { blankDefinition } from './suggest.ts';
import { pageLabel } from '../tree/page-label.ts';
import { normalise } from '../tree/spaces.ts';
import { attributeOf, closest, isElement, textContent, type ElementNode, type Tree } from '../tree/tree.ts';
import { partsById } from '../tables/data-tables.ts';
import { tableDefinition } from './tables/definition.ts';

export interface ListedTable {
  /** Unique in the document. It is also the name of the definition's one record. */
  name: string;
  rowCount: number;
  /** The page, sheet or slide that it starts on, unless its name says so. */
  place?: string;
  definition: FactpinDefinition;
}

const LONGEST_NAME = 60;

function captionOf(table: ElementNode): string | undefined {
  const caption = table.children.find((child) => isElement(child) && child.name === 'caption');
  const text = normalise(caption ? textContent(caption) : (attributeOf(table, 'aria-label') ?? ''));
  return text && text.length <= LONGEST_NAME ? text : undefined;
}

export function listTables(tree: Tree): ListedTable[] {
  const partsOf = partsById(tree);
  const blank = blankDefinition(tree);
  const unique = uniqueNames();
  return Array.from(partsOf, ([tableId, parts], index) => {
    const { table } = parts[0]!.grid;
    const page = closest(table, (element) => pageLabel(tree, element) !== undefined);
    const sheet = page && attributeOf(page, 'name');
    const caption = sheet ?? captionOf(table);
    // A record cannot share its name with one of its columns.
    const name = unique(caption && !parts[0]!.columns?.includes(caption) ? caption : `Table ${index + 1}`);
    return {
      name,
      rowCount: parts.reduce((sum, { dataRows }) => sum + dataRows.length, 0),
      place: page && name !== sheet ? pageLabel(tree, page) : undefined,
      definition: { ...tableDefinition(tree, tableId, name), ...blank },
    };
  });
}
