// The one place that says whether a run is whole. The panel, exports, exit status, diffs and bundles only print it.
import type { Coverage, Drift, Issue, Run } from './run.ts';

/** A check that was made and held. */
export interface PassedCheck {
  code: string;
  message: string;
}

export interface Findings {
  checks: PassedCheck[];
  /** Why the rows cannot be proved whole, although nothing shows a fault. */
  doubts: Issue[];
  issues: Issue[];
}

export interface Verdict extends Findings {
  result: 'complete' | 'unverified' | 'incomplete';
}

export const RESULT_WORDS = {
  complete: 'Complete',
  unverified: 'Unverified',
  incomplete: 'Incomplete',
} as const satisfies Record<Verdict['result'], string>;

/** The two keys that a run has for its verdict. `complete` is false exactly where the exit status is 1. */
export interface Judged {
  verdict: Verdict;
  complete: boolean;
}

export function decideVerdict({ checks = [], doubts = [], issues = [] }: Partial<Findings>): Judged {
  const result = issues.length ? 'incomplete' : doubts.length || !checks.length ? 'unverified' : 'complete';
  return { verdict: { result, checks, doubts, issues }, complete: result !== 'incomplete' };
}

/** For a result that is made of several runs. */
export function allFindings(each: readonly Findings[]): Findings {
  return {
    checks: each.flatMap(({ checks }) => checks),
    doubts: each.flatMap(({ doubts }) => doubts),
    issues: each.flatMap(({ issues }) => issues),
  };
}

export const driftCode = (kind: Drift['kind']): `drift_${Drift['kind']}` => `drift_${kind}`;

/**
 * The verdict with this drift in place of any that it had. A column that has gone empty or constant, or has
 * changed places, is an issue. A shorter list or a fallback selector may well be right, so they only cast doubt.
 */
export function withDrift({ checks, doubts, issues }: Verdict, drift: readonly Drift[], url: string): Judged {
  const replace = (list: Issue[], kinds: Drift['kind'][]): Issue[] => [
    ...list.filter(({ code }) => !code.startsWith('drift_')),
    ...drift
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ kind, reason }) => ({ code: driftCode(kind), message: reason, url })),
  ];
  return decideVerdict({
    checks,
    doubts: replace(doubts, ['fewer_rows', 'fallback']),
    issues: replace(issues, ['empty', 'constant', 'swapped']),
  });
}

export const problemsIssue = (count: number, url: string): Issue => ({
  code: 'value_problems',
  message: `${count === 1 ? '1 value is' : `${count} values are`} missing, unreadable or in conflict.`,
  url,
});

export const NOT_SEARCHED = 'This result was made without looking for signs of more rows.';

/** For a result that came without a verdict: a run of version 1, or a bare batch. Its pages were not searched for signs of more. */
export function impliedVerdict(
  { traversal, coverage }: Pick<Run, 'traversal' | 'coverage'>,
  problemCount: number,
  url: string,
): Judged {
  const issues = [...traversal.failures, ...(coverage.failures ?? [])];
  if (problemCount) issues.push(problemsIssue(problemCount, url));
  if (coverage.verdict === 'failed' && !coverage.failures?.length)
    issues.push({ code: 'count_mismatch', message: 'The rows do not agree with the site’s count.', url });
  if (coverage.verdict === 'confirmed') return decideVerdict({ issues, checks: [countCheck(coverage)] });
  return decideVerdict({ issues, doubts: [{ code: 'end_unproven', message: NOT_SEARCHED, url }] });
}

export const countCheck = ({ expected }: Coverage): PassedCheck => ({
  code: 'count_agrees',
  message: expected === null ? 'The rows reach the earlier count.' : `The site counts ${expected} rows too.`,
});
