import type { Coverage, Issue } from '../../engine/run/run.ts';
import { counted } from '../kit/wording.ts';

/** Whether reading every page would clear the issue. */
export const isAboutUnreadPages = ({ code }: Issue): boolean =>
  code === 'unread_pages' || code === 'unread_rows' || code === 'capped_list' || code === 'unread_details';

/** "12 of 30 rows", where the site counts more than were read. */
export function shareInWords({ observed, expected }: Coverage): string | undefined {
  if (expected === null || observed >= expected) return undefined;
  return `${observed.toLocaleString()} of ${counted(expected, 'row')}`;
}
