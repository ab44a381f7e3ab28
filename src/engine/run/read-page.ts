// One page of a run, read by the one evaluator, with all that it tells besides its rows.
import { decodeDocument } from '../documents/decode.ts';
import type { DocumentInput } from '../documents/open.ts';
import type { Batch } from '../plan/batch.ts';
import { extractPage, pageAt, type Origin } from '../plan/extract.ts';
import { openHeadings } from '../plan/groups.ts';
import type { Page } from '../plan/page.ts';
import { firstShown } from '../select/css.ts';
import { findAuthPrompt } from '../signs/auth-prompt.ts';
import { findBalances } from '../signs/balances.ts';
import { controlLinks } from '../signs/controls.ts';
import { findFilters } from '../signs/filters.ts';
import { findListSigns, findSigns, type Signs } from '../signs/signs.ts';
import { outerHtml } from '../tree/serialize.ts';
import type { Tree } from '../tree/tree.ts';
import type { PageLinks, PageResult, PageType, RunPlan } from './crawl-plan.ts';
import { rowsDigest } from './join/join.ts';

/** The fields that the page has nowhere. A value that is there and cannot be read is not missing. */
function missingFields({ plan }: PageType, { facts, resolutions }: Batch): string[] {
  const found = new Set<string>();
  for (const { field } of facts) found.add(field);
  for (const { field, state } of resolutions) if (state !== 'absent') found.add(field);
  return [...new Set(plan.fields.map(({ id }) => id))].filter((id) => !found.has(id));
}

/** Paging without a selector goes by the pager that the page has. */
function pagerLinks({ control }: PageType, { pager }: Signs): Partial<PageLinks> {
  if (!control || control.type === 'scroll' || control.selector !== undefined) return {};
  return controlLinks(control.type, pager?.[control.type], !!pager?.isAtEnd);
}

/** For a detail page that has a list of its own. */
function detailSigns(
  { isDetailPage }: PageType,
  { tree, innerRows }: Page,
  origin: Origin,
): Signs | undefined {
  if (!isDetailPage || !innerRows.length || tree.snapshot.kind !== 'html') return undefined;
  const { pager, omissions } = findListSigns(Object.assign(pageAt(tree, origin), { rows: innerRows }));
  return pager || omissions.length ? { pager, omissions } : undefined;
}

/** `document` is what the tree was read from, if it was fetched. The `Page` holds the tree, and should not outlive the step. */
export function readPage(
  runPlan: RunPlan,
  pageTypeId: string,
  tree: Tree,
  origin: Origin,
  document?: DocumentInput,
): { result: PageResult; page: Page } {
  const { definition, columns } = runPlan;
  const pageType = runPlan.pageTypes.get(pageTypeId)!;
  const plan = { ...definition.plan, ...pageType.plan, columns };
  const page = pageAt(tree, origin);
  const batch = extractPage({ ...definition, plan }, page, origin);
  const isHtml = tree.snapshot.kind === 'html';
  const source = (): string =>
    document && isHtml
      ? decodeDocument(document.bytes, { ...document, markup: true }).text
      : outerHtml(tree.root);
  // The other formats have their own rules for a list's end, unless they read no list at all.
  const isList = plan.records.length > 0 && !pageType.isDetailPage;
  const hasSigns = definition.ref.engine === 'factpin' ? !pageType.isDetailPage : !isList || !isHtml;
  const signs = hasSigns ? findSigns(page) : detailSigns(pageType, page, origin);

  const fields = missingFields(pageType, batch);
  const empty = isList ? !batch.records.length : plan.fields.every(({ id }) => fields.includes(id));
  const missing = fields.map((id) => `field ${id}`);
  if (pageType.ready !== undefined && !firstShown(tree, pageType.ready)) missing.push('ready');
  const authPrompt = isHtml ? findAuthPrompt(tree, empty || (!isList && fields.length > 0)) : undefined;
  // A sign-in page has a heading too, so without records to go by, any missing field casts doubt. A captcha
  // beside all that is required is more likely that of a contact form.
  const partial = !isList && fields.length > 0 && (authPrompt === 'login' || !batch.complete);
  const { omittedRows } = tree.snapshot;
  let digest: string | undefined;
  const result: PageResult = {
    ...pageType.findLinks(page, batch, source),
    ...(signs && pagerLinks(pageType, signs)),
    ...(signs?.data && { count: signs.count?.total }),
    ...(omittedRows && { omittedRows, size: batch.records.length + omittedRows }),
    batch,
    signs,
    filters: isHtml && isList ? findFilters(tree, page.rows) : tree.snapshot.data?.filters,
    balances:
      isList && columns.some(({ type }) => type === 'money' || type === 'number')
        ? findBalances(page)
        : undefined,
    isVersion1: origin.isVersion1,
    isRecognised: tree.snapshot.boxes?.some((box) => box[6]),
    openHeadings: openHeadings(plan.fields, page),
    // Most runs of one page never ask, and it costs a pass over every value.
    get digest() {
      return (digest ??= rowsDigest(batch));
    },
    empty,
    missing: isHtml ? missing : [],
    authPrompt,
    lacksContent: empty || partial,
  };
  return { result, page };
}
