import { batchOf } from '../formats/testing.ts';
import { tablesOf } from '../run/rows.ts';
import { compileCss } from '../select/css.ts';
import type { Tree } from '../tree/tree.ts';

/** What the evaluator reads: each row's values by column, with a list's joined by `|`. */
export function read(definition: unknown, tree: Tree): { complete: boolean; rows: Record<string, string>[] } {
  const batch = batchOf(definition, tree);
  const [table] = tablesOf({ columns: batch.columns, batches: [batch] });
  const rows = table!.rows.map(({ cells }) =>
    Object.fromEntries(
      cells.map(({ facts }, at) => [table!.columns[at]!.id, facts.map(({ value }) => value).join('|')]),
    ),
  );
  return { complete: batch.complete, rows };
}

export const positionsOf = (tree: Tree, css: string): number[] =>
  compileCss(css)
    .all(tree)
    .map(({ index }) => index);
