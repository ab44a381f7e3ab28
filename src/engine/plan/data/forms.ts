// From the members of a record to the value of a column: cents to an amount, a timestamp to a day, a code to its label.
import type { Form, FormAs, Rounding, TextPart } from '../../tree/data-view.ts';
import { MappedText } from '../../tree/mapped-text.ts';
import { isBlank } from '../../tree/spaces.ts';
import { scalarText, type JsonNode } from '../../values/json.ts';
import { addDecimals, negated, parseDecimal } from '../../values/numbers/decimal.ts';
import { AS_WRITTEN, offsetMsIn, offsetOf } from './zones.ts';

export type Scalar = JsonNode & { text: string };
/** A record's member by its JSON pointer. */
export type Members = (pointer: string) => Scalar | undefined;
/** Empty for no value, and undefined where the form does not say. An amount is followed by a space and its currency. */
export type Formed = string | undefined;

const UNITS_MS = { day: 86_400_000, minute: 60_000, second: 1000 };
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;
/** The years 1 to 9999. */
const [EARLIEST_MS, LATEST_MS] = [-62e12, 253e12];

export const isEmpty = (member: Scalar | undefined): boolean =>
  !member || member.kind === 'null' || isBlank(member.text);

export const codeOf = ({ kind, text }: Scalar): string => (kind === 'string' ? `"${text}"` : text);

export function membersIn(form: Form): string[] {
  if (form.as === 'text') return form.parts.flatMap((part) => (typeof part === 'string' ? [] : part.member));
  return form.as === 'number' && typeof form.currency === 'object'
    ? [form.member, form.currency.member]
    : [form.member];
}

/** With its spaces as a page would show them. */
export const plainText = (member: Scalar): string =>
  member.kind === 'string' ? new MappedText(member.text, 'tidy').text : (scalarText(member) ?? '');

function partText(part: TextPart, member: Scalar): string {
  const text = plainText(member).padStart(part.pad ?? 0, '0');
  return !part.case ? text : part.case === 'upper' ? text.toUpperCase() : text.toLowerCase();
}

function asText({ parts }: FormAs<'text'>): (members: Members) => Formed {
  return (members) => {
    let [text, filled, empty] = ['', 0, 0];
    for (const part of parts) {
      if (typeof part === 'string') text += part;
      else if (isEmpty(members(part.member))) empty++;
      else [text, filled] = [text + partText(part, members(part.member)!), filled + 1];
    }
    return !filled ? '' : empty ? undefined : text;
  };
}

function asCode({ member, codes }: Omit<FormAs<'code'>, 'as'>): (members: Members) => Formed {
  const labels = new Map(codes);
  return (members) => {
    const code = members(member);
    const label = code ? labels.get(codeOf(code)) : '';
    // A blank cannot be quoted, so nothing can be made of it.
    return label && isBlank(code!.text) ? undefined : label;
  };
}

/** For a decimal with more than so many places. */
function rounded(decimal: string, places: number, rounding: Rounding): string {
  if (rounding === 'none') return decimal;
  if (rounding === 'to-fixed') return parseDecimal(Number(decimal).toFixed(places))!;
  if (rounding === 'math-round')
    return parseDecimal(`${Math.round(Number(decimal) * 10 ** places)}e-${places}`) ?? decimal;
  const cut = decimal.indexOf('.') + 1 + places;
  const [kept, rest] = [parseDecimal(decimal.slice(0, cut))!, decimal.slice(cut)];
  const staysEven = rounding === 'half-even' && /^50*$/.test(rest) && /[02468]$/.test(kept);
  if (rounding === 'cut' || rest < '5' || staysEven) return kept;
  return addDecimals(kept, `${decimal.startsWith('-') ? '-' : ''}1e-${places}`);
}

/** With trailing zeros up to so many places, and no others. */
function padded(decimal: string, places: number): string {
  const [whole, fraction = ''] = decimal.split('.');
  const digits = fraction.replace(/0+$/, '').padEnd(places, '0');
  return digits ? `${whole}.${digits}` : whole!;
}

function asNumber(form: FormAs<'number'>): (members: Members) => Formed {
  const { shift, sign, roundings, currency } = form;
  const [least, most] = form.places;
  const currencyOf = typeof currency === 'object' ? asCode(currency) : () => currency ?? '';
  return (members) => {
    const member = members(form.member);
    if (isEmpty(member)) return '';
    const written = parseDecimal(member!.text);
    const unit = currencyOf(members);
    if (written === undefined || unit === undefined) return undefined;
    let exact = shift ? parseDecimal(`${written}e${shift}`)! : written;
    if (sign === 'opposite' || (sign && exact.startsWith('-'))) exact = negated(exact);
    exact = padded(exact, least);
    const isLong = exact.includes('.') && exact.length - exact.indexOf('.') - 1 > most;
    const values = isLong ? roundings.map((each) => padded(rounded(exact, most, each), least)) : [exact];
    if (values.some((value) => value !== values[0])) return undefined;
    return unit ? `${values[0]} ${unit}` : values[0];
  };
}

/** A timestamp without an offset is taken for one in UTC, and has no `offsetMs`. */
export function momentOf(
  { text }: Scalar,
  from: FormAs<'time'>['from'],
): { ms: number; offsetMs?: number } | undefined {
  let [ms, offsetMs]: [number, number | undefined] = [Number(text) * (from === 'seconds' ? 1000 : 1), 0];
  if (from === 'text') {
    const [, day, clock = '00:00', zone] = TIMESTAMP.exec(text) ?? [];
    offsetMs = zone === undefined ? undefined : offsetMsIn(zone);
    ms = day ? Date.parse(`${day}T${clock}Z`) - (offsetMs ?? 0) : NaN;
  }
  return ms > EARLIEST_MS && ms < LATEST_MS ? { ms, offsetMs } : undefined;
}

function asTime({ member: pointer, from, to, zones }: FormAs<'time'>): (members: Members) => Formed {
  const offsets = zones.split(' ').map((zone) => (zone === AS_WRITTEN ? undefined : offsetOf(zone)));
  const unitMs = UNITS_MS[to];
  const timeOf = (member: Scalar): Formed => {
    const moment = momentOf(member, from);
    if (!moment) return undefined;
    let shown: number | undefined;
    for (const offset of offsets) {
      const units = Math.floor((moment.ms + (offset?.(moment.ms) ?? moment.offsetMs ?? 0)) / unitMs);
      if (units !== (shown ??= units)) return undefined;
    }
    return new Date(shown! * unitMs).toISOString().slice(0, to === 'day' ? 10 : 19);
  };
  // Days recur in most lists.
  const known = new Map<string, Formed>();
  return (members) => {
    const member = members(pointer);
    if (isEmpty(member)) return '';
    const { text } = member!;
    return known.get(text) ?? known.set(text, timeOf(member!)).get(text);
  };
}

export function compileForm(form: Form): (members: Members) => Formed {
  if (form.as === 'text') return asText(form);
  if (form.as === 'code') return asCode(form);
  return form.as === 'number' ? asNumber(form) : asTime(form);
}
