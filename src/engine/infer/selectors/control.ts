// A lasting selector for one link, button or other control: for actions and for paging.
import {
  attributeOf,
  closest,
  isElement,
  textContent,
  type ElementNode,
  type Tree,
} from '../../tree/tree.ts';
import type { PathStep } from './paths.ts';
import { plainSteps, selectorFor } from './record-selector.ts';
import { pageIndexOf, type PageIndex } from '../page-index/page-index.ts';

export function isControl(element: ElementNode): boolean {
  return (
    /^(a|button|input|select|textarea|summary|label)$/.test(element.name) ||
    /^(button|link|tab|checkbox|option|menuitem)$/.test(attributeOf(element, 'role') ?? '')
  );
}

/** The longest run of a control's words without a number in it: "Show 20 more" will soon be "Show 7 more". */
function steadyWords(text: string): string {
  // A year is a name: next January its place in the row is another's.
  const year = /^\D*\b((?:19|20)\d\d)\b/.exec(text)?.[1];
  if (year) return year;
  return text
    .split(/\p{L}/u.test(text) ? /[^\p{L}\p{M} '’-]+/u : /\d+/)
    .map((part) => part.trim())
    .reduce((longest, part) => (part.length > longest.length ? part : longest))
    .slice(0, 40);
}

/** The steps that hold a control by what it says. */
export function stepsByWords(pageIndex: PageIndex, element: ElementNode): PathStep[] {
  const tag = pageIndex.index.tag(element.name);
  const steps: PathStep[] = [];
  for (const name of [
    'aria-label',
    'title',
    'placeholder',
    ...(/submit|button|radio/.test(pageIndex.read(element, 'type')) ? ['value'] : []),
  ]) {
    const value = attributeOf(element, name);
    const words = value && steadyWords(value);
    if (words) steps.push({ anchors: [tag], attribute: { name, words, whole: words === value } });
  }
  const words = steadyWords(pageIndex.text(element));
  if (words && !pageIndex.tree.values.has(element.index) && textContent(element).includes(words))
    steps.push({ anchors: [tag], contains: words });
  return steps;
}

/** For the control at or above the node at `position`: a click often lands on an icon inside it. */
export function controlSelector(tree: Tree, position: number): string {
  const pageIndex = pageIndexOf(tree);
  const node = tree.nodes[position]!;
  const element = closest(node, isControl) ?? (isElement(node) ? node : node.parent);
  return selectorFor(
    pageIndex,
    [element],
    [...plainSteps(pageIndex, [element]), ...stepsByWords(pageIndex, element)],
  ).css;
}
