// A definition that pages or follows links, run on one page alone, must say what it left unread.
import type { Check, ResolutionInput } from '../plan/plan.ts';
import { numberAfter } from '../addresses.ts';
import type { PageType } from './crawl-plan.ts';

const unread = (code: string, what: string): ResolutionInput => ({
  field: 'page',
  ruleId: code,
  state: 'absent',
  code,
  reason: `${what} Run the definition as a crawl to get them.`,
});

/** `whenWhole` runs if nothing is unread. `counted` names the record that the page's count is about. */
export function unreadCheck(
  { control, numbering, findLinks: leadsOf }: PageType,
  whenWhole?: Check,
  counted?: string,
): Check {
  return (result, page) => {
    const leads = leadsOf(page, result, () => '');
    const findings: ResolutionInput[] = [];
    const mayGoOn =
      control?.type === 'scroll' || (numbering && numberAfter(page.url, numbering) !== undefined);
    const isAll = leads.count === result.records.filter(({ name }) => name === counted).length;
    const goesOn = leads.next.length > 0 || leads.control === 'usable';
    if (!page.browsed && (goesOn || (mayGoOn && !isAll)))
      findings.push(
        unread('unread_pages', `The list ${goesOn ? 'has' : 'may have'} more rows than this page shows.`),
      );
    if (leads.links.length)
      findings.push(unread('unread_details', 'The pages that the rows link to were not read.'));
    // The count and the totals are those of all the pages.
    const isPart = page.browsed && !!(control ?? numbering);
    return findings.length || isPart ? findings : (whenWhole?.(result, page) ?? []);
  };
}
