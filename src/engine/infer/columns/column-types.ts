// The type and locale of each column, told from all of its values and from those of its neighbours.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { convertColumn } from '../../values/convert.ts';
import type { Century } from '../../values/dates/date.ts';
import { isEmptyMark } from '../../values/classify.ts';
import { centuryDoubt, centuryNamed, weighLanguage, type Trust } from './doubts.ts';
import { findLocale } from '../../values/locale.ts';
import { wordsOf } from '../page-index/class-names.ts';
import { maxBy } from '../page-index/relations.ts';
import { examine, TRIAL_YEAR, type LocalType, type Typing } from './type-candidates.ts';

/** A column that can be read in two ways. It stays text until one of the readings is chosen. */
export interface Question {
  field: string;
  type: LocalType;
  /** A value of the column, as the page has it. */
  example: string;
  readings: { value: string; locale: string; century?: Century }[];
}

export interface Untyped {
  field: FactpinField;
  /** Every value of the column, in no order. */
  values: readonly string[];
  /** Written for programs, as in JSON or a `content` attribute. */
  machine?: boolean;
}

const COUNT =
  /(?<![a-z])(count|qty|quantity|posts|threads|topics|replies|views|votes|reviews|comments|bids|year|rank)$/i;
const IDENTIFIER =
  /^(id|sku|no|nr|number|nummer|code|ref|reference|zip|postcode|plz|phone|tel|isbn|ean|gtin|mpn|upc|guid|version|model|release|build|mobile|fax|telephone|telefon|handy|iban|barcode|pin|cp|cap|cep|folio)$|(nummer|numero|kod|kode)$/;

export const namesIdentifier = (name: string): boolean =>
  name.includes('#') || IDENTIFIER.test(wordsOf(name.normalize('NFD').replace(/\p{M}/gu, '')).at(-1) ?? '');

const familyOf = ({ type }: Typing): boolean => !!type?.startsWith('date');

/** The locales that are left for a column, one for each different reading of it. */
function openLocales(
  typing: Typing,
  all: readonly Typing[],
  lang: string | undefined,
  trust: Trust,
): string[] {
  const own = [...typing.byLocale.keys()];
  const kin = all.filter((other) => other.type && familyOf(other) === familyOf(typing));
  const agreed = own.filter((tag) => kin.every(({ byLocale }) => byLocale.has(tag)));
  const page = lang && findLocale(lang)?.tag;
  if (familyOf(typing) && trust !== 'trusted') {
    const dayFirst = agreed.filter((tag) => findLocale(tag)!.dayFirst);
    // Those who write a decimal comma, or a date with dots, put the day first.
    const isSettled = typing.texts.every(
      (text) => /\d\.\d\d?\./.test(text) || (trust === 'overruled' && !text.includes('/')),
    );
    if (isSettled && dayFirst.length) return [dayFirst[0]!];
  }
  // Ratings are written 4.5 on many a German page. That casts doubt on its language, but does not replace it.
  const keepsPage = page && own.includes(page) && !page.startsWith('en');
  const tags = agreed.length ? [...new Set([...(keepsPage ? [page] : []), ...agreed])] : own;
  const values = (tag: string): string[] => typing.byLocale.get(tag)!;
  // Templates say "en" whatever the page's language, so that alone does not make 3.350 a little over three.
  const doubtful = familyOf(typing)
    ? trust !== 'trusted'
    : /^en\b/.test(lang ?? '') &&
      (typing.texts.some((text) => /\d\.\d{3}(?!\d)/.test(text)) || trust === 'foreign words');
  if (page && agreed[0] === page && !doubtful) return [page];
  const readings = tags.map((tag) => values(tag).join(' '));
  return tags.filter((_, at) => readings.indexOf(readings[at]!) === at);
}

function convertsWhole(
  type: LocalType,
  texts: string[],
  written: string | undefined,
  machine = false,
): boolean {
  const results = convertColumn(
    type,
    texts.map((text) => ({ text, machine, baseUrl: '' })),
    { written, year: TRIAL_YEAR },
  );
  return !results.some((result) => result instanceof Unresolved);
}

