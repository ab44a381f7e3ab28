/** What one pass over a tree learns, so that any later question about a subtree is a subtraction. */
import { perTree } from '../../select/per-tree.ts';
import { Flag } from '../../tree/snapshot.ts';
import {
  attributeOf,
  isElement,
  isHidden,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../../tree/tree.ts';
import { imageAddress } from '../../tree/images.ts';
import { MappedText, mapVisibleText, visibleText } from '../../tree/mapped-text.ts';
import { partsNamed, type PartName } from '../../tree/text-parts.ts';
import { firstFrom } from './relations.ts';
import { AnchorIndex, type Anchor } from './anchors.ts';

/** Longer texts are all alike to us, and counting their letters would take most of the time. */
const MAX_COUNTED = 400;

function shownLength(raw: string): number {
  const text = raw.trim();
  if (text.length > MAX_COUNTED) return Math.round(text.length * 0.8);
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    // A Chinese, Japanese or Korean character says as much as about two letters.
    if (code > 32 && code !== 0xa0 && code !== 0x200b) length += code >= 0x2e80 ? 2 : 1;
  }
  return length;
}

export class PageIndex {
  readonly tree: Tree;
  /** The page's main heading. */
  readonly heading: ElementNode | undefined;
  readonly index = new AnchorIndex();
  readonly #anchors: (readonly Anchor[] | undefined)[] = [];
  readonly #texts: (string | undefined)[];
  readonly #parts = new Map<ElementNode, Map<string, string>>();
  /** The parent of each text that is shown. */
  readonly #holders: ElementNode[] = [];
  // Running totals before each position.
  readonly #textLength: Int32Array;
  readonly #textNodeCount: Int32Array;
  readonly #media: Int32Array;

  constructor(tree: Tree) {
    this.tree = tree;
    const size = tree.nodes.length + 1;
    [this.#textLength, this.#textNodeCount, this.#media] = [
      new Int32Array(size),
      new Int32Array(size),
      new Int32Array(size),
    ];
    this.#texts = tree.nodes.map(() => undefined);
    let [textLength, textNodeCount, media] = [0, 0, 0];
    for (const node of tree.nodes) {
      if (node.kind === 'element') {
        this.#anchors.push(this.index.add(node));
        if (!isHidden(node) && (node.name === 'img' || node.name === 'a' || tree.values.has(node.index)))
          media++;
      } else {
        this.#anchors.push(undefined);
        const length = isHidden(node) ? 0 : shownLength(node.text);
        textLength += length;
        if (length) textNodeCount = this.#holders.push(node.parent);
      }
      this.#textLength[node.index + 1] = textLength;
      this.#textNodeCount[node.index + 1] = textNodeCount;
      this.#media[node.index + 1] = media;
    }
    this.heading = this.tagged('h1').find((each) => this.textLength(each));
  }

  /** The cheapest first. */
  anchors(element: ElementNode): readonly Anchor[] {
    return this.#anchors[element.index]!;
  }

  /** Asks once for all the elements that have the same anchors. */
  perAnchors<Answer>(ask: (anchors: readonly Anchor[]) => Answer): (element: ElementNode) => Answer {
    const answers = new Map<readonly Anchor[], Answer>();
    return (element) => {
      const anchors = this.anchors(element);
      return answers.get(anchors) ?? answers.set(anchors, ask(anchors)).get(anchors)!;
    };
  }

  /** How much text is shown. */
  textLength(node: TreeNode): number {
    return this.#textLength[node.end]! - this.#textLength[node.index]!;
  }

  /** How much text is shown after one node and before a later one. */
  textLengthBetween(earlier: TreeNode, later: TreeNode): number {
    return this.#textLength[later.index]! - this.#textLength[earlier.end]!;
  }

  /** How many text nodes are shown. */
  textNodeCount(node: TreeNode): number {
    return this.#textNodeCount[node.end]! - this.#textNodeCount[node.index]!;
  }

  /** Whether text, a link, an image or a form control is shown. */
  hasContent(node: TreeNode): boolean {
    return this.textLength(node) > 0 || this.#media[node.end]! > this.#media[node.index]!;
  }

  /** What a field without an attribute reads. */
  text(node: TreeNode): string {
    return (this.#texts[node.index] ??= this.#textOf(node));
  }

  #textOf(node: TreeNode): string {
    const value = this.tree.values.get(node.index);
    if (value !== undefined || !this.textLength(node)) return value ?? '';
    // Trimmed beforehand, most texts need no further tidying.
    if (!isElement(node)) return new MappedText(node.text.trim(), 'tidy').text;
    return this.textNodeCount(node) === 1
      ? this.text(node.children.find((child) => this.textLength(child))!)
      : visibleText(node);
  }

  /**
   * For each of the first texts in the element, a number for the kind of element that holds it. Like items have
   * the same kinds, however they are wrapped.
   */
  textKinds(element: ElementNode, most = 40): number[] {
    const kinds: number[] = [];
    const [from, to] = [this.#textNodeCount[element.index]!, this.#textNodeCount[element.end]!];
    for (let at = from; at < to && at < from + most; at++) {
      const holder = this.#holders[at]!;
      // Old tables put their stripes on the cells.
      const lead = this.anchors(holder).find(
        ({ elements, isTag }) => isTag || (elements.length > 2 && holder.name !== 'td'),
      )!;
      kinds.push(lead.number * 4096 + this.index.tag(holder.parent?.name ?? '').number);
    }
    return kinds;
  }

  read(element: ElementNode, attribute?: string): string {
    if (attribute === 'src' && element.name === 'img') return imageAddress(element)?.address ?? '';
    return attribute ? (attributeOf(element, attribute)?.trim() ?? '') : this.text(element);
  }

  /** What a field with `line` or `label` reads. */
  part(element: ElementNode, name: PartName): string {
    const known = this.#parts.get(element) ?? this.#parts.set(element, new Map()).get(element)!;
    const key = `${name.line} ${name.label} ${name.except?.join()}`;
    if (!known.has(key)) {
      const parts = partsNamed(element, name).slice(0, name.label ? 1 : undefined);
      const [only, second] = parts.flatMap(({ nodes }) => nodes);
      const isOneText = only && !second && parts[0]!.end - parts[0]!.start === only.text.length;
      known.set(key, isOneText ? this.text(only) : only ? mapVisibleText(element, 'tidy', parts).text : '');
    }
    return known.get(key)!;
  }

  /** The header row that stands right before a table's first row in a table of its own, to stay in view. */
  headerAbove(row: ElementNode): ElementNode | undefined {
    const rows = this.tagged('tr');
    const before = rows[firstFrom(rows, row.index) - 1];
    const isApart = before?.parent!.name === 'thead' && before.parent!.parent !== row.parent!.parent;
    return isApart && !this.textLengthBetween(before, row) ? before : undefined;
  }

  tagged(name: string): ElementNode[] {
    return this.index.tag(name).elements;
  }

  /** The shown elements at or below `element`, without the insides of drawings. */
  *shown(element: ElementNode): Generator<ElementNode> {
    for (let index = element.index; index < element.end;) {
      const node = this.tree.nodes[index]!;
      if (isElement(node) && !isHidden(node)) yield node;
      index = isElement(node) && node.flags & Flag.svg ? node.end : index + 1;
    }
  }
}

export const pageIndexOf = perTree((tree) => new PageIndex(tree));
