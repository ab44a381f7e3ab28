// How a locale writes numbers and dates, asked of `Intl` once.
import { Refusal } from '../refusal.ts';
import { quoted } from '../wording.ts';

export interface Locale {
  tag: string;
  language: string;
  /** Only where the tag names one. */
  region: string | undefined;
  /** Two where amounts of money are written differently from other numbers, as in fr-CH. */
  decimalMarks: string[];
  groupMarks: string[];
  /** Groups as in 12,34,567. */
  indianGrouping: boolean;
  /** The order before a final year. Undefined where the locale does not settle it. */
  dayFirst: boolean | undefined;
}

/** Tags come from pages, so the cache must not grow with them for ever. */
const MAX_CACHED = 500;
const locales = new Map<string, Locale | undefined>();

function supportedTag(tag: string): Intl.Locale | undefined {
  try {
    const locale = new Intl.Locale(tag);
    // For a language that it does not know, Intl would answer in that of the machine.
    return Intl.NumberFormat.supportedLocalesOf(locale.baseName).length > 0 ? locale : undefined;
  } catch {
    return undefined;
  }
}

function isDayFirst(tag: string): boolean | undefined {
  const format = new Intl.DateTimeFormat(tag, { calendar: 'gregory' });
  // English is written in both orders, and Intl takes any region that it does not know for the US.
  if (format.resolvedOptions().locale === 'en' && !tag.endsWith('-US')) return undefined;
  const first = format.formatToParts(0).find(({ type }) => type !== 'literal')?.type;
  return first === 'year' ? undefined : first === 'day';
}

function describe({ baseName: tag, language, region }: Intl.Locale): Locale {
  const parts = [{}, { style: 'currency', currency: 'EUR' } as const].flatMap((options) =>
    new Intl.NumberFormat(tag, { ...options, numberingSystem: 'latn' }).formatToParts(1234567.5),
  );
  const valuesOf = (type: string): string[] =>
    parts.filter((part) => part.type === type).map((part) => part.value);
  return {
    tag,
    language,
    region,
    decimalMarks: valuesOf('decimal'),
    groupMarks: valuesOf('group'),
    indianGrouping: valuesOf('integer').includes('12') || tag === 'en',
    dayFirst: isDayFirst(tag),
  };
}

/** Undefined for a tag that is malformed or names no known language. */
export function findLocale(tag: string): Locale | undefined {
  if (!locales.has(tag)) {
    if (locales.size >= MAX_CACHED) locales.clear();
    const supported = supportedTag(tag.trim());
    locales.set(tag, supported && describe(supported));
  }
  return locales.get(tag);
}

/** The locale that a definition names. */
export function checkLocale(tag: string): Locale {
  const locale = findLocale(tag);
  if (locale) return locale;
  throw new Refusal(
    'invalid_locale',
    `${quoted(tag)} is not a known locale. Write a tag such as de-DE or en-GB.`,
  );
}
