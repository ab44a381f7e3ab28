// Tells a value that was never read from one that the page does not have.
import type { Run } from '../run/run.ts';
import { isEmpty, type RecordNode } from './records.ts';

const isBlank = (node: RecordNode): boolean => [...node.cells.values()].every(isEmpty);

/** The fields of which an incomplete run has not one value. It may have looked for them in the wrong place. */
export function lostFields({ complete, columns, batches }: Run): Set<string> {
  const lost = new Set(complete ? [] : columns.map(({ id }) => id));
  for (const { facts } of complete ? [] : batches) for (const { field } of facts) lost.delete(field);
  return lost;
}

export const hasDetails = ({ batch, cells, children }: RecordNode): boolean =>
  [...cells.values(), ...children].some((each) => each.batch !== batch);

/**
 * For a record of an incomplete run: whether a field is empty because it was never read. The run may not have reached
 * the followed page that has it, have met a login form, or have missed a value that the definition requires.
 */
export function isUnread(
  id: string,
  node: RecordNode,
  lost: ReadonlySet<string>,
  isFollowed: boolean,
): boolean {
  const cell = node.cells.get(id)!;
  if (!isEmpty(cell)) return false;
  return (
    cell.resolution?.state === 'absent' || lost.has(id) || (isFollowed && !hasDetails(node)) || isBlank(node)
  );
}
