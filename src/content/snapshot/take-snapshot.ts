// The latest reading of this document, and the live nodes behind its positions.
import { checkLimit } from '../../engine/limits.ts';
import type { FrameSnapshot, SnapshotRef } from '../../protocol/page.ts';
import { fail } from '../../model/result.ts';
import { isConnected } from '../dom.ts';
import { isHtml } from './frames.ts';
import { heldNodes, holdNodes } from './live-nodes.ts';
import { Walk } from './walk.ts';
import { noteReading } from '../watch.ts';
import { pageStatus, refusedStatus } from '../http-status.ts';

// Pages on plain http have no crypto.randomUUID.
export const documentId = crypto.getRandomValues(new Uint32Array(4)).join('-');

let serial = 0;

export function takeSnapshot(hold: boolean): FrameSnapshot {
  if (!isHtml(document))
    fail(
      'not_a_page',
      'This tab shows a file, in which nothing can be clicked or picked.',
      'Use a definition without actions.',
    );
  const { snapshot, remoteFrames, roots, live } = new Walk(hold);
  serial++;
  if (live) holdNodes({ documentId, serial }, live);
  noteReading(roots);
  const json = new Blob([JSON.stringify(snapshot)]);
  checkLimit('documentBytes', json.size);
  return {
    documentId,
    serial,
    url: snapshot.url,
    json,
    remoteFrames,
    status: pageStatus(),
    refusedStatus: refusedStatus(),
  };
}

/** Nothing, if the reading is no longer held or the node has left the page. */
export function heldNode(reading: SnapshotRef, position: number): Node | undefined {
  const node = heldNodes(reading)[position];
  return node && isConnected(node) ? node : undefined;
}
