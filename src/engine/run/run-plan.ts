import { DEFAULT_LIMITS, type CrawlPlan, type PageType, type RunPlan, type RunScope } from './crawl-plan.ts';
import type { Definition } from './definition.ts';
import { RowMerger } from './join/row-merger.ts';
import { freeColumn, type InputParams, inputColumns } from './inputs.ts';
import { Refusal } from '../refusal.ts';
import {
  checkAddresses,
  columnOf,
  givesAddresses,
  MAX_INPUTS,
  namedAddresses,
  paramsOf,
  tooManyInputs,
  type GivenInputs,
  type Level,
} from './for-each.ts';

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

/** The definition's levels with the caller's lists in them. */
function levelsOf(
  { forEach = [], columns }: CrawlPlan,
  { ref }: Definition,
  { addresses, terms }: GivenInputs,
): Level[] {
  const has = (type: Level['type']): boolean => forEach.some((level) => level.type === type);
  if (terms && !has('term'))
    throw new Refusal(
      'bad_option',
      'The definition does not say how to search. Give it a "forEach" level of the type "term".',
    );
  if (addresses && ref.engine === 'crawl')
    throw new Refusal('bad_option', 'A crawl config has one start. Run it once for each address.');
  if (addresses && !has('address') && forEach.some((level) => givesAddresses(level) || !level.column))
    throw new Refusal(
      'bad_option',
      'The "forEach" of this definition says itself where to start. Leave out the addresses.',
    );
  for (const values of [addresses, terms])
    if (values && values.length > MAX_INPUTS) throw new Refusal('limit', tooManyInputs(values.length));
  checkAddresses(addresses ?? [], (index) => `address ${index + 1}`);
  const taken = [...columns, ...inputColumns(paramsOf(forEach, forEach.map(columnOf)))];
  const added: Level[] =
    addresses && !has('address') ? [{ type: 'address', column: freeColumn('Address', taken) }] : [];
  return [...added, ...forEach].map((level) => {
    if (level.type === 'address') return { ...level, values: addresses ?? level.values };
    return level.type === 'term' ? { ...level, values: terms ?? level.values } : level;
  });
}

export interface PlanInputs extends GivenInputs {
  /** For inputs that are at hand, as files and saved pages are: the parameters of any one of them. */
  saved?: InputParams;
}

/** The columns of the inputs come first. */
export function runPlanOf(
  definition: Definition,
  scope: RunScope = 'list',
  inputs: PlanInputs = {},
): RunPlan {
  const own = definition.crawlPlan ?? onePagePlan(definition);
  const levels = scope === 'list' && !inputs.saved ? levelsOf(own, definition, inputs) : [];
  const params = inputs.saved ?? paramsOf(levels, levels.map(columnOf));
  const isJoined = scope === 'list' && !!own.forEach?.some(({ column }) => !column) && 'View' in params;
  const first = isJoined ? [] : inputColumns(params);
  const plan = { ...own, definition, scope, levels, isJoined };
  if (scope === 'list') {
    const url = inputs.addresses?.[0] ?? own.url ?? namedAddresses(levels)[0];
    return { ...plan, url, columns: [...first, ...own.columns] };
  }
  // Only the start page is read, so the columns of detail pages are left out, and a crawl config has nothing to merge.
  const newMerger = definition.ref.engine === 'crawl' ? newRowMerger : plan.newMerger;
  return { ...plan, columns: [...first, ...definition.plan.columns], newMerger };
}
