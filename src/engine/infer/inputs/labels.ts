// What a page calls its controls.
import { attributeOf, closest, contains, isElement, isHidden, type ElementNode } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { withId } from '../../job/inputs/choices.ts';

const LONGEST_LABEL = 40;

const tidied = (words: string): string =>
  words
    .replace(/\s+/g, ' ')
    .replace(/[\s:：*]+$/, '')
    .trim();

/** The words of a label around a menu, without those of the menu. */
function wordsBeside(pageIndex: PageIndex, label: ElementNode, control: ElementNode): string {
  const parts = label.children.map((child) => {
    if (child === control) return '';
    return isElement(child) && contains(child, control)
      ? wordsBeside(pageIndex, child, control)
      : pageIndex.text(child);
  });
  return parts.join(' ');
}

/** The name that the page ties to a control or a group of them, or an empty text. */
export function labelOf(pageIndex: PageIndex, control: ElementNode): string {
  const id = attributeOf(control, 'id');
  const [namedBy] =
    attributeOf(control, 'aria-labelledby')
      ?.split(/\s+/)
      .filter((each) => each !== id) ?? [];
  const label =
    withId(pageIndex.tree, namedBy) ||
    (id && pageIndex.tagged('label').find((each) => attributeOf(each, 'for') === id && !isHidden(each))) ||
    closest(control, ({ name }) => name === 'label') ||
    control.children.filter(isElement).find(({ name }) => name === 'legend');
  const names = [
    label ? wordsBeside(pageIndex, label, control) : '',
    ...['aria-label', 'title', 'placeholder'].map((name) => pageIndex.read(control, name)),
  ];
  return names.map(tidied).find((name) => name && name.length <= LONGEST_LABEL) ?? '';
}
