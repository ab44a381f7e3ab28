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
import {
  checkSaving,
  saveDefinitionOption,
  saveUsedDefinition,
  type SaveOptions,
} from '../save-definition.ts';

interface CaptureOptions extends OutputOptions, BundleOptions, SaveOptions, PaceOptions, InputOptions {
  headless?: boolean;
  profile?: string;
  allowHost?: string[];
}

export const captureCommand = new Command('capture')
  .description("run a definition, or read a page's main list, in your own browser or a headless one")
  .argument('<definition>', "a definition file of any format, or a page's address to read its main list")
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
  .addOption(saveDefinitionOption())
  .addOption(bundleOption())
  .addOption(keepHiddenOption())
  .action(async (path: string, typed: string | undefined, options: CaptureOptions) => {
    if (options.allowHost && !options.headless)
      throw new Refusal(
        'bad_option',
        "Your own browser's sites are allowed in Factpin's Settings.",
        '--allow-host',
      );
    const isPage = /^https?:\/\//i.test(path);
    const hasMore = typed ?? options.address ?? options.addresses ?? options.term ?? options.terms;
    if (isPage && (hasMore !== undefined || !URL.canParse(path)))
      throw new Refusal('bad_option', 'Give one address alone, or a definition file first.', path);
    const definition = isPage ? undefined : await readDefinitionFile(path);
    const inputs = definition && (await givenInputs(definition, options));
    const url = definition ? startOf(definition, typed, 'after its name', inputs) : address(path);
    await checkOutput(definition, options);
    await checkSaving(definition, options);
    const pace = { delayMs: options.delay, concurrency: options.concurrency };
    const result = await runInBrowser(definition, url, {
      ...options,
      pace,
      inputs,
      typed: isPage || typed !== undefined || !!inputs?.addresses,
    });
    await writeRun(result.run, result.definition, options);
    await writeBundle(result, options);
    await saveUsedDefinition(definition, result, { ...options, start: isPage ? url : undefined });
    sayHowItEnded(result.run);
  });
