import { dirname } from 'node:path';
import { Command } from 'commander';
import { extract } from '../../engine/plan/extract.ts';
import { runOfBatch } from '../../engine/plan/run.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { withinDeadline } from '../deadline.ts';
import { readDefinitionFile, readDocumentFile } from '../files.ts';
import { readSource, type SourceOptions } from '../source.ts';
import { bundleOption, keepHiddenOption, writeBundle, type BundleOptions } from './bundle.ts';
import {
  allowHostOption,
  encodingOption,
  formatOption,
  outOption,
  passwordOption,
  recordsOption,
  urlOption,
  type DocumentOptions,
  type OutputOptions,
} from './options.ts';
import { writeRun } from './output.ts';

type Options = DocumentOptions & OutputOptions & BundleOptions & Pick<SourceOptions, 'root' | 'allowHost'>;

export const extractCommand = new Command('extract')
  .description('run a definition on a saved file')
  .argument('<definition>', 'a definition file of any format')
  .argument('[document]', "an HTML, XML, PDF, Office or snapshot file (default: the definition's source)")
  .addOption(urlOption())
  .addOption(encodingOption())
  .addOption(passwordOption())
  .option('--root <folder>', "the folder that a file source must be in (default: the definition's)")
  .addOption(allowHostOption())
  .addOption(formatOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .addOption(bundleOption())
  .addOption(keepHiddenOption())
  .action(async (definitionPath: string, documentPath: string | undefined, options: Options) => {
    const definition = await readDefinitionFile(definitionPath);
    const { snapshot, hash } =
      documentPath === undefined
        ? await readSource(definition, { ...options, folder: dirname(definitionPath) })
        : await readDocumentFile(documentPath, { ...options, kind: definition.documentKind });
    const origin = { sourceId: definition.ref.parser_id, sourceVersion: hash, observedAt: new Date() };
    const batch = withinDeadline(() => extract(definition, buildTree(snapshot), origin));
    const run = runOfBatch(batch);
    await writeRun(run, definition, options);
    await writeBundle({ run, definition, snapshotOf: () => snapshot }, options);
  });
