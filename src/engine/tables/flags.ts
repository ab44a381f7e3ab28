// Yes and no where a page shows them without words: as a checkbox, a switch or an icon with a label.
import type { Target } from '../tree/path.ts';
import { attributeOf, isElement, isHidden, textContent } from '../tree/tree.ts';
import type { ElementNode, Tree } from '../tree/tree.ts';

export interface Sign {
  target: Target;
  text: string;
}

const STATES = ['aria-checked', 'aria-pressed'];
const LABELS = ['alt', 'aria-label', 'title'];
/** What an icon says of a value that is neither yes nor no. */
const NO_VALUE = /^(none|null|unknown|mixed|n\/a)$/i;

const isBox = (element: ElementNode): boolean =>
  element.name === 'input' && /^(checkbox|radio)$/i.test(attributeOf(element, 'type') ?? '');

function attributeSign(elements: readonly ElementNode[], names: readonly string[]): Sign | undefined {
  for (const node of elements) {
    const attribute = names.find((name) => attributeOf(node, name)?.trim());
    if (attribute) return { target: { node, attribute }, text: attributeOf(node, attribute)! };
  }
  return undefined;
}

/** The state of the one checkbox or switch in the element. A styled one often keeps its `input` out of sight. */
export function stateIn(tree: Tree, element: ElementNode): Sign | undefined {
  const inside = tree.nodes.slice(element.index, element.end).filter(isElement);
  const boxes = inside.filter((each) => isBox(each) && tree.values.has(each.index));
  const stated = attributeSign(
    inside.filter((each) => !isHidden(each) && !isBox(each)),
    STATES,
  );
  const [box] = boxes;
  if (!box || (stated && isHidden(box))) return stated;
  if (boxes.length > 1 || isHidden(element)) return undefined;
  const isMixed = attributeOf(box, 'aria-checked') === 'mixed';
  return isMixed
    ? { target: { node: box, attribute: 'aria-checked' }, text: 'mixed' }
    : { target: { node: box, formValue: true }, text: tree.values.get(box.index)! };
}

/** The label of the innermost icon in the element that has one. */
export function labelIn(tree: Tree, element: ElementNode): Sign | undefined {
  const inside = tree.nodes.slice(element.index, element.end).filter(isElement);
  const title = inside.find(
    ({ name, parent }) => name === 'title' && parent?.name === 'svg' && !isHidden(parent),
  );
  if (title) return { target: { node: title }, text: textContent(title) };
  return attributeSign(inside.filter((each) => !isHidden(each)).reverse(), LABELS);
}

/** What an element without words says. Null if it says that there is no value. */
export function signIn(tree: Tree, element: ElementNode): Sign | null | undefined {
  const sign = stateIn(tree, element) ?? labelIn(tree, element);
  return sign && NO_VALUE.test(sign.text.trim()) ? null : sign;
}
