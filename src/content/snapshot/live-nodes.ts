// The live nodes behind the positions of the latest reading. They are kept on the isolated world's global,
// out of the page's reach, because the picker is a script of its own and needs them too.
import type { SnapshotRef } from '../../protocol/page.ts';

const HELD = Symbol.for('factpin.held');
const SWEEPING = Symbol.for('factpin.sweeping');
const world = globalThis as { [HELD]?: SnapshotRef & { live: Node[] }; [SWEEPING]?: boolean };

export function holdNodes(reading: SnapshotRef, live: Node[]): void {
  world[HELD] = { ...reading, live };
}

/** Empty, if that reading is no longer held. */
export function heldNodes({ documentId, serial }: SnapshotRef): Node[] {
  const held = world[HELD];
  return held?.documentId === documentId && held.serial === serial ? held.live : [];
}

/** While a grid is swept, what changes in the page is our own doing. */
export const isSweeping = (): boolean => !!world[SWEEPING];

export function setSweeping(on: boolean): void {
  world[SWEEPING] = on;
}

export function releaseNodes(): void {
  delete world[HELD];
}
