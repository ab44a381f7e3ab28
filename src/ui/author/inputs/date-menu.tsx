import type { VNode } from 'preact';
import type { Action } from '../../../engine/run/actions.ts';
import { formatOfExample, localDate, resolveDate } from '../../../engine/run/relative-date.ts';
import { Menu } from '../../kit/menu.tsx';

const DATES = [
  'today',
  'yesterday',
  '7 days ago',
  '30 days ago',
  '90 days ago',
  'the first of this month',
  'the first of last month',
  'the end of last month',
  'the first of this year',
  'the first of last year',
  'the end of last year',
];
const TYPED_DATE = /^\d{1,4}([-./])\d\d?\1\d{1,4}$/;

/** Beside a step that types a date: has it type one that moves with the day of the run. */
export function DateMenu({
  step,
  onChange,
}: {
  step: Action;
  onChange: (step: Action) => void;
}): VNode | null {
  if (step.type !== 'date' && !(step.type === 'type' && TYPED_DATE.test(step.text.trim()))) return null;
  // Where the typed date leaves the order of day and month open, the field's own hints decide at each run.
  const format = step.type === 'date' ? step.format : formatOfExample(step.text);
  const today = localDate(Date.now());
  const items = DATES.map((date) => ({
    label: date[0]!.toUpperCase() + date.slice(1),
    hint: new Date(resolveDate(date, today)).toLocaleDateString([], { dateStyle: 'medium', timeZone: 'UTC' }),
    choose: () => onChange({ type: 'date', selector: step.selector, date, format, enter: step.enter }),
  }));
  return <Menu small kind="quiet" icon="clock" label="Make the date move with the day" items={items} />;
}
