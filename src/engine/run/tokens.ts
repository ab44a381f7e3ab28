// A run as it may leave Factpin. The stored one keeps its tokens, so that it can be resumed and its links opened.
import { dataWithoutTokens, withoutTokens, type TokenOptions, type TokenRules } from '../address-tokens.ts';
import type { Batch } from '../plan/batch.ts';
import type { LongRun, Run } from './run.ts';
import { TokenFinder } from './token-finder.ts';

export function tokenRulesOf(...runs: Pick<LongRun, 'batches'>[]): TokenRules {
  const finder = new TokenFinder();
  for (const { batches } of runs) {
    for (const batch of batches) finder.add(batch);
    finder.endRun();
  }
  return finder.rules;
}

/** Far quicker than a walk through all of a batch, whose other texts are made from these. */
function mayHoldTokens({ url, sourceId, facts, resolutions }: Batch, options: TokenOptions): boolean {
  const hasToken = (text: string): boolean => withoutTokens(text, options) !== text;
  if (resolutions.length || hasToken(url) || hasToken(sourceId)) return true;
  return facts.some(
    ({ value, evidences }) =>
      hasToken(value) ||
      evidences.some(
        (each) =>
          (each.wording !== value && hasToken(each.wording)) || (each.url !== url && hasToken(each.url)),
      ),
  );
}

export function runWithoutTokens<Whole extends LongRun>(
  run: Whole,
  options: TokenOptions = tokenRulesOf(run),
): Whole {
  const batches = run.batches.map((whole) => {
    const { tokens: _, ...batch } = whole;
    return mayHoldTokens(batch, options) ? dataWithoutTokens(batch, options) : batch;
  });
  return { ...dataWithoutTokens({ ...run, batches: [] }, options), batches };
}

export interface KeepTokens {
  /** Leaves the sign-in tokens in the run's addresses, for a program that opens them. */
  keepTokens?: boolean;
}

/** The run as a program gets it. */
export const handedOut = (run: Run, { keepTokens }: KeepTokens): Run =>
  keepTokens ? run : runWithoutTokens(run);
