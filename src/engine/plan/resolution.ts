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
  // Without a prototype, any name is a plain key, and V8 makes no hidden class for each of them.
  const groups = Object.create(null) as Record<string, boolean>;
  groups[''] = true;
  for (const { groupKey = '' } of result.facts) groups[groupKey] = true;
  for (const { groupKey, state } of result.resolutions)
    groups[groupKey ?? ''] = state === 'not_applicable' && groups[groupKey ?? ''] !== false;
  const complete = result.resolutions.every(({ state }) => state === 'not_applicable');
  return { complete, groupCompleteness: Object.setPrototypeOf(groups, Object.prototype) as typeof groups };
}

/** Whole seconds and a numeric offset, as batches spell a time. */
export function batchTime(time: Date): string {
  return time.toISOString().replace(/\.\d+Z$/, '+00:00');
}
