// A job's account of each page, from where it stands.
import { type CrawlReport, type PageReport, type Traversal, type Issue, ONE_PAGE } from '../run/run.ts';
import type { CrawlPlan, CoverageCheck, RunPlan } from '../run/crawl-plan.ts';
import type { Frontier } from './frontier.ts';
import type { IssueCode } from '../codes.ts';

/** Why visits are left waiting. */
export interface Halt {
  code: IssueCode;
  message: string;
}

/** The order of a run without mishaps: breadth first from the start, whenever a page was in fact read. */
function inCleanOrder(pages: readonly PageReport[]): PageReport[] {
  const children = new Map<number | null, PageReport[]>();
  for (const page of pages)
    (children.get(page.from) ?? children.set(page.from, []).get(page.from)!).push(page);
  const ordered = children.get(null) ?? [];
  for (const { visit } of ordered) {
    for (const page of children.get(visit)?.sort((a, b) => a.visit - b.visit) ?? []) ordered.push(page);
    children.delete(visit);
  }
  return ordered;
}

/** `read` number their batches in the order of reading. The pages that are returned number them as the run holds them. */
export function inPageOrder(
  read: readonly PageReport[],
): Pick<CrawlReport, 'pages' | 'readingOrder'> & Pick<TraversalAccount, 'batchOrder'> {
  const batchOrder: number[] = [];
  const pages = inCleanOrder(read).map((page) =>
    page.batch === undefined ? page : { ...page, batch: batchOrder.push(page.batch) - 1 },
  );
  return { pages, batchOrder, readingOrder: readingOrderOf(batchOrder) };
}

/** A report leaves out an order that says nothing. */
export const readingOrderOf = (turns: number[]): CrawlReport['readingOrder'] =>
  turns.some((turn, position) => turn !== position) ? turns : undefined;

function emptyBetweenFull(pages: readonly PageReport[], plan: CrawlPlan): PageReport[] {
  const between: PageReport[] = [];
  let gap: PageReport[] | undefined;
  for (const page of pages) {
    if (page.stage !== plan.start || page.failed) continue;
    if (page.empty) {
      gap?.push(page);
      continue;
    }
    for (const each of gap ?? []) between.push(each);
    gap = [];
  }
  return between;
}

/** One failure for each branch that has pages waiting. */
function unfinished(frontier: Frontier, halt: Halt): Issue[] {
  const marked = new Set(
    frontier.losses.flatMap(({ code, stage, branch }) => (code === halt.code ? `${stage} ${branch}` : [])),
  );
  return frontier.waiting().flatMap(({ stage, owner, url }) => {
    const branch = owner ?? frontier.startUrl;
    if (marked.has(`${stage} ${branch}`)) return [];
    marked.add(`${stage} ${branch}`);
    return { ...halt, url, stage, branch };
  });
}

export interface TraversalAccount {
  traversal: Traversal;
  /** For each position in the run, the number of the saved batch that belongs there. Only a retry moves any. */
  batchOrder: number[];
}

export function accountOf(
  plan: RunPlan,
  frontier: Frontier,
  { coverage, warnings, countConfirmed }: CoverageCheck,
  halt: Halt | undefined,
): TraversalAccount {
  const { pages, batchOrder, readingOrder } = inPageOrder(frontier.pages);
  const empty = emptyBetweenFull(pages, plan);
  const { detectsRepeats } = plan.pageTypes.get(plan.start)!;
  const standing = frontier.losses.filter(({ doubt }) => !doubt || !countConfirmed);
  const plain = ({ code, message, url, stage, branch, attempts }: Issue): Issue =>
    plan.scope === 'list' ? { code, message, url, stage, branch, attempts } : { code, message, url };
  const doubts = standing.filter(({ isMild }) => isMild).map(plain);
  const failures: Issue[] = [
    ...standing.filter(({ isMild }) => !isMild).map(plain),
    ...(detectsRepeats && !countConfirmed ? empty : []).map(({ url, stage }) => ({
      code: 'empty_page' as const,
      message: 'This page is empty, but later ones are not.',
      url,
      stage,
    })),
    ...(halt ? unfinished(frontier, halt) : []),
  ];
  const met = { complete: !failures.length, failures, ...(doubts.length > 0 && { doubts }) };
  if (plan.scope !== 'list') {
    const stop = plan.scope === 'page' ? ONE_PAGE.stop : 'The pages that were opened were read.';
    return { traversal: { ...met, stop }, batchOrder };
  }
  const { observed, expected } = coverage;
  const tally =
    expected === null ? `${observed} ${observed === 1 ? 'record' : 'records'}` : `${observed} of ${expected}`;
  const reason =
    halt?.message ?? frontier.stop ?? (failures.length ? 'no page was left to try' : 'every page was read');
  const blank = pages.filter((page) => page.empty && page.stage !== plan.start);
  const blanks = blank.length
    ? [`Nothing was found on ${blank.length} of the linked pages, such as ${blank[0]!.url}.`]
    : [];
  const report = {
    pages,
    emptyPages: empty.map(({ url }) => url),
    discovered: frontier.discovered,
    warnings: [...warnings, ...blanks, ...new Set(pages.flatMap(({ warning }) => warning ?? []))],
    ...(readingOrder && { readingOrder }),
  };
  return {
    traversal: { ...met, stop: `${tally}; ${reason}`, report },
    batchOrder,
  };
}
