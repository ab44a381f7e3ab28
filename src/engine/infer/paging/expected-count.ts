// A lasting selector and pattern for the count that a page prints.
import { toCount, type FoundCount } from '../../signs/count/count-words.ts';
import { compilePattern, escapePattern } from '../../values/patterns/pattern.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { plainSteps, selectorFor } from '../selectors/record-selector.ts';

/** A longer element holds other things too, whose numbers may one day fit the pattern. */
const MAX_LETTERS = 200;

/** Digits may be grouped by a space, unless that would take in a page number that stands before the count. */
const VALUES = ["(?<value>\\d+(?:[.,' ]\\d{3})*)", "(?<value>\\d+(?:[.,']\\d{3})*)"];

/** The words beside the number, each with a pattern that finds the number by them. */
function patternsFor({ text, at }: FoundCount): { word: string; pattern: string }[] {
  const [, before, gap = ''] = /(\p{L}+|\/)([ :(]*)$/u.exec(text.slice(0, at)) ?? [];
  // Without its plural ending, so that "1 result" fits too.
  const after = /^[\d.,'’\u202f]+ ?(\p{L}+?)(?:(?<=\p{L}{4})(?:ies|s|e|en))?(?!\p{L})/u.exec(
    text.slice(at),
  )?.[1];
  const isRange = /\d/.test(text.slice(0, at));
  return VALUES.flatMap((value) => {
    const byBefore = before
      ? { word: before, pattern: `/${escapePattern(before)}${gap.trim() ? '[ :(]*' : ' ?'}${value}/u` }
      : [];
    const byAfter = after ? { word: after, pattern: `/${value} ?${escapePattern(after)}/u` } : [];
    const enclosed = /\( ?$/.test(text.slice(0, at)) ? { word: '(', pattern: `/\\( ?${value}/u` } : [];
    return (isRange ? [byBefore, byAfter, enclosed] : [byAfter, enclosed, byBefore]).flat();
  });
}

/** Nothing, where only its position tells the element: each run then finds the count anew. */
export function expectedCountFor(
  pageIndex: PageIndex,
  count: FoundCount,
): { selector: string; pattern: string } | undefined {
  const { element, total } = count;
  if (pageIndex.textLength(element) > MAX_LETTERS) return undefined;
  const text = pageIndex.text(element);
  const fitting = patternsFor(count).find(({ pattern }) => {
    const [only, other] = compilePattern(pattern).captures(text);
    return only && !other && toCount(text.slice(only.start, only.end)) === total;
  });
  if (!fitting) return undefined;
  const byWord = { anchors: [pageIndex.index.tag(element.name)], contains: fitting.word };
  const { css, path, elements } = selectorFor(
    pageIndex,
    [element],
    [...plainSteps(pageIndex, [element]), byWord],
  );
  const isLasting = elements.length === 1 && !path.some(({ nth }) => nth);
  return isLasting ? { selector: css, pattern: fitting.pattern } : undefined;
}
