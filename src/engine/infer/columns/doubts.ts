// What a page's `lang` and a year of two digits leave in doubt, and what the page's own words and numbers say to it.
import type { Century } from '../../values/dates/date.ts';
import { findLocale } from '../../values/locale.ts';
import { sampleOf, shareOf } from '../page-index/relations.ts';
import { TYPES } from '../weights.ts';
import type { Question, Untyped } from './column-types.ts';
import { TRIAL_YEAR, type Typing } from './type-candidates.ts';

/** `overruled`: the page's amounts have a decimal comma, which its language has not. */
export type Trust = 'trusted' | 'doubted' | 'foreign words' | 'overruled';

/** Common headers of other languages that are no English words. */
const FOREIGN_HEADER = new RegExp(
  '(?<!\\p{L})(\\p{L}*datum|fecha|dato|päivä\\p{L}*|tarih|tanggal|ngày|buchung\\p{L}*|betrag|bedrag|belopp|beløp|beløb|' +
    'montant|importe|importo|valor|kwota|částka|tutar|jumlah|saldo|solde|libellé|omschrijving|beschreibung|' +
    'verwendungszweck|descripción|descrizione|descrição|concepto|opis|popis|preis|prijs|prix|precio|prezzo|preço|' +
    'menge|anzahl|aantal|cantidad|quantité|quantità|naam|nombre|kunde|klant|cliente|rechnung|factuur|factura|fattura)(?!\\p{L})',
  'iu',
);
const FOREIGN_WORD =
  /(^| )(und|für|mit|von|der|les|pour|avec|et|du|para|con|del|della|per il|não|het|voor|och|för|til|dla|de la|pelo)( |$)/u;
const OTHER_SCRIPT = /(?!\p{sc=Latin})\p{L}{2}/u;
/** Where these are paid, nobody puts the month first. */
const DAY_FIRST_MONEY = /[£€₹₽₺₪]|R\$|\b(GBP|EUR|CHF|INR|AUD|NZD|ZAR|kr|zł|Kč)(?!\p{L})/u;

/** How far the page's `lang` can be believed. Templates say "en" or "en-US" whatever the page is written in. */
export function weighLanguage(
  lang: string | undefined,
  columns: readonly Untyped[],
  typings: readonly Typing[],
): Trust {
  const page = findLocale(lang ?? '');
  if (!page) return 'trusted';
  const amounts = typings.filter(
    ({ type, texts }) =>
      type === 'money' || (type === 'number' && texts.every((text) => /[.,]\d\d$/.test(text))),
  );
  const misfits = amounts.filter(({ byLocale }) => !byLocale.has(page.tag));
  const allHave = (pattern: RegExp) => (typing: Typing) => typing.texts.every((text) => pattern.test(text));
  if (misfits.some(({ byLocale }) => !byLocale.has('en'))) return 'overruled';
  if (misfits.some(allHave(/\$|USD/))) return 'doubted';
  if (page.language !== 'en') return 'trusted';
  const names = columns.map(({ field }) => field.id.replaceAll('_', ' '));
  const texts = columns
    .flatMap(({ values }) => sampleOf(values, 10))
    .filter((text) => /\p{L}{3}/u.test(text));
  const isForeign =
    names.some((name) => FOREIGN_HEADER.test(name) || OTHER_SCRIPT.test(name)) ||
    shareOf(texts, (text) => OTHER_SCRIPT.test(text)) > TYPES.otherScriptShare ||
    shareOf(texts, (text) => FOREIGN_WORD.test(text)) > TYPES.foreignWordShare;
  if (isForeign) return 'foreign words';
  const hasDots = typings.some(
    ({ type, texts: [first] }) => type?.startsWith('date') && /^\d\d?\.\d\d?\./.test(first!),
  );
  return page.dayFirst === false && (hasDots || amounts.some(allHave(DAY_FIRST_MONEY)))
    ? 'doubted'
    : 'trusted';
}

const IN_THE_PAST =
  /birth|born|\bd\.?o\.?b\b|geb(urt|oren|oorte|\.)|naiss|n[ée]e? le|nacim|nasci|födelse|fødsel|urodz|narozen|рожден|founded|died|death/i;
const IN_THE_FUTURE =
  /expir|matur|valid (to|until|thru)|ablauf|gültig bis|fällig|échéance|vencim|scadenza|verval/i;

/** The century that a column's name implies. */
export function centuryNamed(name: string): Century | undefined {
  const words = name.replaceAll('_', ' ');
  return IN_THE_PAST.test(words) ? 'past' : IN_THE_FUTURE.test(words) ? 'future' : undefined;
}

export function centuryDoubt(
  field: string,
  { type, texts, byLocale }: Typing,
  locale: string,
): Question | undefined {
  for (const [row, value] of byLocale.get(locale)!.entries()) {
    const year = Number(value.slice(0, 4));
    const isAhead = year > TRIAL_YEAR + TYPES.sureYearsAhead;
    if (texts[row]!.includes(String(year)) || (!isAhead && year >= TRIAL_YEAR - TYPES.sureYearsBack))
      continue;
    const other = { value: `${year + (isAhead ? -100 : 100)}${value.slice(4)}`, locale };
    const near = { value, locale, century: 'near' as const };
    const readings: Question['readings'] = isAhead
      ? [{ ...other, century: 'past' }, near]
      : [near, { ...other, century: 'future' }];
    return { field, type: type!, example: texts[row]!, readings };
  }
  return undefined;
}
