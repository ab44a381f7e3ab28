import { ORIGIN, rowsOf } from '../formats/testing.ts';
import type { Tree } from '../tree/tree.ts';
import { tableRuns } from '../infer/tables/runs.ts';

/** Rows written as `a|b`. A cell that starts with `#` is a `th`, and `{…}` at its start holds attributes. */
export const tr = (...rows: string[]) =>
  rows
    .map((row) => {
      if (row.startsWith('<t') || row.startsWith('</')) return row;
      const cells = row.split('|').map((cell) => {
        const [, mark, attributes = '', content] = /^(#?)(?:\{(.*?)\})?(.*)$/.exec(cell)!;
        return mark ? `<th ${attributes}>${content}</th>` : `<td ${attributes}>${content}</td>`;
      });
      return `<tr>${cells.join('')}</tr>`;
    })
    .join('');

export const table = (...rows: string[]) => `<table>${tr(...rows)}</table>`;

/** Each found table as it is exported: its column names, then its rows, each joined with `|`. */
export const exported = (tree: Tree) =>
  tableRuns(tree, ORIGIN).map(({ run }) =>
    [run.columns.map(({ id }) => id), ...rowsOf(run)].map((row) => row.join('|')),
  );
