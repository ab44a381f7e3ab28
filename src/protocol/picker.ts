/**
 * The two scripts that work for an author, each only while the panel holds a port to it. So closing the panel
 * ends them, whatever else happens.
 *
 *   panel ◀── PickerEvent ─── picker ◀── PickerCalls ── service worker
 *   panel ◀── FollowerEvent ─ follower
 *
 * The picker names a clicked element by a mark. Each click has the page read again, and marks are then turned
 * into positions of that reading, so a page that changes between clicks is never misread.
 */
import type { Click } from '../engine/infer/pick/clicks.ts';
import type { EarlierPage, SnapshotRef } from './page.ts';

export const PORTS = { picker: 'factpin-picker', follower: 'factpin-follower' } as const;

export type PickerEvent =
  | ({ type: 'click' } & Click<string>)
  | { type: 'undo' | 'leave' }
  /** A frame that Factpin may not read was clicked. */
  | { type: 'closed_frame' };

/** A key that was pressed while the panel had the focus. */
export interface ForwardedKey {
  key: string;
}

export const PICKER_KEYS = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Enter'];

/** Positions in one frame's reading. */
export interface Outlines {
  matches: number[];
  rows: number[];
  rejected: number[];
  /** Frames that cannot be read. They are covered, so that a click does not reach them. */
  closed: number[];
}

export interface PickerCalls {
  /** Of these marks, those that stand in this frame. */
  positions(request: { reading: SnapshotRef; marks: string[] }): [mark: string, position: number][];
  outline(request: Outlines & { reading: SnapshotRef }): void;
}

/** The page has changed, and come to rest. */
export interface FollowerEvent {
  before?: EarlierPage;
}
