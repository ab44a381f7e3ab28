import { sha256 } from '../hash.ts';
import type { FactBatch, Resolution } from './batch.ts';
import type { ResolutionInput } from './plan.ts';

export function failureIdOf({
  ruleId,
  groupKey,
  field,
  state,
}: Omit<Resolution, 'failureId' | 'reason' | 'evidences'>): string {
  return sha256([ruleId, groupKey ?? '', field, state].join('\0'));
}

export function resolutionOf({
  field,
  state,
  ruleId = field,
  groupKey = null,
  reason,
  code,
  evidences = [],
}: ResolutionInput): Resolution {
  const failureId = failureIdOf({ ruleId, groupKey, field, state });
  return { field, state, ruleId, groupKey, reason, code, failureId, evidences };
}

/** A group is incomplete if it has any resolution other than `not_applicable`. */
export function completenessOf(
  result: Pick<FactBatch, 'facts' | 'resolutions'>,
): Pick<FactBatch, 'complete' | 'groupCompleteness'> {
  const groups = new Map([['', true]]);
  for (const { groupKey = '' } of result.facts) groups.set(groupKey, true);
  for (const { groupKey, state } of result.resolutions) {
    groups.set(groupKey ?? '', state === 'not_applicable' && groups.get(groupKey ?? '') !== false);
  }
  const complete = result.resolutions.every(({ state }) => state === 'not_applicable');
  return { complete, groupCompleteness: Object.fromEntries(groups) };
}

/** Whole seconds and a numeric offset, as batches spell a time. */
export function batchTime(time: Date): string {
  return time.toISOString().replace(/\.\d+Z$/, '+00:00');
}
