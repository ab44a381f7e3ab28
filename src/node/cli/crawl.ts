import { appendFile } from 'node:fs/promises';
import { Command, InvalidArgumentError, Option } from 'commander';
import { POLITE } from '../../engine/crawl/attempts.ts';
import type { Progress } from '../../engine/crawl/crawl.ts';
import { gather } from '../../engine/crawl/gather.ts';
import { HostPolicy } from '../../engine/crawl/policy.ts';
import { courseOf } from '../../engine/crawl/read.ts';
import { readSavedPages, replayOf } from '../../engine/crawl/replay.ts';
import { exportRows } from '../../engine/export/export.ts';
import type { Definition } from '../../engine/formats/definition.ts';
import { ONE_PAGE, type Run } from '../../engine/plan/run.ts';
import { nodeHost } from '../crawl-host.ts';
import { inFile, readDefinitionFile, readJsonFile } from '../files.ts';
import { commandPolicy, httpFetch } from '../http.ts';
import { grantedHosts, startOf } from '../start.ts';
import { bundleOption, Documents, keepHiddenOption, writeBundle, type BundleOptions } from './bundle.ts';
import {
  address,
  allowHostOption,
  encodingOption,
  formatOption,
  outOption,
  recordsOption,
  type OutputOptions,
} from './options.ts';
import { formatOf, say, writeRun } from './output.ts';

interface CrawlCommandOptions extends OutputOptions, BundleOptions {
  url?: string;
  replay?: string;
  encoding?: string;
  allowHost?: string[];
  delay: number;
  concurrency: number;
}

const CLEAR_LINE = '\r\u001b[K';

const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

function showProgress({ pages, waiting, rows, failures }: Progress): void {
  process.stderr.write(
    `${CLEAR_LINE}${rows} records from ${pages} pages, ${waiting} waiting, ${failures} failed`,
  );
}

async function crawl(
  definition: Definition,
  options: CrawlCommandOptions,
  signal: AbortSignal,
  documents: Documents,
): Promise<Run> {
  const { allowHost = [], delay: delayMs, concurrency } = options;
  const { url: written, allowedHosts } = courseOf(definition);
  const pages = options.replay === undefined ? undefined : await readJsonFile(options.replay, readSavedPages);
  const url = startOf(definition, options.url ?? written ?? Object.keys(pages ?? {})[0], 'with --url');
  const granted = grantedHosts(definition, allowHost);
  // Only saved pages, which touch no network, go by the definition's list of hosts alone.
  const policy = pages
    ? new HostPolicy({ start: url, granted, allowed: allowedHosts })
    : commandPolicy(url, { allowHost: granted, typed: options.url !== undefined });
  const host = {
    ...nodeHost(definition, pages ? undefined : options.encoding),
    ...(pages ? replayOf(pages) : { fetch: httpFetch(policy) }),
  };
  host.read = await documents.keeping(host.read, options);
  const onProgress = process.stderr.isTTY ? showProgress : undefined;
  const run = await gather(definition, host, { url, policy, delayMs, concurrency, signal, onProgress });
  if (onProgress) process.stderr.write(CLEAR_LINE);
  if (
    run.traversal.failures.some(
      ({ code, url }) => code === 'paused_elsewhere' || policy.check(url)?.code === 'host_not_allowed',
    )
  )
    say(
      `Another host needs --allow-host HOST${allowedHosts.length ? ', and a place in "allowedHosts"' : ''}.`,
    );
  return run;
}

export const crawlCommand = new Command('crawl')
  .description('run a definition over all its pages')
  .argument('<definition>', 'a definition file, or a crawl config')
  .addOption(new Option('--url <url>', "where to start (default: the definition's url)").argParser(address))
  .option('--replay <pages>', 'read a JSON file of {address: html or [frames]}, not the network')
  .addOption(allowHostOption())
  .addOption(encodingOption())
  .option(
    '--delay <ms>',
    'the least time between two requests to a host',
    wholeNumber(0, 3_600_000),
    POLITE.delayMs,
  )
  .option('--concurrency <pages>', 'how many pages to load at once', wholeNumber(1, 64), POLITE.concurrency)
  .addOption(formatOption())
  .addOption(recordsOption())
  .addOption(outOption())
  .addOption(bundleOption())
  .addOption(keepHiddenOption())
  .action(async (path: string, options: CrawlCommandOptions) => {
    const definition = await readDefinitionFile(path);
    await checkOutput(definition, options);
    // The first Ctrl-C keeps what was gathered. A second one finds no listener, and ends the process.
    const interrupt = new AbortController();
    process.once('SIGINT', () => interrupt.abort());
    const documents = new Documents();
    const run = await crawl(definition, options, interrupt.signal, documents);

    await writeRun(run, definition, options);
    await writeBundle({ run, definition, snapshotOf: documents.snapshotOf }, options);
    const { traversal, coverage } = run;
    for (const warning of traversal.report!.warnings) say(`Warning: ${warning}`);
    say(
      `${traversal.stop.replace(/\.?$/, '.')} Traversal is ${traversal.complete ? 'complete' : 'incomplete'}; coverage is ${coverage.verdict}.`,
    );
  });

/** Whatever would be refused when the result is written is refused now, before any page is fetched. */
async function checkOutput(definition: Definition, options: OutputOptions): Promise<void> {
  const format = formatOf(options);
  const { out } = options;
  if (format !== 'json') {
    const coverage = { verdict: 'unconfirmed', expected: null, observed: 0 } as const;
    const { columns } = courseOf(definition);
    const blank: Run = {
      runVersion: 1,
      definition: definition.ref,
      columns,
      batches: [],
      traversal: ONE_PAGE,
      coverage,
      complete: true,
    };
    await exportRows(blank, format, options);
  }
  if (out) await inFile(out, () => appendFile(out, ''));
}
