// The ways in which one column's texts can be read: their type, the words around them, and the locales that fit.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { TRIAL } from '../../plan/extract.ts';
import { Unresolved } from '../../refusal.ts';
import { isEmptyMark, isPlaceholder, looksLikeCodes } from '../../values/classify.ts';
import { inNearCentury, putsYearLast, readDate } from '../../values/dates/date.ts';
import { findLocale, type Locale } from '../../values/locale.ts';
import { isLetterMark, markOf, marksOnlyCredits, splitSides } from '../../values/numbers/sign.ts';
import { hasFootnote, hasRaisedCents, readNumber } from '../../values/numbers/number.ts';
import { escapePattern } from '../../values/patterns/pattern.ts';
import { withYear } from '../../values/dates/period.ts';
import type { TypedReading } from '../../values/reading.ts';
import { leadingLabel, singular, wordsAroundNumber } from '../page-index/affixes.ts';
import { isOnlyFrame } from './frames.ts';
import { shareOf } from '../page-index/relations.ts';

export type LocalType = 'integer' | 'number' | 'money' | 'percent' | 'date' | 'datetime';

/** How a column's texts can be read: under each locale that fits them all, their values. */
export interface Typing {
  type?: LocalType;
  /** What sets the value apart from the words around it. */
  shaping: Pick<FactpinField, 'pattern' | 'transforms' | 'empty' | 'negative' | 'struck'>;
  texts: string[];
  byLocale: Map<string, string[]>;
  /** Every locale fits. */
  neutral?: boolean;
  /** Its dates have years of two digits. */
  hasShortYears?: boolean;
}

/** One locale for each way of writing. Bare `en` comes first, as a region would also say what `$` means. */
const NUMBER_LOCALES = ['en', 'de', 'fr', 'de-CH'];
const DATE_LOCALES = ['en', 'en-GB', 'en-US', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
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
  const amongNotes = texts.some(hasFootnote);
  for (const text of texts) {
    const readings =
      type === 'date' || type === 'datetime'
        ? readDate(text, type, page)
        : readNumber(text, type, page, { amongNotes });
    if (readings instanceof Unresolved) return undefined;
    all.push(readings);
  }
  return all;
}

function typesToTry(texts: string[]): LocalType[] {
  const some = (pattern: RegExp): boolean => texts.some((text) => pattern.test(text));
  const date = some(/\d:\d\d|\d ?[ap]\.?m\b|\d (uhr|h)\b|\b(noon|midnight)$/i) ? 'datetime' : 'date';
  const numbers = (...types: LocalType[]): LocalType[] => (looksLikeCodes(texts) ? [] : types);
  if (some(/[%％]/)) return ['percent'];
  if (some(/\p{Sc}/u) || texts.every(hasRaisedCents)) return ['money'];
  if (some(/\p{L}/u)) return [date, ...numbers('number', 'money')];
  const mayBeDate = some(
    /\d[./-] ?\d+[./-] ?\d{4}|\d{4}[./-] ?\d+[./-] ?\d|\d\d[./-]\d\d[./-]\d\d|\d\/\d+\/\d\d/,
  );
  return [...(mayBeDate ? ([date] as const) : []), ...numbers('number')];
}

/** A column with debit and credit marks as its bare amounts, and the side that is negative. */
function withoutSides(texts: string[]): { amounts: string[]; negative: 'debit' | 'credit' } | undefined {
  const split = splitSides(texts);
  const words = split.flatMap(({ word }) => word ?? []);
  // "20 C" and "3 D" are no amounts, and one letter alone may be a unit.
  const isMoney = split.every(({ amount }) => /\p{Sc}|[.,]\d\d(?!\d)/u.test(amount));
  const letters = new Set(words.filter(isLetterMark).map((word) => /\w/.exec(word)![0]));
  const isPaired = ['SH', 'CD'].some((pair) => [...letters].every((letter) => pair.includes(letter)));
  if (!words.length || (letters.size && !(isMoney && isPaired))) return undefined;
  const isCard = marksOnlyCredits(split.map(({ side, amount }) => ({ mark: side, value: amount })));
  return { amounts: split.map(({ amount }) => amount), negative: isCard ? 'credit' : 'debit' };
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
  const sided = withoutSides(texts);
  for (const type of sided && !looksLikeCodes(texts) ? (['money'] as const) : typesToTry(texts)) {
    const all = readAll(type, sided?.amounts ?? texts, page);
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
        shaping: sided ? { ...shaping, negative: sided.negative } : shaping,
        hasShortYears,
        texts,
        byLocale,
        neutral: byLocale.size === tags.size && all.every(({ length }) => length === 1),
      };
  }
  return undefined;
}

