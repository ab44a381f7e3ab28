// Lines up the items of a list: a slot is the element that plays the same part in each of them.
import { groupBy } from '../../grouping.ts';
import { kindOf } from '../../values/classify.ts';
import {
  isElement,
  isHidden,
  attributeOf,
  closest,
  type ElementNode,
  type TreeNode,
} from '../../tree/tree.ts';
import { Flag } from '../../tree/snapshot.ts';
import { type Anchor } from './anchors.ts';
import { firstFrom, shareOf, siblingElement, type Item } from './relations.ts';
import { COLUMNS } from '../weights.ts';
import type { PageIndex } from './page-index.ts';
import { COST } from '../weights.ts';

export interface Member {
  row: number;
  element: ElementNode;
}

export interface Slot {
  /** In document order. */
  members: Member[];
  /** An item has any number of these, as it has tags. */
  repeats: boolean;
  children: Slot[];
}

const LEADING_LABEL = /^([\p{L}][\p{L}\p{M} .#'/-]{0,30}?) ?[:：]/u;
const UNIT = /^[\d.,\s+~-]+(\p{L}[\p{L}² ]*)/u;
const LIKE_TAGS = new Map([
  ['th', 'td'],
  ...['h2', 'h3', 'h4', 'h5', 'h6'].map((name) => [name, 'h1'] as const),
]);
const ONE_OF_A_KIND = /^(a|img|time|h\d)$/;
const TAG = /(^|[-_])(tag|chip|pill|skill|keyword)s?$/i;

const isCell = ({ name }: ElementNode): boolean => name === 'td' || name === 'th';

/** The text before an element that says what it is, as a `dt` does for its `dd`. */
export function labelBefore(pageIndex: PageIndex, element: ElementNode): ElementNode | undefined {
  const before = siblingElement(element, -1);
  if (!before || !pageIndex.textLength(before) || pageIndex.textLength(before) > COLUMNS.markedLabelLength)
    return undefined;
  const isLabel =
    /^(dt|th|label)$/.test(before.name) ||
    /[:：]$/.test(pageIndex.text(before)) ||
    pageIndex.anchors(before).some(({ name }) => /(label|key|term)$/i.test(name));
  return isLabel && (before.name !== 'th' || !siblingElement(element, 1)) ? before : undefined;
}

/** The element, or the outermost one around it that shows nothing more. */
export function wrapperOf(pageIndex: PageIndex, element: ElementNode, item: ElementNode): ElementNode {
  let wrapper = element;
  while (
    wrapper !== item &&
    wrapper.parent &&
    wrapper.parent !== item &&
    pageIndex.textLength(wrapper.parent) === pageIndex.textLength(element)
  )
    wrapper = wrapper.parent;
  return wrapper;
}

/** The two things that a box inside the item shows, such as a caption and its value, if the element is one of them. */
export function pairOf(
  pageIndex: PageIndex,
  element: ElementNode,
  item: ElementNode,
): TreeNode[] | undefined {
  const wrapper = wrapperOf(pageIndex, element, item);
  const box = wrapper === item || wrapper.parent === item ? null : wrapper.parent;
  const shown = box?.children.filter((child) => pageIndex.textLength(child));
  return shown?.length === 2 ? shown : undefined;
}

/** The first cell of a row of two, where the element is the second. */
export function cellBefore(element: ElementNode): ElementNode | undefined {
  const before =
    element.name === 'td' && !siblingElement(element, 1) ? siblingElement(element, -1) : undefined;
  return before && !siblingElement(before, -1) ? before : undefined;
}

/** What tells like siblings apart when some are missing: a label, or the unit after a number. */
function captionOf(pageIndex: PageIndex, element: ElementNode): string | undefined {
  const label = labelBefore(pageIndex, element);
  if (label) return pageIndex.text(label);
  if (isCell(element) || pageIndex.textLength(element) > 120) return undefined;
  const text = pageIndex.text(element);
  const last = element.children.findLast((child) => pageIndex.textLength(child));
  const inner = last && isElement(last) ? labelBefore(pageIndex, last) : undefined;
  const caption = inner
    ? pageIndex.text(inner)
    : (LEADING_LABEL.exec(text)?.[1] ?? UNIT.exec(text)?.[1]!.replace(/(?<=\p{L}{3})\p{L}+/gu, ''));
  // The month after a day is no unit.
  return caption !== undefined && kindOf(text) === 'date' ? undefined : caption;
}

/** What nests deeper in a record is one value. Each level takes several calls, and a page may have 1,024. */
const MAX_LEVELS = 100;

const areOnlyChildren = (members: readonly Member[]): boolean =>
  members.every(({ element }, at) => at === 0 || element.parent !== members[at - 1]!.element.parent);

/** The attribute in which an icon that is no control says what it means, such as "Overdue". */
export function iconLabel(pageIndex: PageIndex, element: ElementNode): string | undefined {
  const isIcon = element.name === 'i' || attributeOf(element, 'role') === 'img';
  const name =
    isIcon &&
    !isHidden(element) &&
    !pageIndex.textLength(element) &&
    ['aria-label', 'title'].find((each) => pageIndex.read(element, each));
  return name && !closest(element, (each) => each.name === 'a' || each.name === 'button') ? name : undefined;
}

function mayHoldValue(pageIndex: PageIndex, element: ElementNode): boolean {
  if (iconLabel(pageIndex, element)) return true;
  if (element.flags & Flag.svg) return false;
  if (pageIndex.hasContent(element) || isCell(element)) return true;
  return (
    !isHidden(element) &&
    /\d/.test(
      attributeOf(element, 'aria-label') ??
        attributeOf(element, 'title') ??
        attributeOf(element, 'content') ??
        '',
    )
  );
}

/** One slot for each part of the items: their own element first, then each sibling that belongs to them. Nothing in `skipped` gets one. */
export function alignItems(
  pageIndex: PageIndex,
  items: readonly Item[],
  skipped?: ReadonlySet<ElementNode>,
): Slot[] {
  const [from, to] = [items[0]![0]!.index, items.at(-1)!.at(-1)!.end];
  const counts = new Map<Anchor, number>();
  const countOf = (anchor: Anchor): number =>
    counts.get(anchor) ??
    counts.set(anchor, firstFrom(anchor.elements, to) - firstFrom(anchor.elements, from)).get(anchor)!;
  const kindOfAnchors = pageIndex.perAnchors((anchors) => {
    let [usual, rare] = ['', ''];
    for (const anchor of anchors) {
      if (anchor.isTag || anchor.cost === COST.state) continue;
      if (countOf(anchor) * 2 > items.length) usual += anchor.css;
      else if (!rare && anchor.cost <= COST.attribute && countOf(anchor) > 1) rare = anchor.css;
    }
    return usual || rare;
  });
  // Cells keep their order whatever they are called.
  const kindOf = ({ element }: Member): string => (isCell(element) ? '' : kindOfAnchors(element));

  let level = 0;
  const slotOf = (members: Member[]): Slot => {
    const below: Member[] = [];
    for (const { row, element } of ++level > MAX_LEVELS ? [] : members)
      for (const child of element.children)
        if (isElement(child) && !skipped?.has(child) && mayHoldValue(pageIndex, child))
          below.push({ row, element: child });
    const children = [
      ...groupBy(below, ({ element: { name } }) => LIKE_TAGS.get(name) ?? name).values(),
    ].flatMap((tagged) => {
      // The only link or heading in its place is one slot, whatever class some of them have.
      return ONE_OF_A_KIND.test(tagged[0]!.element.name) && areOnlyChildren(tagged)
        ? slotOf(tagged)
        : [...groupBy(tagged, kindOf).values()].flatMap(split);
    });
    level--;
    const repeats = members.some(({ row }, at) => row === members[at - 1]?.row);
    return {
      members,
      repeats,
      children: children.sort((one, other) => firstPosition(one) - firstPosition(other)),
    };
  };

  const split = (alike: Member[]): Slot[] => {
    if (areOnlyChildren(alike)) return [slotOf(alike)];
    const families = [...groupBy(alike, ({ element }) => element.parent).values()];
    const captioned = groupBy(alike, ({ element }) => captionOf(pageIndex, element));
    const steady = [...captioned].filter(
      ([caption, members]) =>
        caption &&
        members.length >= Math.min(2, items.length) &&
        new Set(members.map(({ row }) => row)).size === members.length,
    );
    if (steady.length && captioned.size <= 30) {
      const taken = new Set(steady.flatMap(([, members]) => members));
      const rest = alike.filter((member) => !taken.has(member));
      return [...steady.map(([, members]) => slotOf(members)), ...(rest.length ? split(rest) : [])];
    }
    const { element } = alike[0]!;
    const sizes = groupBy(families, ({ length }) => length);

    const tagged = [element, element.parent!].some((each) =>
      pageIndex.anchors(each).some(({ name }) => TAG.test(name)),
    );
    const listed = /^(a|li)$/.test(element.name) || pageIndex.anchors(element).some(({ name }) => name);
    const simple = shareOf(alike, (member) => pageIndex.textNodeCount(member.element) <= 1) > 0.8;
    if (!isCell(element) && ((listed && simple && sizes.size > 1) || tagged || families[0]!.length > 12))
      return [slotOf(alike)];
    const byOrder: Member[][] = [];
    for (const family of families)
      for (const [at, member] of family.entries()) (byOrder[at] ??= []).push(member);
    return byOrder.slice(0, 60).map((members) => slotOf(members));
  };

  const parts: Member[][] = [];
  for (const [row, item] of items.entries())
    for (const [part, element] of item.entries()) (parts[part] ??= []).push({ row, element });
  return parts.map((members) => slotOf(members));
}

function firstPosition({ members: [first] }: Slot): number {
  return firstFrom(first!.element.parent!.children, first!.element.index);
}

/** The slots and all those below them, in page order. */
export function everySlot(slots: readonly Slot[]): Slot[] {
  return slots.flatMap((slot) => [slot, ...everySlot(slot.children)]);
}