/** Writes types, patterns and locales into the fields. `locale` is for the definition as a whole. */
export function typeColumns(
  columns: readonly (Untyped & { typing?: Typing })[],
  lang: string | undefined,
  written?: string,
): { locale?: string; questions: Question[] } {
  const questions: Question[] = [];
  const open = columns.filter(({ field }) => !field.type);
  const typings = open.map(
    ({ field, values, machine, typing = examine(values, machine ? 'en' : (written ?? lang)) }): Typing => {
      if (typing.type !== 'number' || !namesIdentifier(field.id)) return typing;
      const { pattern } = typing.shaping;
      const empty = [...new Set(values.filter(isEmptyMark))];
      const shaping = {
        ...(pattern && /[:：](?!\()/.test(pattern.replaceAll('(?:', '')) && { pattern }),
        ...(empty.length > 0 && { empty }),
      };
      return { ...typing, type: undefined, shaping };
    },
  );
  const shown = typings.filter((_, at) => !open[at]!.machine);
  const trust = weighLanguage(lang, columns, shown);
  const settled: { field: FactpinField; typing: Typing; locale: string }[] = [];
  for (const [at, { field, machine }] of open.entries()) {
    const typing = typings[at]!;
    const { texts, byLocale } = typing;
    Object.assign(field, typing.shaping);
    if (!typing.type) continue;
    const literal = machine && texts.every((text) => /^-?\d+(\.\d+)?$/.test(text));
    const counts = typing.type === 'number' && COUNT.test(field.id);
    const possible = literal
      ? ['en']
      : written && byLocale.has(written)
        ? [written]
        : openLocales(typing, shown, lang, trust);
    // Nobody has 1.037 posts. A quantity may be a weight, though.
    const whole =
      counts && !/qty|quantity/i.test(field.id)
        ? possible.filter((tag) => !byLocale.get(tag)?.some((value) => value.includes('.')))
        : [];
    const locales = whole.length ? whole : possible;
    const century = typing.hasShortYears ? centuryNamed(field.id) : undefined;
    if (century) field.century = century;
    if (locales.length > 1) {
      const [one, other] = locales.map((tag) => byLocale.get(tag)!);
      const row = one!.findIndex((value, index) => value !== other![index]);
      const readings = locales.map((locale) => ({ value: byLocale.get(locale)![row]!, locale }));
      questions.push({ field: field.id, type: typing.type, example: texts[row]!, readings });
      continue;
    }
    const locale = locales[0]!;
    const doubt = typing.hasShortYears && !century && centuryDoubt(field.id, typing, locale);
    if (doubt) {
      questions.push(doubt);
      continue;
    }
    // The names of months were read in the page's language, which may not be the one chosen.
    if (
      familyOf(typing) &&
      !convertsWhole(
        typing.type,
        texts.filter((text) => /\p{L}{3}/u.test(text)),
        locale,
        machine,
      )
    )
      continue;
    // A whole number today may be a price with cents tomorrow, so only counts are integers.
    field.type =
      counts && !byLocale.get(locale)!.some((value) => value.includes('.')) ? 'integer' : typing.type;
    if (!literal && !(typing.neutral && (!lang || machine))) settled.push({ field, typing, locale });
  }
  const suits = (tag: string, { typing, locale }: (typeof settled)[number]): boolean =>
    tag === locale ||
    (familyOf(typing) &&
      typing.byLocale.get(tag)?.join() === typing.byLocale.get(locale)!.join() &&
      convertsWhole(
        typing.type!,
        typing.texts.filter((text) => /\p{L}{3}/u.test(text)),
        tag,
      ));
  const locale =
    written ??
    maxBy(
      new Set(settled.map((each) => each.locale)),
      (tag) => settled.filter((each) => suits(tag, each)).length,
    );
  for (const each of settled) if (!suits(locale!, each)) each.field.locale = each.locale;
  return { locale, questions };
}
