// Which comparison a target is held against: the largest generated page, or the median of saved ones.
import type { Comparison } from './benchmark.ts';
import { ORDER_SELECTORS, type BenchPage } from './pages.ts';

export interface Targets {
  generated: number;
  saved: number;
}

/** `comparisons` has one for each page. Of an even number, the slower of the middle two counts. */
export function againstTarget(
  subject: string,
  pages: readonly BenchPage[],
  comparisons: readonly Comparison[],
  targets?: Targets,
): Comparison {
  const isGenerated = pages[0]!.fields === ORDER_SELECTORS.fields;
  const byRatio = comparisons.toSorted((a, b) => a.measured / a.against - b.measured / b.against);
  const { measured, against } = isGenerated ? comparisons.at(-1)! : byRatio[byRatio.length >> 1]!;
  const note = isGenerated ? pages.at(-1)!.name : `the median of ${pages.length} pages`;
  return { subject, measured, against, target: targets?.[isGenerated ? 'generated' : 'saved'], note };
}
