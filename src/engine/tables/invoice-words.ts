// What the labels of an invoice mean, in English, German, French, Spanish, Italian, Portuguese and Dutch.
import { PLAIN_TOTAL } from './total-words.ts';

const INVOICE =
  '(?:(?:tax|sales|vat|commercial) )?invoice|credit note|rechnung|gutschrift|facture|avoir|factura|fattura|fatura|factuur';
const NUMBER = 'no|nr|n|num|number|nummer|numero|id';
const OF = '(?:(?:of|de|de la|da|della|di) )?';
const DATE = 'date|datum|fecha|data';
const TAX =
  '(?:sales )?tax(?:es)?|vat|gst|hst|pst|mwst|ust|(?:mehrwert|umsatz)steuer|tva|iva|igic|btw|impuestos?';
const SUM = 'total|totale|totaal|amount|montant|importe|importo|valor|summe|betrag';

/** In the order in which they are tried. */
const MEANINGS = {
  number: `(?:${INVOICE})(?:s? ?(?:${NUMBER}))?|(?:${NUMBER}) ${OF}(?:${INVOICE})`,
  date:
    `(?:(?:${INVOICE}|issue)s? ?)?(?:${DATE})|issued(?: on)?|ausstellungsdatum|` +
    `(?:${DATE}) ${OF}(?:${INVOICE}|issue|facturation|d emission|emision|emissione|emissao)`,
  due:
    '(?:payment |date )?due(?: date| on| by)?|pay(?:able)? by|fallig(?: am| bis|keit|keitsdatum)?|zahlbar bis|' +
    `(?:(?:${DATE}) (?:d |de |di )?)?(?:echeance|vencimi?ento|scadenza)|vervaldatum`,
  party:
    '(?:bill(?:ed)?|sold|invoiced?|issued) (?:to|from|by)|from|to|customer|client|cliente|buyer|seller|supplier|vendor|' +
    'kunde|(?:rechnungs)?empfanger|rechnung an|rechnungs(?:adresse|anschrift|steller)|lieferant|' +
    'factur(?:er?|ar|ado) a|fournisseur|vendeur|proveedor|emisor|fornitore|fornecedor|klant|leverancier',
  subtotal:
    `(?:sub|sous) ?(?:${SUM})|zwischensumme|net(?:to)?(?: ?(?:${SUM}))?|(?:${SUM}|gesamt) (?:net|netto|neto|ht)|` +
    `(?:${SUM}) (?:excl|excluding|ex|before|hors|sin|ohne) (?:${TAX})|base imponible|(?:totale )?imponibile`,
  tax: `(?:(?:${SUM}|plus|zzgl|inkl|incl|davon|enthaltene) )?(?:de )?(?:gesetzl )?(?:${TAX})(?: (?:${SUM}|at|on|auf))*`,
  total:
    `(?:rechnungs|brutto|end|zahl|gesamt)(?:betrag|summe)|(?:${SUM}|gesamt) (?:brutto|ttc|total|factura|fattura|documento)|` +
    `(?:(?:${SUM}|net) )?(?:a payer|a pagar|da pagare|te betalen|to pay|payable)|zu zahlen(?:der betrag)?|totaalbedrag|` +
    `(?:${SUM}) (?:incl|including|inc|inkl|con) (?:${TAX})|(?:invoice|gross) amount`,
  charge:
    'shipping(?: handling| and handling)?|delivery|freight|postage|discount|rounding|(?:amount )?paid|deposit|' +
    'versand(?:kosten)?|rabatt|skonto|frais de port|livraison|remise|acompte|envio|descuento|irpf|spedizione|sconto|' +
    'desconto|verzendkosten|korting',
};

export type Meaning = keyof typeof MEANINGS;

const PATTERNS = Object.entries(MEANINGS).map(
  ([meaning, words]) => [meaning as Meaning, new RegExp(`^(?:${words})(?: (?:eur|usd|gbp|chf))?$`)] as const,
);

/** The label's words without accents, figures and punctuation: "N° de facture :" gives "n de facture". */
export const plainLabel = (label: string): string =>
  (
    label
      .normalize('NFD')
      .replace(/[\p{M}º]/gu, '')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  ).join(' ');

export function meaningOf(label: string): Meaning | undefined {
  const plain = plainLabel(label);
  const known = PATTERNS.find(([, pattern]) => pattern.test(plain))?.[0];
  return known ?? (PLAIN_TOTAL.test(plain) ? 'total' : undefined);
}

export const isSum = (meaning: Meaning | undefined): boolean =>
  meaning === 'subtotal' || meaning === 'tax' || meaning === 'total';
