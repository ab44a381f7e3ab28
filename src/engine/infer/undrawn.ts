// A definition for the records behind a canvas or a chart, with the JSON's own names.
import type { FactpinDefinition, FactpinField } from '../formats/factpin/schema.ts';
import { recordsAt } from '../job/data/paging.ts';
import { RecordList, responseOf } from '../job/data/records.ts';
import { isEmpty, membersIn, momentOf, type Scalar } from '../plan/data/forms.ts';
import type { DataSource } from '../tree/data-view.ts';
import type { Snapshot } from '../tree/snapshot.ts';

export interface MemberField extends FactpinField {
  member: string;
  type?: 'number' | 'boolean' | 'date' | 'datetime';
}

const MAX_FIELDS = 100;

function typeOf(cells: readonly (Scalar | undefined)[]): MemberField['type'] {
  const filled = cells.filter((cell): cell is Scalar => !isEmpty(cell));
  const all = (test: (cell: Scalar) => unknown): boolean => filled.length > 0 && filled.every(test);
  if (all(({ kind }) => kind === 'boolean')) return 'boolean';
  if (all(({ kind }) => kind === 'number')) return 'number';
  const isDay = ({ text }: Scalar): boolean => text.length === 10;
  // `Date.parse` would take February 30 for a day in March.
  const isReal = (cell: Scalar): boolean =>
    !!momentOf(cell, 'text') &&
    new Date(cell.text.slice(0, 10)).toISOString().startsWith(cell.text.slice(0, 10));
  if (!all(isReal)) return undefined;
  return all(isDay) ? 'date' : all((cell) => !isDay(cell)) ? 'datetime' : undefined;
}

/** `/customer/name` is `customer.name`. The items of a list have no names, and are counted from 1. */
function nameOf(member: string): string {
  const steps = member.split(/\/|~1/).slice(1);
  const name = steps.map((step) => (/^\d+$/.test(step) ? Number(step) + 1 : step)).join('.');
  return /^\d/.test(name) || !name ? `Column ${name}`.trim() : name.replaceAll('~0', '~');
}

/** One for each member that has a value somewhere, under a name that is not `taken`. */
function memberFields(list: RecordList, taken: readonly string[] = []): MemberField[] {
  const names = new Set(taken);
  return list.members
    .filter((member) => list.cells(member).some((cell) => !isEmpty(cell)))
    .slice(0, MAX_FIELDS)
    .map((member) => {
      let id = nameOf(member);
      while (names.has(id)) id += '_';
      names.add(id);
      const type = typeOf(list.cells(member));
      return { id, member, ...(type && { type }) };
    });
}

/** `blank` has the page's name and address. */
export function undrawnDefinition(
  blank: FactpinDefinition,
  list: RecordList,
  data: DataSource,
): FactpinDefinition {
  return { ...blank, data, records: [{ name: 'row', fields: memberFields(list) }] };
}

/** The members of a data view's records that no column of the definition is made from. */
export function unshownMembers(
  { data, nodes }: Snapshot,
  definition: FactpinDefinition,
): { field: MemberField; example: string }[] {
  const response =
    data && responseOf(data.url, `[${nodes.filter((node) => typeof node === 'string').join()}]`);
  if (!response) return [];
  const list = new RecordList('').add(response, recordsAt(response, '') ?? []);
  const { fields } = definition.records![0]!;
  const shown = new Set([
    ...(data.columns ?? []).flatMap(({ forms }) => membersIn(forms[0]!)),
    ...fields.map(({ member }) => member),
  ]);
  return memberFields(
    list,
    fields.map(({ id }) => id),
  )
    .filter(({ member }) => !shown.has(member))
    .map((field) => ({ field, example: list.cells(field.member).find((cell) => !isEmpty(cell))!.text }));
}
