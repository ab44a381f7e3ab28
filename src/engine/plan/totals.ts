// A check against the page itself: a column must add up to a total that the page prints.
import { addDecimals, compareDecimals, negated } from '../values/numbers/decimal.ts';
import type { Batch, Fact } from './batch.ts';
import type { Check, FieldPlan, ResolutionInput } from './plan.ts';

export type Amount = Pick<Fact, 'value' | 'currency'>;

/** Why the amounts do not make the total, if they do not. */
export function totalMismatch(
  column: string,
  amounts: readonly Amount[],
  total: Fact,
): ResolutionInput | undefined {
  const about = {
    field: total.field,
    ruleId: `sum:${column}`,
    groupKey: total.groupKey,
    state: 'conflict',
    evidences: total.evidences,
  } as const;
  const currencies = new Set([...amounts, total].flatMap((fact) => fact.currency ?? []));
  if (currencies.size > 1) {
    return {
      ...about,
      code: 'total_mismatch',
      reason: `"${column}" cannot be added up: it mixes ${[...currencies].join(' and ')}.`,
    };
  }
  const sum = amounts.reduce((so, fact) => addDecimals(so, fact.value), '0');
  if (compareDecimals(sum, total.value) === 0) return undefined;
  const gap = addDecimals(total.value, negated(sum));
  const difference = gap.startsWith('-') ? `${gap.slice(1)} less` : `${gap} more`;
  const reason =
    `"${column}" adds up to ${sum}, but the page's total is ${total.value}, which is ${difference}. ` +
    'Rows are missing or misread.';
  return { ...about, code: 'total_mismatch', reason };
}

type Result = Pick<Batch, 'facts' | 'records'>;

export function factsOf({ facts, records }: Result, { id, record }: FieldPlan): Fact[] {
  const names = new Map(records.map((each) => [each.id, each.name]));
  return facts.filter((fact) => fact.field === id && names.get(fact.groupKey ?? '') === record?.name);
}

/** The amounts as one for each currency, so that a run's sum stays small. */
export function subtotals(amounts: readonly Amount[]): Amount[] {
  const sums = new Map<string | undefined, string>();
  for (const { value, currency } of amounts)
    sums.set(currency, addDecimals(sums.get(currency) ?? '0', value));
  return [...sums].map(([currency, value]) => ({ value, currency }));
}

/** `total` is a field of the page, or of a record around those of `column`: then each has its own sum. */
export function totalCheck(column: FieldPlan, total: FieldPlan): Check {
  return ({ facts, records }) => {
    const byId = new Map(records.map((record) => [record.id, record]));
    const amounts = new Map<string | undefined, Fact[]>();
    for (const fact of factsOf({ facts, records }, column)) {
      let owner = byId.get(fact.groupKey ?? '');
      while (owner && owner.name !== total.record?.name) owner = byId.get(owner.parent ?? '');
      (amounts.get(owner?.id) ?? amounts.set(owner?.id, []).get(owner?.id)!).push(fact);
    }
    return factsOf({ facts, records }, total).flatMap(
      (fact) => totalMismatch(column.id, amounts.get(fact.groupKey) ?? [], fact) ?? [],
    );
  };
}
