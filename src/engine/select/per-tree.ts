import { buildTree, type Tree } from '../tree/tree.ts';

/** Makes something once for each tree, and lets it go with the tree. */
export function perTree<T extends object>(make: (tree: Tree) => T): (tree: Tree) => T {
  const made = new WeakMap<Tree, T>();
  return (tree) => {
    let value = made.get(tree);
    if (!value) made.set(tree, (value = make(tree)));
    return value;
  };
}

/** Queries are bound to each tree that they run on. Binding to this one finds their faults beforehand. */
export const BLANK_TREE = buildTree({
  snapshotVersion: 1,
  kind: 'html',
  url: 'about:blank',
  nodes: [['html', 0, 1]],
  values: [],
  frames: [],
});
