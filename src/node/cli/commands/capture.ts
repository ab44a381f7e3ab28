import { Command } from 'commander';
import { Refusal } from '../../../engine/refusal.ts';
import { readDefinitionFile } from '../../io/files.ts';
import { startOf } from '../../io/start.ts';
import { bundleOption, keepHiddenOption, writeBundle, type BundleOptions } from './bundle.ts';
import { runInBrowser } from '../in-browser.ts';
import {
  address,
  allowHostOption,
  concurrencyOption,
  delayOption,
  formatOption,
  regionOption,
  outOption,
  profileOption,
  recordsOption,
  type OutputOptions,
  type PaceOptions,
} from '../options.ts';
import {
  addressesOption,
  addressOption,
  givenInputs,
  termOption,
  termsOption,
  type InputOptions,
} from '../inputs.ts';
import { checkOutput, writeRun, sayHowItEnded } from '../output.ts';

interface CaptureOptions extends OutputOptions, BundleOptions, PaceOptions, InputOptions {
  headless?: boolean;
  profile?: string;
  allowHost?: string[];
}

export const captureCommand = new Command('capture')
  .description('run a definition in your own browser, or in a headless one')
  .argument('<definition>', 'a definition file of any format')
  .argument('[url]', "the page to open (default: the definition's url)", address)
  .addOption(addressOption())
  .addOption(addressesOption())
  .addOption(termOption())
  .addOption(termsOption())
  .option('--headless', 'start a browser without a window, and leave yours alone')
  .addOption(profileOption().implies({ headless: true }))
  .addOption(allowHostOption())
  .addOption(delayOption())
  .addOption(concurrencyOption())
  .addOption(formatOption())
  .addOption(regionOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .addOption(bundleOption())
  .addOption(keepHiddenOption())
  .action(async (path: string, typed: string | undefined, options: CaptureOptions) => {
    if (options.allowHost && !options.headless)
      throw new Refusal(
        'bad_option',
        "Your own browser's sites are allowed in Factpin's Settings.",
        '--allow-host',
      );
    const definition = await readDefinitionFile(path);
    const inputs = await givenInputs(definition, options);
    const url = startOf(definition, typed, 'after its name', inputs);
    await checkOutput(definition, options);
    const pace = { delayMs: options.delay, concurrency: options.concurrency };
    const result = await runInBrowser(definition, url, {
      ...options,
      pace,
      inputs,
      typed: typed !== undefined || !!inputs?.addresses,
    });
    await writeRun(result.run, definition, options);
    await writeBundle(result, options);
    sayHowItEnded(result.run);
  });
