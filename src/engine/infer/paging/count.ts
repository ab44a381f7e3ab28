// The page's own count of a list, as in "1–20 of 227", against which a run can check that it has every row.
import { isElement, type ElementNode } from '../../tree/tree.ts';
import { compilePattern, escapePattern } from '../../values/pattern.ts';
import { maxBy } from '../page-index/relations.ts';
import { plainSteps, selectorFor } from '../selectors/record-selector.ts';
import { regionsOf } from '../page-index/regions.ts';
import type { PageIndex } from '../page-index/page-index.ts';

export interface ExpectedCount {
  selector: string;
  pattern: string;
}

const NUMBER = "\\d+(?:[.,' ]\\d{3})*";
const OF = 'out of|of|von insgesamt|von|sur|de|di|van|av|af|z|из|/';
const THINGS =
  'results?|items?|products?|jobs?|orders?|entries|records?|rows?|listings?|properties|homes|events?|topics?|threads?|matches|' +
  'ergebnisse?|treffer|artikel|produkte?|einträge|résultats?|produits?|articles?|annonces?|offres?|resultados?|productos?|' +
  'risultati|prodotti|resultaten|producten|wyników|результат\\p{L}*|товар\\p{L}*';
const RANGE = new RegExp(
  `(?:\\d ?(?:[-–—]|to|bis|à|a|tot) ?${NUMBER}|showing ${NUMBER})(?: \\p{L}+)? ?(?<word>${OF}) ?(?<total>${NUMBER})(?![\\d+])`,
  'iu',
);
const COUNTED = new RegExp(
  `(?<![\\d.,–-])(?<total>${NUMBER}) ?(?<word>(?:${THINGS})(?!\\p{L})|件|条|個|개)`,
  'iu',
);
const ANY_COUNTED = new RegExp(`^(?<total>${NUMBER}) (?<word>\\p{L}{3,})`, 'u');
const NO_TOTAL = new RegExp(
  String.raw`\b(about|around|approx\w*|over|more than|ungefähr|etwa|mehr als|über|environ|plus de|` +
    'más de|circa|per page|pro seite|par page|cart|basket|warenkorb|panier|selected|load|' +
    String.raw`show)\b|约|約`,
  'i',
);
/** How far from the list, in letters shown, a count may stand. */
const FARTHEST = 3000;

function countIn(
  pageIndex: PageIndex,
  element: ElementNode,
  rows: number,
): (Pick<ExpectedCount, 'pattern'> & { word: string; merit: number }) | undefined {
  const text = pageIndex.text(element);
  const named = pageIndex.anchors(element).some(({ name }) => /count|total/i.test(name));
  const range = RANGE.exec(text);
  const { word, total } =
    (range ?? COUNTED.exec(text) ?? (named ? ANY_COUNTED.exec(text) : null))?.groups ?? {};
  if (!word || NO_TOTAL.test(text) || Number(total!.replace(/\D/g, '')) < rows) return undefined;
  const value = `(?<value>${NUMBER})`;
  // Without its plural ending, so that "1 result" fits too.
  const stem = range ? word : word.replace(/(?<=\p{L}{4})(s|e|en)$/u, '');
  const pattern = range
    ? `/\\d(?: \\pL+)? ?${escapePattern(word)} ?${value}/u`
    : `/${value} ?${escapePattern(stem)}/u`;
  const numbers = text.match(new RegExp(`\\d ?${escapePattern(stem)}`, 'gu')) ?? [];
  return compilePattern(pattern).test(text) && numbers.length < 2
    ? { pattern, word: stem, merit: (range ? 2 : 0) + (named ? 1 : 0) }
    : undefined;
}

export function findCount(pageIndex: PageIndex, rows: readonly ElementNode[]): ExpectedCount | undefined {
  const { nodes } = pageIndex.tree;
  const [first, last] = [rows[0]!, rows.at(-1)!];
  const found = [];
  for (const node of nodes) {
    if (
      isElement(node) ||
      (node.index > first.index && node.index < last.end) ||
      !pageIndex.textLength(node) ||
      !/\d/.test(node.text)
    )
      continue;
    const distance =
      node.index < first.index
        ? pageIndex.textLengthBetween(node, first)
        : pageIndex.textLengthBetween(last, node);
    // The number is often set in bold, apart from its words.
    for (
      let element: ElementNode | null = node.parent;
      element && pageIndex.textLength(element) < 100 && distance < FARTHEST;
      element = element.parent
    ) {
      const count = countIn(pageIndex, element, rows.length);
      if (!count) continue;
      if (count.merit > 1 || distance < 100 || regionsOf(pageIndex.tree).isContent(element))
        found.push({ ...count, element, distance });
      break;
    }
  }
  const best = maxBy(found, ({ merit, distance }) => merit - distance / FARTHEST);
  if (!best) return undefined;
  const { element, word, pattern } = best;
  const steps = [
    ...plainSteps(pageIndex, [element]),
    { anchors: [pageIndex.index.tag(element.name)], contains: word },
  ];
  return { selector: selectorFor(pageIndex, [element], steps).css, pattern };
}
