// The part of a page that lies around a list's rows, where its pager and its count are looked for.
import {
  attributeOf,
  closest,
  contains,
  isElement,
  isHidden,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../tree/tree.ts';

/** How far from the rows, in letters shown, anything is looked for. */
const FARTHEST = 3000;
/** Rows of several kinds have a few gaps between them, in which a pager may stand. More gaps are part of the list. */
const MAX_GAPS = 3;
/** How near, in letters, a pager or count stands to the list that it is about. */
const BESIDE = 100;
/** The items of a menu are shorter than this on average, and those of a list of records longer. */
const RECORD_LETTERS = 20;

const LINE_LETTERS = 120;
const LINE_NODES = 80;

const NAMING = /^(class|id|name|aria-label|aria-roledescription|data-(test-?id|test|qa|cy|icon|slot|role))$/;
/** Parts of a page that have a Next, numbers or a count of their own. */
const WIDGET =
  /\b(carr?ousel|slider|slides?|slideshow|swiper|slick|splide|glide|owl|flickity|lightbox|calendar|datepicker|date picker|wizard|stepper|steps|breadcrumbs?|rating|tour|ticker|minicart|post navigation|tabs? (nav|scroll))\b/;

/** What the page's author calls the element, as words in lower case: `pageLink--next` gives "page link next". */
export function namesOf({ name, attributes }: ElementNode): string {
  let names = name.includes('-') ? name : '';
  for (let index = 0; index < attributes.length; index += 2)
    if (NAMING.test(attributes[index]!)) names += ` ${attributes[index + 1]!.slice(0, 300)}`;
  return splitNames(names);
}

export function splitNames(names: string): string {
  return names
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/[^a-z\u00c0-\u1fff]+/gi, ' ')
    .toLowerCase();
}

/** Tells the body of a table of data from that of one which lays a page out. */
function hasHeaderCells(body: ElementNode): boolean {
  const firstIn = (element?: ElementNode): ElementNode | undefined =>
    element?.children.filter(isElement).find(({ name }) => !/^(caption|colgroup)$/.test(name));
  return body.name === 'tbody' && firstIn(firstIn(firstIn(body.parent!)))?.name === 'th';
}

export const isHeading = (element: ElementNode): boolean =>
  /^(h[1-6]|caption|legend)$/.test(element.name) || attributeOf(element, 'role') === 'heading';

function lettersIn(raw: string): number {
  const text = raw.trim();
  return text.includes('  ') || text.includes('\n') ? text.replace(/\s+/g, ' ').length : text.length;
}

const shapeOf = (element: ElementNode): string =>
  `${element.name} ${attributeOf(element, 'class')?.split(' ', 1)[0] ?? ''}`;

/** A short element that shows a number, with its words. */
export interface Line {
  /** The element or, where that holds much else, one text in it. */
  node: TreeNode;
  element: ElementNode;
  text: string;
}

/** Without the lines that only repeat a shorter one among other words. */
export function innermost<Found extends Pick<Line, 'node'>>(found: readonly Found[]): Found[] {
  const sorted = found.toSorted((one, other) => one.node.index - other.node.index);
  return sorted.filter(({ node }, at) => !sorted[at + 1] || !contains(node, sorted[at + 1]!.node));
}

export class Surroundings {
  /** The shown nodes near the rows, in page order, without blank texts and the elements that hold rows. */
  readonly nodes: TreeNode[] = [];
  readonly first: ElementNode;
  readonly last: ElementNode;
  /** The letters shown before each position, not counting the rows. */
  readonly #letters: Int32Array;
  readonly #names = new Map<ElementNode, string>();
  #otherLists: ElementNode[] | undefined;
  #headings: ElementNode[] | undefined;
  #lines: Line[] | undefined;

  constructor(
    readonly tree: Tree,
    readonly rows: readonly ElementNode[],
  ) {
    [this.first, this.last] = [rows[0]!, rows.at(-1)!];
    this.#letters = new Int32Array(tree.nodes.length + 1);
    const gaps = rows.flatMap((row, at): [number, number][] => {
      const before = rows[at - 1];
      const isOtherKind = before && before.parent !== row.parent && before.name !== row.name;
      return isOtherKind ? [[before.end, row.index]] : [];
    });
    const shown: TreeNode[] = [];
    let letters = 0;
    for (const [from, to] of [
      [0, this.first.index],
      ...(gaps.length > MAX_GAPS ? [] : gaps),
      [this.last.end, tree.nodes.length],
    ] as const) {
      for (let index = from; index < to; index++) {
        const node = tree.nodes[index]!;
        this.#letters[index] = letters;
        if (node.end > to || isHidden(node)) continue;
        const length = isElement(node) ? 0 : lettersIn(node.text);
        letters += length;
        if (length || isElement(node)) shown.push(node);
      }
      this.#letters[to] = letters;
    }
    this.nodes = shown.filter((node) => this.distance(node) < FARTHEST);
  }

  /** The letters shown between a node and the rows. */
  distance(node: TreeNode): number {
    if (node.index < this.first.index) return this.between(node, this.first);
    return node.index >= this.last.end ? this.between(this.last, node) : 0;
  }

  between(earlier: TreeNode, later: TreeNode): number {
    return this.#letters[later.index]! - this.#letters[earlier.end]!;
  }

