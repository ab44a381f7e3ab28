// Dates as people write them. Nothing here goes through `Date.parse`, which guesses and adds a zone.
import { Unresolved } from '../../refusal.ts';
import { quoted } from '../../wording.ts';
import { type DateNames, namesOf, namesOfCommonLanguages, wordsOf } from './date-names.ts';
import { checkLocale, type Locale } from '../locale.ts';
import { plainForm, type TypedReading } from '../reading.ts';
import { hourInFigures, splitTime, twoDigits } from './time.ts';

const MAX_LENGTH = 100;

const ISO = /^(\d{4})-(\d\d)-(\d\d)$/;
const ISO_BASIC = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)?(?=$|[.,Z+-])|$)/;
const NUMERIC = /^(\D*)(\d{1,4})(\. ?| ?[/-] ?)(\d\d?)\3(\d{1,4})(\D*)$/;
const EAST_ASIAN = /^(\D*)(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일号](\D*)$/;
const VIETNAMESE = /^(Th(?:ứ)? \d, |\D*)(\d\d?) (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})$/i;
const NAMED = /^(\D*)(\d{1,4})(\D+)(\d{1,4})(\D*)$/;

/** Years in figures outside this span belong to another calendar: 1405 is Persian, 2570 Buddhist. */
const FIRST_YEAR = 1500;
const LAST_YEAR = 2399;
const OPEN_ENDED_YEAR = 9999;
const BUDDHIST_ERA = 543;
/** A year of two digits lies in the hundred years that end this long after the page was seen. */
const YEARS_AHEAD = { past: 0, near: 20, future: 79 };

export type Century = keyof typeof YEARS_AHEAD;

/** One way to take a text apart. It may yet prove to be no day of the calendar. */
interface Candidate {
  year: string;
  assumedYear?: number;
  month: number;
  day: number;
  /** The weekdays that the text may name. Undefined if it names none. */
  weekdays?: number[];
  fits: (locale: Locale) => boolean;
}

const anywhere = (): boolean => true;

function candidate(year: string, month: string | number, day: string, fits: Candidate['fits']): Candidate[] {
  const isWellFormed = (year.length === 2 || year.length === 4) && day.length <= 2 && `${month}`.length <= 2;
  return isWellFormed ? [{ year, month: Number(month), day: Number(day), fits }] : [];
}

/** Dates in figures, with the text around them, which can only be a weekday. */
function inFigures(text: string): { around: string; candidates: Candidate[] } | undefined {
  let match;
  if ((match = EAST_ASIAN.exec(text))) {
    const [, lead, year = '', month = '', day = '', tail] = match;
    return { around: `${lead} ${tail}`, candidates: candidate(year, month, day, anywhere) };
  }
  if ((match = VIETNAMESE.exec(text))) {
    const [, lead = '', day = '', month = '', year = ''] = match;
    // "Th 3" and "Thứ 3" number the weekday, which the date does not need.
    return { around: /\d/.test(lead) ? '' : lead, candidates: candidate(year, month, day, anywhere) };
  }
  if (!(match = NUMERIC.exec(text))) return undefined;
  const [, lead = '', first = '', , second = '', third = '', tail = ''] = match;
  if (lead.endsWith('-') || tail.endsWith('-')) return undefined;
  const candidates =
    first.length === 4
      ? candidate(first, second, third, anywhere)
      : [
          ...candidate(third, second, first, (locale) => locale.dayFirst !== false),
          ...candidate(third, first, second, (locale) => locale.dayFirst !== true),
          ...(third.length <= 2
            ? candidate(first, second, third, (locale) => locale.dayFirst === undefined)
            : []),
        ];
  return { around: `${lead} ${tail}`, candidates };
}

function withWeekday(candidates: Candidate[], words: string[], names: DateNames): Candidate[] {
  if (words.length === 0) return candidates;
  const weekdays = names.weekdays.get(words.join(''));
  return weekdays ? candidates.map((each) => ({ ...each, weekdays })) : [];
}

