/**
 * Distinct nodes in document order, as a stretch of a list that other sets may share. So the rows after a
 * row, their number and the nearest of them are all had without copying or visiting any.
 */
export interface NodeSet {
  readonly list: readonly number[];
  readonly from: number;
  readonly to: number;
}

export const setOf = (list: readonly number[]): NodeSet => ({ list, from: 0, to: list.length });

export const NO_NODES = setOf([]);

export const sizeOf = ({ from, to }: NodeSet): number => to - from;

export const firstOf = ({ list, from, to }: NodeSet): number | undefined =>
  from < to ? list[from] : undefined;

export function itemsOf({ list, from, to }: NodeSet): readonly number[] {
  return to - from === list.length ? list : list.slice(from, to);
}

export function unite(sets: Iterable<NodeSet>): NodeSet {
  const nodes: number[] = [];
  let last = -Infinity;
  let ordered = true;
  for (const { list, from, to } of sets) {
    for (let at = from; at < to; at++) {
      const node = list[at]!;
      if (node === last) continue;
      if (node < last) ordered = false;
      nodes.push((last = node));
    }
  }
  if (ordered) return setOf(nodes);
  const distinct: number[] = [];
  for (const node of new Float64Array(nodes).sort()) if (node !== distinct.at(-1)) distinct.push(node);
  return setOf(distinct);
}
