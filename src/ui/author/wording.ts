import type { Action } from '../../engine/run/actions.ts';
import type { ValueType } from '../../engine/values/value.ts';

export const TYPE_NAMES: Record<ValueType, string> = {
  string: 'Text',
  number: 'Number',
  integer: 'Whole number',
  money: 'Money',
  percent: 'Percent',
  date: 'Date',
  datetime: 'Date and time',
  url: 'Link',
  boolean: 'Yes or no',
};

export function describeStep(step: Action & { $comment?: unknown }): string {
  const target = typeof step.$comment === 'string' ? `“${step.$comment}”` : step.selector;
  if (step.type === 'click') return `Click ${target}`;
  if (step.type === 'type') return `Type “${step.text}”${step.enter ? ' and press Enter' : ''}`;
  if (step.type === 'date') return `Type the date “${step.date}”`;
  if (step.type === 'select') return `Choose “${step.value}”`;
  if (step.type === 'scroll') return `Scroll ${target ?? 'the page'}`;
  return target ? `Wait for ${target}` : `Wait ${(step.ms ?? 0) / 1000} s`;
}
