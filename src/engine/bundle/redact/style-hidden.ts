// A fetched page has no style sheets applied. What they hide is learnt from the pages that the browser drew before it.
import type { Evidence } from '../../plan/batch.ts';
import { placeEvidence } from '../../plan/spans.ts';
import {
  attributeOf,
  isElement,
  isHidden,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../../tree/tree.ts';

function marksOf(element: ElementNode): string[] {
  const id = attributeOf(element, 'id');
  const classes = attributeOf(element, 'class')?.match(/\S+/g) ?? [];
  return [...classes.map((name) => `.${name}`), ...(id ? [`#${id}`] : [])];
}

const hidesItself = (element: ElementNode): boolean =>
  attributeOf(element, 'hidden') !== undefined || /none|hidden/i.test(attributeOf(element, 'style') ?? '');

export class StyleHidden {
  /** Classes and ids that only hidden elements had on some page. */
  readonly #marks = new Set<string>();
  /** Classes and ids of elements that a drawn page showed. */
  readonly #shown = new Set<string>();

  /** Give it the pages in the order of reading. Returns the positions that count as shown here, and would not be. */
  positionsIn(tree: Tree): Set<number> {
    const elements = tree.nodes.filter(isElement);
    const shown = elements.filter((element) => !isHidden(element));
    const hidden = elements.filter(
      (element) => isHidden(element) && element.parent && !isHidden(element.parent) && !hidesItself(element),
    );
    const [shownMarks, hiddenMarks] = [new Set(shown.flatMap(marksOf)), new Set(hidden.flatMap(marksOf))];
    // A mark that hides something on this page shows that its styles were applied.
    const isUnapplied = (mark: string): boolean => this.#marks.has(mark) && !hiddenMarks.has(mark);
    const positions = new Set<number>();
    for (const element of shown) {
      if (positions.has(element.index) || !marksOf(element).some(isUnapplied)) continue;
      for (let at = element.index; at < element.end; at++) positions.add(at);
    }
    for (const mark of hiddenMarks) if (!shownMarks.has(mark)) this.#marks.add(mark);
    if (!tree.snapshot.hasUnreadStyles) for (const mark of shownMarks) this.#shown.add(mark);
    return positions;
  }

  /**
   * On a page whose style sheets were not read, any class or id may hide its element. Returns the positions under those
   * that no drawn page has shown, and that stand around neither a value nor `count`, the page's words for its number of rows.
   */
  doubtfulIn(tree: Tree, evidences: Evidence[], count = ''): number[] {
    if (!tree.snapshot.hasUnreadStyles) return [];
    const around = new Set<TreeNode>();
    const isOfCount = (node: TreeNode): boolean =>
      node.kind === 'text' && /\d/.test(node.text) && count.includes(node.text.trim().replace(/\s+/g, ' '));
    const cited = evidences.map((evidence) => placeEvidence(tree, evidence)?.target?.node);
    for (const start of [...cited, ...(count ? tree.nodes.filter(isOfCount) : [])])
      for (let node: TreeNode | null | undefined = start; node && !around.has(node); node = node.parent)
        around.add(node);
    const trusted = new Set([...around].filter(isElement).flatMap(marksOf));
    const isDoubtful = (mark: string): boolean => !trusted.has(mark) && !this.#shown.has(mark);
    const positions: number[] = [];
    for (const element of tree.nodes.filter(isElement)) {
      const isCovered = element.index <= (positions.at(-1) ?? -1);
      // Hiding the whole page or a header's row is not what style sheets do, and the values depend on both.
      if (isCovered || /^(html|body|thead|th)$/.test(element.name) || !marksOf(element).some(isDoubtful))
        continue;
      for (let at = element.index; at < element.end; at++) positions.push(at);
    }
    return positions;
  }
}
