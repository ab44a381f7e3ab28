/** Tells the language of a page from its common words, which come out well enough when it is read as English. */
const COMMON_WORDS = {
  eng: 'the of and to for with from by is are this that your amount balance invoice account payment number price',
  deu: 'der die das und von mit im ist den dem nicht zum zur auf bei wir sie ihre fiir datum betrag rechnung konto kontoauszug summe menge preis buchung kontostand gesamt nummer mwst lastschrift gutschrift artikel',
  fra: 'le les des du et pour une sur dans au aux est vous votre avec montant solde facture compte prix tva virement paiement libellé quantité débit crédit relevé',
  spa: 'el los las del por para con una su que fecha importe factura cuenta precio cantidad concepto pago iva recibo transferencia compra',
};

export type Language = keyof typeof COMMON_WORDS;
export const LANGUAGES = Object.keys(COMMON_WORDS) as Language[];

const MIN_WORDS = 2;

export function languageOf(text: string): Language {
  const words = new Set(text.toLowerCase().match(/\p{L}+/gu));
  const counts = LANGUAGES.map(
    (each) => COMMON_WORDS[each].split(' ').filter((word) => words.has(word)).length,
  );
  const most = Math.max(...counts);
  return most < MIN_WORDS ? 'eng' : LANGUAGES[counts.indexOf(most)]!;
}
