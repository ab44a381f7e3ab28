// What a crawl needs from Node, apart from where its pages come from.
import { setTimeout } from 'node:timers/promises';
import type { CrawlHost } from '../../engine/job/host.ts';
import { readPage } from '../../engine/run/read-page.ts';
import type { Definition } from '../../engine/run/definition.ts';
import type { DocumentInput } from '../../engine/documents/open.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { withinDeadline } from './deadline.ts';
import { readDocumentBytes } from './files.ts';

/** A rendered page comes as a document too: HTML, or a stored snapshot. `encoding` is that of fetched pages. */
export function nodeHost(
  definition: Definition,
  encoding?: string,
): Pick<CrawlHost<DocumentInput>, 'now' | 'sleep' | 'read'> {
  return {
    now: Date.now,
    sleep: (ms, signal) => setTimeout(ms, undefined, { signal }),
    async read(stage, source) {
      const document = 'shot' in source ? source.shot : { ...source.document, encoding };
      const { snapshot, hash: sourceVersion } = await readDocumentBytes(document);
      const origin = { sourceId: definition.ref.parser_id, sourceVersion, observedAt: new Date() };
      const markup =
        'document' in source || document.mimeType?.startsWith('text/html') ? document : undefined;
      return withinDeadline(() => readPage(definition, stage, buildTree(snapshot), origin, markup));
    },
  };
}
