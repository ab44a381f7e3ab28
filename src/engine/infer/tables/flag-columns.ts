// Columns of a table whose cells have no words, but a checkbox, a switch or a labelled icon.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { signIn, stateIn, type Sign } from '../../tables/flags.ts';
import { roleOf } from '../../tables/grid.ts';
import { attributeOf, closest, isElement, type ElementNode } from '../../tree/tree.ts';
import { readBoolean } from '../../values/boolean.ts';
import type { Column } from '../columns/columns.ts';
import type { PageIndex } from '../page-index/page-index.ts';

interface CellSign extends Sign {
  row: number;
  element: ElementNode;
}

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

/** The field for labels such as "Paid" and "Overdue", if each cell has its one in the same kind of place. */
function labelField(signs: readonly CellSign[]): Partial<FactpinField> | undefined {
  const { node, attribute } = signs[0]!.target;
  if (!isElement(node) || signs.some(({ target }) => target.attribute !== attribute)) return undefined;
  // Each picture of a product has a label of its own, whereas icons repeat.
  if (node.name === 'img' && new Set(signs.map(({ text }) => text)).size * 2 > signs.length) return undefined;
  if (!attribute) return { selector: { xpath: "string(.//*[local-name()='title'])" } };
  if (node === signs[0]!.element) return { attribute };
  return { selector: `${node.name}[${attribute}]`, attribute, cardinality: 'first' };
}

/** Empty for boxes that select rows and for buttons, and undefined if the cells are not of this kind. */
export function flagColumns(
  pageIndex: PageIndex,
  cells: readonly (ElementNode | undefined)[],
  header: { name: string | undefined; cell: ElementNode | undefined },
  field: FactpinField,
): Column[] | undefined {
  const { tree } = pageIndex;
  // The table inside a canvas spells out the checkboxes that are painted.
  const isPainted = !!cells[0] && !!closest(cells[0], ({ name }) => name === 'canvas');
  const isSpelt = isPainted && cells.every((cell) => cell && /^(true|false)$/.test(pageIndex.text(cell)));
  if (!isSpelt && cells.some((cell) => cell && pageIndex.textLength(cell))) return undefined;
  const signs = cells.flatMap((element, row): CellSign[] => {
    const sign =
      element &&
      (isSpelt ? { target: { node: element }, text: pageIndex.text(element) } : signIn(tree, element));
    return sign ? [{ row, element, target: sign.target, text: sign.text.trim() }] : [];
  });
  const [first] = signs;
  if (!first) return undefined;
  const values = signs.map(({ text }) => text);
  const members = signs.map(({ row, element }) => ({ row, element }));
  const column = { values, role: 'text', members, filled: signs.length, named: true } as const;
  if (!values.some((text) => readBoolean(text) instanceof Unresolved)) {
    const selects = stateIn(tree, first.element) && selectsRows(pageIndex, header.name, header.cell);
    return selects ? [] : [{ ...column, field: { ...field, type: 'boolean' } }];
  }
  const inside = tree.nodes.slice(first.element.index, first.element.end).filter(isElement);
  if (inside.some((each) => /^(a|input|select|textarea)$/.test(each.name))) return undefined;
  if (inside.some((each) => each.name === 'button' || roleOf(each) === 'button')) return [];
  const label = header.name ? labelField(signs) : undefined;
  return label && [{ ...column, field: { ...field, ...label } }];
}
