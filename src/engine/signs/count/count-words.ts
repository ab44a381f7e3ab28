// The words and number forms in which a page counts the rows of a list.
import { PAGE } from '../pager/pager-words.ts';
import type { Line } from '../surroundings.ts';
import { anyOf, pattern, word } from '../patterns.ts';

export interface FoundCount extends Line {
  total: number;
  /** Where the number starts in the text. */
  at: number;
}

/** A whole number, with its digits grouped or not. */
export const WHOLE = "\\d{1,3}(?:(?:,\\d{2})*[.,'’\\u202f]\\d{3})+(?!\\d)|\\d{1,9}";

export const toCount = (digits: string): number => Number(digits.replace(/\D/g, ''));

export const OF =
  anyOf(`out_of of_a_total_of of from von_insgesamt von aus sur_un_total_de sur de_un_total_de de
  di su van av af ze? din od dari trên из із з от από من מתוך จาก`);

export const TO = anyOf(
  '[-–—−~～〜] \\.\\. to through thru bis à au al? até tot t/m till til do до по đến إلى 至 到 から',
);

export const TOTAL =
  anyOf(`totals? totale totaal totalt in_all insgesamt gesamt anzahl celkem razem łącznie yhteensä
  összesen toplam всего найдено усього found gefunden trouvée?s encontrad[ao]s trovati gevonden count`);

/** Words before a number that make it a guess or a bound. */
const ESTIMATE =
  anyOf(`about around approx\\p{L}*\\.? roughly nearly over more_than at_least up_to ca\\.? circa etwa
  ungefähr rund über mehr_als environ plus_de más_de mais_de cerca_de oltre ongeveer meer_dan около примерно более
  [~≈>约約]`);

/** With these words a number counts something else than the list's rows. */
const OTHER_COUNT =
  anyOf(`selected checked chosen used unread new remaining left completed? overdue stars? steps?
  cart basket bag per_page a_page page_size ausgewählt ungelesen neue? warenkorb pro_seite sélectionnée?s? panier par_page
  seleccionad[ao]s? carrito por_página selezionat[ie] carrello geselecteerd winkelwagen выбрано`);

/** What a sum is measured in. */
const UNIT =
  anyOf(`% [$€£¥₹₽] usd eur gbp chf kr zł руб 円 元 k?g lbs? k?m mi(?:les)? [kmgt]i?b h(?:ours|rs)? min(?:utes)?
  s(?:ec(?:onds)?)? ms days? weeks? months? years? tagen? stunden jours points? pts punkte credits? units? pcs stück`);

/** What follows a number of things in Chinese, Japanese and Korean. */
export const COUNTER = '[件条條個个项項筆개건]';

/** A group for a whole number that is not part of a decimal, a date, a time, a price or a code. */
export const number = (name: string): string =>
  `(?<![\\d#$€£¥₹]|\\d[.,:'’\\u202f]|[$€£¥₹] |[a-z])(?<${name}>${WHOLE})(?!\\d|[.,:/]\\d)`;

export const IS_GUESS = pattern(`(?<!\\p{L})(?:${ESTIMATE}) ?$`);
const IS_MEASURE = pattern(`^ ?(?:\\+|(?:${UNIT})(?!\\p{L})|(?:${PAGE})(?!\\p{L}|:? ?\\d| size))`);
export const IS_OTHER = pattern(word(OTHER_COUNT));
/** For the words before a number. */
export const IS_PAGE = pattern(`${word(PAGE)}[.:]? ?$`);

export const isYear = (digits: string): boolean => /^(19|20)\d\d$/.test(digits);

/** The group `total` of a match, unless it is a guess, a measure or a code. */
export function countOf(line: Line, match: RegExpExecArray): FoundCount | undefined {
  const [at, end] = match.indices!.groups!.total!;
  const digits = match.groups!.total!;
  const isExact = !IS_GUESS.test(line.text.slice(0, at)) && !IS_MEASURE.test(line.text.slice(end));
  return isExact && !/^0\d/.test(digits) ? { ...line, total: toCount(digits), at } : undefined;
}
