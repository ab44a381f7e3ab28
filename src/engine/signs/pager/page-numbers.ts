// Which page a pager is on, by its numbered links, its menu of pages, or words such as "Page 2 of 9".
import {
  attributeOf,
  closest,
  isElement,
  textContent,
  type ElementNode,
  type TreeNode,
} from '../../tree/tree.ts';
import { OF, toCount, WHOLE } from '../count/count-words.ts';
import { isPageKey, pageNumberIn } from './page-address.ts';
import type { Part } from './pager-parts.ts';
import { PAGE } from './pager-words.ts';
import { innermost, type Surroundings } from '../surroundings.ts';
import { pattern } from '../patterns.ts';

export interface PageNumbers {
  /** Ascending. */
  parts: Part[];
  current?: number;
  highest: number;
}

/** The longest rising run of the numbers, if it counts up by one somewhere. Page sizes such as 10, 25, 50 do not. */
function risingRun(parts: readonly Part[]): Part[] {
  const runs: Part[][] = [];
  for (const part of parts) {
    const before = runs.at(-1)?.at(-1);
    // After Next, a number is a page size.
    if (part.meaning && before && part.meaning.by !== 'double') runs.push([]);
    if (part.number === undefined) continue;
    if (before && part.number > before.number! && isAlongside(before, part)) runs.at(-1)!.push(part);
    else runs.push([part]);
  }
  const counts = (run: Part[]): boolean =>
    run.some(({ number }, at) => number === (run[at - 1]?.number ?? NaN) + 1);
  return runs.filter(counts).sort((one, other) => other.length - one.length)[0] ?? [];
}

/** A menu of page sizes beside the numbers has another parent. */
function isAlongside({ node: one }: Part, { node: other }: Part): boolean {
  let outer = other.parent;
  for (let level = 0; outer && level < 4; level++, outer = outer.parent)
    if (outer.index <= one.index) return other.index - one.end < 12 && !/^(table|tbody)$/.test(outer.name);
  return false;
}

function currentOf(parts: readonly Part[], here: URL | null): number | undefined {
  const only = (test: (part: Part) => unknown): number | undefined => {
    const found = parts.filter(test);
    return found.length === 1 ? found[0]!.number : undefined;
  };
  const inAddress = here ? pageNumberIn(here) : undefined;
  return (
    only(({ isMarkedCurrent }) => isMarkedCurrent) ??
    only(({ isUsable }) => !isUsable) ??
    (parts.length > 2 ? only(({ url }) => !url) : undefined) ??
    only(({ url }) => url && (url.href === here?.href || pageNumberIn(url) === (inAddress ?? NaN))) ??
    (parts.length > 2 ? only(({ isEmphasised }) => isEmphasised) : undefined) ??
    // An address without a number is that of the first page, which need not be shown.
    (inAddress === undefined &&
    parts[0]!.number! <= 2 &&
    parts.every(({ url }) => url && pageNumberIn(url) !== undefined)
      ? 1
      : undefined)
  );
}

export function readNumbers(group: readonly Part[], here: URL | null): PageNumbers | undefined {
  const parts = risingRun(group);
  const lowest = parts[0]?.number;
  // Years count up too.
  if (!lowest || (lowest > 1900 && lowest < 2100)) return undefined;
  if (!parts.some(({ isUsable }) => isUsable)) {
    if (!parts.some(({ isMarkedCurrent }) => isMarkedCurrent)) return undefined;
    // Nothing in the markup shows where a script listens. Beside a marked number, the others are there to be clicked.
    for (const part of parts) part.isUsable = isElement(part.node) && !part.isDisabled;
  }
  return { parts, current: currentOf(parts, here), highest: parts.at(-1)!.number! };
}

export interface StatedPage {
  node: TreeNode;
  current: number;
  last: number;
}

const PAGE_OF = pattern(
  `(?<!(?:per|pro|par|por|/) ?)(?<!\\p{L})(?:${PAGE})[.:]? ?(${WHOLE}) ?(?:${OF}|/) ?(${WHOLE})(?![\\d+]| ?[-–])|` +
    `(?<![\\d–-] ?)(${WHOLE}) ?(?:${OF}|/) ?(${WHOLE}) ?(?:${PAGE})(?!\\p{L}|:? ?\\d| size)`,
);
const BARE_OF = pattern(
  `^(?:(?!\\p{L})\\D)*(${WHOLE})(?: \\p{L}+){0,2}? ?(?:${OF}|/) ?(${WHOLE})(?:(?!\\p{L})\\D)*$`,
);
const OPTION = pattern(`^(?:(?:${PAGE}) ?)?(\\d+)(?: ?(?:${OF}|/) ?\\d+)?$`);
const SAYS_PAGE = pattern(`(?<!\\p{L})(?:${PAGE})(?!\\p{L})`);

function pageMenu(around: Surroundings, menu: ElementNode): StatedPage | undefined {
  const numberOf = (text = ''): number => Number(OPTION.exec(text.trim())?.[1]);
  const numbers = menu.children.filter(isElement).map((option) => numberOf(textContent(option)));
  const current = numberOf(around.tree.values.get(menu.index));
  if (numbers[0] !== 1 || numbers[1] !== 2 || !current || numbers.some(Number.isNaN)) return undefined;
  const label = menu.parent && !around.holdsRows(menu.parent) && around.length(menu.parent) < 40;
  const words = `${around.names(menu)} ${around.text(label ? menu.parent! : menu)}`;
  const isOfPages = isPageKey(attributeOf(menu, 'name') ?? '') || SAYS_PAGE.test(words);
  return isOfPages && !/per page|size/i.test(words)
    ? { node: menu, current, last: numbers.at(-1)! }
    : undefined;
}

/** "Page 2 of 9" or a menu of pages. A bare "2 / 9" counts only where `isInPager` says so. */
export function findStatedPages(around: Surroundings, isInPager: (node: TreeNode) => boolean): StatedPage[] {
  const found: StatedPage[] = [];
  for (const { node, text } of around.lines) {
    const isBare = BARE_OF.test(text) && isInPager(node) && !closest(node, ({ name }) => name === 'a');
    const [current, last] = (PAGE_OF.exec(text) ?? (isBare ? BARE_OF.exec(text)! : []))
      .slice(1)
      .filter(Boolean)
      .map(toCount);
    // In a pager, "20 of 230" counts rows.
    const countsRows = isBare && current === around.rows.length && current > 1 && !PAGE_OF.test(text);
    if (current && last && current <= last && !countsRows) found.push({ node, current, last });
  }
  for (const node of around.nodes) {
    const menu = isElement(node) && node.name === 'select' && pageMenu(around, node);
    if (menu) found.push(menu);
  }
  return innermost(found);
}
