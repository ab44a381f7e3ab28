// One page of a crawl, read by the one evaluator. This is the part that a host may run in a Worker.
import type { Definition } from './definition.ts';
import type { Batch } from '../plan/batch.ts';
import { extract, type Origin } from '../plan/extract.ts';
import { rowsDigest } from './join.ts';
import { Page } from '../plan/page.ts';
import { compileCss } from '../select/css.ts';
import { decodeText } from '../documents/decode.ts';
import type { DocumentInput } from '../documents/open.ts';
import { isHidden, textContent, type Tree, type TreeNode } from '../tree/tree.ts';
import {
  DEFAULT_LIMITS,
  type CrawlPlan,
  type AuthPrompt,
  type PageResult,
  type PageType,
} from './crawl-plan.ts';
import { RowMerger } from './row-merger.ts';

const PASSWORD = compileCss('input[type=password i]');
const CHALLENGE = compileCss(
  '#challenge-form, #challenge-running, #px-captcha, .g-recaptcha, .h-captcha, .cf-turnstile, ' +
    'form[action*=captcha i], iframe[src*=captcha i], input[autocomplete=one-time-code]',
);
const TITLE = compileCss('title');
const CHALLENGE_TITLE =
  /just a moment|attention required|are you a (human|robot)|verify (that )?you are|captcha/i;

/** A definition of a format without paging is a crawl of one page. */
export function crawlPlanOf({ crawlPlan: course, plan, actions, ready }: Definition): CrawlPlan {
  if (course) return course;
  const stage: PageType = {
    id: 'page',
    plan,
    render: 'auto',
    actions,
    ready,
    findLinks: () => ({ links: [], next: [] }),
  };
  return {
    allowedHosts: [],
    start: stage.id,
    pageTypes: new Map([[stage.id, stage]]),
    columns: plan.columns,
    limits: DEFAULT_LIMITS,
    follows: [],
    newMerger: () => new RowMerger({ maxItems: DEFAULT_LIMITS.maxItems, totals: [] }),
  };
}

function markupOf(node: TreeNode): string {
  const escape = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\u00a0', '&nbsp;');
  if (node.kind === 'text') return /^(script|style)$/.test(node.parent.name) ? node.text : escape(node.text);
  const attributes = node.attributes.map((part, index) =>
    index % 2 ? `="${escape(part).replaceAll('"', '&quot;')}"` : ` ${part}`,
  );
  const isVoid = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/.test(node.name);
  return `<${node.name}${attributes.join('')}>${isVoid ? '' : `${node.children.map(markupOf).join('')}</${node.name}>`}`;
}

export function findAuthPrompt(tree: Tree): AuthPrompt | undefined {
  if (PASSWORD.all(tree).some((input) => !isHidden(input))) return 'login';
  const title = TITLE.first(tree);
  return CHALLENGE.first(tree) || (title && CHALLENGE_TITLE.test(textContent(title)))
    ? 'challenge'
    : undefined;
}

/** The fields that the page has nowhere. A value that is there and cannot be read is not missing. */
function missingFields({ plan }: PageType, { facts, resolutions }: Batch): string[] {
  const found = new Set(facts.map(({ field }) => field));
  for (const { field, state } of resolutions) if (state !== 'absent') found.add(field);
  return [...new Set(plan.fields.map(({ id }) => id))].filter((id) => !found.has(id));
}

/** `document` is what the tree was read from, if it was fetched. */
export function readPage(
  definition: Definition,
  stageId: string,
  tree: Tree,
  origin: Origin,
  document?: DocumentInput,
): PageResult {
  const course = crawlPlanOf(definition);
  const stage = course.pageTypes.get(stageId)!;
  const plan = { ...definition.plan, ...stage.plan, columns: course.columns };
  const batch = extract({ plan, ref: definition.ref }, tree, origin);
  const isHtml = tree.snapshot.kind === 'html';
  const source = (): string =>
    document && isHtml ? decodeText(document.bytes, { ...document, markup: true }) : markupOf(tree.root);
  const leads = stage.findLinks(new Page(tree, origin.sourceId, batch.observedAt), batch, source);
  const fields = missingFields(stage, batch);
  // A detail page stands for its row's record, so it always has that one.
  const hasRecords = plan.records.length > 0 && !stage.isDetailPage;
  const empty = hasRecords ? !batch.records.length : plan.fields.every(({ id }) => fields.includes(id));
  const missing = fields.map((id) => `field ${id}`);
  if (stage.ready !== undefined && !compileCss(stage.ready).first(tree)) missing.push('ready');
  const gate = isHtml ? findAuthPrompt(tree) : undefined;
  // A sign-in page has a heading too, so without records to go by, any missing field casts doubt. A captcha
  // beside all that is required is more likely that of a contact form.
  const partial = !hasRecords && fields.length > 0 && (gate === 'login' || !batch.complete);
  return {
    ...leads,
    batch,
    digest: stage.control || stage.detectsRepeats ? rowsDigest(batch) : '',
    empty,
    missing: isHtml ? missing : [],
    authPrompt: gate,
    lacksContent: empty || partial,
  };
}
