// The labels of rows that sum up or carry over others. They are only words: each reader says what else it takes.

const TOTAL =
  '(?:(?:grand|page|order|invoice|statement|net|gross|overall) |sub[- ]?|sous[- ])?tota(?:ls?|le|al|ux|lt)|' +
  '(?:amount|balance) due|sum|summa|(?:zwischen|gesamt|end)?summe|(?:ins)?gesamt(?:betrag)?|suma|razem|' +
  'celkem|toplam|yhteensä|итого|всего|[合小総总總][計计]|합계';
const CARRIED =
  '(?:(?:balance|total|subtotal) )?(?:(?:carried|brought) (?:forward|fwd|over)|[bc]/f(?:wd)?)|balance forward|' +
  'übertrag|à reporter|saldovortrag|solde reporté|suma y sigue';
const OPENING =
  '(?:opening|previous|beginning|start(?:ing)?) balance|alter (?:saldo|kontostand)|anfangssaldo|ancien solde|solde (?:initial|précédent)|saldo (?:anterior|inicial)';
const CLOSING =
  '(?:closing|new|end(?:ing)?|final) balance|neuer (?:saldo|kontostand)|(?:end|schluss)saldo|nouveau solde|solde final|saldo final|nuevo saldo';
const BALANCE = `${OPENING}|${CLOSING}`;
/** A balance that is named by its day alone: "Kontostand am 31.03.2026". */
const DATED =
  '(?:(?:account )?balance|kontostand|saldo|solde(?: (?:créditeur|débiteur|crediteur|debiteur))?) ' +
  '(?:as of|as at|on|at|am|per|vom|zum|au|al|a)(?= (?:\\d|\\p{L}{3,9}\\.? \\d))';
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
export const CARRIED_OVER = new RegExp(`^(?:${CARRIED}|${DATED}|${BALANCE})(?!\\p{L})`, 'iu');

/** A balance whose label does not say which end of the rows it is for. */
export const PLACED_BALANCE = new RegExp(`(?<!\\p{L})(?:${CARRIED}|${DATED})(?!\\p{L})`, 'iu');

export const BALANCE_WORD = /balance|saldo|solde|kontostand/i;
export const OPENING_BALANCE = new RegExp(`(?:${OPENING})(?!\\p{L})`, 'iu');
export const CLOSING_BALANCE = new RegExp(`(?:${CLOSING})(?!\\p{L})`, 'iu');

/** Begins like a balance line, and may be a shop such as New Balance. The group is what follows. */
export const BALANCE_LINE = new RegExp(`^(?:${BALANCE})(?!\\p{L})(.*)`, 'iu');
