// The words for the two sides of an account.
import type { Side } from './sign.ts';

const words = (list: string): RegExp => new RegExp(`(?<!\\p{L})(${list})(?!\\p{L})`, 'iu');
const NAMES: Record<Side, RegExp> = {
  debit: words(
    'd[eé]bit[os]{0,2}|debet|dr|out|outgoings?|outflows?|withdrawals?|withdrawn|spent|expenses?|charges?|soll|' +
      'ausg[aä]nge?|ausgaben?|belastung(en)?|lastschrift|af|uit|debe|cargos?|retiros?|dare|uscite|addebiti|sa[ií]das?|' +
      'uttag|wydatki|obciążenia|расход|дебет|списание|出金|支出|お引出し|출금',
  ),
  credit: words(
    'cr[eé]dit[os]{0,2}|kredit|cr|in|incomings?|inflows?|deposits?|received|income|receipts?|haben|' +
      'eing[aä]nge?|einnahmen?|gutschrift(en)?|bij|haber|abonos?|ingresos?|dep[oó]sitos?|avere|entrate|accrediti|entradas?|' +
      'insättning|wpływy|uznania|приход|кредит|зачисление|入金|收入|お預入れ|입금',
  ),
};

/** Nothing for a name that has words of both sides. */
export function sideNamed(name: string): Side | undefined {
  const sides = (['debit', 'credit'] as const).filter((side) => NAMES[side].test(name));
  return sides.length === 1 ? sides[0] : undefined;
}
