// The records that read a list: its rows with all that stands above them.
import type { FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import { kindOf } from '../../values/classify.ts';
import { closest, contains, type ElementNode } from '../../tree/tree.ts';
import { columnsOf, withWholeWords, type Column } from '../columns/columns.ts';
import { typeColumns } from '../columns/column-types.ts';
import { freeName, recordName } from '../columns/names.ts';
import { attachSigns } from '../columns/sign-columns.ts';
import { finishRecord, settleIds } from '../columns/record.ts';
import { firstFrom } from '../page-index/relations.ts';
import { locate, type Scope } from '../selectors/field-selector.ts';
import type { Rows } from '../tables/rows.ts';
import { tableColumns } from '../tables/table-records.ts';
import { columnsOfGroups, forEachRow } from './above.ts';
import { findGroupings, groupingAround, sectionHeadings, type Grouping } from './groupings.ts';
import { GROUPS } from '../weights.ts';

/** One record before its columns are typed. */
export interface Level {
  start: Omit<FactpinRecord, 'fields'>;
  columns: Column[];
  elements: readonly ElementNode[];
}

const isShown = ({ role }: Column): boolean => role === 'text' || role === 'attribute';

/** An order is a thing of its own, with a number or several details. A day with its balance is only a heading. */
function areThings(columns: readonly Column[], count: number): boolean {
  const shown = columns.filter(
    (column) => isShown(column) && column.filled * 2 > count && new Set(column.values).size > 1,
  );
  const identifies = ({ values, typing }: Column): boolean =>
    new Set(values).size === count &&
    !/^(date|datetime|money)$/.test(typing?.type ?? '') &&
    values.every((value) => /\d\d/.test(value) && kindOf(value) !== 'date');
  return shown.length >= GROUPS.cardValues || (shown.length > 1 && shown.some(identifies));
}

/** A record for the cards, and one for the rows in each. */
function nest(
  { scope, tables, record }: Rows,
  cards: Grouping,
  columns: Column[],
): [Level, Level['start']] | undefined {
  const { pageIndex } = scope;
  const { groups, place } = cards;
  if (!('within' in place) || cards.groupOf.includes(-1)) return undefined;
  const elements = tables?.map(({ grid }) => grid.table) ?? scope.items.map(([first]) => first!);
  const members = elements.map((element) => ({ row: firstFrom(groups, element.index + 1) - 1, element }));
  if (members.some(({ row, element }) => row < 0 || !contains(groups[row]!, element))) return undefined;
  const located = locate({ pageIndex, items: groups.map((card) => [card]) }, { members, repeats: true });
  const selector = located?.members.length === members.length ? located.field.selector : undefined;
  if (!selector) return undefined;
  for (const { field, values } of columns) {
    if (field.id === 'price') field.id = 'total';
    if (
      /^(title|text)$/.test(field.id) &&
      values.every((value) => /\d\d/.test(value) && value.length < GROUPS.dayLength)
    )
      field.id = 'number';
  }
  const outer = { name: recordName(pageIndex, groups[0]!, 'group'), selector: place.within };
  const name = record.name === outer.name || tables ? 'item' : record.name;
  const inner = {
    name,
    ...(tables ? { table: selector } : { selector }),
    required: new Set(cards.groupOf).size === groups.length,
  };
  return [{ start: outer, columns, elements: groups }, inner];
}

/** Where a box holds only a heading and rows, reading under that heading also serves a group that a page break cuts. */
function asHeadings(scope: Scope, grouping: Grouping, columns: readonly Column[]): Grouping {
  const first =
    'within' in grouping.place && columns[0] && groupingAround(scope, columns[0].members[0]!.element);
  const holdsAll = (headings: Grouping): boolean =>
    columns.every(({ members: [member] }) =>
      headings.groups.some((heading) => contains(heading, member!.element)),
    );
  return first && 'under' in first.place && holdsAll(first) ? first : grouping;
}

/** A heading is read whole, and where the page has no name for it, it is the section. */
function named(columns: Column[]): Column[] {
  const first = columns.find(isShown);
  return columns.map((column) => {
    if (column.field.id === 'price') column.field.id = 'group_amount';
    if (column !== first || columns.length >= GROUPS.cardValues) return column;
    const whole = withWholeWords(column);
    if (column.typing?.type === 'date' && closest(column.members[0]!.element, ({ name }) => name === 'tr'))
      whole.field.id = 'date';
    if (whole !== column || !column.named || column.field.id === 'title') whole.field.id = 'section';
    return whole;
  });
}

/** The outermost record first. */
export function levelsOf(rows: Rows): Level[] {
  const { scope, tables } = rows;
  const elements = scope.items.map(([first]) => first!);
  const own = tables ? tableColumns(scope.pageIndex, tables) : columnsOf(scope);
  let level: Level = { start: rows.record, columns: own, elements };
  const levels = [level];
  if (!own.length || scope.pageIndex.tree.snapshot.kind !== 'html') return levels;
  let list = scope;
  let inner: Grouping[] = [];
  for (let pending = findGroupings(list); pending.length;) {
    const found = pending.shift()!;
    const isCommon = ({ filled, values }: Column): boolean =>
      found.groups.length === 1 || (filled * 2 >= found.groups.length && new Set(values).size > 1);
    const columns = columnsOfGroups(list, found, inner);
    if (!columns.some((column) => isShown(column) && isCommon(column))) continue;
    const [cards, start] =
      (levels.length === 1 && areThings(columns, found.groups.length) && nest(rows, found, columns)) || [];
    if (cards) {
      level.start = start!;
      levels.unshift((level = cards));
      list = { pageIndex: scope.pageIndex, items: cards.elements.map((card) => [card]) };
      [pending, inner] = [findGroupings(list), []];
      continue;
    }
    const grouping = asHeadings(list, found, columns);
    const above = grouping === found ? columns.filter(isCommon) : columnsOfGroups(list, grouping, inner);
    level.columns.unshift(...named(above).map((column) => forEachRow(column, grouping)));
    inner.push(found);
  }
  const sections = levels.length === 1 && !inner.length ? sectionHeadings(scope) : undefined;
  if (sections)
    own.unshift(...named(columnsOfGroups(scope, sections)).map((column) => forEachRow(column, sections)));
  return levels;
}

/** For a record that has a column of its own name, as an order has "order". */
const otherName = (name: string): string => (/^[a-z]*[a-rt-z]$/.test(name) ? `${name}s` : `${name} list`);

/** Types the columns, and writes each level as a record inside the one before. */
export function recordOf(
  levels: readonly Level[],
  lang: string | undefined,
): { record: FactpinRecord; fields: FactpinField[] } & ReturnType<typeof typeColumns> {
  const columns = levels.flatMap((level) => level.columns);
  const taken = new Set<string>();
  // An order's link and its item's are told apart by name.
  const own = new Set(levels.at(-1)!.columns.map(({ field }) => field.id));
  for (const { start, columns: outer } of levels.slice(0, -1))
    for (const { field } of outer) if (own.has(field.id)) field.id = `${start.name}_${field.id}`;
  settleIds(columns, taken);
  for (const level of levels) attachSigns(level.columns);
  const typed = typeColumns(columns, lang);
  const records = levels.map(({ start, columns: ofLevel, elements }, depth): FactpinRecord => {
    const name = freeName(taken.has(start.name) ? otherName(start.name) : start.name, taken);
    const record = finishRecord({ ...start, name }, ofLevel, elements.length);
    if (!depth) return record;
    // One order may well have the same product on two lines.
    const { key: _key, keyIsGuess: _isGuess, fields, ...rest } = record;
    return { ...rest, ...(start.required && { required: true }), fields };
  });
  const record = records.reduceRight((inner, outer) => ({ ...outer, records: [inner] }));
  return { record, fields: columns.map(({ field }) => field), ...typed };
}
