import { Command, Option } from 'commander';
import type { BundleInput } from '../../../engine/bundle/make.ts';
import { gatherInto } from '../../../engine/job/gather.ts';
import { HostPolicy } from '../../../engine/job/requests/host-policy.ts';
import { readSavedPages, replayOf } from '../../../engine/job/replay.ts';
import type { Definition } from '../../../engine/run/definition.ts';
import { inMemory, type LongRun } from '../../../engine/run/run.ts';
import { Spool } from '../../io/spool.ts';
import { nodeHost } from '../../io/job-host.ts';
import { readDefinitionFile, readJsonFile } from '../../io/files.ts';
import { commandPolicy, httpFetch } from '../../io/http.ts';
import { grantedHosts, startOf } from '../../io/start.ts';
import { bundleOption, keepHiddenOption, writeBundle, type BundleOptions } from './bundle.ts';
import { Documents } from '../../io/kept-documents.ts';
import {
  address,
  allowHostOption,
  concurrencyOption,
  delayOption,
  encodingOption,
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
import { checkOutput, formatOf, say, sayHowItEnded, writeRun } from '../output.ts';
import { collectSooner } from '../memory.ts';
import { interruption, showProgress, showStatus } from '../progress.ts';
import { isProvisional, settled } from '../../io/settle.ts';
import { checkWritable } from '../../io/write-whole.ts';
import {
  checkSaving,
  saveDefinitionOption,
  saveUsedDefinition,
  type SaveOptions,
} from '../save-definition.ts';
import { runPlanOf } from '../../../engine/run/run-plan.ts';

interface CrawlCommandOptions extends OutputOptions, BundleOptions, SaveOptions, PaceOptions, InputOptions {
  url?: string;
  replay?: string;
  encoding?: string;
  allowHost?: string[];
  headless?: boolean;
  profile?: string;
}

type Crawled = Omit<BundleInput, 'run'> & { run: LongRun };

const whole = (result: Crawled): BundleInput => ({ ...result, run: inMemory(result.run) });

async function crawl(definition: Definition, options: CrawlCommandOptions): Promise<Crawled> {
  const { allowHost = [], delay: delayMs, concurrency } = options;
  const inputs = await givenInputs(definition, options);
  const { url: written, allowedHosts, pageTypes } = runPlanOf(definition, 'list', inputs);
  const pages = options.replay === undefined ? undefined : await readJsonFile(options.replay, readSavedPages);
  const url = startOf(
    definition,
    options.url ?? written ?? Object.keys(pages ?? {})[0],
    'with --url',
    inputs,
  );
  const typed = options.url !== undefined || !!inputs?.addresses;
  if (!pages && (options.headless || [...pageTypes.values()].some(({ render }) => render === 'browser')))
    return (await import('../in-browser.ts')).runInBrowser(definition, url, {
      ...options,
      headless: true,
      typed,
      inputs,
      pace: { delayMs, concurrency },
    });
  const granted = grantedHosts(definition, allowHost, inputs);
  // Only saved pages, which touch no network, go by the definition's list of hosts alone.
  const policy = pages
    ? new HostPolicy({ start: url, granted, allowed: allowedHosts })
    : commandPolicy(url, { allowHost: granted, typed });
  const documents = new Documents();
  const node = nodeHost(pages ? undefined : options.encoding);
  const keepsPages = options.bundle !== undefined || isProvisional(definition);
  const openDocument = keepsPages ? documents.keeping(node.openDocument) : node.openDocument;
  const host = {
    ...node,
    openDocument,
    ...(pages ? replayOf(pages, openDocument) : { fetch: httpFetch(policy) }),
  };
  const signal = interruption();
  // Only rows can be written from one page at a time.
  const needsAll = formatOf(options) === 'json' || keepsPages;
  const job = { ...inputs, input: { url }, policy, delayMs, concurrency, signal, onProgress: showProgress };
  await collectSooner();
  const run = await gatherInto(definition, host, job, new Spool(needsAll ? Infinity : undefined));
  showStatus('');
  if (
    run.traversal.failures.some(
      ({ code, url }) => code === 'paused_elsewhere' || policy.check(url)?.code === 'host_not_allowed',
    )
  )
    say(
      `Another host needs --allow-host HOST${allowedHosts.length ? ', and a place in "allowedHosts"' : ''}.`,
    );
  const result = { run, definition, snapshotOf: documents.snapshotOf };
  return isProvisional(definition) ? settled(whole(result)) : result;
}

export const crawlCommand = new Command('crawl')
  .description('run a definition over all its pages')
  .argument('<definition>', 'a definition file, or a crawl config')
  .addOption(new Option('--url <url>', "where to start (default: the definition's url)").argParser(address))
  .addOption(addressOption())
  .addOption(addressesOption())
  .addOption(termOption())
  .addOption(termsOption())
  .option('--replay <pages>', 'read a JSON file of {address: html or [frames]}, not the network')
  .addOption(allowHostOption())
  .addOption(encodingOption())
  .addOption(
    new Option('--headless', 'crawl in a headless browser, with its sign-ins and scripts').conflicts([
      'replay',
      'encoding',
    ]),
  )
  .addOption(profileOption().implies({ headless: true }).conflicts('replay'))
  .addOption(delayOption())
  .addOption(concurrencyOption())
  .addOption(formatOption())
  .addOption(regionOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .addOption(saveDefinitionOption())
  .addOption(bundleOption())
  .addOption(keepHiddenOption())
  .action(async (path: string, options: CrawlCommandOptions) => {
    const definition = await readDefinitionFile(path);
    await checkSaving(definition, options);
    if (options.bundle !== undefined) await checkWritable(options.bundle);
    await checkOutput(definition, options);
    const result = await crawl(definition, options);
    await writeRun(result.run, result.definition, options);
    if (options.bundle !== undefined) await writeBundle(whole(result), options);
    await saveUsedDefinition(definition, result, options);
    sayHowItEnded(result.run);
  });