/** "4 March 2027", "March 4, 2027" and "2027. március 4.", each with a weekday before or after. */
function withMonthName(match: RegExpExecArray, names: DateNames): Candidate[] {
  const [, lead = '', first = '', between = '', second = '', tail = ''] = match;
  const [before, middle, after] = [wordsOf(lead), wordsOf(between), wordsOf(tail)];
  const [year, day] = first.length === 4 ? [first, second] : [second, first];
  const read = (monthWords: string[], others: string[]): Candidate[] => {
    const months = names.months.get(monthWords.join('')) ?? [];
    const candidates = months.flatMap((month) => candidate(year, month, day, anywhere));
    return withWeekday(candidates, [...others, ...after], names);
  };
  if (middle.length > 0) return read(middle, before);
  // Latvian has the month last.
  if (first.length === 4) return read(after.splice(0), before);
  // In "March 4-12" the second number is a day.
  if (year.length === 2 && !/[,']/.test(between)) return [];
  return before.flatMap((_, cut) => read(before.slice(cut), before.slice(0, cut)));
}

/** Tries the locale's own names first. Another language's are read so that the message can say what is wrong. */
function inAnyLanguage(locale: Locale | undefined, read: (names: DateNames) => Candidate[]): Candidate[] {
  const own = read(namesOf(locale ?? checkLocale('en')));
  if (own.length > 0) return own;
  return read(namesOfCommonLanguages()).map((each) => ({ ...each, fits: () => false }));
}

function inGregorianYears(
  candidates: Candidate[],
  earliest: number,
  locale: Locale | undefined,
): Candidate[] {
  return candidates.flatMap((each) => {
    const year = Number(each.year);
    if (each.year.length === 2)
      return [1900 + year, 2000 + year].map((assumedYear) => ({
        ...each,
        year: String(assumedYear),
        assumedYear,
      }));
    if ((year >= earliest && year <= LAST_YEAR) || year === OPEN_ENDED_YEAR) return each;
    const isBuddhist = locale?.language === 'th' && year > LAST_YEAR && year - BUDDHIST_ERA <= LAST_YEAR;
    return isBuddhist ? { ...each, year: String(year - BUDDHIST_ERA) } : [];
  });
}

function candidatesOf(text: string, locale: Locale | undefined): Candidate[] {
  const iso = ISO.exec(text);
  if (iso) return candidate(iso[1]!, iso[2]!, iso[3]!, anywhere);
  const figures = inFigures(text);
  if (figures) {
    const words = wordsOf(figures.around);
    const candidates = inGregorianYears(figures.candidates, FIRST_YEAR, locale);
    return words.length > 0
      ? inAnyLanguage(locale, (names) => withWeekday(candidates, words, names))
      : candidates;
  }
  const named = NAMED.exec(text);
  if (!named || !/\p{L}/u.test(text)) return [];
  return inGregorianYears(
    inAnyLanguage(locale, (names) => withMonthName(named, names)),
    1000,
    locale,
  );
}

function exists({ year, month, day, weekdays }: Candidate): boolean {
  const date = new Date(0);
  date.setUTCFullYear(Number(year), month - 1, day);
  const isDay = year !== '0000' && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return isDay && (weekdays?.includes(date.getUTCDay()) ?? true);
}

function extendedForm(
  _: string,
  ...[year, month, day, hour, minute, second]: (string | undefined)[]
): string {
  return `${year}-${month}-${day}${hour ? `T${hour}:${minute}:${second ?? '00'}` : ''}`;
}

/**
 * Every day that the text can mean, in ISO 8601. A year of two digits is read in both centuries. A `date` drops
 * the time of day, and a `datetime` without one stays a date. `needsFigures` takes no "noon" for a time.
 */
export function readDate(
  text: string,
  type: 'date' | 'datetime',
  locale?: Locale,
  needsFigures = false,
): TypedReading[] | Unresolved {
  const plain = text.length > MAX_LENGTH ? '' : plainForm(text).replace(ISO_BASIC, extendedForm);
  let candidates = candidatesOf(plain, locale);
  const split =
    candidates.length > 0
      ? undefined
      : splitTime(needsFigures ? plain : hourInFigures(plain), locale?.region);
  if (split) candidates = candidatesOf(split.date, locale);
  if (candidates.length === 0) {
    const advice = /\d/.test(text) ? ' It needs a day, a month and a year, and no other words.' : '';
    return new Unresolved('not_a_date', `${quoted(text)} is not a date.${advice}`);
  }
  const time = split?.time;
  if (time && (!time.clock || time.zones.length === 0))
    return new Unresolved('impossible_date', `${quoted(text)} has a time that does not exist.`);
  const days = candidates.filter(exists);
  if (days.length === 0) {
    const isWrongWeekday = candidates.some((each) => exists({ ...each, weekdays: undefined }));
    const cause = isWrongWeekday ? 'names the wrong weekday for its date' : 'is not a day of the calendar';
    return new Unresolved('impossible_date', `${quoted(text)} ${cause}.`);
  }
  const endings = time && type === 'datetime' ? time.zones.map((zone) => `T${time.clock}${zone}`) : [''];
  return days.flatMap((each) =>
    endings.map((ending) => ({
      value: `${each.year}-${twoDigits(each.month)}-${twoDigits(each.day)}${ending}`,
      fits: each.fits,
      assumedYear: each.assumedYear,
    })),
  );
}

/** Whether two digits at the end of a date are its year. English is written in either order, but never year first. */
export const putsYearLast = ({ dayFirst, language }: Locale): boolean =>
  dayFirst !== undefined || language === 'en';

/** Of two readings that differ only in their century, keeps the one near `year`. A weekday may have left just one. */
export function inNearCentury(
  readings: TypedReading[],
  year: number,
  century: Century = 'near',
): TypedReading[] {
  const last = year + YEARS_AHEAD[century];
  const isNear = ({ assumedYear = year }: TypedReading): boolean =>
    assumedYear <= last && assumedYear > last - 100;
  return readings.filter(
    (each) =>
      isNear(each) ||
      !readings.some((other) => isNear(other) && other.value.slice(2) === each.value.slice(2)),
  );
}
