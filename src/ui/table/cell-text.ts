import type { Column, ResolutionState } from '../../engine/plan/batch.ts';
import type { Cell } from '../../engine/run/rows.ts';

export const STATE_NAMES: Record<ResolutionState, string> = {
  absent: 'Missing',
  error: 'Unreadable',
  conflict: 'Conflict',
  not_applicable: 'Does not apply',
};

export function isNumeric({ type, list }: Column): boolean {
  return !list && (type === 'number' || type === 'integer' || type === 'money' || type === 'percent');
}

/** The value as it is exported, or the name of its problem. */
export function cellText({ facts, resolution }: Cell): string {
  if (!facts.length && resolution) return STATE_NAMES[resolution.state];
  return facts.map((fact) => fact.value).join(', ');
}

export function cellUnit({ facts }: Cell, { type }: Column): string | undefined {
  const units = new Set(facts.map((fact) => (type === 'percent' ? '%' : fact.currency)));
  return [...units].filter(Boolean).join(', ') || undefined;
}
