import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import { verifyBundle, type Verification } from '../../../engine/bundle/verify.ts';
import { jsonBlob } from '../../../engine/export/export.ts';
import { withinDeadline } from '../../io/deadline.ts';
import { inFile } from '../../io/files.ts';
import { faultLines } from './bundle.ts';
import { outOption, type OutputOptions } from '../options.ts';
import { EXIT, say, writeOutput } from '../output.ts';

function verdictOf({ sound, verdict, checked, faults, faultCount }: Verification): string {
  if (!sound) return faultLines('The bundle fails:', faults, faultCount);
  return [
    `The bundle is consistent. Values: ${checked.values}; quotes: ${checked.quotes}; pages: ${checked.pages}.`,
    ...(verdict?.result === 'complete' ? [] : [`The run that it holds is ${verdict?.result}.`]),
    'This does not show that the site really served these pages.',
  ].join('\n');
}

export const verifyCommand = new Command('verify')
  .description('check the hashes, quotes and values of an evidence bundle')
  .argument('<bundle>', 'a zip from the panel, or from --bundle')
  .addOption(outOption())
  .action(async (path: string, options: OutputOptions) => {
    const result = await inFile(path, async () =>
      verifyBundle(await readFile(path), { guard: withinDeadline }),
    );
    await writeOutput(jsonBlob(result), options.out);
    for (const message of [verdictOf(result), ...result.notes]) say(message);
    if (!result.sound) process.exitCode = EXIT.incomplete;
  });
