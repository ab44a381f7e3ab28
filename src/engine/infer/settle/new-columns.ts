// The columns that later pages show and the first did not.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition, FactpinField } from '../../formats/factpin/schema.ts';
import type { Batch } from '../../plan/batch.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import { isBlank } from '../../tree/spaces.ts';
import { attributeOf, isElement, isHidden, type ElementNode, type Tree } from '../../tree/tree.ts';
import { findUnread, type Unread } from '../structure/unread.ts';
import { mapRecords, recordsIn } from '../../formats/factpin/records.ts';
import { placeOf, textsDefinition } from './fields.ts';
import { withSkippedColumns } from './provisional.ts';

/** A cell goes by its position, and anything else by its first class, without the digits that number rows. */
function stepTo(element: ElementNode, position: number): string {
  const isCell = /^t[dh]$/.test(element.name) || attributeOf(element, 'role')?.endsWith('cell');
  if (isCell) return `/${position}`;
  return `/${element.name}.${/[^\s\d]*/.exec(attributeOf(element, 'class') ?? '')![0]}`;
}

/**
 * Adds the places in these rows that show something, and says whether any is new. Inference costs many times what
 * this does, and can find a new column only where there is a new place.
 */
export function notePlaces(rows: readonly ElementNode[], places: Set<string>): boolean {
  const { size } = places;
  const open = rows.map((element) => ({ element, path: '' }));
  for (let next = open.pop(); next; next = open.pop()) {
    const { element, path } = next;
    if (!element.children.length && !/^\/\d+$/.test(path)) places.add(path);
    let position = 0;
    for (const child of element.children) {
      if (!isElement(child)) {
        if (!isBlank(child.text)) places.add(`${path}#`);
      } else if (!isHidden(child)) open.push({ element: child, path: path + stepTo(child, position++) });
    }
  }
  return places.size > size;
}

function withFields(definition: FactpinDefinition, added: readonly Unread[]): FactpinDefinition {
  return mapRecords(definition, (record) => ({
    ...record,
    fields: [...record.fields, ...added.flatMap((each) => (each.record === record.name ? each.field : []))],
  }));
}

const textsOn = (tree: Tree, definition: FactpinDefinition): Batch =>
  extract(compileDefinition(textsDefinition(definition)), tree, TRIAL);

/** Moves each added column of a table to where the page has it. */
function inTableOrder(
  fields: FactpinField[],
  added: ReadonlySet<FactpinField>,
  { facts }: Batch,
): FactpinField[] {
  const positions = new Map(facts.map(({ field, evidence }) => [field, evidence.location?.column]));
  const ordered = fields.filter((field) => !added.has(field));
  for (const field of fields.filter((each) => added.has(each))) {
    const own = positions.get(field.id) ?? Infinity;
    const later = ordered.findIndex(({ id }) => (positions.get(id) ?? -1) > own);
    ordered.splice(later < 0 ? ordered.length : later, 0, field);
  }
  return ordered;
}

/**
 * The definition with what this page shows and it does not read, as text for now. What the first page shows too was
 * left out on purpose, unless it stands under a header that the definition has not heard of.
 */
export function withNewColumns(definition: FactpinDefinition, tree: Tree, first: Tree): FactpinDefinition {
  const unread = findUnread(tree, definition);
  const onFirst = new Set(textsOn(first, withFields(definition, unread)).facts.map(({ field }) => field));
  const records = new Map(recordsIn(definition).map((record) => [record.name, record]));
  const isNew = ({ record, field: { id, column } }: Unread): boolean => {
    const { skippedColumns, fields } = records.get(record)!;
    if (!skippedColumns || typeof column !== 'string') return !onFirst.has(id);
    if (skippedColumns.includes(column)) return false;
    return !onFirst.has(id) || !fields.some((field) => field.column === column);
  };
  const added = unread.filter(isNew).map((each) => ({
    ...each,
    // An address is known by its attribute. Any other type waits for the values of all pages.
    field: each.field.type === 'url' || each.field.type === 'boolean' ? each.field : placeOf(each.field),
  }));
  const grown = withFields(definition, added);
  const [shown, fields] = [textsOn(tree, grown), new Set(added.map(({ field }) => field))];
  return mapRecords(grown, (record) => {
    const ordered = { ...record, fields: inTableOrder(record.fields, fields, shown) };
    return record.skippedColumns ? withSkippedColumns(tree, ordered) : ordered;
  });
}
