import { Command } from 'commander';
import { readOutcome } from '../../../engine/diff/outcomes.ts';
import { newRowsOf } from '../../../engine/history/seen/as-run.ts';
import { SeenRows } from '../../../engine/history/seen/seen-rows.ts';
import { readJsonFile } from '../../io/files.ts';
import { formatOption, outOption, recordsOption, regionOption, type OutputOptions } from '../options.ts';
import { formatOf, writeRun } from '../output.ts';

export const mergeCommand = new Command('merge')
  .description('give every row of several runs once, with when it was first and last seen')
  .argument('<results...>', 'the JSON of each run, as extract, crawl or capture wrote it')
  .option('--new', 'give only the rows that the last file adds')
  .addOption(formatOption())
  .addOption(regionOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .action(async (paths: string[], options: OutputOptions & { new?: boolean }) => {
    formatOf(options);
    const rows = new SeenRows();
    for (const [at, path] of paths.entries()) {
      if (at === paths.length - 1) rows.markExported();
      await readJsonFile(path, (json) => rows.addRun(readOutcome(json)));
    }
    const table = rows.finish();
    await writeRun(options.new ? newRowsOf(table) : table.run, { outcome: (run) => run }, options);
  });
