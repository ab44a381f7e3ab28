// Whether the pages of a run show that the list has been read from its start to its end.
import { numberAfter } from '../addresses.ts';
import type { Filters } from '../signs/filters.ts';
import type { DataSigns } from '../signs/data.ts';
import { figure } from '../wording.ts';
import type { Signs } from '../signs/signs.ts';
import type { PageResult, RunPlan, Visit } from './crawl-plan.ts';
import type { Issue } from './run.ts';
import type { Findings } from './verdict.ts';

/** What the verdict needs of one view of the list. */
export interface ListView {
  visit: number;
  url: string;
  signs?: Signs;
  /** The definition's own paging leads on from here. `maybe` is for scrolling and page numbers, which show no end. */
  leadsOn?: 'yes' | 'maybe';
  hasDetailLinks: boolean;
}

/** JSON, so that a checkpoint can hold it. */
export interface ListState {
  views: number;
  /** Those of the first view. */
  filters?: Filters;
  first?: ListView;
  last?: ListView;
  /** The highest page number that any pager has shown. */
  promisedPages: number;
  /** A page after the first has had a pager that leads back, so the last page should have one too. */
  hasLedBack?: boolean;
  /** What any view has shown to be missing, once for each code. */
  omissions: Issue[];
}

/** Omissions that only cast doubt. A workbook's filter, a narrow selector or a cell's place may well be meant. */
const MAY_BE_MEANT = new Set<string>(['hidden_rows', 'similar_rows', 'stray_cells']);

export const NO_VIEWS: ListState = { views: 0, promisedPages: 0, omissions: [] };

export function afterView(state: ListState, plan: RunPlan, visit: Visit, page: PageResult): ListState {
  const { control, numbering } = plan.pageTypes.get(visit.stage)!;
  const { signs, next, links } = page;
  const { url } = page.batch;
  const swept = signs?.grid?.sweep?.end;
  const mayGoOn =
    (control?.type === 'scroll' && !swept) ||
    (numbering && numberAfter(url, numbering, visit.number) !== undefined);
  const leadsOn =
    next.length || page.control === 'usable' || swept === 'goes_on' ? 'yes' : mayGoOn ? 'maybe' : undefined;
  const view = { visit: visit.id, url, signs, leadsOn, hasDetailLinks: links.length > 0 } as const;
  const omissions = (signs?.omissions ?? [])
    .filter(({ code }) => !state.omissions.some((known) => known.code === code))
    .map((omission) => ({ ...omission, url }));
  return {
    views: state.views + 1,
    filters: state.first ? state.filters : page.filters,
    first: state.first ?? view,
    // A page that is retried is read after those that follow it.
    last: state.last && state.last.visit > visit.id ? state.last : view,
    hasLedBack: state.hasLedBack || !!signs?.pager?.previous,
    promisedPages: Math.max(state.promisedPages, signs?.pager?.last ?? 0),
    omissions: state.omissions.concat(omissions),
  };
}

/** A Next beside no page numbers may well lead to the next order, so by itself it shows nothing. */
export function afterDetail(state: ListState, plan: RunPlan, visit: Visit, page: PageResult): ListState {
  const { pager, omissions = [] } = page.signs ?? {};
  const hasMore = pager?.more ?? (pager?.next && (pager.last ?? 1) > (pager.current ?? 1));
  const isFollowed = page.control === 'usable' || !plan.pageTypes.get(visit.stage)!.isDetailPage;
  const isShort =
    !page.control && omissions.some(({ code }) => code === 'unread_rows' || code === 'capped_list');
  const isKnown = state.omissions.some(({ code }) => code === 'unread_details');
  if (isFollowed || isKnown || !(hasMore || isShort) || plan.pageTypes.get(visit.stage)!.isOnePageWanted)
    return state;
  const message =
    'This linked page has more rows than were read. Give its "follow" a "paging", or check the one that it has.';
  return {
    ...state,
    omissions: [...state.omissions, { code: 'unread_details', message, url: page.batch.url }],
  };
}

/** Why rows may lie before the first view or after the last, if the pages show that. */
function unreadPages(
  { first, last, views, promisedPages, hasLedBack }: ListState,
  plan: RunPlan,
): Issue | undefined {
  const issue = (message: string, { url } = last!): Issue => ({ code: 'unread_pages', message, url });
  const { control, numbering } = plan.pageTypes.get(plan.start)!;
  const [before, after] = [first!.signs?.pager, last!.signs?.pager];
  const onward = after?.next ?? after?.more;
  const isPaged = !!(control ?? numbering);
  const advice = isPaged ? 'Run the definition as a crawl to get them.' : 'Read every page to get them.';
  if (plan.scope === 'page' && (last!.leadsOn === 'yes' || (last!.leadsOn && !after?.isAtEnd) || onward)) {
    const verb = last!.leadsOn === 'maybe' && !onward ? 'may have' : 'has';
    return issue(`The list ${verb} more rows than this page shows. ${advice}`);
  }
  if (onward && !isPaged)
    return {
      ...issue(`The list goes on at "${onward.label}", which was not followed. ${advice}`),
      lacksPaging: true,
    };
  // Where the run did go on from the last view, the traversal says what came of that.
  if (onward && !last!.leadsOn)
    return issue(`The list goes on at "${onward.label}", which was not followed. Check the paging.`);
  const back = before?.previous ?? before?.first;
  if (back) return issue('The list has earlier pages, which were not read. Start on its first page.', first);
  const turnsPages = control?.type === 'next' || !!numbering || views === 1;
  if (turnsPages && hasLedBack && !after && !last!.leadsOn)
    return issue(
      'The last page that was read has no pager, although those before it had. It may have been cut short.',
    );
  if (turnsPages && promisedPages > (after?.current ?? views))
    return issue(
      `The pager shows ${promisedPages} pages, but ${views} ${views === 1 ? 'was' : 'were'} read.`,
    );
  return undefined;
}

