// A run as it may leave Factpin. The stored one keeps its tokens, so that it can be resumed and its links opened.
import { dataWithoutTokens, namingParameters, withoutTokens } from '../address-tokens.ts';
import { groupBy } from '../grouping.ts';
import type { Batch } from '../plan/batch.ts';
import type { Run } from './run.ts';

/** The parameters that look like tokens, and are all that tells the rows' links apart. */
export function sparedIn(...runs: Pick<Run, 'batches'>[]): Set<string> {
  const columns = runs
    .flatMap(({ batches }) => batches)
    .flatMap(({ facts }) => [
      ...groupBy(
        facts.filter(({ value }) => value.includes('=')),
        ({ field }) => field,
      ).values(),
    ]);
  return new Set(columns.flatMap((facts) => namingParameters(facts.map(({ value }) => value))));
}

const hasToken = (text: string): boolean => withoutTokens(text) !== text;

/** Far quicker than a walk through all of a batch, whose other texts are made from these. */
function mayHoldTokens({ url, sourceId, facts, resolutions }: Batch): boolean {
  if (resolutions.length || hasToken(url) || hasToken(sourceId)) return true;
  return facts.some(
    ({ value, evidences }) =>
      hasToken(value) ||
      evidences.some((each) => hasToken(each.wording) || (each.url !== url && hasToken(each.url))),
  );
}

export function runWithoutTokens(run: Run, { mask = false, spared = sparedIn(run) } = {}): Run {
  const options = { mask, spared };
  const batches = run.batches.map((batch) =>
    mayHoldTokens(batch) ? dataWithoutTokens(batch, options) : batch,
  );
  return { ...dataWithoutTokens({ ...run, batches: [] }, options), batches };
}
