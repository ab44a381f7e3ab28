// The locate and read steps: from a selector to the texts that it finds.
import { Unresolved } from '../../refusal.ts';
import { compileCss } from '../../select/css.ts';
import { compileXPath } from '../../select/xpath.ts';
import { imageAddress } from '../../tree/images.ts';
import { signIn } from '../../tables/flags.ts';
import { storesValues } from '../../tree/kind.ts';
import { MappedText, mapVisibleText } from '../../tree/mapped-text.ts';
import { partsNamed, type PartName } from '../../tree/text-parts.ts';
import type { Target } from '../../tree/path.ts';
import {
  attributeOf,
  isHidden,
  isLabel,
  textContent,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../../tree/tree.ts';
import type { Page } from '../page.ts';
import type { Locator, NoValue, TextMatch, Scope, FieldSource } from '../plan.ts';

/** The nodes that a selector finds from an element or the whole page, or the value that an XPath computes. */
export interface Finder {
  (tree: Tree, from: ElementNode | undefined): Target[] | string;
  givesNumber?: boolean;
}

/** What one found node gives: its readings, if any. */
export type Reader = (page: Page, target: Target) => TextMatch | TextMatch[] | NoValue | undefined;

export type Selector = string | { xpath: string };

export function finderOf(selector: Selector | undefined, namespaces?: Record<string, string>): Finder {
  if (selector === undefined) return (tree, from) => [{ node: from ?? tree.root }];
  if (typeof selector === 'string') {
    const css = compileCss(selector);
    return (tree, from) => css.all(tree, from).map((node) => ({ node }));
  }
  const xpath = compileXPath(selector.xpath, namespaces);
  const find: Finder = (tree, from) => xpath.evaluate(tree, from);
  find.givesNumber = xpath.givesNumber;
  return find;
}

export const findsNothing = (finders: readonly Finder[], tree: Tree, from: ElementNode): boolean =>
  finders.every((find) => find(tree, from).length === 0);

export function elementsOf(found: Target[] | string): ElementNode[] | undefined {
  if (typeof found === 'string') return undefined;
  const elements = found.flatMap(({ node, attribute }) =>
    node.kind === 'element' && attribute === undefined ? node : [],
  );
  return elements.length === found.length ? elements : undefined;
}

/** A value that no words of the page spell, such as a count. Its evidence has a place but no offset. */
export function computed(text: string, target: Target): TextMatch {
  return {
    words: { text, quotes: (start, end) => [{ wording: text.slice(start, end) }] },
    target,
    machine: true,
  };
}

export function readAll(page: Page, targets: readonly Target[], read: Reader): TextMatch[] | NoValue {
  const readings: TextMatch[] = [];
  for (const target of targets) {
    const result = read(page, target);
    if (!result) continue;
    if (Array.isArray(result)) for (const reading of result) readings.push(reading);
    else if (!('words' in result)) return result;
    else if (targets.length === 1) return [result];
    else readings.push(result);
  }
  return readings;
}

export function sourceOf(find: Finder, read: Reader): FieldSource {
  return (page, scope) => {
    const found = find(page.tree, scope?.node);
    if (typeof found !== 'string') return readAll(page, found, read);
    // A computed string may be the page's own words, which the locale then applies to.
    return [{ ...computed(found, { node: scope?.node ?? page.tree.root }), machine: find.givesNumber }];
  };
}

/** The text that a target names, exactly as it stands. Evidence offsets count in this. */
export function rawText(tree: Tree, { node, attribute, formValue }: Target): string | undefined {
  if (formValue) return tree.values.get(node.index);
  if (attribute === undefined) return textContent(node);
  return node.kind === 'element' ? attributeOf(node, attribute) : undefined;
}

/** A number or date of a spreadsheet. Its text is our reader's, which does not follow the definition's locale. */
function isSheetValue({ snapshot }: Tree, node: TreeNode): boolean {
  return (
    storesValues(snapshot.kind) && node.kind === 'element' && attributeOf(node, 'data-value') !== undefined
  );
}

export function readRaw(spacing: 'keep' | 'collapse' | 'tidy'): Reader {
  return ({ tree }, target) => {
    const text = rawText(tree, target);
    if (text === undefined) return undefined;
    const machine = target.attribute === 'content' || isSheetValue(tree, target.node);
    return { words: new MappedText(text, spacing), target, machine };
  };
}

const readKept = readRaw('keep');

export function readAttribute(name: string, read: Reader = readKept): Reader {
  return (page, { node }) => {
    if (node.kind !== 'element') return undefined;
    // HTML ignores the letter case of attribute names, but keeps that of SVG's.
    const written = page.tree.snapshot.kind === 'xml' || attributeOf(node, name) !== undefined;
    return read(page, { node, attribute: written ? name : name.toLowerCase() });
  };
}

/** An image's address, from whichever attribute holds it in this row. */
export const readImage: Reader = (_page, { node }) => {
  const found = node.kind === 'element' ? imageAddress(node) : undefined;
  if (!found) return undefined;
  const { attribute, address } = found;
  const raw = attributeOf(node as ElementNode, attribute)!;
  const start = raw.indexOf(address);
  const words = new MappedText(raw.slice(0, start + address.length), 'keep', [
    { start, end: start + address.length },
  ]);
  return { words, target: { node, attribute } };
};

function readControl(tree: Tree, node: ElementNode): TextMatch {
  const machine = /^(number|range)$/i.test(attributeOf(node, 'type') ?? '');
  return { words: new MappedText(tree.values.get(node.index)!), target: { node, formValue: true }, machine };
}

/** The one shown control in an element, as in a table cell that holds an input. */
function onlyControl(tree: Tree, element: ElementNode): ElementNode | undefined {
  const controls = tree.nodes
    .slice(element.index, element.end)
    .filter((node) => tree.values.has(node.index) && !isHidden(node));
  return controls.length === 1 ? (controls[0] as ElementNode) : undefined;
}

/** What a reader sees: the visible text, or the present value of a form control. */
export const readVisible: Reader = (page, target) => {
  const { tree } = page;
  const { node } = target;
  if (target.attribute !== undefined) return readKept(page, target);
  if (node.kind === 'element' && tree.values.has(node.index)) return readControl(tree, node);
  const words = isLabel(node) ? new MappedText(textContent(node), 'tidy') : mapVisibleText(node);
  if (isSheetValue(tree, node)) return { words, target, machine: true };
  const control = !words.text && node.kind === 'element' && tree.values.size > 0 && onlyControl(tree, node);
  return control ? readControl(tree, control) : { words, target };
};

/** One line of what a reader sees, or the words after a label. */
export function readPart(name: PartName): Reader {
  return (_page, target) => {
    const parts = partsNamed(target.node, name);
    // A label that stands twice gives two values, but several lines make one.
    const values = name.label === undefined ? [parts] : parts.map((part) => [part]);
    return values.map((only) => ({ words: mapVisibleText(target.node, 'tidy', only), target }));
  };
}

/** Yes or no: the words if there are any, or else what a checkbox, a switch or an icon's label says. */
export const readFlag: Reader = (page, target) => {
  const { node, attribute } = target;
  const isWordless = node.kind === 'element' && attribute === undefined && !mapVisibleText(node).text;
  const sign = isWordless ? signIn(page.tree, node) : undefined;
  if (sign === undefined) return readVisible(page, target);
  return sign ? { words: new MappedText(sign.text, 'tidy'), target: sign.target } : undefined;
};

/** A spreadsheet knows which day `3/4/27` is. */
export const readStoredDate: Reader = (page, target) => {
  const { node, attribute } = target;
  const isStored = attribute === undefined && !isHidden(node) && isSheetValue(page.tree, node);
  return isStored ? readKept(page, { node, attribute: 'data-value' }) : readVisible(page, target);
};

const NOT_ELEMENTS = new Unresolved(
  'not_elements',
  'The selector gives text or attributes, but a record needs elements.',
);

/** Locates records from the elements that a selector finds. A nested record never stands on its parent. */
export function locatorOf(
  find: Finder,
  scopesOf: (page: Page, elements: ElementNode[]) => (Scope | Unresolved)[],
): Locator {
  return (page, parent) => {
    const elements = elementsOf(find(page.tree, parent?.node));
    return elements
      ? scopesOf(
          page,
          elements.filter((element) => element !== parent?.node),
        )
      : [NOT_ELEMENTS];
  };
}

export function shownScopes(_page: Page, elements: ElementNode[]): Scope[] {
  return elements.filter((node) => !isHidden(node)).map((node) => ({ node }));
}