  /** The letters shown in a node that holds no rows. */
  length(node: TreeNode): number {
    return this.#letters[node.end]! - this.#letters[node.index]!;
  }

  holdsRows(element: ElementNode): boolean {
    return contains(element, this.first) || contains(element, this.last);
  }

  names(element: ElementNode): string {
    let names = this.#names.get(element);
    if (names === undefined) this.#names.set(element, (names = namesOf(element)));
    return names;
  }

  /** The nearest element at or above the node that passes the test, short of those that hold the rows too. */
  within(node: TreeNode, test: (element: ElementNode) => boolean): ElementNode | undefined {
    const found = closest(node, (element) => this.holdsRows(element) || test(element));
    return found && !this.holdsRows(found) ? found : undefined;
  }

  isNamed(node: TreeNode, names: RegExp): boolean {
    return !!this.within(node, (element) => names.test(this.names(element)));
  }

  /**
   * The shown words of an element, with the values of its fields. Texts are kept apart by a space, and a space that
   * groups digits becomes a narrow one, so that "500" beside "100" is not 500 100.
   */
  text(element: TreeNode): string {
    const parts: string[] = [];
    for (let index = element.index; index < element.end; index++) {
      const node = this.tree.nodes[index]!;
      if (isHidden(node)) continue;
      const part = isElement(node) ? this.tree.values.get(index) : node.text;
      // A box that can be ticked has "true" or "false" for its value.
      if (part && !(isElement(node) && /^(true|false)$/.test(part)))
        parts.push(part.replace(/\s+/g, ' ').replace(/(?<=\d) (?=\d{3}(?!\d))/g, '\u202f'));
    }
    return parts
      .join(' ')
      .replace(/[ \u200b\u200e\u200f]+/g, ' ')
      .trim();
  }

  get headings(): ElementNode[] {
    return (this.#headings ??= this.nodes
      .filter(isElement)
      .filter((element) => isHeading(element) && this.length(element) > 0));
  }

  /** A number is often set apart from its words, so each short element around it is a line, the innermost first. */
  get lines(): Line[] {
    if (this.#lines) return this.#lines;
    const lines: Line[] = [];
    const seen = new Set<ElementNode>();
    for (const node of this.nodes) {
      if (isElement(node) || this.length(node) > LINE_LETTERS || !/\d/.test(node.text)) continue;
      // In a pager, "230 invoices" may be loose text after the page numbers.
      let text = /[\p{L}/]/u.test(node.text) && node.parent.children.length > 1 ? this.text(node) : '';
      if (text) lines.push({ node, element: node.parent, text });
      for (
        let element: ElementNode | null = node.parent;
        element && !seen.has(element);
        element = element.parent
      ) {
        if (
          this.holdsRows(element) ||
          this.length(element) > LINE_LETTERS ||
          element.end - element.index > LINE_NODES
        ) {
          if (!text) lines.push({ node, element, text: this.text(node) });
          break;
        }
        seen.add(element);
        const inner = text;
        text = this.text(element);
        if (text !== inner) lines.push({ node: element, element, text });
      }
    }
    return (this.#lines = lines);
  }

  isInWidget(node: TreeNode): boolean {
    return !!this.within(
      node,
      (element) => /^(aside|dialog)$/.test(element.name) || WIDGET.test(this.names(element)),
    );
  }

  /** Whether the node belongs to something else than this list: a carousel, a side bar or another list. */
  isForeign(node: TreeNode): boolean {
    if (this.isInWidget(node)) return true;
    this.#otherLists ??= this.nodes.filter(isElement).filter((element) => this.#isList(element));
    const branch = this.within(node, ({ parent }) => !parent || this.holdsRows(parent));
    return this.#otherLists.some((other) => {
      if (contains(other, node) || contains(node, other))
        return contains(other, node) && hasHeaderCells(other);
      const isTogether = !!branch && contains(branch, other);
      const precedes = other.index < node.index;
      const isBeside = (precedes ? this.between(other, node) : this.between(node, other)) < BESIDE;
      if (node.index < this.first.index) {
        if (!isBeside || other.index > this.first.index) return false;
        const from = Math.max(node.end, other.end);
        return this.#hasHeading(from, this.first.index) || (isTogether && other.name === 'tbody');
      }
      if (other.index < this.last.end) return false;
      if (precedes) return isTogether || this.#hasHeading(this.last.end, other.index);
      return (
        isBeside && this.#hasHeading(this.last.end, node.end) && !this.#hasHeading(node.end, other.index)
      );
    });
  }

  #hasHeading(from: number, to: number): boolean {
    return this.headings.some(({ index }) => index >= from && index < to);
  }

  #isList(element: ElementNode): boolean {
    if (element.children.length < 2 || this.length(element) < 8) return false;
    const items = element.children.filter(isElement).filter((item) => this.length(item) > 0);
    if (element.name === 'tbody')
      return items.filter(({ children }) => children.filter(isElement).length > 1).length > 1;
    const shape = items[1] && shapeOf(items[1]);
    const alike = items.filter((item) => shapeOf(item) === shape);
    if (alike.length < 3 || /^(p|td|th|span|a|option) /.test(shape!)) return false;
    const isMenu = alike.every((item) => this.length(item) < RECORD_LETTERS);
    return !isMenu && !this.within(element, ({ name }) => /^(nav|aside|header|footer)$/.test(name));
  }
}
