import type { Position } from './source.ts';

interface Extent {
  rows: number;
  columns: number;
  rowsInView: number;
}

/** Where a key takes the cursor, as in the ARIA grid pattern. Undefined for a key that does not move it. */
export function afterKey(
  event: KeyboardEvent,
  { row, column }: Position,
  extent: Extent,
): Position | undefined {
  const far = event.ctrlKey || event.metaKey;
  const step = far ? Infinity : 1;
  const moves: Record<string, [rows: number, columns: number]> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-extent.rowsInView, 0],
    PageDown: [extent.rowsInView, 0],
    Home: [far ? -Infinity : 0, -Infinity],
    End: [far ? Infinity : 0, Infinity],
  };
  const move = moves[event.key];
  const within = (index: number, count: number): number => Math.max(0, Math.min(index, count - 1));
  return (
    move && { row: within(row + move[0], extent.rows), column: within(column + move[1], extent.columns) }
  );
}
