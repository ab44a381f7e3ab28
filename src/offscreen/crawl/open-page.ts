// A crawl starts from an address, and the user from a page, in which they may have set a filter that the address lacks.
import type { CrawlPlan, PageResult } from '../../engine/run/crawl-plan.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import type { CrawlSettings } from '../../model/run-header.ts';
import type { DefinitionSummary } from '../../model/registry.ts';
import { callBrowser, callWorker } from './calls.ts';

export const OTHER_ROWS =
  'Your tab showed other rows than its address gives, so a filter or a page chosen there did not apply. Add it to the definition as a step.';

/** Its key, or else its first value: a later one may be a time that is told from now. */
function firstRow({ records: [record], facts }: Batch): string | undefined {
  return record && (record.key ?? facts.find(({ groupKey }) => groupKey === record.id)?.value);
}

/** Whether the tab that the run was started from shows another list than the run's first page. */
export async function showsOtherRows(
  definition: DefinitionSummary,
  { start, pageTypes: stages }: CrawlPlan,
  { tabId, url }: CrawlSettings,
  first: Pick<PageResult, 'batch' | 'count'>,
): Promise<boolean> {
  const { actions, control } = stages.get(start)!;
  // Steps lead away from what the tab shows, and a list that is scrolled is read in the tab itself.
  if (tabId === undefined || actions?.length || control?.type === 'scroll') return false;
  if ((await callBrowser('addressOf', { tabId })) !== url) return false;
  const shot = await callBrowser('read', { tabId, hold: false });
  const { reading } = await callWorker('readStage', { definition, stage: start, source: { shot } });
  if (reading.empty) return false;
  return reading.count !== first.count || firstRow(reading.batch) !== firstRow(first.batch);
}
