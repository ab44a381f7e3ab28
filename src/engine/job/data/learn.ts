/**
 * Learns how a column is made from the members of its records. Every form that fits the drawn rows is kept, so that
 * `prove.ts` can ask for a row that tells them apart.
 */
import {
  codeOf,
  compileForm,
  isEmpty,
  momentOf,
  plainText,
  type Formed,
  type Members,
} from '../../plan/data/forms.ts';
import { readingText } from '../../plan/data/read.ts';
import { AS_WRITTEN, ZONES } from '../../plan/data/zones.ts';
import { observeColumn } from '../../plan/observe.ts';
import type { Page } from '../../plan/page.ts';
import type { FieldPlan, Scope } from '../../plan/plan.ts';
import { computed } from '../../plan/sources/sources.ts';
import { ROUNDINGS, type Form, type FormAs, type TextPart } from '../../tree/data-view.ts';
import { isNumeric } from '../../values/value.ts';
import type { RecordList } from './records.ts';
import { isCode } from './traits.ts';

/** What a row of the tab gave for one field: its value as a form would give it, and the text that it was read from. */
export interface DrawnCell {
  value: string;
  text: string;
}

/** A drawn cell with the record that stands in its place. */
export interface Example extends DrawnCell {
  members: Members;
}

/** A page of the tab, whose language and address the texts are read in, and its time zone. */
export interface Setting {
  page: Page;
  timeZone?: string;
}

/** Cents, tenths of a cent, basis points, millionths, and shares that are shown as percentages. */
const SHIFTS = [0, -2, -1, -3, -4, -5, -6, -8, -9, 1, 2, 3];
/** A form is tried on so few rows before it is tried on all. */
const FIRST_EXAMPLES = 3;
const MAX_PAIRED_PARTS = 12;

export const withCurrency = ({ value, currency }: { value: string; currency?: string }): string =>
  currency ? `${value} ${currency}` : value;

/** The values that the field gets from these records by this form. */
export function valuesBy(form: Form, field: FieldPlan, records: readonly Members[], page: Page): Formed[] {
  const formed = records.map(compileForm(form));
  if (form.as !== 'text' || !(field.convert ?? field.capture ?? field.transforms.length))
    return form.as === 'text' ? formed.map((text) => (text && field.isEmpty?.(text) ? '' : text)) : formed;
  // Each distinct text goes through the field's own steps.
  const node = page.tree.root;
  const sole = form.parts.length === 1 ? (form.parts[0] as TextPart).member : undefined;
  const keys = formed.map(
    (text, at) => text && `${+(!!sole && records[at]!(sole)?.kind === 'number')}${text}`,
  );
  const scopes = [...new Set(keys)].flatMap((group): Scope[] => (group ? [{ node, group }] : []));
  const reader = readingText(field, (_, scope) => [
    { ...computed(scope!.group!.slice(1), { node }), machine: scope!.group!.startsWith('1') },
  ]);
  const { column } = observeColumn(page, reader, scopes);
  const values = new Map(
    column.map((found, at): [string, Formed] => [
      scopes[at]!.group!,
      !Array.isArray(found) || found.length > 1
        ? undefined
        : found[0]
          ? withCurrency({ value: found[0].text, currency: found[0].currency })
          : '',
    ]),
  );
  return keys.map((key) => key && values.get(key));
}

/** The places in the text at which a member of the record stands. */
function partsIn(
  { text, members }: Example,
  list: RecordList,
): { part: TextPart; start: number; end: number }[] {
  return list.members.flatMap((member) => {
    if (isEmpty(members(member))) return [];
    const plain = plainText(members(member)!);
    const spellings = { upper: plain.toUpperCase(), lower: plain.toLowerCase() };
    return ([undefined, 'upper', 'lower'] as const).flatMap((letters) => {
      const wanted = letters ? spellings[letters] : plain;
      const starts = new Set([text.indexOf(wanted), text.lastIndexOf(wanted)].filter((start) => start >= 0));
      return [...starts].flatMap((start) => {
        const end = start + wanted.length;
        const found = { part: { member, ...(letters && { case: letters }) }, start, end };
        if (letters || !/^\d+$/.test(plain)) return letters && !/\p{L}/u.test(plain) ? [] : [found];
        const zeros = /0{0,20}$/.exec(text.slice(0, start))![0].length;
        const pad = Math.min(plain.length + zeros, 40);
        return zeros ? [found, { part: { member, pad }, start: start - zeros, end }] : [found];
      });
    });
  });
}

/** One member or two, with the same words around them in every row. */
function textForms(example: Example, list: RecordList): Form[] {
  const { text } = example;
  const found = partsIn(example, list);
  const form = (...parts: (string | TextPart)[]): Form => ({ as: 'text', parts: parts.filter(Boolean) });
  const longest = found.toSorted((a, b) => b.end - b.start - (a.end - a.start)).slice(0, MAX_PAIRED_PARTS);
  return [
    ...found.map(({ part, start, end }) => form(text.slice(0, start), part, text.slice(end))),
    ...longest.flatMap((one) =>
      longest
        .filter(({ start }) => start >= one.end)
        .map(({ part, start, end }) =>
          form(text.slice(0, one.start), one.part, text.slice(one.end, start), part, text.slice(end)),
        ),
    ),
  ];
}

