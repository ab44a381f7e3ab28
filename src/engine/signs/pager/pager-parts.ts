// The single things that a pager is made of: controls, page numbers, and the same without a link.
import type { Page } from '../../plan/page.ts';
import { attributeOf, isElement, textContent, type ElementNode, type TreeNode } from '../../tree/tree.ts';
import { isClickable, looksDisabled, targetUrl } from '../controls.ts';
import { meaningOfArrow, meaningOfNames, meaningOfWords, PAGE, type Meaning } from './pager-words.ts';
import { splitNames, type Surroundings } from '../surroundings.ts';
import { pattern } from '../patterns.ts';

export interface Part {
  element: ElementNode;
  /** What stands in the page: the element, or a loose text in it. */
  node: TreeNode;
  meaning?: Meaning;
  number?: number;
  /** A page may be named by its rows, as in "11–20". */
  span?: [from: number, to: number];
  /** "…", for the pages that are left out. */
  isGap?: boolean;
  /** It can be clicked, and is not disabled. */
  isUsable: boolean;
  isDisabled: boolean;
  isMarkedCurrent: boolean;
  /** Its classes give it a colour or a weight, which may be all that marks the current page. */
  isEmphasised: boolean;
  url?: URL;
}

/** A control with more letters or nodes than these is a teaser or a menu. */
const MAX_LETTERS = 60;
const MAX_NODES = 30;

const NUMBER = pattern(
  `^(?:(?:go to |current |第 ?)?(?:${PAGE})?:? ?)[[(|]? ?(\\d{1,3}(?:[,.]\\d{3})|\\d{1,6}) ?[\\])|,]?(?: ?(?:${PAGE}|\\(current\\)))?$`,
);
const SPAN = /^\[?(\d{1,6}) ?[-–] ?(\d{1,6})\]?$/;
const GAP = /^(\.{2,}|…|•••|···)$/;
const CURRENT = /(?<!\bnot? )\b(active|current|selected|this page|is on|cur)\b/;
const EMPHASIS = /highlight|primary|bold|solid|(?:^| )bg-(?!white|transparent)/;
const MAY_POINT = /next|prev|first|last|right|left/i;
const ICON_SOURCE = /^(src|href|xlink:href|icon|data-page)$/;

/** The element, and those around it that hold nothing else, as a list item does. */
function withWrappers(around: Surroundings, element: ElementNode): ElementNode[] {
  const all = [element];
  for (let outer = element.parent; outer && all.length < 4; outer = outer.parent) {
    if (outer.children.length > 5 || around.holdsRows(outer)) break;
    if (outer.children.filter(isElement).length > 1 || around.length(outer) > around.length(element)) break;
    all.push(outer);
  }
  return all;
}

/** A tooltip that labels a button stands near it. */
function labelFor({ tree }: Surroundings, element: ElementNode): TreeNode | undefined {
  const id = attributeOf(element, 'aria-labelledby');
  const near = id ? tree.nodes.slice(Math.max(element.index - MAX_NODES, 0), element.end + MAX_NODES) : [];
  return near.find(
    (each) => isElement(each) && each.end - each.index < MAX_NODES && attributeOf(each, 'id') === id,
  );
}

function meaningOf(around: Surroundings, own: ElementNode[], text: string): Meaning | undefined {
  const [element] = own as [ElementNode];
  // An icon font is given the icon's name as text.
  const isIconName = /^[a-z]+(_[a-z]+)+$/.test(text);
  // Shown words outweigh a tooltip or a class: a link with the class "next" may lead to the next article.
  if (!isIconName && /\p{L}/u.test(text) && !meaningOfWords(text)) return undefined;
  const inner = around.tree.nodes.slice(element.index + 1, element.end).filter(isElement);
  const all = [...own, ...inner];
  const labels = [
    text,
    ...all.flatMap((each) =>
      ['aria-label', 'title', 'alt', 'data-bs-original-title'].map((key) => attributeOf(each, key) ?? ''),
    ),
    // Words for screen readers may be hidden, or stand beside a bare button.
    textContent(labelFor(around, element) ?? element).trim(),
  ].filter((label) => /\p{L}/u.test(label));
  const worded = [...new Set(labels)].filter((label) => !isIconName || label !== text).map(meaningOfWords);
  const isOfOtherThing = labels.some(
    (label) => /^(next|prev(ious)?) \w/i.test(label) && !meaningOfWords(label),
  );
  const said =
    worded.find((each) => each?.by === 'page') ?? (isOfOtherThing ? undefined : worded.find(Boolean));
  if (said || isOfOtherThing) return said;
  const rel = /\b(next|prev|first|last)/i.exec(attributeOf(element, 'rel') ?? '')?.[1];
  if (rel) return meaningOfWords(rel);
  const sources = all.flatMap(({ name, attributes }) =>
    attributes.filter((_, at) => at % 2 && name !== 'a' && ICON_SOURCE.test(attributes[at - 1]!)),
  );
  const names = all.map((each) => around.names(each)).join(' ');
  const icons = [text, ...sources.map((source) => source.slice(-40).split('/').at(-1))].join(' ');
  const [named, arrow] = [meaningOfNames(`${names} ${splitNames(icons)}`), meaningOfArrow(text)];
  // "first" and "last" are also the classes of any list's ends.
  return named?.by === 'arrow' && arrow?.by === 'arrow' ? arrow : (named ?? arrow);
}

