// `--bundle`, for the commands that make a run.
import { appendFile } from 'node:fs/promises';
import { Option } from 'commander';
import { deflateSync, inflateSync } from 'fflate';
import type { BundleDifference } from '../../../engine/bundle/format.ts';
import { makeBundle, type BundleInput } from '../../../engine/bundle/make.ts';
import type { JobHost } from '../../../engine/job/host.ts';
import type { Batch } from '../../../engine/plan/batch.ts';
import type { DocumentInput } from '../../../engine/documents/open.ts';
import { withinDeadline } from '../../io/deadline.ts';
import { inFile } from '../../io/files.ts';
import { readSnapshot } from '../../io/reader.ts';
import { EXIT, say, writeOutput } from '../output.ts';

export interface BundleOptions {
  bundle?: string;
  keepHidden?: boolean;
}

type Open = JobHost['openDocument'];

const MAX_FAULTS_SHOWN = 10;

export const bundleOption = (): Option =>
  new Option('--bundle <file>', 'also write an evidence bundle, a zip that includes the visible pages');
export const keepHiddenOption = (): Option =>
  new Option('--keep-hidden', 'leave scripts, hidden text and any tokens in the bundle');

export function faultLines(title: string, faults: BundleDifference[], count: number): string {
  const lines = faults.slice(0, MAX_FAULTS_SHOWN).map(({ file, message }) => `${file}: ${message}`);
  return [title, ...lines, ...(count > lines.length ? [`and ${count - lines.length} more.`] : [])].join(
    '\n  ',
  );
}

/** The documents of a crawl, which otherwise keeps none. They are compressed, as there may be many thousands. */
export class Documents {
  readonly #kept = new Map<string, DocumentInput>();

  /** A file that cannot be written is refused now, before any page is fetched. */
  async keeping(open: Open, { bundle }: BundleOptions, always = false): Promise<Open> {
    if (bundle !== undefined) await inFile(bundle, () => appendFile(bundle, ''));
    else if (!always) return open;
    return async (document) => {
      const page = await open(document);
      const bytes = deflateSync(page.document!.bytes, { level: 1 });
      this.#kept.set(page.hash + page.tree.snapshot.url, { ...page.document!, bytes });
      return page;
    };
  }

  readonly snapshotOf: BundleInput['snapshotOf'] = ({ sourceVersion, url }: Batch) => {
    const document = this.#kept.get(sourceVersion + url)!;
    return readSnapshot({ ...document, bytes: inflateSync(document.bytes) });
  };
}

export async function writeBundle(
  input: BundleInput,
  { bundle: path, keepHidden }: BundleOptions,
): Promise<void> {
  if (path === undefined) return;
  const { blob, differences, differenceCount, warnings } = await makeBundle({
    ...input,
    keepHidden,
    guard: withinDeadline,
  });
  await writeOutput(blob, path);
  say(
    `${path} includes ${keepHidden ? 'the whole pages, with any tokens in them' : 'all that the pages show'}.`,
  );
  for (const warning of warnings) say(`Warning: ${warning}`);
  if (!differenceCount) return;
  say(
    faultLines(
      'The bundled pages do not give the same results, so it will not verify:',
      differences,
      differenceCount,
    ),
  );
  if (!keepHidden) say('If the definition relies on what was blanked, add --keep-hidden.');
  process.exitCode = EXIT.incomplete;
}
