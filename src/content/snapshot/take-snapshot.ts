// The latest reading of this document, and the live nodes behind its positions.
import { checkLimit } from '../../engine/limits.ts';
import type { FrameSnapshot, Reading, SnapshotRef } from '../../protocol/page.ts';
import { fail } from '../../model/result.ts';
import { isConnected } from '../dom.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { asDrawn, compose, type GridContent } from '../grids/compose.ts';
import { Drawing } from '../grids/drawing.ts';
import { findGrids } from '../grids/measure.ts';
import { isHtml } from './frames.ts';
import { heldNodes, holdNodes } from './live-nodes.ts';
import { readRowTest } from './read-rows.ts';
import { serialize } from './serialize.ts';
import { Walk } from './walk.ts';
import { noteReading } from '../watch.ts';
import { pageStatus, refusedRequests } from '../http-status.ts';

// Pages on plain http have no crypto.randomUUID.
export const documentId = crypto.getRandomValues(new Uint32Array(4)).join('-');

let serial = 0;

interface DrawnPage {
  walk: Walk;
  drawing: Drawing;
}

export function drawPage(isAbridged = false): DrawnPage {
  if (!isHtml(document))
    fail(
      'not_a_page',
      'This tab shows a file, in which nothing can be clicked or picked.',
      'Use a definition without actions.',
    );
  const walk = new Walk(undefined, isAbridged ? readRowTest() : undefined);
  return { walk, drawing: new Drawing(buildTree(walk.snapshot), walk.live) };
}

export function takeSnapshot(hold: boolean, { isAbridged, isAhead }: Reading = {}): FrameSnapshot {
  const page = drawPage(isAbridged);
  return snapshotOf(page, findGrids(page.drawing).map(asDrawn), hold, isAhead);
}

export function snapshotOf(
  { walk, drawing }: DrawnPage,
  grids: GridContent[],
  hold: boolean,
  isAhead = false,
): FrameSnapshot {
  const { snapshot, live, positionOf } = compose(drawing, grids);
  const remoteFrames = walk.remoteFrames.flatMap((frame) => {
    const position = positionOf(drawing.tree.nodes[frame.position]!);
    return position === undefined ? [] : { ...frame, position };
  });
  serial++;
  if (hold) holdNodes({ documentId, serial }, live);
  noteReading(walk.roots);
  const { json, aheadSerial } = serialize(snapshot, live, isAhead ? serial : undefined);
  checkLimit('documentBytes', json.size);
  return {
    documentId,
    serial,
    url: snapshot.url,
    json,
    aheadSerial,
    remoteFrames,
    narrowedGrid: snapshot.grids?.find(({ undrawnColumns }) => undrawnColumns)?.position,
    status: pageStatus(),
    refused: refusedRequests(),
  };
}

/** Nothing, if the reading is no longer held or the node has left the page. */
export function heldNode(reading: SnapshotRef, position: number): Node | undefined {
  const node = heldNodes(reading)[position];
  return node && isConnected(node) ? node : undefined;
}