/** Scripts listen on plain elements too. A link without an address that has no class is one that was switched off. */
function isScripted([element, wrapper]: ElementNode[], meaning: Meaning | undefined): boolean {
  if (!element) return false;
  const isBareLink = element.name === 'a' && !attributeOf(element, 'class') && wrapper?.name !== 'li';
  return element.name === 'a' ? !isBareLink : !meaning && element.name === 'li';
}

function partAt(page: Page, around: Surroundings, node: TreeNode, isControl: boolean): Part | undefined {
  const element = isElement(node) ? node : node.parent;
  const text = around.text(node);
  if (!text && !isControl && !['class', 'id'].some((key) => MAY_POINT.test(attributeOf(element, key) ?? '')))
    return undefined;
  const own = isElement(node) ? withWrappers(around, node) : [];
  // A number may be said again for screen readers, as in "3 Page 3".
  const digits = NUMBER.exec(text.replace(/^(\d+) (?=\D+ \1$)/, ''))?.[1];
  const isGap = GAP.test(text);
  const [, from, to] = SPAN.exec(text) ?? [];
  const isPage = !!(digits ?? from);
  const meaning =
    isPage || isGap
      ? undefined
      : own.length
        ? meaningOf(around, own, text)
        : (meaningOfWords(text) ?? meaningOfArrow(text));
  if (!isPage && !isGap && !meaning) return undefined;
  const isDisabled = own.some(looksDisabled);
  const isMarked = (each: ElementNode): boolean =>
    ['aria-current', 'aria-selected', 'aria-pressed', 'data-active'].some(
      (key) => !/^(false)?$/.test(attributeOf(each, key) ?? ''),
    ) || CURRENT.test(splitNames((attributeOf(each, 'class') ?? '').replace(/\S*:\S*/g, '')));
  const url = isControl ? targetUrl(page, element) : undefined;
  return {
    element,
    node,
    meaning,
    number: digits ? Number(digits.replace(/\D/g, '')) : undefined,
    span: from ? [Number(from), Number(to)] : undefined,
    isGap,
    isUsable: (isControl || isScripted(own, meaning)) && !isDisabled,
    isDisabled,
    isEmphasised: isPage && own.some((each) => EMPHASIS.test(attributeOf(each, 'class') ?? '')),
    isMarkedCurrent: isPage && own.some(isMarked),
    url: url ? new URL(url) : undefined,
  };
}

/** In page order. */
export function findParts(page: Page, around: Surroundings): Part[] {
  const parts: Part[] = [];
  let passed = 0;
  for (const node of around.nodes) {
    if (node.index < passed || node.end - node.index > MAX_NODES || around.length(node) > MAX_LETTERS)
      continue;
    let isControl = false;
    if (isElement(node)) {
      isControl = isClickable(node);
      // What is no control is looked at from its innermost element that has words, or else its outermost.
      const children = node.children.filter(isElement);
      if (!isControl && (children.length > 1 || children.some((child) => around.length(child) > 0))) continue;
      const inner = page.tree.nodes.slice(node.index + 1, node.end);
      const isOwnControl = node.name === 'a' || node.name === 'button';
      if (!isOwnControl && inner.some((each) => isElement(each) && isClickable(each))) continue;
      const isMixed = (): boolean =>
        inner.filter((each) => !isElement(each) && around.length(each) > 0).length > 1 ||
        [node, ...inner].some(({ index }) => page.tree.values.has(index));
      if (!isControl && isMixed()) continue;
      passed = node.end;
    }
    const part = partAt(page, around, node, isControl);
    if (part) parts.push(part);
  }
  const size = parts.reduce((most, { span }) => Math.max(most, span ? span[1] - span[0] + 1 : 0), 0);
  for (const part of parts)
    if (part.span && part.span[0] % size === 1) part.number = Math.ceil(part.span[0] / size);
  // Pages may also be named by the rows before them: 0, 10, 20.
  const numbered = parts.filter(({ number }) => number !== undefined);
  const step = numbered[0]?.number === 0 ? numbered[1]?.number : undefined;
  const isByOffset =
    step && step >= around.rows.length && numbered.every(({ number }) => number! % step === 0);
  for (const part of isByOffset ? numbered : []) part.number = part.number! / step! + 1;
  return parts.filter(({ span, number }) => !span || number);
}
