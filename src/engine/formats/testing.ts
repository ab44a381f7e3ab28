import { extract } from '../plan/extract.ts';
import { tablesOf } from '../run/rows.ts';
import { htmlTree } from '../tree/testing.ts';
import type { Tree } from '../tree/tree.ts';
import { compileDefinition, type CompileOptions } from './compile.ts';
import { runOnPage } from '../run/run-on-page.ts';

export const ORIGIN = { sourceId: 'test', sourceVersion: 'v1', observedAt: new Date('2027-03-02T08:15:00Z') };

const treeOf = (page: string | Tree) => (typeof page === 'string' ? htmlTree(page) : page);

export const batchOf = (body: unknown, page: string | Tree, options?: CompileOptions) =>
  extract(compileDefinition(body, options), treeOf(page), ORIGIN);

export const runOf = (body: unknown, page: string | Tree, options?: CompileOptions) =>
  runOnPage(compileDefinition(body, options), treeOf(page), ORIGIN);

export const outcomeOf = (body: unknown, page: string | Tree, options?: CompileOptions): any =>
  compileDefinition(body, options).outcome(runOf(body, page, options));

/** The first table's rows, each cell as its values joined, with `!state` for a resolution. */
export const rowsOf = (run: Parameters<typeof tablesOf>[0]) =>
  tablesOf(run)[0]!.rows.map(({ cells }) =>
    cells.map(
      ({ facts, resolution }) =>
        facts.map((fact) => fact.value).join('|') + (resolution ? `!${resolution.state}` : ''),
    ),
  );
