import { Command } from 'commander';
import { describeReach } from '../../../engine/job/permissions-summary.ts';
import { compileDefinition } from '../../../engine/formats/compile.ts';
import { importSitemap } from '../../../engine/formats/compat/sitemap/sitemap.ts';
import { Refusal } from '../../../engine/refusal.ts';
import { readJsonFile } from '../../io/files.ts';
import { outOption } from '../options.ts';
import { EXIT, say, writeOutput } from '../output.ts';

export const importCommand = new Command('import')
  .description('turn a Web Scraper sitemap into a definition')
  .argument('<sitemap>', 'the JSON that Web Scraper exports')
  .addOption(outOption())
  .action(async (path: string, { out }: { out?: string }) => {
    const { definition, notes } = await readJsonFile(path, importSitemap).catch((error: unknown) => {
      // The parser quotes the text around a fault, which here may be a password.
      if (!(error instanceof Refusal) || error.code !== 'bad_json') throw error;
      throw new Refusal(error.code, 'This is not valid JSON. Export the sitemap again.', path);
    });
    await writeOutput(new Blob([`${JSON.stringify(definition, null, 2)}\n`]), out);
    for (const { subject, outcome, detail } of notes) say(`${subject}: ${outcome}. ${detail}`.trim());
    const { hosts, actions } = describeReach(compileDefinition(definition));
    for (const sentence of [...hosts.map((host) => `Visits ${host}`), ...actions]) say(`${sentence}.`);
    say('Rows that look alike or share a link are all kept, so there may be more than in an earlier export.');
    if (notes.some(({ outcome, subject }) => outcome === 'skipped' && subject !== 'websiteStateSetup'))
      process.exitCode = EXIT.incomplete;
  });
