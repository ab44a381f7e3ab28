// Files into snapshots, and what a snapshot offers with no definition: its tables and its links to files.
import { extract, TRIAL } from '../engine/plan/extract.ts';
import { Refusal } from '../engine/refusal.ts';
import { listTables } from '../engine/infer/list-tables.ts';
import { fileLinks } from '../engine/infer/file-links.ts';
import type { Tree } from '../engine/tree/tree.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { DefinitionSummary } from '../model/registry.ts';
import { keepUnsaved } from '../store/unsaved.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { serializeFile } from './serialize-document.ts';

function filledShare(summary: DefinitionSummary, tree: Tree): number {
  try {
    const { columns, facts } = extract(definitionOf(summary), tree, TRIAL);
    return new Set(facts.map(({ field }) => field)).size / new Set(columns.map(({ id }) => id)).size;
  } catch (error) {
    if (error instanceof Refusal) return 0;
    throw error;
  }
}

export function documentHandlers(
  storedTree: (hash: string) => Promise<Tree>,
): Handlers<TopicCalls<'documents'>> {
  return {
    async keepDocument(request) {
      const { snapshot, json, hash, original } = await serializeFile(request);
      await keepUnsaved(hash, { json, original });
      return { snapshot: hash, url: snapshot.url, kind: snapshot.kind };
    },
    captureFiles: async (request) => (await import('./capture-files.ts')).captureFiles(request),
    async tryDefinitions({ snapshot, definitions }) {
      const tree = await storedTree(snapshot);
      return definitions.map((summary) => filledShare(summary, tree));
    },
    readList: async ({ file, name, ...kind }) =>
      (await import('../engine/job/inputs/list-file.ts')).listInFile(
        new Uint8Array(await file.arrayBuffer()),
        name,
        kind,
      ),
    listTables: async ({ snapshot }) => listTables(await storedTree(snapshot)),
    listFiles: async ({ snapshot }) => fileLinks(await storedTree(snapshot)),
  };
}
