// The labels of rows that sum up or carry over others. They are only words: each reader says what else it takes.

const TOTAL =
  '(?:(?:grand|page|order|invoice|statement|net|gross|overall) |sub[- ]?|sous[- ])?tota(?:ls?|le|al|ux|lt)|' +
  '(?:amount|balance) due|sum|summa|(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt(?:betrag)?|suma|razem|' +
  'celkem|toplam|yhteensä|итого|всего|[合小総总總][計计]|합계';
const CARRIED =
  '(?:(?:balance|total|subtotal) )?(?:(?:carried|brought) (?:forward|fwd|over)|[bc]/f(?:wd)?)|balance forward|' +
  'übertrag|à reporter';
const BALANCE =
  '(?:opening|closing|previous|new|beginning|starting|ending) balance|(?:alter|neuer) (?:saldo|kontostand)';
const QUALIFIER =
  'due|amount|paid|payable|général|general|ttc|ht|(?:incl|excl|inkl)\\.? \\p{L}+\\.?|eur|usd|gbp';

const whole = (words: string): RegExp =>
  new RegExp(`^(?:${words})(?: (?:${QUALIFIER}))*(?: ?\\(.*\\))? ?[:：]?$`, 'iu');

/** The label says nothing but that this is a total: "Total due (EUR):". */
export const PLAIN_TOTAL = whole(`${TOTAL}|${CARRIED}`);

/** Such as "Total for March". */
export const TOTAL_FOR = new RegExp(`^(?:${TOTAL}) for `, 'iu');

/** The label has the word, and may be a name like "Total Care". */
export const ANY_TOTAL = new RegExp(`^(?:${TOTAL}|${CARRIED})(?!\\p{L})|(?<!\\p{L})totals?:?$`, 'iu');

/** What a statement's page begins or ends with. */
export const CARRIED_OVER = new RegExp(`^(?:${CARRIED}|${BALANCE})(?!\\p{L})`, 'iu');
