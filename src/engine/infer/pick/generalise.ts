// From examples to their column, and to the field that reads it.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import { contains, type ElementNode } from '../../tree/tree.ts';
import { locate, type Located, type Scope } from '../selectors/field-selector.ts';
import { generaliseIcon } from './icons.ts';
import type { Rows } from '../tables/rows.ts';
import { alignItems, everySlot, type Member } from '../page-index/slots.ts';
import { cellsOf, columnReference } from '../tables/table-records.ts';

export interface Examples {
  elements: readonly ElementNode[];
  rejected?: readonly ElementNode[];
  attribute?: string;
  /** The first of the elements is a checkbox or an icon. */
  isIcon?: boolean;
}

export interface Generalised extends Omit<Located, 'field'> {
  field: Omit<FactpinField, 'id'>;
}

/** Examples with nothing in common are read by one selector each, joined by commas. */
function joined(parts: readonly (Located | undefined)[]): Located | undefined {
  const selectors = parts.map((part) => [part?.field.selector].flat()[0]);
  if (!selectors.every((selector) => typeof selector === 'string')) return undefined;
  const members = parts.flatMap((part) => part!.members).sort((a, b) => a.element.index - b.element.index);
  const shares = new Set(members.map(({ row }) => row)).size < members.length;
  const field: Located['field'] = {
    ...parts[0]!.field,
    selector: selectors.join(', '),
    ...(shares && { cardinality: 'list' }),
  };
  return { field, members, positional: parts.some((part) => part!.positional) };
}

function generaliseIn(
  scope: Scope,
  { elements, rejected = [], attribute, isIcon }: Examples,
): Generalised | undefined {
  if (isIcon) return generaliseIcon(scope, elements[0]!);
  const { pageIndex, items } = scope;
  // A rejected element also rules out those that are marked as it is, and as no example is.
  const marks = rejected.flatMap((each) =>
    pageIndex
      .anchors(each)
      .filter(
        (anchor) => anchor.name && !elements.some((example) => pageIndex.anchors(example).includes(anchor)),
      ),
  );
  const isOut = (element: ElementNode): boolean =>
    rejected.includes(element) || marks.some((anchor) => pageIndex.anchors(element).includes(anchor));
  const slots = items.length > 1 ? everySlot(alignItems(pageIndex, items)) : [];
  const columns = [
    ...groupBy(
      elements,
      (example) => slots.find(({ members }) => members.some(({ element }) => element === example)) ?? example,
    ),
  ].map(([slot, [example]]) => {
    const all =
      'members' in slot
        ? slot.members
        : [
            {
              row: items.findIndex((item) => item.some((part) => contains(part, example!))),
              element: example!,
            },
          ];
    return all.filter(
      ({ row, element }) => row >= 0 && !isOut(element) && pageIndex.read(element, attribute),
    );
  });
  const locateAll = (members: Member[]): Located | undefined => {
    const repeats = new Set(members.map(({ row }) => row)).size < members.length;
    return locate(scope, { members, attribute, repeats, rejected: new Set(rejected) });
  };
  const together = locateAll(columns.flat().sort((a, b) => a.element.index - b.element.index));
  return together && (!together.positional || columns.length < 2)
    ? together
    : (joined(columns.map(locateAll)) ?? together);
}

export function generalise(
  { scope, tables }: Pick<Rows, 'scope' | 'tables'>,
  examples: Examples,
): Generalised | undefined {
  if (!tables) return generaliseIn(scope, examples);
  const { pageIndex } = scope;
  const {
    elements: [example],
    attribute,
    rejected = [],
  } = examples;
  const index = tables
    .flatMap(({ grid }) => (contains(grid.table, example!) ? grid.slots : []))
    .map((row) => row.findIndex((cell) => cell && contains(cell.node, example!)))
    .find((at) => at >= 0);
  if (index === undefined) return undefined;
  const column = columnReference(tables, index);
  const cells = cellsOf(tables, index).flatMap((element, row) => (element ? { row, element } : []));
  const cell = cells.find(({ element }) => contains(element, example!))?.element;
  if (
    cell &&
    !attribute &&
    !examples.isIcon &&
    !rejected.length &&
    pageIndex.text(cell) === pageIndex.text(example!)
  ) {
    return {
      field: { column },
      members: cells.filter(({ element }) => pageIndex.text(element)),
      positional: typeof column === 'number',
    };
  }
  const distinct = [...groupBy(cells, ({ element }) => element).values()];
  const inCell = generaliseIn({ pageIndex, items: distinct.map(([first]) => [first!.element]) }, examples);
  const members = inCell?.members.flatMap(({ row, element }) =>
    distinct[row]!.map((each) => ({ row: each.row, element })),
  );
  if (!inCell) return undefined;
  const isWholeCell =
    inCell.field.type === 'boolean' && cells.every(({ element }) => !pageIndex.textLength(element));
  return {
    ...inCell,
    field: isWholeCell ? { column, type: 'boolean' } : { column, ...inCell.field },
    members: members!,
  };
}
