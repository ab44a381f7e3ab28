// The keys of our own format that lead beyond one page: `paging`, `follow` and `expectedCount`.
import { linkTarget } from '../../addresses.ts';
import { compileControl } from '../../signs/controls.ts';
import {
  DEFAULT_LIMITS,
  type CrawlPlan,
  type PageLinks,
  type DetailLink,
  type PageType,
} from '../../run/crawl-plan.ts';
import { RowMerger, type RowRules } from '../../run/join/row-merger.ts';
import type { Column } from '../../plan/batch.ts';
import { evaluate } from '../../plan/evaluate.ts';
import type { Page } from '../../plan/page.ts';
import { columnsOf, type Check, type FieldPlan, type Plan, type RecordPlan } from '../../plan/plan.ts';
import { factsOf, totalCheck } from '../../plan/totals.ts';
import { at } from '../../refusal.ts';
import { compileCss } from '../../select/css.ts';
import { namedAddresses } from '../../run/for-each.ts';
import { checkLevels } from './for-each.ts';
import { compileField, type Settings } from './parts.ts';
import type { FactpinDefinition, FactpinRecord } from './schema.ts';
import { invalid } from '../../schema.ts';

/** What is read from one kind of page. */
export interface PageContent {
  fields: FieldPlan[];
  records: RecordPlan[];
  /** Each record that has `follow`. */
  followed: { spec: FactpinRecord; place: string; level: number }[];
}

export type Total = RowRules['totals'][number];

export interface PagingInput {
  spec: FactpinDefinition;
  settings: Settings;
  list: PageContent;
  precondition: Plan['precondition'];
  /** Compiles a record that stands alone on its page. */
  partOf(record: FactpinRecord, place: string, level: number): PageContent;
  totalsAmong(fields: readonly FieldPlan[]): Total[];
}

// A count is whole, so 1,250 and 1.250 are the same in any locale.
const UNGROUP = {
  op: 'replacePattern',
  pattern: "/(?<=\\d)[.,'’\\s](?=(?:\\d{2},)*\\d{3}(?!\\d))/u",
  with: '',
} as const;

const LIST = 'list';
export const detailStage = (record: string, level: number): string =>
  `${record} details${level ? ` ${level + 1}` : ''}`;

function pagingOf(
  paging: FactpinDefinition['paging'],
): Pick<PageType, 'control' | 'numbering' | 'detectsRepeats'> {
  if (!paging || paging.type === 'none') return {};
  if (paging.type !== 'parameter') {
    if (paging.selector) at('paging.selector', () => compileCss(paging.selector!));
    return { control: { type: paging.type, selector: paging.selector }, detectsRepeats: true };
  }
  const { name, template, first = 1, step = 1, last } = paging;
  if (!name === !template) throw invalid('Give either "name", a query parameter, or "template".', 'paging');
  if (
    template &&
    (!template.includes('{page}') || !linkTarget(template.replaceAll('{page}', '1'), 'https://site.example'))
  )
    throw invalid('Give an address with {page} where the number goes.', 'paging.template');
  return { numbering: { name, template, first, step, last }, detectsRepeats: true };
}

function namedControl({ control }: Pick<PageType, 'control'>): ReturnType<typeof compileControl> | undefined {
  return control?.selector !== undefined && control.type !== 'scroll'
    ? compileControl(control.type, control.selector)
    : undefined;
}

function counterOf({
  spec,
  settings,
  list,
}: PagingInput): { record: string; count(page: Page): number | undefined } | undefined {
  if (!spec.expectedCount) return undefined;
  const { record = list.records[0]?.name, ...source } = spec.expectedCount;
  if (!list.records.some(({ name }) => name === record))
    throw invalid('There is no such record to count.', 'expectedCount.record');
  const field = at('expectedCount', () =>
    compileField(
      { ...source, transforms: [...(source.transforms ?? []), UNGROUP], id: 'count', type: 'integer' },
      undefined,
      settings,
    ),
  );
  const plan = { fields: [field], records: [], columns: [], checks: [] };
  return {
    record: record!,
    count(page) {
      const count = Number(evaluate(plan, page).facts[0]?.value);
      return Number.isSafeInteger(count) && count >= 0 ? count : undefined;
    },
  };
}

class Details {
  readonly stages = new Map<string, PageType>();
  readonly follows: string[] = [];

  constructor(
    private readonly input: PagingInput,
    public columns: Column[],
  ) {}

