import type { FieldState, RecordName } from '../../engine/diff/diff.ts';
import {
  CHANGE_KINDS,
  type ChangeCounts,
  type ChangeKind,
  type ListedChange,
} from '../../engine/diff/list.ts';
import type { Tone } from '../kit/notice.tsx';
import { shortAddress } from '../kit/wording.ts';
import { STATE_NAMES } from '../table/cell-text.ts';

export const KINDS: Record<ChangeKind, { word: string; tone: Tone; meaning: string }> = {
  changed: { word: 'Changed', tone: 'info', meaning: '' },
  added: { word: 'Added', tone: 'good', meaning: 'Only the later run has this.' },
  removed: {
    word: 'Removed',
    tone: 'bad',
    meaning: 'The later run read the part of the list where this stood, and does not have it.',
  },
  notSeen: {
    word: 'Not seen',
    tone: 'warn',
    meaning: 'The later run may not have read this part of the list, so it may still be there.',
  },
};

/** "2 changed, 1 not seen". */
export function countsInWords(counts: ChangeCounts): string {
  return CHANGE_KINDS.filter((kind) => counts[kind])
    .map((kind) => `${counts[kind].toLocaleString()} ${KINDS[kind].word.toLowerCase()}`)
    .join(', ');
}

export function valueInWords({ type, value, currency, problem }: FieldState): string {
  if (value === null || !value.length) return problem ? STATE_NAMES[problem.state] : 'Empty';
  const unit = type === 'percent' ? '%' : currency;
  return [[value].flat().join(', '), unit].filter(Boolean).join(' ');
}

/** A key of several fields is a JSON list. One that only looks like it is shown as it is. */
function keyInWords({ key }: RecordName): string {
  const isList =
    key !== null &&
    /^\[("([^"\\]|\\["\\])*"|null)(,("([^"\\]|\\["\\])*"|null))+\]$/.test(key) &&
    !/\p{Cc}/u.test(key);
  return isList ? (JSON.parse(key) as unknown[]).filter(Boolean).join(' · ') : (key ?? '');
}

/** Its key after its input and the keys of the records around it, or else its first value. */
export function nameOf(change: ListedChange): string {
  const { record, key, parents, input, fields } = change;
  if (record === null) return input ?? (key ? shortAddress(key) : 'The page');
  const first = fields.map(({ before, after }) => after ?? before).find((state) => state?.value);
  const own = keyInWords(change) || (first ? valueInWords(first) : record);
  return [input, ...parents.map(keyInWords), own].filter(Boolean).join(' › ');
}
