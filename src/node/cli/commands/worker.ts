import { once } from 'node:events';
import { Command, Option } from 'commander';
import { Refusal } from '../../../engine/refusal.ts';
import { Headless } from '../../client/headless.ts';
import { DEFAULT_PROFILE, takeWorkerProfile } from '../../client/profile.ts';
import type { JobData, JobResult } from '../../queue/job.ts';
import { allowHostOption, profileOption, wholeNumber } from '../options.ts';
import { say } from '../output.ts';
import { interruption } from '../progress.ts';

interface WorkerOptions {
  redis: string;
  queue?: string;
  profile?: string;
  allowHost?: string[];
  concurrency: number;
  lease: number;
}

const loadQueue = (): Promise<typeof import('../../queue/worker.ts')> =>
  import('../../queue/worker.ts').catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new Refusal('no_queue', 'A worker needs two optional packages. Run: npm install bullmq ioredis');
  });

/** An address's query may hold a token, so it is left out of the log. */
function logResult({ command }: JobData, result: JobResult): void {
  const ends = (result.ok ? Object.values(result.value._capture) : [result]).map((each) =>
    each.ok ? (each.complete ? 'complete' : 'incomplete') : each.problem.code,
  );
  const url = URL.parse(command.url);
  say(`${command.id} ${url ? url.origin + url.pathname : '-'} ${ends.join(' ')}`);
}

export const workerCommand = new Command('worker')
  .description('take commands from a queue in Redis, and run them in a headless browser')
  .addOption(new Option('--redis <url>', 'the address of Redis').env('FACTPIN_REDIS').makeOptionMandatory())
  .option('--queue <name>', "the queue's name (default: factpin)")
  .addOption(profileOption())
  .addOption(allowHostOption())
  .option('--concurrency <jobs>', 'how many jobs to run at once', wholeNumber(1, 64), 4)
  .option('--lease <seconds>', 'how long a silent worker keeps its jobs', wholeNumber(1, 3600), 30)
  .action(async (options: WorkerOptions) => {
    const { redis, queue: name, profile = DEFAULT_PROFILE, allowHost: sites, concurrency, lease } = options;
    // The address may hold a password. The browser has no need of it, and `ps` shows the title.
    delete process.env.FACTPIN_REDIS;
    process.title = 'factpin worker';
    const { startWorker } = await loadQueue();
    const signal = interruption();
    const browser = new Headless((stop) => takeWorkerProfile(profile, stop), { sites, keepRuns: false });
    try {
      await browser.start(signal);
      const worker = await startWorker(browser, {
        redis,
        name,
        concurrency,
        leaseMs: lease * 1000,
        onResult: logResult,
        onError: ({ message }) => say(`The queue: ${message}`),
      });
      say('Waiting for jobs.');
      if (!signal.aborted) await once(signal, 'abort');
      say('Finishing the jobs at hand. Press Ctrl-C again to leave them to another worker.');
      await worker.close();
    } finally {
      await browser.close();
    }
  });