/** For each member with few values, the table that the examples give it, unless they contradict one another. */
function codeTables(
  examples: readonly Example[],
  list: RecordList,
): { member: string; codes: [string, string][] }[] {
  return list.members.flatMap((member) => {
    if (!isCode(list, member)) return [];
    const codes = new Map<string, string>();
    for (const { members, value } of examples) {
      const cell = members(member);
      if (cell && !codes.has(codeOf(cell))) codes.set(codeOf(cell), value);
      if (value !== (cell ? codes.get(codeOf(cell)) : '')) return [];
    }
    // Any table fits rows that each have a code of their own.
    return codes.size * 2 <= examples.length ? { member, codes: [...codes] } : [];
  });
}

function numberForms(filled: readonly Example[], list: RecordList): FormAs<'number'>[] {
  const amounts = filled.map(({ value }) => value.split(' ')[0]!);
  const digits = [...new Set(amounts.map((amount) => amount.split('.')[1]?.length ?? 0))];
  const places: [number, number] = [Math.min(...digits, 30), Math.min(Math.max(...digits), 30)];
  const units = filled.map((each, at) => ({ ...each, value: each.value.slice(amounts[at]!.length + 1) }));
  const currencies = units.every(({ value }) => value === units[0]!.value)
    ? [units[0]!.value || undefined]
    : codeTables(units, list);
  const example = filled.find((_, at) => Number(amounts[at])) ?? filled[0]!;
  const shown = Math.abs(Number(example.value.split(' ')[0]));
  return list.members.flatMap((member) => {
    const size = Math.abs(Number(example.members(member)?.text));
    return SHIFTS.filter((shift) => Math.abs(size * 10 ** shift - shown) <= 1 + shown * 1e-12).flatMap(
      (shift) =>
        ([undefined, 'opposite', 'dropped'] as const).flatMap((sign) =>
          currencies.map((currency) => ({
            as: 'number' as const,
            member,
            shift,
            ...(sign && { sign }),
            places,
            roundings: [...ROUNDINGS],
            ...(currency && { currency }),
          })),
        ),
    );
  });
}

function timeForms(example: Example, list: RecordList, { timeZone = 'UTC' }: Setting): FormAs<'time'>[] {
  const shownMs = Date.parse(example.value.slice(0, 10));
  const units = example.value.length > 10 ? (['minute', 'second'] as const) : (['day'] as const);
  return list.members.flatMap((member) =>
    (['text', 'seconds', 'milliseconds'] as const).flatMap((from) => {
      const cell = example.members(member);
      const moment = cell && momentOf(cell, from);
      if (!moment || !(Math.abs(moment.ms - shownMs) < 2 * 86_400_000)) return [];
      // Without an offset the site's own zone is unknown, and with it the difference from any other.
      const others =
        moment.offsetMs === undefined ? ['UTC'] : from === 'text' ? [...ZONES, AS_WRITTEN] : ZONES;
      const zones = [...new Set([timeZone, ...others])].join(' ');
      return units.map((to) => ({ as: 'time' as const, member, from, to, zones }));
    }),
  );
}

/** Those of the forms that give every example, each without the roundings and zones that do not. */
export function fitting(
  forms: readonly Form[],
  field: FieldPlan,
  examples: readonly Example[],
  page: Page,
): Form[] {
  const gives = (form: Form, some: readonly Example[]): boolean => {
    const records = some.map(({ members }) => members);
    return valuesBy(form, field, records, page).every((value, at) => value === some[at]!.value);
  };
  const fits = (form: Form): boolean =>
    gives(form, examples.slice(0, FIRST_EXAMPLES)) && gives(form, examples);
  return forms.flatMap((form): Form[] => {
    if (form.as === 'number') {
      const roundings = form.roundings.filter((each) => fits({ ...form, roundings: [each] }));
      return roundings.length ? [{ ...form, roundings }] : [];
    }
    if (form.as !== 'time') return fits(form) ? [form] : [];
    const zones = form.zones.split(' ').filter((zone) => fits({ ...form, zones: zone }));
    return zones.length ? [{ ...form, zones: zones.join(' ') }] : [];
  });
}

/** None for a column that is empty in all the examples: nothing shows what would fill it. */
export function learnForms(
  field: FieldPlan,
  examples: readonly Example[],
  list: RecordList,
  setting: Setting,
): Form[] {
  const filled = examples.filter(({ value }) => value);
  const [first] = filled;
  if (!first) return [];
  const whole = list.members.map((member): Form => ({ as: 'text', parts: [{ member }] }));
  const guesses = [
    ...(isNumeric(field.type) ? numberForms(filled, list) : []),
    ...(field.type.startsWith('date') ? timeForms(first, list, setting) : []),
    ...whole,
    ...textForms(first, list),
  ];
  const distinct = [...new Map(guesses.map((form) => [JSON.stringify(form), form])).values()];
  const forms = fitting(distinct, field, examples, setting.page);
  if (forms.length) return forms;
  const tables = codeTables(examples, list);
  // A column that never varies would fit any member that happens not to either, so only one that never does may give it.
  const isConstant = examples.every(({ value }) => value === first.value);
  return tables
    .filter(({ member }) => !isConstant || isCode(list, member, 1))
    .map((table) => ({ as: 'code', ...table }));
}
