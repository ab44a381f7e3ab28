import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { BundleInput } from '../../engine/bundle/make.ts';
import type { DocumentInput } from '../../engine/documents/open.ts';
import type { JobHost } from '../../engine/job/host.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import { readSnapshot } from './reader.ts';

type Open = JobHost['openDocument'];

/** The documents of a crawl, which otherwise keeps none. They are compressed, as there may be many thousands. */
export class Documents {
  readonly #kept = new Map<string, DocumentInput>();

  keeping(open: Open): Open {
    return async (document) => {
      const page = await open(document);
      const bytes = deflateRawSync(page.document!.bytes, { level: 1 });
      this.#kept.set(page.hash + page.tree.snapshot.url, { ...page.document!, bytes });
      return page;
    };
  }

  readonly snapshotOf: BundleInput['snapshotOf'] = ({ sourceVersion, url }: Batch) => {
    const document = this.#kept.get(sourceVersion + url)!;
    return readSnapshot({ ...document, bytes: inflateRawSync(document.bytes) });
  };
}
