// A statement prints "14 Mar" in its rows, and the year only once, in the period that it covers.
import { Unresolved } from '../../refusal.ts';
import { inNearCentury, readDate } from './date.ts';
import type { Locale } from '../locale.ts';
import { plainForm, type TypedReading } from '../reading.ts';

/** ISO days, both included. */
export interface DayRange {
  from: string;
  to: string;
}

/** A period as a text states it. `01/03/2026 – 04/03/2026` has two ranges. */
export interface Period {
  start: number;
  end: number;
  ranges: DayRange[];
}

const DAY_MS = 86_400_000;
/** A purchase may be made some weeks before the period in which it is booked. */
const MARGIN_DAYS = 45;
/** A statement with only its own date covers less than a year before it. */
const STATEMENT_DAYS = 270;

const shifted = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

const WORD = String.raw`\p{L}[\p{L}\p{M}]{2,11}\.?`;
const ORDINAL = String.raw`\d\d?(?:st|nd|rd|th|er|\.)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const DAY =
  String.raw`${YEAR}[-/.]\d\d?[-/.]\d\d?|(?:${YEAR} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]|` +
  String.raw`\d\d?[-/.]\d\d?(?:[-/.](?:${YEAR}|\d\d)?)?|` +
  String.raw`${ORDINAL}[ -](?:de |of )?${WORD}(?:,?[ -](?:de )?${YEAR})?|${WORD} ${ORDINAL}(?:,? ${YEAR})?`;
const UNTIL = String.raw` ?[-–—~～〜] ?|,? \p{L}{1,8}(?: \p{L}{2,3})?:? `;
const RANGE = new RegExp(String.raw`(?<![\p{L}\d])(${DAY}|${ORDINAL})(?:${UNTIL})(${DAY})(?!\d)`, 'gu');
const ONE_DAY = new RegExp(String.raw`(?<![\p{L}\d])(?:${DAY})(?!\d)`, 'gu');
const MONTH = new RegExp(
  String.raw`(?<![\p{L}]|\d\.? )(${WORD}) (?:de )?(${YEAR})(?!\d)|(${YEAR}) ?[年년] ?(\d\d?) ?[月월](?! ?\d)`,
  'gu',
);

function daysOf(text: string, locale: Locale | undefined, near?: number): TypedReading[] {
  const readings = readDate(text, 'date', locale);
  if (readings instanceof Unresolved) return [];
  return near ? inNearCentury(readings, near) : readings;
}

/** The text with the year put where its form has it, if it is a day and a month. */
export function withYear(text: string, year: number): string | undefined {
  const plain = plainForm(text);
  if (/^\d\d? ?[月월]/.test(plain)) return `${year}年${plain}`;
  const [, day, time = ''] = /^(.*?)(,? (?:\p{L}{1,4} )?\d\d?:\d\d.*)?$/u.exec(plain)!;
  const figures = /^((?:\p{L}+\.?,? )?\d\d?([-/.]) ?\d\d?)\2?$/u.exec(day!);
  if (figures) return `${figures[1]}${figures[2]}${year}${time}`;
  return /^\D*\d\d?\D*$/.test(day!) && /\p{L}{3}/u.test(day!) ? `${day}, ${year}${time}` : undefined;
}

const yearOf = (day: string): number => Number(day.slice(0, 4));

function rangesBetween(first: string, last: string, locale: Locale | undefined, now: number): DayRange[] {
  const inYears = (text: string, years: number[]): string[] =>
    years.flatMap((year) => daysOf(withYear(text, year) ?? '', locale)).map(({ value }) => value);
  const [starts, ends] = [first, last].map((text) => daysOf(text, locale, now).map(({ value }) => value)) as [
    string[],
    string[],
  ];
  // One end may leave out the year that the other gives, and the first also the month: "1 – 31 March 2026".
  const pairs = ends.length
    ? ends.flatMap((to) => {
        const own = /^\d\d?\D{0,2}$/.test(first)
          ? [to.slice(0, 8) + String(Number.parseInt(first, 10)).padStart(2, '0')]
          : inYears(first, [yearOf(to), yearOf(to) - 1]).filter((from) => from > shifted(to, -366));
        return (starts.length ? starts : own).map((from) => ({ from, to }));
      })
    : starts.flatMap((from) =>
        inYears(last, [yearOf(from), yearOf(from) + 1])
          .filter((to) => to < shifted(from, 366))
          .map((to) => ({ from, to })),
      );
  return pairs.filter(({ from, to }) => from <= to && !Number.isNaN(Date.parse(from)));
}

/**
 * The period that a short text states: a span of days, else a month. Where the text is known to name a statement,
 * its one date or its year will do. `now` is the year in which it was seen.
 */
export function findPeriod(
  text: string,
  namesStatement: boolean,
  locale: Locale | undefined,
  now: number,
): Period | undefined {
  const first = (pattern: RegExp, rangesOf: (match: RegExpExecArray) => DayRange[]): Period | undefined => {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text)); pattern.lastIndex = match.index + 1) {
      const ranges = rangesOf(match);
      if (ranges.length) return { start: match.index, end: match.index + match[0].length, ranges };
    }
    return undefined;
  };
  const period =
    first(RANGE, ([, from, to]) => rangesBetween(from!, to!, locale, now)) ??
    first(MONTH, ([, name, year, eastYear, month]) =>
      daysOf(name ? `1 ${name} ${year}` : `${eastYear}年${month}月1日`, locale).map(({ value }) => ({
        from: value,
        to: shifted(`${shifted(value, 31).slice(0, 8)}01`, -1),
      })),
    );
  if (period || !namesStatement) return period;
  return (
    first(ONE_DAY, ([day]) =>
      daysOf(day, locale, now).map(({ value }) => ({ from: shifted(value, -STATEMENT_DAYS), to: value })),
    ) ??
    first(new RegExp(`(?<![\\d./#-])${YEAR}(?![\\d./-])`, 'g'), ([year]) => [
      { from: `${year}-01-01`, to: `${year}-12-31` },
    ])
  );
}

/** The years in which the day falls within the period, or with `loosely` near it. */
export function yearsWithin(
  text: string,
  { ranges }: Period,
  locale: Locale | undefined,
  loosely: boolean,
): number[] {
  const years = new Set<number>();
  for (const range of ranges) {
    const margin = loosely ? MARGIN_DAYS : 0;
    const [from, to] = [shifted(range.from, -margin), shifted(range.to, margin)];
    // Two years already make the day ambiguous, however long the period is.
    for (let year = yearOf(from); year <= Math.min(yearOf(to), yearOf(from) + 3); year++) {
      const days = daysOf(withYear(text, year) ?? '', locale);
      if (days.some(({ value }) => value >= from && value <= to)) years.add(year);
    }
  }
  return [...years];
}
