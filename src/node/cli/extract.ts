import { Command } from 'commander';
import { extract } from '../../engine/plan/extract.ts';
import { runOfBatch } from '../../engine/plan/run.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { withinDeadline } from '../deadline.ts';
import { readDefinitionFile, readDocumentFile } from '../files.ts';
import {
  encodingOption,
  formatOption,
  outOption,
  recordsOption,
  urlOption,
  type DocumentOptions,
  type OutputOptions,
} from './options.ts';
import { writeRun } from './output.ts';

export const extractCommand = new Command('extract')
  .description('run a definition on a saved file')
  .argument('<definition>', 'a definition file of any format')
  .argument('<document>', 'an HTML, XML, PDF, Office or snapshot file')
  .addOption(urlOption())
  .addOption(encodingOption())
  .addOption(formatOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .action(async (definitionPath: string, documentPath: string, options: DocumentOptions & OutputOptions) => {
    const definition = await readDefinitionFile(definitionPath);
    const { snapshot, hash } = await readDocumentFile(documentPath, {
      ...options,
      kind: definition.documentKind,
    });
    const origin = { sourceId: definition.ref.parser_id, sourceVersion: hash, observedAt: new Date() };
    const batch = withinDeadline(() => extract(definition, buildTree(snapshot), origin));
    await writeRun(runOfBatch(batch), definition, options);
  });
