import { dirname } from 'node:path';
import { Command } from 'commander';
import type { BundleInput } from '../../engine/bundle/make.ts';
import { readDefinitionFile, readDocumentFile } from '../io/files.ts';
import { readSource, type SourceOptions } from '../io/source.ts';
import { bundleOption, keepHiddenOption, writeBundle, type BundleOptions } from './bundle.ts';
import { runInBrowser } from './in-browser.ts';
import {
  allowHostOption,
  encodingOption,
  formatOption,
  outOption,
  passwordOption,
  profileOption,
  recordsOption,
  urlOption,
  type DocumentOptions,
  type OutputOptions,
} from './options.ts';
import { writeRun } from './output.ts';
import { runOnDocument } from '../io/job-host.ts';
import { withPassword } from './secrets.ts';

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
    return runInBrowser(definition, source.url, {
      ...options,
      headless: true,
      typed: false,
      waitMs: source.timeoutMs,
    });
  const file =
    documentPath === undefined
      ? await readSource(definition, { ...options, folder: dirname(definitionPath) })
      : await readDocumentFile(documentPath, { ...options, kind: definition.documentKind });
  return { run: runOnDocument(definition, file), definition, snapshotOf: () => file.snapshot };
}

export const extractCommand = new Command('extract')
  .description('run a definition on a saved file')
  .argument('<definition>', 'a definition file of any format')
  .argument('[document]', "an HTML, XML, PDF, Office or snapshot file (default: the definition's source)")
  .addOption(urlOption())
  .addOption(encodingOption())
  .addOption(passwordOption())
  .option('--root <folder>', "the folder that a file source must be in (default: the definition's)")
  .addOption(allowHostOption())
  .addOption(profileOption())
  .addOption(formatOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .addOption(bundleOption())
  .addOption(keepHiddenOption())
  .action(async (definitionPath: string, documentPath: string | undefined, options: Options) => {
    const result = await withPassword(options.password, (password) =>
      read(definitionPath, documentPath, { ...options, password }),
    );
    await writeRun(result.run, result.definition, options);
    await writeBundle(result, options);
  });
