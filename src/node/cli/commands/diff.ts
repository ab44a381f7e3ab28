import { Command } from 'commander';
import { exportChanges } from '../../../engine/diff/export.ts';
import { diffRuns } from '../../../engine/diff/diff.ts';
import { readSavedRun } from '../../io/saved-run.ts';
import { collectSoonerIfLarge } from '../memory.ts';
import { formatOption, outOption, type OutputOptions } from '../options.ts';
import { EXIT, formatOf, say, writeOutput } from '../output.ts';

export const diffCommand = new Command('diff')
  .description('show what changed between two runs, by record key')
  .argument('<before>', 'the JSON of the earlier run, as extract or crawl wrote it')
  .argument('<after>', 'the JSON of the later one')
  .addOption(formatOption())
  .addOption(outOption())
  .action(async (beforePath: string, afterPath: string, options: OutputOptions) => {
    const format = formatOf(options);
    // No limit of time applies here, so it can afford to collect more often.
    await collectSoonerIfLarge([beforePath, afterPath], 10);
    const before = await readSavedRun(beforePath);
    const after = await readSavedRun(afterPath);
    const diff = diffRuns(before, after);
    await writeOutput(await exportChanges(diff, format), options.out);
    for (const note of diff.notes ?? []) say(note);
    if (!before.complete || !after.complete) process.exitCode = EXIT.incomplete;
  });
