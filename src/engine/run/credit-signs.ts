// Without `negative`, each page decides by its own marks whether a credit is negative. The pages must agree.
import type { Batch } from '../plan/batch.ts';
import { markOf } from '../values/numbers/sign.ts';
import type { Issue } from './run.ts';

/** For each field with credit marks, whether they made its amounts negative, or `mixed`. */
export type CreditSigns = Record<string, boolean | 'mixed'>;

const isCredit = (wording: string): boolean =>
  !!wording.match(/\p{L}+/gu)?.some((word) => markOf(word) === 'credit');

export function afterCredits(before: CreditSigns | undefined, batch: Batch): CreditSigns | undefined {
  const amounts = new Set(
    batch.columns.flatMap(({ id, type }) => (type === 'money' || type === 'number' ? id : [])),
  );
  let signs = before;
  for (const { field, value, evidences } of amounts.size ? batch.facts : []) {
    if (!amounts.has(field) || !/[1-9]/.test(value) || !evidences.some(({ wording }) => isCredit(wording)))
      continue;
    // An amount that prints its own minus says nothing about the mark.
    if (evidences.some(({ wording }) => /[-−(]/.test(wording))) continue;
    const [known, isNegative] = [signs?.[field], value.startsWith('-')];
    if (known !== isNegative && known !== 'mixed')
      signs = { ...signs, [field]: typeof known === 'boolean' ? 'mixed' : isNegative };
  }
  return signs;
}

export function creditIssues(signs: CreditSigns | undefined, url: string): Issue[] {
  return Object.entries(signs ?? {})
    .filter(([, sign]) => sign === 'mixed')
    .map(([field]) => ({
      code: 'mixed_signs',
      message: `Credits in "${field}" were read as negative on some pages and as positive on others. Set its "negative" to "debit" or "credit".`,
      url,
    }));
}