  /** Adds a stage for each followed record of the part, and returns what finds their links. */
  add(part: PageContent, depth = 0): (...seen: Parameters<PageType['findLinks']>) => DetailLink[] {
    const links = part.followed.map(({ spec: { name, follow }, place, level }) => {
      const { field: id, ready, paging, ...content } = follow!;
      const field = part.fields.find((each) => each.id === id && each.record?.name === name);
      if (!field || field.cardinality === 'list')
        throw invalid(`The record has no field "${id}" that holds one address.`, `${place}.follow.field`);
      if (ready !== undefined) at(`${place}.follow.ready`, () => compileCss(ready));
      if (paging && !content.records?.length)
        throw invalid(
          'Only records go on over pages. Add "records", or take this out.',
          `${place}.follow.paging`,
        );
      const turning = at(`${place}.follow`, () => pagingOf(paging));
      const controlOf = namedControl(turning);
      const root = { name, selector: { xpath: '/*' }, ...content, fields: content.fields ?? [] };
      const detail = this.input.partOf(root, `${place}.follow`, level + 1);
      this.#addColumns(name, columnsOf(detail.fields), `${place}.follow`);
      this.follows.push(`"${id}" of "${name}"`);
      const stage = detailStage(name, depth);
      const linksOf = this.add(detail, depth + 1);
      this.stages.set(stage, {
        id: stage,
        plan: { fields: detail.fields, records: detail.records, precondition: undefined, checks: [] },
        render: 'auto',
        ready,
        isDetailPage: true,
        ...turning,
        isOnePageWanted: paging?.type === 'none',
        findLinks: (page, result, source) => ({
          links: linksOf(page, result, source),
          next: [],
          ...controlOf?.(page),
          ...(turning.control && { size: result.records.length }),
        }),
      });
      return { field, stage };
    });
    return (page, result) =>
      links.flatMap(({ field, stage }) =>
        factsOf(result, field).flatMap(({ value, groupKey }) => {
          const url = value.startsWith('#') ? undefined : linkTarget(value, page.baseUrlAt(page.tree.root));
          return url === undefined ? [] : { record: groupKey!, stage, url };
        }),
      );
  }

  /** A detail page's fields come after those of their record, and its records after those nested already. */
  #addColumns(owner: string, added: Column[], place: string): void {
    const { columns } = this;
    const around = columns.find(({ record }) => record === owner)!.within ?? [];
    const topOf = ({ record, within }: Column): string | null => within?.[0] ?? record;
    const placed = added.map((column): Column => {
      const within = [...around, ...(column.within ?? [])];
      return within.length ? { ...column, within } : column;
    });
    for (const column of placed) {
      if (
        columns.some(
          (other) => other.id === column.id && (other.record === null || topOf(other) === topOf(column)),
        )
      )
        throw invalid(`Duplicate column "${column.id}". Give each field of a row its own id.`, place);
      if (
        column.record !== owner &&
        columns.some(({ record, within }) => record === column.record || within?.includes(column.record!))
      )
        throw invalid(`Duplicate record "${column.record}". Rename one.`, place);
    }
    const ownEnd = columns.findLastIndex(({ record }) => record === owner) + 1;
    const nestedEnd =
      columns.findLastIndex(({ record, within }) => record === owner || within?.includes(owner)) + 1;
    this.columns = columns
      .toSpliced(nestedEnd, 0, ...placed.filter(({ record }) => record !== owner))
      .toSpliced(ownEnd, 0, ...placed.filter(({ record }) => record === owner));
  }
}

/** `checks` are those that the start page can make by itself. */
export function compileCrawlPlan(input: PagingInput): { crawlPlan: CrawlPlan; checks: Check[] } {
  const { spec, list, precondition } = input;
  const details = new Details(input, columnsOf(list.fields));
  const linksOf = details.add(list);
  const paging = pagingOf(spec.paging);
  const controlOf = namedControl(paging);
  const counter = counterOf(input);
  const stage: PageType = {
    id: LIST,
    plan: { fields: list.fields, records: list.records, precondition, checks: [] },
    render: 'auto',
    actions: spec.actions,
    ready: spec.ready,
    ...paging,
    findLinks: (page, result, source): PageLinks => ({
      links: linksOf(page, result, source),
      next: [],
      ...controlOf?.(page),
      size: result.records.length,
      count: counter?.count(page),
    }),
  };
  const stages = new Map([[LIST, stage], ...details.stages]);
  const totals: Total[] = [];
  for (const { column, total } of input.totalsAmong(
    [...stages.values()].flatMap(({ plan }) => plan.fields),
  )) {
    const home = [...stages.values()].find(({ plan }) => plan.fields.includes(column))!;
    if (total.record === null && (paging.detectsRepeats || home !== stage)) {
      totals.push({ column, total });
      continue;
    }
    if (home !== stage && home.control && total.record?.parent === null)
      throw invalid(
        `"${total.id}" cannot be checked against lines that go on over several pages. Take out this total.`,
        'totals',
      );
    // A total that has gone from the page must not turn the check off.
    total.required ||= true;
    home.plan.checks.push(totalCheck(column, total));
  }
  const { forEach } = spec;
  checkLevels(forEach ?? [], details.columns);
  const named = namedAddresses(forEach ?? []).map((address) => new URL(address).hostname);
  const limits = { ...DEFAULT_LIMITS, ...spec.limits };
  return {
    crawlPlan: {
      url: spec.url,
      allowedHosts: [...new Set([...(spec.allowedHosts ?? []).map((host) => host.toLowerCase()), ...named])],
      forEach,
      start: LIST,
      pageTypes: stages,
      columns: details.columns,
      limits,
      follows: details.follows,
      data: spec.data,
      isOnePageWanted: spec.paging?.type === 'none',
      newMerger: (scope) =>
        new RowMerger({ maxItems: limits.maxItems, totals, counted: counter?.record }, scope),
    },
    checks: stage.plan.checks,
  };
}
