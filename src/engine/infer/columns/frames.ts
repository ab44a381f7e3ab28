// Which shared words around a number can be left out. Any that are not known to be harmless keep the column text.
import { currencyOf } from '../../values/numbers/currency.ts';
import { markOf } from '../../values/numbers/sign.ts';
import type { Affixes } from '../page-index/affixes.ts';

/** Words that announce a value. Any others before a number make a name of it: "Miete März 3", "Room 12". */
const ANNOUNCING = new Set(
  `from only now was save at on of by since until due total price amount balance qty quantity x rated rating starting
  last first date order placed ordered posted published updated modified created added joined delivered shipped paid expires
  ab nur statt uvp am vom seit bis preis summe gesamt menge anzahl bestellt dès à partir de du le prix quantité commandé
  desde el precio cantidad da dal il prezzo totale vanaf op prijs totaal aantal a em por från fra od от`.split(
    /\s+/,
  ),
);
/** What follows a price without changing it. */
const AFTER_PRICE =
  /^[(*]? ?(\/|(each|ea|per|a|an|pro|je|par|por|al|monthly|yearly|in[ck]l|excl|zzgl|plus|ttc|ht|iva|total|shipping|delivery|postage|versand|off)(?!\p{L}))/iu;
/** What follows a measure or a rating. Another word after a number with decimals is most often its scale. */
const AFTER_MEASURE =
  /^(\/|(out of|of|von|sur|de|su|van) \d|([kmcµ]?[gml]|kwh?|[kmgt]i?b|[kmg]?hz|km\/h|mph|mi|miles?|ft|in|oz|lbs?|sq|ha|h|hrs?|hours?|min|s|[mk]?[wva]|°[cf]?|stars?|sternen?|étoiles?|estrellas?|stelle|points?|pts|baths?|rating)(?!\p{L}))/iu;

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{M}]+/gu) ?? [];

/** Whether the words around each number only say what it counts, so that the number alone is the value. */
export function isOnlyFrame({ prefix, suffix }: Affixes, texts: readonly string[]): boolean {
  if (!/[:：]$/.test(prefix) && !wordsIn(prefix).every((word) => ANNOUNCING.has(word.toLowerCase())))
    return false;
  const words = wordsIn(suffix);
  if (/^[eE][-+]?\d|^[-–:]? ?\d|^[×x] ?10/.test(suffix) || words.slice(0, 1).some(markOf)) return false;
  if (!words.length) return true;
  const isCurrency = (word: string): boolean => currencyOf([word], undefined) !== undefined;
  // "12 kr / month" keeps its currency out of the number, and "12 ezer Ft" its thousand.
  if (texts.some((text) => /\p{Sc}/u.test(text)) || words.some(isCurrency)) return AFTER_PRICE.test(suffix);
  if (AFTER_MEASURE.test(suffix))
    return !/^\p{Lu}$/u.test(suffix) || texts.every((text) => text.includes(' '));
  const isName =
    // 12 High Street, 3 rue de la Paix, 1. Rate, 2026 report, 12A, 1st.
    words.slice(1).some((word) => /^\p{Lu}/u.test(word)) ||
    words.length > 3 ||
    /^(\.|(\p{Lu}|st|nd|rd|th)$)/u.test(suffix) ||
    texts.every((text) => /^(19|20)\d\d /.test(text));
  return !isName && !texts.some((text) => /\d[.,]\d\d?(?!\d)/.test(text));
}
