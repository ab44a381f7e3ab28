import { Command } from 'commander';
import { suggest, type Question } from '../../../engine/infer/suggest.ts';
import { Refusal } from '../../../engine/refusal.ts';
import { buildTree } from '../../../engine/tree/tree.ts';
import { withinDeadline } from '../../io/deadline.ts';
import { readDocumentFile } from '../../io/files.ts';
import {
  encodingOption,
  outOption,
  passwordOption,
  urlOption,
  type DocumentOptions,
  type OutputOptions,
} from '../options.ts';
import { say, writeOutput } from '../output.ts';
import { withPassword } from '../secrets.ts';

function ask({ field, type, example, readings }: Question): string {
  const choices = readings
    .map(
      ({ value, locale, century }) =>
        `"locale": "${locale}"${century ? ` with "century": "${century}"` : ''} for ${value}`,
    )
    .join(', or ');
  return `"${field}" is left as text, because "${example}" has two readings. Give it "type": "${type}" and ${choices}.`;
}

export const suggestCommand = new Command('suggest')
  .description("write a definition for a saved file's main list, table or subject")
  .argument('<document>', 'an HTML, XML, PDF, Office or snapshot file')
  .addOption(urlOption())
  .addOption(encodingOption())
  .addOption(passwordOption())
  .addOption(outOption())
  .action(async (path: string, options: DocumentOptions & Pick<OutputOptions, 'out'>) => {
    const { snapshot } = await withPassword(options.password, (password) =>
      readDocumentFile(path, { ...options, password }),
    );
    const [best] = withinDeadline(() => suggest(buildTree(snapshot), 1));
    if (!best) {
      const advice = 'If scripts draw the page, save it after it has loaded, or use the extension.';
      throw new Refusal('nothing_to_suggest', `No list, table or labelled value was found. ${advice}`, path);
    }
    await writeOutput(new Blob([JSON.stringify(best.definition, null, 2), '\n']), options.out);
    say([best.label, ...best.questions.map(ask)].join('\n'));
  });
