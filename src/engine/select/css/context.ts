import type { ElementNode, Tree } from '../../tree/tree.ts';

export type Test = (element: ElementNode) => boolean;

/** What the tests of one selector share on one tree. */
export interface Context {
  readonly tree: Tree;
  /** What `:scope` names. It changes from one search to the next. */
  readonly scope: () => ElementNode;
  /** Whether combinators stop at the scope. */
  readonly confined: boolean;
}

/** A memory for a test, wiped when the scope changes, since its answers may then be others. */
export function perScope<T>(context: Context, make: () => T): () => T {
  let scope = context.scope();
  let memory = make();
  return () => {
    if (scope !== context.scope()) {
      scope = context.scope();
      memory = make();
    }
    return memory;
  };
}
