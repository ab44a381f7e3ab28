// Columns of a table whose cells say yes or no by a checkbox, a switch or a labelled icon.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { signIn, stateIn } from '../../tables/flags.ts';
import { attributeOf, isElement, type ElementNode } from '../../tree/tree.ts';
import { readBoolean } from '../../values/boolean.ts';
import type { Column } from '../columns/columns.ts';
import type { PageIndex } from '../page-index/page-index.ts';

const SELECTS = /^(select(ion)?( all| rows?)?|auswahl|auswählen|sélection(ner)?|seleccionar|选择)$/i;

/** A column of boxes that select rows has no name, or has one box more in its header that selects them all. */
function selectsRows(
  { tree }: PageIndex,
  name: string | undefined,
  header: ElementNode | undefined,
): boolean {
  if (!name || SELECTS.test(name)) return true;
  const inside = header ? tree.nodes.slice(header.index, header.end).filter(isElement) : [];
  return inside.some((each) => attributeOf(each, 'type') === 'checkbox') && /select|check all/i.test(name);
}

/** Empty for boxes that select rows, and undefined if the cells are not of this kind. */
export function flagColumns(
  pageIndex: PageIndex,
  cells: readonly (ElementNode | undefined)[],
  header: { name: string | undefined; cell: ElementNode | undefined },
  field: FactpinField,
): Column[] | undefined {
  const { tree } = pageIndex;
  if (cells.some((cell) => cell && pageIndex.textLength(cell))) return undefined;
  const signs = cells.flatMap((element, row) => {
    const sign = element && signIn(tree, element);
    return sign ? { row, element, text: sign.text.trim() } : [];
  });
  if (!signs.length || signs.some(({ text }) => readBoolean(text) instanceof Unresolved)) return undefined;
  if (stateIn(tree, signs[0]!.element) && selectsRows(pageIndex, header.name, header.cell)) return [];
  return [
    {
      field: { ...field, type: 'boolean' },
      values: signs.map(({ text }) => text),
      role: 'text',
      members: signs.map(({ row, element }) => ({ row, element })),
      filled: signs.length,
      named: true,
    },
  ];
}
