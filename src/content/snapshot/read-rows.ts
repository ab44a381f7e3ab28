// The rows of a growing list that a job has stored. Its later snapshots keep only their places, or each would repeat
// all that came before.
import { textContent } from '../dom.ts';

let texts: WeakMap<Node, string | null> | undefined;

export function noteReadRows(rows: readonly Node[]): void {
  for (const row of rows) (texts ??= new WeakMap()).set(row, textContent(row));
}

export function forgetReadRows(): void {
  texts = undefined;
}

/** Nothing, while no row is noted. A page may reuse an element for another row, which then has other text. */
export function readRowTest(): ((element: Element) => boolean) | undefined {
  const known = texts;
  return known && ((element) => known.has(element) && known.get(element) === textContent(element));
}
