// A click on something that is no column: a step to take first, the way to the next page, or the page's count.
import type { Action } from '../../run/actions.ts';
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { attributeOf, closest, type Tree } from '../../tree/tree.ts';
import { controlSelector, isControl } from '../selectors/control.ts';
import { maxBy } from '../page-index/relations.ts';
import { pick } from './pick.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import type { Level } from '../../run/for-each.ts';

export type ControlPurpose = 'step' | 'next' | 'more' | 'count' | 'each';

export type PickedControl = Pick<FactpinDefinition, 'paging' | 'expectedCount'> & {
  step?: Action;
  level?: Level;
};

/** A step carries its control's words as `$comment`, since a selector tells its author nothing. */
export function stepAt(tree: Tree, position: number): Action | Unresolved {
  const pageIndex = pageIndexOf(tree);
  const node = tree.nodes[position]!;
  const element = closest(node, isControl) ?? closest(node, () => true)!;
  const selector = controlSelector(tree, position);
  const isPressed = /^(button|submit|reset|image|checkbox|radio)$/.test(attributeOf(element, 'type') ?? '');
  if (element.name === 'select') return { type: 'select', selector, value: pageIndex.text(element) };
  if (/^(input|textarea)$/.test(element.name) && !isPressed) {
    const text = tree.values.get(element.index);
    if (text) return { type: 'type', selector, text };
    return new Unresolved(
      'nothing_typed',
      'Fill this field in first, then pick it. Passwords and card numbers are never recorded.',
    );
  }
  const says = [element.name === 'input' ? 'value' : undefined, 'aria-label', 'title'];
  const words = says.map((attribute) => pageIndex.read(element, attribute)).find(Boolean);
  return { type: 'click', selector, ...(words && { $comment: words.slice(0, 60) }) };
}

/** Of "1–20 of 227", the count is the greatest number. */
function countAt(tree: Tree, position: number): PickedControl | Unresolved {
  const text = pageIndexOf(tree).text(tree.nodes[position]!);
  const numbers = [...text.matchAll(/\d+(?:[.,'’ ]\d{3}(?!\d))*/g)].reverse();
  const count = maxBy(numbers, ([digits]) => Number(digits.replace(/\D/g, '')));
  if (!count)
    return new Unresolved('no_number', 'There is no number here. Pick words such as “1–20 of 227”.');
  const part = { text: count[0], near: count.index };
  const picked = pick(tree, { examples: [position], pageLevel: true, part });
  if (picked instanceof Unresolved) return picked;
  const { selector, pattern } = picked.field;
  return { expectedCount: { selector, ...(pattern && { pattern }) } };
}

export function pickControl(
  tree: Tree,
  position: number,
  purpose: Exclude<ControlPurpose, 'each'>,
): PickedControl | Unresolved {
  if (purpose === 'count') return countAt(tree, position);
  if (purpose !== 'step') return { paging: { type: purpose, selector: controlSelector(tree, position) } };
  const step = stepAt(tree, position);
  return step instanceof Unresolved ? step : { step };
}
