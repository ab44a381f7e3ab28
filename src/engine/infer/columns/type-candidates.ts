// The ways in which one column's texts can be read: their type, the words around them, and the locales that fit.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { TRIAL } from '../../plan/extract.ts';
import { Unresolved } from '../../refusal.ts';
import { inNearCentury, putsYearLast, readDate } from '../../values/date.ts';
import { findLocale, type Locale } from '../../values/locale.ts';
import { readNumber } from '../../values/number.ts';
import { escapePattern } from '../../values/pattern.ts';
import type { TypedReading } from '../../values/reading.ts';
import { leadingLabel, singular, wordsAroundNumber } from '../page-index/affixes.ts';
import { shareOf } from '../page-index/relations.ts';

export type LocalType = 'integer' | 'number' | 'money' | 'percent' | 'date' | 'datetime';

/** How a column's texts can be read: under each locale that fits them all, their values. */
export interface Typing {
  type?: LocalType;
  /** What sets the value apart from the words around it. */
  shaping: Pick<FactpinField, 'pattern' | 'transforms'>;
  texts: string[];
  byLocale: Map<string, string[]>;
  /** Every locale fits. */
  neutral?: boolean;
}

/** One locale for each way of writing. Bare `en` comes first, as a region would also say what `$` means. */
const NUMBER_LOCALES = ['en', 'de', 'fr', 'de-CH'];
const DATE_LOCALES = ['en', 'en-GB', 'en-US', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
const PLACEHOLDER = /^([-–—?]|n\/a)$/i;
/** How many phrases such as "On request" a column of prices may have. */
const MAX_PHRASES = 3;
const DAY_AND_MONTH = /(?<![\d./-])\d\d?[./-]\d\d?[./-]\d\d/;
const SHORT_DATE = /(?<!\d)(\d\d?)[./-] ?(\d\d?)[./-] ?(\d\d)(?!\d)/;
/** The days of a column lie at least this much further apart than its years. */
const DAYS_SPREAD = 7;
export const TRIAL_YEAR = TRIAL.observedAt.getUTCFullYear();
const CENTS_AFTER_SIGN = /^[\d .]+€ ?\d\d$/;

function readAll(type: LocalType, texts: string[], page: Locale | undefined): TypedReading[][] | undefined {
  const all: TypedReading[][] = [];
  for (const text of texts) {
    const readings =
      type === 'date' || type === 'datetime' ? readDate(text, type, page) : readNumber(text, type, page);
    if (readings instanceof Unresolved) return undefined;
    all.push(readings);
  }
  return all;
}

function typesToTry(texts: string[]): LocalType[] {
  const some = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  const date = some(/\d:\d\d/) ? 'datetime' : 'date';
  if (some(/[%％]/)) return ['percent'];
  if (some(/[\p{Sc}\p{L}]/u)) return some(/\p{Sc}/u) ? ['money'] : [date, 'money'];
  // Such as 007, a phone number, a card number, or a version.
  const isCode = some(/^0\d|^\+\d+ \d|^\d{12}/) || texts.every((text) => /^\d{7,}$/.test(text));
  const mayBeDate = some(/\d[./-] ?\d+[./-] ?\d{4}|\d{4}[./-]\d+[./-]\d|\d\d[./]\d\d[./]\d\d|\d\/\d+\/\d\d/);
  return [...(mayBeDate ? ([date] as const) : []), ...(isCode ? [] : (['number'] as const))];
}

/** 26/12/01 may also begin with its year, and 01.02.40 may be an item's number. The column must rule both out. */
function endInYears(texts: string[], page: Locale | undefined): boolean {
  if (page && !putsYearLast(page)) return false;
  const dates = texts
    .map((text) => SHORT_DATE.exec(text)?.slice(1).map(Number) ?? [])
    .filter(({ length }) => length);
  const spread = (part: number): number => {
    const sorted = dates.map((date) => date[part]!).sort((one, other) => one - other);
    return sorted.at(-1)! - sorted[0]!;
  };
  const day = dates.some((date) => date[1]! > 12) ? 1 : 0;
  return !dates.length || spread(day) - spread(2) >= DAYS_SPREAD;
}

function readAs(texts: string[], shaping: Typing['shaping'], lang: string | undefined): Typing | undefined {
  const page = lang ? findLocale(lang) : undefined;
  for (const type of typesToTry(texts)) {
    const all = readAll(type, texts, page);
    if (!all) continue;
    const hasShortYears = all.some(([first]) => first?.assumedYear);
    if (hasShortYears && !endInYears(texts, page)) continue;
    const needsOrder = type.startsWith('date') && texts.some((text) => DAY_AND_MONTH.test(text));
    const tags = new Set([
      ...(page ? [page.tag] : []),
      ...(type.startsWith('date') ? DATE_LOCALES : NUMBER_LOCALES),
    ]);
    const byLocale = new Map<string, string[]>();
    for (const tag of tags) {
      const locale = findLocale(tag)!;
      if (needsOrder && locale.dayFirst === undefined) continue;
      const values: string[] = [];
      const fits = all.every((readings) => {
        const near = hasShortYears ? inNearCentury(readings, TRIAL_YEAR) : readings;
        const [first, ...others] = near.filter((reading) => reading.fits(locale));
        return first && others.every(({ value }) => value === first.value) && values.push(first.value);
      });
      if (fits) byLocale.set(tag, values);
    }
    if (byLocale.size)
      return {
        type,
        shaping,
        texts,
        byLocale,
        neutral: byLocale.size === tags.size && all.every(({ length }) => length === 1),
      };
  }
  return undefined;
}

export function examine(values: readonly string[], lang: string | undefined): Typing {
  const distinct = [...new Set(values)];
  const label = distinct.length > 1 || values.length === 1 ? leadingLabel(distinct) : '';
  // In "yt:video:42" the colon is part of the value.
  const labelled =
    label && !/^[a-z]+:[^ ]+$/.test(distinct[0]!) && distinct.every((text) => text.length > label.length);
  const asText: Typing = {
    shaping: labelled ? { pattern: `/^${escapePattern(label)} ?(?<value>.+)/u` } : {},
    texts: [],
    byLocale: new Map(),
  };
  const texts = distinct.filter((text) => !PLACEHOLDER.test(text));
  const phrases = texts.filter((text) => !/\p{Nd}/u.test(text));
  if (
    phrases.length &&
    phrases.length <= MAX_PHRASES &&
    shareOf(values, (text) => phrases.includes(text)) < 0.5
  ) {
    // Only the words seen here are passed over, so that others give an error and not a blank.
    const blanks = distinct.filter((text) => !/\p{Nd}/u.test(text));
    const pattern = `/^(?!(?:${blanks.map(escapePattern).join('|')})$).+/u`;
    const prices = readAs(
      texts.filter((text) => !phrases.includes(text)),
      { pattern },
      lang,
    );
    return prices?.type === 'money' && phrases.every(({ length }) => length < 40) ? prices : asText;
  }
  if (!texts.length || !texts.every((text) => text.length < 80 && /\p{Nd}/u.test(text))) return asText;
  if (texts.length < distinct.length)
    return readAs(texts, { pattern: '/^(?![-–—?]$|n\\/a$).+/iu' }, lang) ?? asText;
  if (labelled)
    return (
      readAs(
        texts.map((text) => text.slice(label.length).trim()),
        asText.shaping,
        lang,
      ) ?? asText
    );
  if (texts.every((text) => CENTS_AFTER_SIGN.test(text))) {
    const transforms: FactpinField['transforms'] = [
      { op: 'replacePattern', pattern: '/€ ?(\\d\\d)$/u', with: ',$1 €' },
    ];
    return (
      readAs(
        texts.map((text) => text.replace(/€ ?(\d\d)$/, ',$1 €')),
        { transforms },
        lang,
      ) ?? asText
    );
  }
  // Brackets around every value are decoration, as in "(120)" after a rating, and no minus sign.
  const whole = texts.every((text) => /^\(.*\)$|^\d+\.$/.test(text)) ? undefined : readAs(texts, {}, lang);
  const around = whole || values.length < 3 ? undefined : wordsAroundNumber(texts);
  // "A-1001" is a name, not the number -1001.
  if (!around || /[\p{L}#]$/u.test(around.prefix) !== texts[0]!.startsWith(`${around.prefix} `))
    return whole ?? asText;
  // Any text with a digit is captured, so that "1.2k" or other words give an error and not a blank.
  const before = around.prefix && `(?:${escapePattern(around.prefix)} ?)?`;
  const after = around.suffix && `(?: ?${escapePattern(singular(around.suffix))}\\D*)?`;
  const source = `^${before}(?<value>.*?\\d.*?)${after}$`;
  const inner = new RegExp(source, 'u');
  return (
    readAs(
      texts.map((text) => inner.exec(text)?.groups!.value ?? ''),
      { pattern: `/${source}/u` },
      lang,
    ) ?? asText
  );
}
