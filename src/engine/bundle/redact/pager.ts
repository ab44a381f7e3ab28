// The parts of a page that tell whether its list goes on. A verdict cannot be made again without them.
import { linkTarget } from '../../addresses.ts';
import type { PageResult } from '../../run/crawl-plan.ts';
import type { Control } from '../../signs/controls.ts';
import { attributeOf, isElement, type ElementNode, type Tree } from '../../tree/tree.ts';

/** A control stands in its pager at most this deep, and a pager has at most this many nodes. */
const [MAX_DEPTH, MAX_NODES] = [3, 200];

const isControl = (value: unknown): value is Control =>
  typeof value === 'object' && value !== null && 'position' in value;

/** The signs without the controls' addresses, which no verdict depends on. */
export function comparableSigns({ signs, control }: PageResult): unknown {
  const json = JSON.stringify([signs, control], (_, value: unknown) =>
    isControl(value) ? { ...value, url: undefined } : value,
  );
  return JSON.parse(json);
}

/** The positions of the links that lead to `next`. A crawl's report has those addresses anyway. */
export function linksTo(tree: Tree, { next, target }: PageResult): Set<number> {
  if (!next.length) return new Set();
  const addresses = new Set<string | undefined>(next);
  const leadsOn = (element: ElementNode): boolean => {
    const href = attributeOf(element, 'href');
    return !!href && (element.index === target || addresses.has(linkTarget(href, tree.snapshot.url)));
  };
  return new Set(
    tree.nodes
      .filter(isElement)
      .filter(leadsOn)
      .map(({ index }) => index),
  );
}

/** The positions of all nodes of the pager, as far as its controls show where that is. */
export function pagerNodes(tree: Tree, { signs, target }: PageResult): Set<number> {
  const controls = Object.values(signs?.pager ?? {}).filter(isControl);
  const positions = new Set<number>();
  for (const position of [...controls.map((control) => control.position), target]) {
    let around = tree.nodes[position ?? -1];
    if (!around || !isElement(around)) continue;
    for (let depth = 0; depth < MAX_DEPTH; depth++) {
      const parent: ElementNode | null | undefined = around.parent;
      if (!parent || /^(body|head|html)$/.test(parent.name) || parent.end - parent.index > MAX_NODES) break;
      around = parent;
    }
    for (let at = around.index; at < around.end; at++) positions.add(at);
  }
  return positions;
}
