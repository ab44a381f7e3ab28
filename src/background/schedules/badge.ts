// The toolbar button's badge for all tabs. A tab that is being recorded has one of its own, which covers this.
import browser from 'webextension-polyfill';
import { attentionOf } from '../../store/schedules.ts';
import { type Schedule } from '../../model/schedule.ts';

const BADGES = {
  trouble: { text: '!', color: '#c62828', title: 'Factpin: a schedule needs you' },
  changed: { text: 'NEW', color: '#3547c9', title: 'Factpin: something has changed' },
  none: { text: '', color: '#3547c9', title: '' },
};

export async function showAttention(schedules: Schedule[]): Promise<void> {
  const { text, color, title } = BADGES[attentionOf(schedules) ?? 'none'];
  const { action } = browser;
  await Promise.all([
    action.setBadgeText({ text }),
    action.setBadgeBackgroundColor({ color }),
    action.setTitle({ title }),
  ]);
}
