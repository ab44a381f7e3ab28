// Values without words: a checkbox, a switch, or an icon with a label.
import { Unresolved } from '../../refusal.ts';
import { compileCss } from '../../select/css.ts';
import { signIn } from '../../tables/flags.ts';
import { Flag } from '../../tree/snapshot.ts';
import { closest, isElement, type ElementNode } from '../../tree/tree.ts';
import { readBoolean } from '../../values/boolean.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { maxBy } from '../page-index/relations.ts';
import type { Member } from '../page-index/slots.ts';
import type { Scope } from '../selectors/field-selector.ts';
import type { Generalised } from './generalise.ts';

/** A styled checkbox draws its box beside the `input`, inside a wrapper or two. */
const MOST_WRAPPERS = 2;

const isYesOrNo = (text: string): boolean => !(readBoolean(text.trim()) instanceof Unresolved);

/** The element and the wrappers around it that show no words. */
function wordless(pageIndex: PageIndex, element: ElementNode): ElementNode[] {
  const found: ElementNode[] = [];
  for (let each: ElementNode | null = element; each && found.length <= MOST_WRAPPERS; each = each.parent) {
    if (pageIndex.textLength(each)) break;
    found.push(each);
  }
  return found;
}

/** The checkbox or labelled icon that a click means. A picture or a link is one only if its label is yes or no. */
export function iconAt(pageIndex: PageIndex, clicked: ElementNode): ElementNode | undefined {
  const start = closest(clicked, ({ parent }) => !parent || !(parent.flags & Flag.svg))!;
  const icon = wordless(pageIndex, start).find((each) => signIn(pageIndex.tree, each));
  const sign = icon && signIn(pageIndex.tree, icon)!;
  if (!sign || isYesOrNo(sign.text)) return icon;
  return /^(img|a|input|select|textarea)$/.test(start.name) ? undefined : icon;
}

/** What the icon says. */
export const iconText = (pageIndex: PageIndex, icon: ElementNode): string =>
  signIn(pageIndex.tree, icon)?.text.trim() ?? '';

/** Yes and no mostly differ in their class, so the selector is the one that finds an icon in most of the items. */
export function generaliseIcon({ pageIndex, items }: Scope, icon: ElementNode): Generalised | undefined {
  const { target, text } = signIn(pageIndex.tree, icon)!;
  const isFlag = isYesOrNo(text);
  const holder = isElement(target.node) ? target.node : icon;
  // A boolean field finds the state by itself. Any other reads the label where it stands.
  const starts = isFlag
    ? wordless(pageIndex, icon)
    : [target.attribute ? holder : closest(holder, ({ name }) => name === 'svg')!];
  const named = starts.flatMap((each) => pageIndex.anchors(each).map(({ css }) => css));
  const placed = starts.map((each) => {
    const position = each.parent!.children.filter(isElement).indexOf(each) + 1;
    return `${each.parent!.name} > ${each.name}:nth-child(${position})`;
  });
  const trials = [...named, ...placed].flatMap((selector) => {
    const css = compileCss(selector);
    const members: Member[] = [];
    for (const [row, [item]] of items.entries()) {
      const [element, second] = css.all(pageIndex.tree, item);
      const sign = element && !pageIndex.textLength(element) ? signIn(pageIndex.tree, element) : undefined;
      const isAlike =
        sign === null ||
        (sign && (isFlag ? isYesOrNo(sign.text) : sign.target.attribute === target.attribute));
      if (second || (element && !isAlike)) return [];
      if (sign) members.push({ row, element: element! });
    }
    return members.some(({ element }) => starts.includes(element)) ? { selector, members } : [];
  });
  const best = maxBy(trials, ({ members }) => members.length);
  if (!best) return undefined;
  const { selector, members } = best;
  const field: Generalised['field'] = isFlag
    ? { selector, type: 'boolean' }
    : target.attribute
      ? { selector, attribute: target.attribute }
      : { selector: `${selector} > title` };
  return { field, members, positional: placed.includes(selector) };
}
