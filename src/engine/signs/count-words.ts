// The words and number forms in which a page counts the rows of a list.
import { anyOf } from './pager-words.ts';

/** A whole number, with its digits grouped or not. */
export const WHOLE = "\\d{1,3}(?:(?:,\\d{2})*[.,'’\\u202f]\\d{3})+(?!\\d)|\\d{1,9}";

export const toCount = (digits: string): number => Number(digits.replace(/\D/g, ''));

export const OF =
  anyOf(`out_of of_a_total_of of from von_insgesamt von aus sur_un_total_de sur de_un_total_de de
  di su van av af ze? din od dari trên из із з от από من מתוך จาก`);

export const TO = anyOf(
  '[-–—−~～〜] to through thru bis à au al? até tot t/m till til do до по đến إلى 至 到 から',
);

export const TOTAL =
  anyOf(`totals? totale totaal totalt in_all insgesamt gesamt anzahl celkem razem łącznie yhteensä
  összesen toplam всего найдено усього found gefunden trouvée?s encontrad[ao]s trovati gevonden count`);

/** Words before a number that make it a guess or a bound. */
export const ESTIMATE =
  anyOf(`about around approx\\p{L}*\\.? roughly nearly over more_than at_least up_to ca\\.? circa etwa
  ungefähr rund über mehr_als environ plus_de más_de mais_de cerca_de oltre ongeveer meer_dan около примерно более
  [~≈>约約]`);

/** With these words a number counts something else than the list's rows. */
export const OTHER_COUNT =
  anyOf(`selected checked chosen used unread new remaining left completed? overdue stars? steps?
  cart basket bag per_page a_page ausgewählt ungelesen neue? warenkorb pro_seite sélectionnée?s? panier par_page
  seleccionad[ao]s? carrito por_página selezionat[ie] carrello geselecteerd winkelwagen выбрано`);

/** What a sum is measured in. */
export const UNIT =
  anyOf(`% [$€£¥₹₽] usd eur gbp chf kr zł руб 円 元 k?g lbs? k?m mi(?:les)? [kmgt]i?b h(?:ours|rs)? min(?:utes)?
  s(?:ec(?:onds)?)? ms days? weeks? months? years? tagen? stunden jours points? pts punkte credits? units? pcs stück`);
