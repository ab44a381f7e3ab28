import { dirname } from 'node:path';
import { Command } from 'commander';
import type { BundleInput } from '../../../engine/bundle/make.ts';
import { readDefinitionFile, readDocumentFile, type DocumentFile } from '../../io/files.ts';
import type { SourceOptions } from '../../io/source.ts';
import { bundleOption, keepHiddenOption, writeBundle, type BundleOptions } from './bundle.ts';
import {
  allowHostOption,
  encodingOption,
  formatOption,
  regionOption,
  outOption,
  passwordOption,
  profileOption,
  recordsOption,
  urlOption,
  type DocumentOptions,
  type OutputOptions,
} from '../options.ts';
import { collectSoonerIfLarge } from '../memory.ts';
import { writeRun, say } from '../output.ts';
import { runOnDocument } from '../../io/job-host.ts';
import { withPassword } from '../secrets.ts';
import { Refusal } from '../../../engine/refusal.ts';
import { listFiles, fileInputOf, areManyFiles } from '../../io/file-inputs.ts';
import type { Snapshot } from '../../../engine/tree/snapshot.ts';
import { showStatus, interruption } from '../progress.ts';
import { runOnFiles } from '../../../engine/run/run-on-files.ts';
import { withinDeadline } from '../../io/deadline.ts';
import { inputName } from '../../../engine/run/inputs.ts';

type Options = DocumentOptions &
  OutputOptions &
  BundleOptions &
  Pick<SourceOptions, 'root' | 'allowHost'> & { profile?: string };

async function read(
  definitionPath: string,
  documentPath: string | undefined,
  options: Options,
): Promise<BundleInput> {
  const definition = await readDefinitionFile(definitionPath);
  const { source } = definition;
  if (documentPath === undefined && source?.type === 'web' && source.render === 'browser')
    return (await import('../in-browser.ts')).runInBrowser(definition, source.url, {
      ...options,
      headless: true,
      typed: false,
      waitMs: source.timeoutMs,
    });
  const file =
    documentPath === undefined
      ? await (
          await import('../../io/source.ts')
        ).readSource(definition, { ...options, folder: dirname(definitionPath) })
      : await readDocumentFile(documentPath, { ...options, kind: definition.documentKind });
  return { run: runOnDocument(definition, file), definition, snapshotOf: () => file.snapshot };
}

async function readMany(definitionPath: string, paths: string[], options: Options): Promise<BundleInput> {
  if (options.url !== undefined)
    throw new Refusal('bad_option', '--url is the address of one document. Leave it out to read several.');
  const definition = await readDefinitionFile(definitionPath);
  const files = await listFiles(paths, { ...options, kind: definition.documentKind });
  const snapshots = new Map<string, Snapshot>();
  const keep = ({ hash, snapshot }: DocumentFile): unknown => snapshots.set(hash + snapshot.url, snapshot);
  const inputs = files.map((file) => fileInputOf(file, options.bundle === undefined ? undefined : keep));
  const onProgress = (done: number): void => showStatus(`Reading ${done + 1} of ${files.length} files…`);
  const run = await runOnFiles(definition, inputs, {
    guard: withinDeadline,
    signal: interruption(),
    onProgress,
  });
  showStatus('');
  for (const { params, sameAs } of run.traversal.inputs!)
    if (sameAs !== undefined) say(`${inputName(params)} is the same as ${sameAs}, and was read once.`);
  return { run, definition, snapshotOf: ({ sourceVersion, url }) => snapshots.get(sourceVersion + url)! };
}

export const extractCommand = new Command('extract')
  .description('run a definition on saved files')
  .argument('<definition>', 'a definition file of any format')
  .argument(
    '[documents...]',
    "files, folders or zips; several give one table that names each row's file (default: the definition's source)",
  )
  .addOption(urlOption())
  .addOption(encodingOption())
  .addOption(passwordOption())
  .option('--root <folder>', "the folder that a file source must be in (default: the definition's)")
  .addOption(allowHostOption())
  .addOption(profileOption())
  .addOption(formatOption())
  .addOption(regionOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .addOption(bundleOption())
  .addOption(keepHiddenOption())
  .action(async (definitionPath: string, paths: string[], options: Options) => {
    await collectSoonerIfLarge(paths);
    const areMany = await areManyFiles(paths);
    const result = await withPassword(options.password, (password) =>
      areMany
        ? readMany(definitionPath, paths, { ...options, password })
        : read(definitionPath, paths[0], { ...options, password }),
    );
    await writeRun(result.run, result.definition, options);
    await writeBundle(result, options);
  });
