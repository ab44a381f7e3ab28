// A whole crawl in memory with nobody there to sign in, as the command and the library run it.
import type { Definition } from '../run/definition.ts';
import type { Batch } from '../plan/batch.ts';
import { isComplete, type Run } from '../run/run.ts';
import { Crawl, type CrawlOptions } from './job.ts';
import type { CrawlHost } from './host.ts';
import { crawlPlanOf } from '../run/read-page.ts';

/** One forbidden page should not end a run, but a lapsed login should not be tried a thousand times. */
const MAX_WALLS_IN_A_ROW = 3;

/** `saved` are the batches in the order in which they were saved. */
export function runOf(
  definition: Definition,
  crawl: Pick<Crawl<unknown>, 'account'>,
  saved: readonly Batch[],
): Run {
  const { traversal, coverage, batchOrder } = crawl.account();
  return {
    runVersion: 1,
    definition: definition.ref,
    columns: crawlPlanOf(definition).columns,
    batches: batchOrder.map((position) => saved[position]!),
    traversal,
    coverage,
    complete: isComplete(
      saved.every(({ complete }) => complete),
      traversal,
      coverage,
    ),
  };
}

export interface GatherOptions extends Omit<CrawlOptions, 'entries'> {
  /** Aborting it ends the run with what was gathered. */
  signal?: AbortSignal;
}

export async function gather<Shot>(
  definition: Definition,
  host: Omit<CrawlHost<Shot>, 'save'>,
  options: GatherOptions,
): Promise<Run> {
  const batches: Batch[] = [];
  let walls = 0;
  const save: CrawlHost<Shot>['save'] = async ({ batch }) => {
    if (!batch) return;
    batches.push(batch);
    walls = 0;
  };
  const crawl = new Crawl(definition, { ...host, save }, options);
  for (let pause; (pause = await crawl.run(options.signal)); await crawl.skip())
    if (pause.reason === 'asked' || pause.reason === 'rate_limit' || ++walls >= MAX_WALLS_IN_A_ROW) break;
  await crawl.close();
  return runOf(definition, crawl, batches);
}
