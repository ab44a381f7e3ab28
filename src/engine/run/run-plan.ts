import { DEFAULT_LIMITS, type CrawlPlan, type PageType, type RunPlan, type RunScope } from './crawl-plan.ts';
import type { Definition } from './definition.ts';
import { RowMerger } from './join/row-merger.ts';
import { type InputParams, inputColumns } from './inputs.ts';

const newRowMerger: CrawlPlan['newMerger'] = (scope) =>
  new RowMerger({ maxItems: DEFAULT_LIMITS.maxItems, totals: [] }, scope);

/** A definition of a format without paging is a crawl of one page. */
function onePagePlan({ plan, actions, ready }: Definition): CrawlPlan {
  const findLinks: PageType['findLinks'] = () => ({ links: [], next: [] });
  return {
    allowedHosts: [],
    start: 'page',
    pageTypes: new Map([['page', { id: 'page', plan, render: 'auto', actions, ready, findLinks }]]),
    columns: plan.columns,
    limits: DEFAULT_LIMITS,
    follows: [],
    newMerger: newRowMerger,
  };
}

/** `params` are those of any one input, in a run of several. They come first among the columns. */
export function runPlanOf(
  definition: Definition,
  scope: RunScope = 'list',
  params: InputParams = {},
): RunPlan {
  const plan = { ...(definition.crawlPlan ?? onePagePlan(definition)), definition, scope };
  if (scope === 'list') return plan;
  // Only the start page is read, so the columns of detail pages are left out, and a crawl config has nothing to merge.
  const newMerger = definition.ref.engine === 'crawl' ? newRowMerger : plan.newMerger;
  return { ...plan, columns: [...inputColumns(params), ...definition.plan.columns], newMerger };
}
