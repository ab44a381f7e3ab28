// Dates that a step types, such as "the first of last month", and the form in which a field wants them.
import { Refusal } from '../refusal.ts';
import { quoted } from '../wording.ts';

const DAY_MS = 86_400_000;
const MONTHS = { month: 1, quarter: 3, year: 12 } as const;
type Unit = 'day' | 'week' | keyof typeof MONTHS;

const ISO = /^\d{4}-\d\d-\d\d$/;
const NEAR: Record<string, number> = { today: 0, yesterday: -1, tomorrow: 1 };
const SHIFT = /^(in )?(\d{1,4}|an?|one) (day|week|month|quarter|year)s?( ago)?$/;
const EDGE =
  /^(?:the )?(first|start|last|end)(?: day)? of (?:the )?(this|last|next) (week|month|quarter|year)$/;

const isoOf = (date: Date): string => date.toISOString().slice(0, 10);

/** The date at that moment where the user is. */
export const localDate = (ms: number): string =>
  isoOf(new Date(ms - new Date(ms).getTimezoneOffset() * 60_000));

function shifted(date: Date, count: number, unit: Unit): Date {
  if (unit === 'day' || unit === 'week') return new Date(+date + count * (unit === 'day' ? 1 : 7) * DAY_MS);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + count * MONTHS[unit]];
  // A month before 31 March is the last day of February.
  return new Date(Math.min(Date.UTC(year, month, date.getUTCDate()), Date.UTC(year, month + 1, 0)));
}

/** A week starts on Monday. */
function startOf(date: Date, unit: Exclude<Unit, 'day'>): Date {
  if (unit === 'week') return shifted(date, -((date.getUTCDay() + 6) % 7), 'day');
  const month = date.getUTCMonth();
  return new Date(Date.UTC(date.getUTCFullYear(), month - (month % MONTHS[unit]), 1));
}

/** Both `today` and the result are ISO dates. */
export function resolveDate(phrase: string, today: string): string {
  const words = phrase.trim().toLowerCase().replace(/\s+/g, ' ');
  const now = new Date(today);
  if (ISO.test(words) && new Date(words).toJSON()?.startsWith(words)) return words;
  if (Object.hasOwn(NEAR, words)) return isoOf(shifted(now, NEAR[words]!, 'day'));
  const [, ahead, count, unit, ago] = SHIFT.exec(words) ?? [];
  if (count && !ahead !== !ago)
    return isoOf(shifted(now, (/\d/.test(count) ? Number(count) : 1) * (ago ? -1 : 1), unit as Unit));
  const [, edge, which, span] = EDGE.exec(words) ?? [];
  if (!edge)
    throw new Refusal(
      'bad_definition',
      `${quoted(phrase)} is not a date that is understood. Write it like "today", "90 days ago", "the first of last month" or "2026-03-31".`,
    );
  const period = span as Exclude<Unit, 'day'>;
  const start = shifted(startOf(now, period), ['last', 'this', 'next'].indexOf(which!) - 1, period);
  return isoOf(edge === 'first' || edge === 'start' ? start : shifted(shifted(start, 1, period), -1, 'day'));
}

const TOKENS = /Y{4}|YY|M{1,4}|DD?/gi;

/** `locale` is for the names of months. */
export function formatDate(iso: string, format: string, locale = 'en'): string {
  if (/\p{sc=Latin}/u.test(format.replace(TOKENS, '')) || !/y/i.test(format))
    throw new Refusal(
      'bad_definition',
      `${quoted(format)} is no format of a date. Build it of YYYY, YY, MMMM, MMM, MM, M, DD and D.`,
    );
  const [year, month, day] = iso.split('-') as [string, string, string];
  const monthName = (style: 'long' | 'short'): string =>
    new Date(iso).toLocaleString(locale, { month: style, timeZone: 'UTC' });
  return format.replace(TOKENS, (token) => {
    const [letter, { length }] = [token[0]!.toUpperCase(), token];
    if (letter === 'Y') return year.slice(-length);
    if (length > 2) return monthName(length === 3 ? 'short' : 'long');
    const digits = letter === 'M' ? month : day;
    return length === 2 ? digits : String(Number(digits));
  });
}

/** What a field tells of the form that it wants. */
export interface DateField {
  type: string;
  /** Its placeholder, its label and the like. */
  hints: string[];
  value: string;
}

/** By the first letter of day, month and year in the languages of Western Europe, Polish and Russian. */
const HINT = /(?<!\p{L})(?:([dtjgдmмyaårг])\1{0,3}[-./ ] ?){2}([dtjgдmмyaårг])\2{0,3}(?!\p{L})/iu;

function hintedFormat(hint: string): string | undefined {
  const parts = HINT.exec(hint)?.[0].toLowerCase();
  // "jj" is the French day, and "jjjj" the German year.
  const format = parts?.replace(/\p{L}+/gu, (part) => {
    const isYear = /[yaårг]/.test(part) || (part[0] === 'j' && (part.length === 4 || /[td]/.test(parts)));
    return (/[mм]/.test(part) ? 'M' : isYear ? 'Y' : 'D').repeat(part.length);
  });
  return format && ['D', 'M', 'YY'].every((token) => format.includes(token)) ? format : undefined;
}

export function formatOfExample(text: string): string | undefined {
  const [, first, mark, second, third] = /^(\d{1,4})([-./])(\d\d?)\2(\d{1,4})$/.exec(text.trim()) ?? [];
  if (first?.length === 4) return ['YYYY', 'MM', 'DD'].join(mark);
  if (third?.length !== 4) return undefined;
  if (Number(second) > 12) return ['MM', 'DD', 'YYYY'].join(mark);
  return Number(first) > 12 || mark === '.' ? ['DD', 'MM', 'YYYY'].join(mark) : undefined;
}

/** The text to type for an ISO date. A field that leaves the order of day and month open is refused, not guessed at. */
export function dateText(iso: string, field: DateField, format?: string, locale?: string): string {
  // These take one form, whatever they show.
  if (field.type === 'date') return iso;
  if (field.type === 'month') return iso.slice(0, 7);
  if (field.type === 'datetime-local') return `${iso}T00:00`;
  const found =
    format ??
    [...field.hints.map(hintedFormat), ...[field.value, ...field.hints].map(formatOfExample)].find(Boolean);
  if (found) return formatDate(iso, found, locale);
  throw new Refusal(
    'action_failed',
    'The field does not show how it wants a date. Give the step a "format", such as "DD/MM/YYYY".',
  );
}