/** What proves the end of a list of which no page is known to be unread, if anything does. */
function proofOfEnd({ last }: ListState, plan: RunPlan): Findings['checks'][number] | undefined {
  const { control, numbering } = plan.pageTypes.get(plan.start)!;
  const lastPage = { code: 'last_page', message: 'The last page of the list was reached.' };
  if (last!.signs?.pager?.isAtEnd) return lastPage;
  const swept = last!.signs?.grid?.sweep?.end;
  if (swept === 'whole' && !numbering && (control?.type ?? 'scroll') === 'scroll')
    return {
      code: 'scrolled_to_end',
      message: 'The list was scrolled through all the room that it keeps for rows.',
    };
  if (swept === 'unproven' || control?.type === 'scroll' || (numbering && last!.leadsOn)) return undefined;
  if (control ?? numbering) return lastPage;
  return last!.signs && { code: 'no_sign_of_more', message: 'The page shows no sign of more rows.' };
}

/** For a list that was read from the page's own data, which only the tab can vouch for. */
function withData(findings: Findings, data: DataSigns, isCounted: boolean, url: string): Findings {
  const { checkedRows, isAsEarlier, isEndShown, goesOn } = data;
  const doubt = (code: Issue['code'], message: string): unknown =>
    findings.doubts.push({ code, message, url });
  if (!checkedRows) {
    doubt(
      'data_unchecked',
      'These rows are the page’s own data. It draws no text that they could be checked against.',
    );
    return findings;
  }
  findings.checks.push({
    code: 'data_agrees',
    message: `The rows are the page’s own data, which agrees with ${figure(checkedRows)} rows as the page draws them${isEndShown ? ', the last among them' : ''}.`,
  });
  if (isAsEarlier)
    doubt(
      'data_unchecked',
      'The tab stayed hidden, so some values were read as an earlier run saw the page draw them.',
    );
  if (goesOn || (!isCounted && !isEndShown))
    doubt('end_unproven', 'Nothing on the site shows that this is the end of the list.');
  return findings;
}

/** `isCounted` says that the site's count agrees with the rows, which outweighs any other sign of more rows. */
export function judgeEnd(state: ListState, plan: RunPlan, isCounted: boolean): Findings {
  const findings: Findings = { checks: [], doubts: [], issues: [] };
  const { first, last } = state;
  if (!first || !last) return findings;
  const { url } = last;
  for (const omission of state.omissions) {
    const { code } = omission;
    if (isCounted && /^(unread|similar)_rows$/.test(code)) continue;
    // A site that caps its list counts only what it shows. A notice that has gone by the last view was of the first.
    if (isCounted && code === 'capped_list' && !last.signs?.omissions.some((each) => each.code === code))
      continue;
    if (plan.isOnePageWanted && /^(capped_list|unread_rows|unread_section|similar_rows)$/.test(code))
      continue;
    findings[MAY_BE_MEANT.has(code) ? 'doubts' : 'issues'].push(omission);
  }
  if (plan.scope !== 'list' && last.hasDetailLinks) {
    const message =
      'The pages that the rows link to were not read. Run the definition as a crawl to get them.';
    findings.issues.push({ code: 'unread_details', message, url });
  }
  if (last.signs?.data?.goesOn && plan.scope === 'page')
    findings.issues.push({
      code: 'unread_rows',
      message: 'The page’s own data has more rows. Read every page to get them.',
      url,
    });
  if (last.signs?.data) return withData(findings, last.signs.data, isCounted, url);
  if (isCounted) return findings;
  if (plan.isOnePageWanted) {
    findings.checks.push({ code: 'one_page_wanted', message: 'The definition asks for this page alone.' });
    return findings;
  }
  const isRecording = plan.scope === 'recording';
  const unread = isRecording ? undefined : unreadPages(state, plan);
  const proof = isRecording ? undefined : proofOfEnd(state, plan);
  const message = isRecording
    ? 'You chose the pages, and the site gives no count that they agree with.'
    : 'Nothing on the site shows that this is the end of the list.';
  if (unread) findings.issues.push(unread);
  else if (proof) findings.checks.push(proof);
  else findings.doubts.push({ code: 'end_unproven', message, url });
  return findings;
}
