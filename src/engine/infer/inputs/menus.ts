// The controls that choose among lists: menus, tabs, radio buttons and groups of links.
import { elementsIn, withId } from '../../job/inputs/choices.ts';
import { isClickable } from '../../signs/controls.ts';
import { roleOf } from '../../tables/grid.ts';
import { attributeOf, closest, contains, isElement, isHidden, type ElementNode } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { commonAncestor, countIn, siblingElement } from '../page-index/relations.ts';
import { controlSelector } from '../selectors/control.ts';
import { selectorFor } from '../selectors/record-selector.ts';
import { compileCss } from '../../select/css.ts';

export interface PageMenu {
  type: 'option' | 'link';
  /** The menu itself, the button that opens it, or the element around a group. */
  element: ElementNode;
  /** They may be hidden, or not be in the page until the menu is opened. */
  members: ElementNode[];
}

/** A group's links stand at most this far below the element that holds them all. */
const MAX_DEPTH = 4;
/** In letters: the label of a link that chooses a list, and all of a group that is clicked between its links. */
const LETTERS = { label: 60, group: 300 };

const isRadio = (element: ElementNode): boolean => attributeOf(element, 'type') === 'radio';
const isMember = (element: ElementNode): boolean =>
  isClickable(element) || /^(tab|radio|option|menuitem\w*)$/.test(roleOf(element));

function opensMenu(element: ElementNode): boolean {
  const toggle = attributeOf(element, 'data-toggle') ?? attributeOf(element, 'data-bs-toggle');
  return (
    /^(true|menu|listbox)$/.test(attributeOf(element, 'aria-haspopup') ?? '') ||
    roleOf(element) === 'combobox' ||
    toggle === 'dropdown'
  );
}

/** Whether it is worth asking `menuAt` about the element, when a whole page is searched. */
export const isMenuPart = (pageIndex: PageIndex, element: ElementNode): boolean =>
  element.name === 'select' ||
  isRadio(element) ||
  opensMenu(element) ||
  (isMember(element) && pageIndex.textLength(element) > 0 && pageIndex.textLength(element) <= LETTERS.label);

function popupMenu(pageIndex: PageIndex, button: ElementNode): PageMenu {
  const { tree } = pageIndex;
  const id = attributeOf(button, 'aria-controls') ?? attributeOf(button, 'aria-owns');
  const popup = id ? withId(tree, id) : siblingElement(button, 1);
  return { type: 'option', element: button, members: popup ? elementsIn(tree, popup).filter(isMember) : [] };
}

function labelElementOf(pageIndex: PageIndex, control: ElementNode): ElementNode | undefined {
  const id = attributeOf(control, 'id');
  return pageIndex
    .tagged('label')
    .find((each) => contains(each, control) || (id && attributeOf(each, 'for') === id));
}

function radioGroup(pageIndex: PageIndex, radio: ElementNode): PageMenu {
  const name = attributeOf(radio, 'name');
  const radios = pageIndex
    .tagged('input')
    .filter((each) => isRadio(each) && attributeOf(each, 'name') === name);
  // A radio button that is drawn by its label is worked through it.
  const members = radios.map((each) => (isHidden(each) && labelElementOf(pageIndex, each)) || each);
  return { type: 'link', element: commonAncestor(members), members };
}

/** The links beside a link. The present page may be printed as text, and is then found by the run. */
function linkGroup(pageIndex: PageIndex, link: ElementNode): PageMenu | undefined {
  const alike = pageIndex.tagged(link.name);
  const shapeOf = (element: ElementNode): string => pageIndex.text(element).replace(/\d/g, '0');
  const controlIn = (item: ElementNode): ElementNode[] =>
    countIn(item, alike) > 1
      ? []
      : [item, ...elementsIn(pageIndex.tree, item)].filter(
          (each) => each.name === link.name && isMember(each) && !isHidden(each),
        );
  for (
    let [item, depth] = [link, 0];
    item.parent && depth < MAX_DEPTH;
    [item, depth] = [item.parent, depth + 1]
  ) {
    const items = item.parent.children
      .filter(isElement)
      .filter((each) => pageIndex.textLength(each) <= LETTERS.label);
    const members = items.flatMap(controlIn);
    const hasTwin =
      /\d/.test(pageIndex.text(link)) &&
      items.some((each) => each !== item && shapeOf(each) === shapeOf(link));
    if (members.includes(link) && (members.length > 1 || hasTwin))
      return { type: 'link', element: item.parent, members };
  }
  return undefined;
}

