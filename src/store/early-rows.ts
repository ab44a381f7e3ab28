// The first rows of a capture that is not stored yet. They have a channel of their own, since each listener gets a copy.
import { channelOf } from './events.ts';
import type { RowTable } from '../engine/run/rows.ts';

export interface EarlyRows {
  tabId: number;
  definitionHash: string;
  /** Absent where the page has nothing to show. */
  table?: RowTable;
  /** About how many rows there are in all. */
  rowCount: number;
}

export const { emit: emitEarlyRows, listen: onEarlyRows } = channelOf<EarlyRows>('factpin-early-rows');
