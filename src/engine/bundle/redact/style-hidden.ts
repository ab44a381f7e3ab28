// A fetched page has no style sheets applied. What they hide is learnt from the pages that the browser drew before it.
import { attributeOf, isElement, isHidden, type ElementNode, type Tree } from '../../tree/tree.ts';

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
    return positions;
  }
}
