import type { VNode } from 'preact';
import { attentionOf, readSchedules } from '../../store/schedules.ts';
import { useStored } from '../extension.ts';
import './schedules.css';

/** Marks the way to the schedule that caused the toolbar's badge. */
export function AttentionDot(): VNode | null {
  const attention = attentionOf(useStored('schedules', readSchedules).value ?? []);
  if (!attention) return null;
  const isTrouble = attention === 'trouble';
  return (
    <span
      class="attention"
      role="img"
      aria-label={isTrouble ? '(needs you)' : '(has news)'}
      data-tone={isTrouble ? 'bad' : 'info'}
    />
  );
}
