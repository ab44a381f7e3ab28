// What a job needs from Node, apart from where its pages come from.
import { setTimeout } from 'node:timers/promises';
import type { JobHost } from '../../engine/job/host.ts';
import type { ReadOptions } from '../../engine/job/tab/view.ts';
import type { Definition } from '../../engine/run/definition.ts';
import type { Run } from '../../engine/run/run.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { withinDeadline } from './deadline.ts';
import { readDocumentBytes, type DocumentFile } from './files.ts';
import { runOnPage } from '../../engine/run/run-on-page.ts';

/** `encoding` is that of fetched pages. */
export function nodeHost(encoding?: string): Omit<JobHost, 'save'> {
  return {
    now: Date.now,
    sleep: (ms, signal) => setTimeout(ms, undefined, { signal }),
    guard: withinDeadline,
    async openDocument(fetched) {
      const document = { ...fetched, encoding };
      const { snapshot, hash } = await readDocumentBytes(document);
      return { tree: buildTree(snapshot), hash, document };
    },
  };
}

/** Runs a definition on one document. */
export function runOnDocument(
  definition: Definition,
  { snapshot, hash }: DocumentFile,
  origin: ReadOptions['origin'] = {},
): Run {
  const { sourceId = definition.ref.parser_id, observedAt = new Date() } = origin;
  return withinDeadline(() =>
    runOnPage(definition, buildTree(snapshot), { sourceId, observedAt, sourceVersion: hash }),
  );
}