/** The shown elements in and around one, those of the smallest surroundings first. */
function near(pageIndex: PageIndex, element: ElementNode): ElementNode[] {
  return [element, element.parent, element.parent?.parent]
    .flatMap((around) =>
      around && pageIndex.textLength(around) <= LETTERS.group ? elementsIn(pageIndex.tree, around) : [],
    )
    .filter((each) => !isHidden(each));
}

/** The menu or group that an element is, or is a part of. */
export function menuAt(pageIndex: PageIndex, element: ElementNode): PageMenu | undefined {
  const { tree } = pageIndex;
  const label = closest(element, ({ name }) => name === 'label');
  const labelled =
    label &&
    (withId(tree, attributeOf(label, 'for')) ??
      elementsIn(tree, label).find(({ name }) => /^(select|input)$/.test(name)));
  const control = labelled ?? element;
  const select = closest(control, ({ name }) => name === 'select');
  if (select)
    return {
      type: 'option',
      element: select,
      members: elementsIn(tree, select).filter(({ name }) => name === 'option'),
    };
  if (isRadio(control)) return radioGroup(pageIndex, control);
  // A menu that can be searched shows its choice in a plain element, beside the field that opens it.
  const beside = closest(control, isMember)
    ? undefined
    : near(pageIndex, control).find((each) => opensMenu(each) || isMember(each));
  const button = closest(control, opensMenu) ?? (beside && opensMenu(beside) ? beside : undefined);
  if (button) return popupMenu(pageIndex, button);
  const list = closest(control, (each) => /^(listbox|tablist|radiogroup)$/.test(roleOf(each)));
  const members = list
    ? elementsIn(tree, list).filter((each) => /^(option|tab|radio)$/.test(roleOf(each)))
    : [];
  if (list && members.length > 1)
    return { type: roleOf(list) === 'listbox' ? 'option' : 'link', element: list, members };
  // A click on the member that is printed as text, or between two, means its group too.
  const link = closest(control, isMember) ?? near(pageIndex, control).find(isMember);
  return link && linkGroup(pageIndex, link);
}

/** By where the members stand and what they all are, since which of them is marked, and how many there are, will change. */
function groupSelector(pageIndex: PageIndex, { element, members }: PageMenu): string {
  const [first] = members as [ElementNode];
  const around = selectorFor(pageIndex, [element]).css;
  const own =
    roleOf(first) && members.every((each) => roleOf(each) === roleOf(first))
      ? `[role="${roleOf(first)}"]`
      : first.name;
  const plain = `${around} ${isRadio(first) ? 'input[type="radio"]' : own}`;
  const found = compileCss(plain).all(pageIndex.tree);
  const isExact =
    found.length === members.length || found.filter((each) => !isHidden(each)).length === members.length;
  return isExact ? plain : selectorFor(pageIndex, members).css;
}

/** How a level finds the menu. */
export function selectorsOf(pageIndex: PageIndex, menu: PageMenu): { selector: string; options?: string } {
  const { type, element, members } = menu;
  if (type === 'link') return { selector: groupSelector(pageIndex, menu) };
  // A menu's button says what is chosen, so it must not be found by its words.
  const selector =
    element.name === 'select'
      ? controlSelector(pageIndex.tree, element.index)
      : selectorFor(pageIndex, [element]).css;
  const isKnown = members.every((each) => each.name === 'option' || /^(option|menuitem)/.test(roleOf(each)));
  return isKnown
    ? { selector }
    : { selector, options: groupSelector(pageIndex, { ...menu, element: commonAncestor(members) }) };
}
