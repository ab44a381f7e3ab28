// A check against the page itself: a column must add up to a total that the page prints.
import { addDecimals, compareDecimals } from '../values/decimal.ts';
import type { Fact } from './batch.ts';
import type { Check, FieldPlan, Finding } from './plan.ts';

/** Why the amounts do not make the total, if they do not. */
export function totalMismatch(column: string, amounts: readonly Fact[], total: Fact): Finding | undefined {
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
  const reason = `"${column}" adds up to ${sum}, but the page's total is ${total.value}. Rows are missing or misread.`;
  return { ...about, code: 'total_mismatch', reason };
}

/** `total` is a field of the page, or of a record around those of `column`: then each has its own sum. */
export function totalCheck(column: FieldPlan, total: FieldPlan): Check {
  return ({ facts, records }) => {
    const byId = new Map(records.map((record) => [record.id, record]));
    const factsOf = ({ id, record }: FieldPlan): Fact[] =>
      facts.filter((fact) => fact.field === id && byId.get(fact.groupKey ?? '')?.name === record?.name);
    const amounts = new Map<string | undefined, Fact[]>();
    for (const fact of factsOf(column)) {
      let owner = byId.get(fact.groupKey ?? '');
      while (owner && owner.name !== total.record?.name) owner = byId.get(owner.parent ?? '');
      (amounts.get(owner?.id) ?? amounts.set(owner?.id, []).get(owner?.id)!).push(fact);
    }
    return factsOf(total).flatMap(
      (fact) => totalMismatch(column.id, amounts.get(fact.groupKey) ?? [], fact) ?? [],
    );
  };
}
