// What a run says of itself, against what its pages give. It may say less: a lost page or drift leaves no trace in them.
import { GOES_ON, type SavedViews } from '../job/saved-views.ts';
import type { BuilderState, RunOutcome } from '../run/builder.ts';
import type { ListView } from '../run/list-end.ts';
import type { Coverage, Issue } from '../run/run.ts';
import { decideVerdict, RESULT_WORDS, type Judged, type Verdict } from '../run/verdict.ts';
import type { RunHead } from './format.ts';

export interface Objections {
  faults: string[];
  notes: string[];
}

/** The pages' own outcome, and that of the definition alone, on which every release agrees. */
export interface Outcomes {
  withSigns: RunOutcome;
  withoutSigns: RunOutcome;
}

const lacking = <T extends { code: string }>(wanted: T[], held: { code: string }[]): T[] =>
  wanted.filter(({ code }) => !held.some((each) => each.code === code));

/** Paging without a selector goes by the pager, which is itself a sign. */
function goesBySigns({ plan }: SavedViews): boolean {
  const { control } = plan.pageTypes.get(plan.start)!;
  return !!control && control.type !== 'scroll' && control.selector === undefined;
}

/** `state` is the builder's after the last view. */
export function outcomesOf(saved: SavedViews, state: BuilderState | undefined): Outcomes {
  const withSigns = saved.outcome();
  if (!state) return { withSigns, withoutSigns: withSigns };
  const bare = (view?: ListView): ListView | undefined =>
    view && { ...view, signs: undefined, leadsOn: goesBySigns(saved) ? undefined : view.leadsOn };
  const { first, last } = state.list;
  const list = { ...state.list, first: bare(first), last: bare(last), promisedPages: 0, omissions: [] };
  saved.builder.restore({ state: { ...state, list } });
  const withoutSigns = saved.outcome();
  if (goesBySigns(saved))
    withoutSigns.verdict.issues = withoutSigns.verdict.issues.filter(
      ({ message }) => message !== GOES_ON.message,
    );
  return { withSigns, withoutSigns };
}

/** Each way in which `held` is better than `given`, as a sentence. Messages may be reworded, so only codes count. */
export function overclaims(held: Verdict, given: Verdict): string[] {
  const missing = [
    ...lacking(given.issues, held.issues),
    ...lacking(given.doubts, [...held.doubts, ...held.issues]),
  ];
  const unproved = lacking(held.checks, given.checks).map(
    ({ message }) => `They do not show this: ${message}`,
  );
  return [...new Set(missing.map(({ message }) => message)), ...unproved];
}

/** The verdict that both bear out. */
export function lowerOf(held: Verdict, given: Verdict): Judged {
  return decideVerdict({
    checks: held.checks.filter((check) => !lacking([check], given.checks).length),
    doubts: [...held.doubts, ...lacking(given.doubts, [...held.doubts, ...held.issues])],
    issues: [...held.issues, ...lacking(given.issues, held.issues)],
  });
}

/** Version 1 blanked the address of Next, and checked a count only in a crawl or on one page of our own format. */
function wasCheckedInVersion1({ code, message }: Issue, { plan }: SavedViews): boolean {
  if (code === 'count_mismatch') return plan.scope === 'page' && plan.definition.ref.engine === 'factpin';
  return code !== 'count_missing' && message !== GOES_ON.message;
}

/**
 * Releases differ in the signs of more rows that they find. Where the bundle's maker found others, a verdict is at
 * fault only for an issue that needs no sign. What else this release would say is a note.
 */
export function checkVerdict(
  held: Verdict,
  { withSigns, withoutSigns }: Outcomes,
  saved: SavedViews,
  makersSigns: 'same' | 'other' | 'none',
): Objections {
  const given = withSigns.verdict;
  const fault = (reasons: string[]): string[] =>
    reasons.length ? [`The run’s verdict is better than its pages give. ${reasons.join(' ')}`] : [];
  if (makersSigns === 'same') return { faults: fault(overclaims(held, given)), notes: [] };
  if (held.result === 'incomplete') return { faults: [], notes: [] };
  const certain = withoutSigns.verdict.issues
    .filter(({ code }) => given.issues.some((issue) => issue.code === code))
    .filter((issue) => makersSigns !== 'none' || wasCheckedInVersion1(issue, saved));
  if (certain.length) return { faults: fault(certain.map(({ message }) => message)), notes: [] };
  const isTold = ({ message }: Issue): boolean => makersSigns !== 'none' || message !== GOES_ON.message;
  const doubts = makersSigns === 'other' && held.result === 'complete' ? given.doubts : [];
  const [issues, word] = [given.issues.filter(isTold), RESULT_WORDS[given.result]];
  const reasons = [...issues, ...doubts].map(({ message }) => message).join(' ');
  const note = `Another release of Factpin made this bundle. This one would call the run ${word}. ${reasons}`;
  return { faults: [], notes: reasons ? [note] : [] };
}

/** `records` is the number of top-level records in the bundle. */
export function checkCoverage(
  run: RunHead,
  { withSigns, withoutSigns }: Outcomes,
  records: number,
): Objections {
  const [held, given] = [run.coverage, withoutSigns.coverage];
  const said = ({ verdict, observed, expected }: Coverage): string =>
    `${observed} records of ${expected ?? 'an unknown number'} (${verdict})`;
  // In version 1 only a crawl had its count here.
  const isSilent = !run.traversal.report && held.verdict === 'unconfirmed' && held.observed === records;
  if (isSilent || [given, withSigns.coverage].map(said).includes(said(held)))
    return { faults: [], notes: [] };
  // The count may have stood in a comment, which no snapshot has, or in words that this release does not take for one.
  const isUncounted = given.expected === null && held.expected !== null && given.verdict !== 'failed';
  if (isUncounted && held.observed <= given.observed)
    return {
      faults: [],
      notes: [`The site's count of ${held.expected} is not in the saved pages, and was not checked.`],
    };
  return {
    faults: [`The run says ${said(held)}, but its pages give ${said(withSigns.coverage)}.`],
    notes: [],
  };
}
