// Fields for the values that stand above their rows: an order's number, a day's date, a section's name.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import { contains, type ElementNode } from '../../tree/tree.ts';
import {
  columnCandidateOf,
  findColumnCandidates,
  type ColumnCandidate,
} from '../columns/column-candidates.ts';
import { nameColumns } from '../columns/column-names.ts';
import { columnOf, columnsOf, type Column } from '../columns/columns.ts';
import { holdsAny, siblingElement, type Item } from '../page-index/relations.ts';
import { GROUPS } from '../weights.ts';
import { alignItems, everySlot } from '../page-index/slots.ts';
import { locate, type Scope } from '../selectors/field-selector.ts';
import { groupingAround, headerRowsOf, type Grouping } from './groupings.ts';

export interface FieldAbove {
  /** Its field has `within` or `under` and a name, and is not typed yet. Its members are by row. */
  column: Column;
  /** How many cards or headings the page has. With one, a field of the whole page may be what is meant. */
  groups: number;
  /** Nothing but its place tells the element from its neighbours. */
  positional: boolean;
}

/** A heading goes on in the notes that stand between it and its first row, such as the date below an order's number. */
function scopeOf({ pageIndex, items }: Scope, { place, groups, groupOf }: Grouping): Scope {
  const firstRows = new Map(groupOf.map((group, row) => [group, items[row]![0]!] as const).toReversed());
  const withNotes = (heading: ElementNode, at: number): Item => {
    const item = [heading];
    const isNote = (each: ElementNode): boolean =>
      each.end <= firstRows.get(at)!.index &&
      !/^(tr|thead)$/.test(each.name) &&
      item.length < GROUPS.headingsTried;
    for (let next = siblingElement(heading, 1); next && isNote(next); next = siblingElement(next, 1))
      item.push(next);
    return item;
  };
  return {
    pageIndex,
    items: groups.map('under' in place && groups.length > 1 ? withNotes : (card) => [card]),
  };
}

/** The rows, the groups inside these ones, and the headers of their tables are not the groups' own. */
function notOwn(scope: Scope, inner: readonly Grouping[] = []): Set<ElementNode> {
  return new Set([...scope.items.flat(), ...inner.flatMap(({ groups }) => groups), ...headerRowsOf(scope)]);
}

/** A column of the groups as a column of their rows. */
export function forEachRow(column: Column, { place, groupOf }: Grouping): Column {
  const byGroup = groupBy(column.members.entries(), ([, { row }]) => row);
  const found = groupOf.flatMap((group, row) =>
    (byGroup.get(group) ?? []).map(([at, { element }]) => ({ row, element, value: column.values[at] })),
  );
  const { id, ...rest } = column.field;
  return {
    ...column,
    field: { id, ...place, ...rest } satisfies FactpinField,
    members: found.map(({ row, element }) => ({ row, element })),
    values: found.flatMap(({ value }) => value ?? []),
    // A pattern may leave some of the members without a value.
    filled: Math.min(
      new Set(found.map(({ row }) => row)).size,
      column.filled < byGroup.size ? groupOf.length - 1 : Infinity,
    ),
  };
}

/** What the cards or headings themselves say, with a member for each of them. */
export function columnsOfGroups(scope: Scope, grouping: Grouping, inner: readonly Grouping[] = []): Column[] {
  const own = scopeOf(scope, grouping);
  const rows = scope.items.map(([first]) => first!);
  // Words that every heading has, such as the names of the columns, tell no group from another.
  const isSame = ({ values }: ColumnCandidate): boolean =>
    'under' in grouping.place && own.items.length > 1 && new Set(values.filter(Boolean)).size === 1;
  const drafts = findColumnCandidates(scope.pageIndex, own.items, notOwn(scope, inner)).filter(
    (draft) =>
      !isSame(draft) && (draft.ownText || !draft.members.some(({ element }) => holdsAny(element, rows))),
  );
  return columnsOf(own, drafts);
}

/** The field that reads, for each row, what this element above or around the rows is for its own. */
export function fieldAbove(scope: Scope, element: ElementNode, attribute?: string): FieldAbove | undefined {
  const { pageIndex } = scope;
  const grouping = groupingAround(scope, element);
  const row = grouping?.groups.findIndex((group) => contains(group, element)) ?? -1;
  if (!grouping || row < 0) return undefined;
  const own = scopeOf(scope, grouping);
  const slot = everySlot(alignItems(pageIndex, own.items, notOwn(scope))).find(({ members }) =>
    members.some((member) => member.element === element),
  );
  const members = (slot?.members ?? [{ row, element }]).filter((each) =>
    pageIndex.read(each.element, attribute),
  );
  const located = locate(own, { members, attribute, repeats: slot?.repeats });
  if (!located) return undefined;
  const role =
    attribute === 'href' ? 'link' : element.name === 'img' ? 'image' : attribute ? 'attribute' : 'text';
  const draft = columnCandidateOf(pageIndex, role, { members: located.members, attribute });
  const column = columnOf(pageIndex, draft, { id: '', ...located.field });
  nameColumns(own, [column]);
  return {
    column: forEachRow(column, grouping),
    groups: grouping.groups.length,
    positional: located.positional,
  };
}
