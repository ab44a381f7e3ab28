import type { Origin } from '../plan/extract.ts';
import type { Tree } from '../tree/tree.ts';
import { assembleRun, RunBuilder } from './builder.ts';
import type { Definition } from './definition.ts';
import { readPage } from './read-page.ts';
import { runPlanOf } from './run-plan.ts';
import { ONE_PAGE, type Run } from './run.ts';

/** The run of a page that is at hand, as for a file or a preview. There is nothing to load, so it needs no job. */
export function runOnPage(definition: Definition, tree: Tree, origin: Origin): Run {
  const plan = runPlanOf(definition, 'page');
  const builder = new RunBuilder(plan);
  const { url } = tree.snapshot;
  const visit = { id: 0, from: null, stage: plan.start, url, owner: null, step: 0 };
  const { batch } = builder.add(visit, readPage(plan, plan.start, tree, origin).result);
  return assembleRun(plan, [batch!], builder.judge(ONE_PAGE, builder.checkCoverage(url), url));
}
