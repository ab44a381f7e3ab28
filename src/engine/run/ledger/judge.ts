// What a ledger says of its run: the balances agree, or they break, or they show nothing.
import { addDecimals } from '../../values/numbers/decimal.ts';
import { figure } from '../../wording.ts';
import type { Issue } from '../run.ts';
import type { Findings } from '../verdict.ts';
import { isEqualInSize, isZero, less, sideOfName } from './amounts.ts';
import type { Ledger, Reading } from './ledger.ts';

const WRONG_OR_MISSING = 'An amount is wrong, or a row is missing.';

export const breakMessage = (name: string, from: string, to: string, moved: string): string =>
  `The balance breaks at ${name}: it goes from ${from} to ${to}, but the amounts come to ${moved}. ${WRONG_OR_MISSING}`;

/** The reading that the most rows bear out, if it is beyond chance. */
export function runningReading({ readings, negative, signs }: Ledger): Reading | undefined {
  // Where signs are printed, one that is wrong or lost must break the balance.
  const allowed = readings.filter(
    ({ isUnsigned, plus }) => !isUnsigned || plus === signs?.field || !negative.includes(plus!),
  );
  const best = allowed.reduce<Reading | undefined>((a, b) => (!a || b.held > a.held ? b : a), undefined);
  return best && best.held >= Math.max(best.broken ? 3 : 2, 2 * best.broken) ? best : undefined;
}

function endsOf({ opening, closing, isMixed }: Ledger): [opening: string, closing: string] | undefined {
  return opening.length === 1 && closing.length === 1 && !isMixed ? [opening[0]!, closing[0]!] : undefined;
}

/** A reading under which the amounts lead from the opening to the closing balance. */
export function closingReading(ledger: Ledger): Reading | undefined {
  const [opening, closing] = endsOf(ledger) ?? [];
  if (!opening || !closing) return undefined;
  const running = runningReading(ledger);
  // A card statement counts what is owed, so its balance may run against the amounts. An overdrawn balance may show
  // only by the column that it stands in.
  const changes = [less(closing, opening), addDecimals(closing, opening)];
  const leading = ledger.readings.filter(
    ({ total }) => changes.some((change) => isEqualInSize(total, change)) && (!isZero(total) || running),
  );
  return leading.find(({ plus, minus }) => plus && minus) ?? leading[0];
}

/** The one reading that can be meant where no running balance shows it: named sides, or amounts of both signs. */
function evidentReading({ readings, negative, positive }: Ledger): Reading | undefined {
  const sided = readings.find(
    ({ plus = '', minus = '' }) => sideOfName(plus) === 'credit' && sideOfName(minus) === 'debit',
  );
  const signed = negative.length === 1 ? negative : negative.filter((id) => positive.includes(id));
  return sided ?? readings.find(({ plus, minus }) => signed.length === 1 && plus === signed[0] && !minus);
}

/** No balance stands before the oldest row, so only the opening balance can show a break there. */
function breakAtStart({ first, last }: Ledger, running: Reading, opening: string): string | undefined {
  const [oldest, moved] = running.isNewestFirst ? [last, running.pending] : [first, running.beforeFirst];
  if (!oldest || !moved || isEqualInSize(less(oldest.balance, opening), moved)) return undefined;
  return breakMessage(oldest.name, opening, oldest.balance, moved);
}

function judgeEnds(ledger: Ledger, url: string, findings: Findings): void {
  const [opening, closing] = endsOf(ledger) ?? [];
  if (!opening || !closing) return;
  const ends = `from the opening balance of ${opening} to the closing balance of ${closing}`;
  const running = runningReading(ledger);
  const meant = running ?? evidentReading(ledger);
  const startBreak = running && breakAtStart(ledger, running, opening);
  if (closingReading(ledger)) {
    findings.checks.push({ code: 'balances_agree', message: `The amounts lead ${ends}.` });
  } else if (startBreak || (meant && !meant.isUnsigned)) {
    const message =
      startBreak ?? `The amounts come to ${meant!.total}, which does not lead ${ends}. ${WRONG_OR_MISSING}`;
    // A page may be showing a part of the period that its balances are for.
    (ledger.isFile ? findings.issues : findings.doubts).push({ code: 'balance_break', message, url });
  } else if (!meant && ledger.isFile && ledger.dateField) {
    const message = `The amounts have no signs, and no choice of signs was found that leads ${ends}.`;
    findings.doubts.push({ code: 'sign_unknown', message, url });
  }
}

function signDoubts({ signs }: Ledger, url: string): Issue[] {
  if (!signs?.unknown) return [];
  const more = signs.unknown - signs.unknownRows.length;
  const rows = signs.unknownRows.join(', ') + (more ? ` and ${figure(more)} more` : '');
  const message = `No balance shows whether money came in or went out at ${rows}. There "${signs.field}" is as printed, without a sign.`;
  return [{ code: 'sign_unknown', message, url }];
}

export function judgeLedger(ledger: Ledger | undefined, url: string): Findings {
  const findings: Findings = { checks: [], doubts: [], issues: [] };
  if (!ledger?.rows) return findings;
  const { checks, doubts, issues } = findings;
  const running = runningReading(ledger);
  // Rows that are out of order break three or more times and make up for it. One wrong balance breaks twice.
  if (running?.firstBreak && (running.broken <= 2 || !isZero(running.drift)))
    return { ...findings, issues: [{ code: 'balance_break', ...running.firstBreak }] };
  if (running && !running.broken)
    checks.push({
      code: 'running_balance_agrees',
      message: 'Each balance follows from the one before and the amounts between them.',
    });
  judgeEnds(ledger, url, findings);
  doubts.push(...signDoubts(ledger, url));
  if (issues.length || !checks.length) return findings;
  if (ledger.signs)
    checks.push({
      code: 'signs_settled',
      message: `"${ledger.signs.field}" is printed without signs. An amount that lowers the balance was given a minus.`,
    });
  if (ledger.unproved === 0)
    checks.push({
      code: 'amounts_proved',
      message:
        'The balances prove every amount that was recognised in a picture. They do not prove the other text.',
    });
  return findings;
}