/** "2 Mar" is no count of something called Mar, and "14.03." is no number with a full stop. */
function isDayWithoutYear(text: string, lang: string | undefined): boolean {
  const inLeapYear = /\p{L}|\.$/u.test(text) && withYear(text, 2000);
  return !!inLeapYear && !(readDate(inLeapYear, 'date', findLocale(lang ?? '')) instanceof Unresolved);
}

/** How the texts can be read, with the marks that stand for no value set aside. */
export function examine(values: readonly string[], lang: string | undefined): Typing {
  const marks = [...new Set(values.filter(isPlaceholder))];
  if (!marks.length) return examineFilled(values, lang);
  const filled = values.filter((text) => !isPlaceholder(text));
  const typing = examineFilled(filled, lang);
  const isSign = values.every((text) => markOf(text)) && filled.length > 0;
  // A type knows the dash and NULL by itself, and among words "None" may be an answer.
  const empty = marks.filter((text) => isEmptyMark(text) === !typing.type && !isSign);
  return empty.length ? { ...typing, shaping: { ...typing.shaping, empty } } : typing;
}

function examineFilled(values: readonly string[], lang: string | undefined): Typing {
  const texts = [...new Set(values)];
  const label = texts.length > 1 || values.length === 1 ? leadingLabel(texts) : '';
  // In "yt:video:42" the colon is part of the value.
  const labelled =
    label && !/^[a-z]+:[^ ]+$/.test(texts[0]!) && texts.every((text) => text.length > label.length);
  const asText: Typing = {
    shaping: labelled ? { pattern: `/^${escapePattern(label)} ?(?<value>.+)/u` } : {},
    texts: [],
    byLocale: new Map(),
  };
  const phrases = texts.filter((text) => !/\p{Nd}/u.test(text));
  if (
    phrases.length &&
    phrases.length <= MAX_PHRASES &&
    shareOf(values, (text) => phrases.includes(text)) < 0.5
  ) {
    // Only the words seen here are passed over, so that others give an error and not a blank.
    const pattern = `/^(?!(?:${phrases.map(escapePattern).join('|')})$).+/u`;
    const prices = readAs(
      texts.filter((text) => !phrases.includes(text)),
      { pattern },
      lang,
    );
    return prices?.type === 'money' && phrases.every(({ length }) => length < 40) ? prices : asText;
  }
  if (!texts.length || !texts.every((text) => text.length < 80 && /\p{Nd}/u.test(text))) return asText;
  if (texts.every((text) => isDayWithoutYear(text, lang))) return asText;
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
  // Brackets around every count are decoration, as in "(120)" after a rating, and no minus sign.
  const whole = texts.every((text) => /^\((?!.*\d[.,]\d\d(?!\d)).*\)$|^\d+\.$/.test(text))
    ? undefined
    : readAs(texts, {}, lang);
  const around = whole || values.length < 3 ? undefined : wordsAroundNumber(texts);
  // "A-1001" is a name, not the number -1001.
  if (
    !around ||
    !isOnlyFrame(around, texts) ||
    /[\p{L}#]$/u.test(around.prefix) !== texts[0]!.startsWith(`${around.prefix} `)
  )
    return whole ?? asText;
  // Any text with a digit is captured, so that "1.2k" or other words give an error and not a blank.
  const before = around.prefix && `(?:${escapePattern(around.prefix)} ?)?`;
  const ending = /\p{L}{3}$/u.test(around.suffix) ? '\\p{L}{0,4}' : '';
  const after = around.suffix && `(?: ?${escapePattern(singular(around.suffix))}${ending})?`;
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
