// What a menu or a group of links offers on a page, and which of it is chosen.
import { groupBy } from '../../grouping.ts';
import { wantedOf, type Level } from '../../run/for-each.ts';
import { compileCss, firstShown } from '../../select/css.ts';
import { isClickable, looksDisabled } from '../../signs/controls.ts';
import { anyOf, pattern } from '../../signs/patterns.ts';
import { gridAround } from '../../signs/undrawn.ts';
import { visibleText } from '../../tree/mapped-text.ts';
import { normalise } from '../../tree/spaces.ts';
import { attributeOf, closest, contains, isElement, isHidden, textContent } from '../../tree/tree.ts';
import type { ElementNode, Tree } from '../../tree/tree.ts';

export type PageLevel = Extract<Level, { type: 'option' | 'link' }>;

export interface Choice {
  /** No other choice of its menu has it. */
  label: string;
  element: ElementNode;
  isChosen: boolean;
  /** It asks for a choice, or cannot be chosen, and so is no input. */
  isPlaceholder?: boolean;
  /** It is the present page, which a group of links often prints as plain text. */
  isText?: boolean;
  /** Where it stands, if it is loose text in `element`. */
  position?: number;
}

export interface Menu {
  /** The `select`, the list box or the button that opens one. A group of links has none. */
  control?: ElementNode;
  /** Empty while the menu is closed. */
  choices: Choice[];
  /** It draws only some of its options at a time. */
  isPartial?: boolean;
}

const ASKS = pattern(
  `^[^\\d]{0,4}?(?:${anyOf('please select choose pick bitte (?:aus)?wählen choisi\\p{L}* sélection\\p{L}* selec\\p{L}* sel?ezion\\p{L}* scegli kies выбер\\p{L}*')})(?!\\p{L})|^[-–—_.… ]*$|^[-–—].*[-–—]$|(?:…|\\.\\.\\.|wählen)$`,
);
const CURRENT_CLASS = /(?:^|[\s_-])(?<!not[-_])(?:active|current|selected|checked)(?:\s|$)/i;
const SEPARATORS = /^.*:(?= )|^[\s|·•,/–—[\]-]+|[\s|·•,/–—[\]-]+$/g;
const NO_HEIGHT = /(?:^|[;\s])height: ?0(?:px)?(?:;|$)/;
const OPTION_ROLE = /^(option|menuitem(radio)?)$/;

export const isOnPage = (level: Level): level is PageLevel =>
  level.type === 'option' || level.type === 'link';

export const elementsIn = ({ nodes }: Tree, { index, end }: ElementNode): ElementNode[] =>
  nodes.slice(index + 1, end).filter(isElement);

const hasRole = (element: ElementNode, role: RegExp): boolean =>
  role.test(attributeOf(element, 'role') ?? '');
export const withId = (tree: Tree, id: string | undefined): ElementNode | undefined =>
  id ? elementsIn(tree, tree.root).find((each) => attributeOf(each, 'id') === id) : undefined;

/** What a form sends for the option. */
export const valueOf = (option: ElementNode): string =>
  attributeOf(option, 'value') ?? normalise(textContent(option));

/** Such as the balance after an account's name. */
const LAST_AMOUNT = /(?<=\p{L}.*)[\s:(–—-]+(?:[$€£¥] ?-?[\d.,' ]*\d[.,]\d\d|[\d.,']*\d[.,]\d\d ?[$€£¥])\)?$/u;

/** Equal labels are told apart by their group, or else by their order. An amount will differ next week, so it goes. */
function withDistinctLabels(choices: Choice[]): Choice[] {
  const bare = choices.map(({ label }) => (label.length > 200 ? label : label.replace(LAST_AMOUNT, '')));
  if (new Set(bare).size === bare.length) return choices.map((each, at) => ({ ...each, label: bare[at]! }));
  for (const twins of groupBy(choices, ({ label }) => label).values()) {
    if (twins.length < 2) continue;
    const groups = twins.map(({ element }) => attributeOf(element.parent!, 'label'));
    const isGrouped = groups.every(Boolean) && new Set(groups).size === twins.length;
    for (const [at, twin] of twins.entries())
      twin.label = isGrouped ? `${groups[at]}: ${twin.label}` : at ? `${twin.label} (${at + 1})` : twin.label;
  }
  return choices;
}

export function optionsOf(tree: Tree, select: ElementNode): Choice[] {
  const options = elementsIn(tree, select).filter(({ name }) => name === 'option');
  const choices = options.map((element, at): Choice => {
    const text = normalise(textContent(element));
    const label = text || (attributeOf(element, 'label') ?? '');
    const isOff = [element, element.parent!].some(
      (each) => each !== select && attributeOf(each, 'disabled') !== undefined,
    );
    const mayAsk = /^(|0|-1)$/.test(valueOf(element)) || (!at && valueOf(element) === text);
    const isPlaceholder =
      isOff || !label || attributeOf(element, 'hidden') !== undefined || (mayAsk && ASKS.test(label));
    return { label, element, isChosen: text === tree.values.get(select.index), isPlaceholder };
  });
  // A snapshot has the chosen option's text, which does not tell two of one name apart.
  const chosen = choices.filter(({ isChosen }) => isChosen);
  const isUndecided =
    chosen.length > 1 && chosen.some(({ element }) => attributeOf(element, 'selected') !== undefined);
  if (isUndecided)
    for (const each of chosen) each.isChosen = attributeOf(each.element, 'selected') !== undefined;
  return withDistinctLabels(choices);
}

function isMarked(tree: Tree, element: ElementNode): boolean {
  const aria = ['aria-selected', 'aria-checked', 'aria-pressed', 'aria-current'].flatMap(
    (name) => attributeOf(element, name) ?? [],
  );
  if (aria.length) return aria.some((value) => value !== 'false');
  if (element.name === 'input') return tree.values.get(element.index) === 'true';
  const inner = elementsIn(tree, element).find(({ name }) => name === 'input');
  const box = element.name === 'label' ? (inner ?? withId(tree, attributeOf(element, 'for'))) : undefined;
  return box ? isMarked(tree, box) : CURRENT_CLASS.test(attributeOf(element, 'class') ?? '');
}

/** The mark may be on the list item around a link, or on the link inside an item. */
function isCurrent(tree: Tree, element: ElementNode): boolean {
  const onlyChildOf = ({ children }: ElementNode): ElementNode[] => {
    const inner = children.filter(isElement);
    return inner.length === 1 ? inner : [];
  };
  const around = element.parent && onlyChildOf(element.parent).length ? [element.parent] : [];
  return [element, ...around, ...onlyChildOf(element)].some((each) => isMarked(tree, each));
}

function textOf(tree: Tree, element: ElementNode): string {
  const id = attributeOf(element, 'id');
  const label =
    element.name === 'input' &&
    (closest(element, ({ name }) => name === 'label') ??
      (id && elementsIn(tree, tree.root).find((each) => attributeOf(each, 'for') === id)));
  const named = ['aria-label', 'title', 'value'].map((name) => attributeOf(element, name));
  return normalise(visibleText(label || element)) || (named.find(Boolean) ?? '');
}

/** A tab's count of rows is no part of its name, or next week's tab would be another input. */
function withoutCounts(tree: Tree, choices: Choice[]): Choice[] {
  const bare = choices.map(({ label, element }) => {
    const badge = elementsIn(tree, element).findLast((each) =>
      /badge|count|pill/i.test(attributeOf(each, 'class') ?? ''),
    );
    const count = badge
      ? normalise(visibleText(badge))
      : (/\((?:0|[1-9]\d{0,2}|\d{1,3},\d{3})\)$/.exec(label)?.[0] ?? '');
    return (/\d/.test(count) && label.endsWith(count) && label.slice(0, -count.length).trim()) || label;
  });
  return new Set(bare).size === bare.length
    ? choices.map((each, at) => ({ ...each, label: bare[at]! }))
    : choices;
}

/** The member that is printed as text because it is the present page, where the selector asks for links. */
function unlinkedMember(tree: Tree, members: readonly Choice[]): Choice[] {
  const [first, last] = [members[0]?.element, members.at(-1)?.element];
  if (!first?.parent || members.some(({ isChosen }) => isChosen)) return [];
  const start = members.length === 1 && first.parent.name === 'li' ? first.parent.parent! : first.parent;
  const group = closest(start, (each) => contains(each, last!))!;
  const shapeOf = (text: string): string => text.replace(/\d/g, '0');
  const shapes = new Set(members.flatMap(({ label }) => (/\d/.test(label) ? shapeOf(label) : [])));
  const found = group.children.flatMap((node): Choice[] => {
    const element = isElement(node) ? node : group;
    const label = isHidden(node) ? '' : normalise(visibleText(node)).replace(SEPARATORS, '').trim();
    const present = { label, element, isChosen: true, isText: true, position: node.index };
    if (!isElement(node)) return shapes.has(shapeOf(label)) ? [present] : [];
    const inner = [element, ...elementsIn(tree, element)];
    if (!label || label.endsWith(':') || inner.some(isClickable)) return [];
    if (members.some((member) => contains(element, member.element))) return [];
    // Bold words ahead of the first link may be the group's title.
    const isBold = inner.some(({ name }) => /^(b|strong|em)$/.test(name)) && node.index > first.index;
    return isCurrent(tree, element) || shapes.has(shapeOf(label)) || isBold ? [present] : [];
  });
  return found.length === 1 ? found : [];
}

/** Where the selector finds the items of a group, the one that holds no link while all others do is the present page. */
function withPlainMember(tree: Tree, members: Choice[]): Choice[] {
  const isLinked = ({ element }: Choice): boolean =>
    [element, ...elementsIn(tree, element)].some((each) => attributeOf(each, 'href') !== undefined);
  const plain = members.filter(({ element }) => ![element, ...elementsIn(tree, element)].some(isClickable));
  const isPresent =
    plain.length === 1 &&
    members.filter(isLinked).length === members.length - 1 &&
    members.every(({ isChosen }, at) => !isChosen || members[at] === plain[0]) &&
    members.length > 1 &&
    !plain[0]!.isPlaceholder &&
    !attributeOf(plain[0]!.element, 'role');
  return members.map((each) =>
    isPresent && each === plain[0] ? { ...each, isChosen: true, isText: true } : each,
  );
}

function membersOf(tree: Tree, elements: readonly ElementNode[]): Choice[] {
  const seen = new Set<string>();
  return elements.flatMap((element) => {
    const label = textOf(tree, element);
    const href = attributeOf(element, 'href');
    // A group may stand both above the list and under it.
    if (!label || (href && seen.size === seen.add(`${label} ${href}`).size)) return [];
    const isChosen = isCurrent(tree, element);
    const isOff = looksDisabled(element);
    return { label, element, isChosen, isPlaceholder: isOff && !isChosen, isText: isOff && isChosen };
  });
}

/** `isOpened`: the menu's button has just been pressed, so a list that nothing ties to it is its own. */
function customMenu(tree: Tree, control: ElementNode, selector: string | undefined, isOpened: boolean): Menu {
  const shown = (elements: ElementNode[]): ElementNode[] => elements.filter((each) => !isHidden(each));
  const optionsIn = (list?: ElementNode): ElementNode[] => {
    if (!list) return [];
    if (!hasRole(list, /^listbox$/) || !NO_HEIGHT.test(attributeOf(list, 'style') ?? ''))
      return shown(elementsIn(tree, list).filter((each) => hasRole(each, OPTION_ROLE)));
    // A list box of no size is for screen readers, and has only a few of the options that are drawn beside it.
    const beside = elementsIn(tree, list.parent!).filter((each) => !contains(list, each));
    return shown(beside.filter((each) => attributeOf(each, 'aria-selected') !== undefined));
  };
  const owned = [control, ...elementsIn(tree, control)]
    .flatMap((each) => attributeOf(each, 'aria-controls') ?? attributeOf(each, 'aria-owns') ?? [])
    .map((id) => withId(tree, id));
  const mayBeLoose = isOpened || attributeOf(control, 'aria-expanded') === 'true';
  const loose = mayBeLoose
    ? elementsIn(tree, tree.root).filter((each) => hasRole(each, /^(listbox|menu)$/))
    : [];
  const elements = selector
    ? shown(compileCss(selector).all(tree))
    : ([control, ...owned, ...loose.toReversed()].map(optionsIn).find(({ length }) => length) ?? []);
  const choices = membersOf(tree, elements).map((choice, at) => ({
    ...choice,
    isPlaceholder: choice.isPlaceholder || (!at && ASKS.test(choice.label) && !/\d/.test(choice.label)),
  }));
  const drawn = elements.length ? gridAround(tree, elements) : undefined;
  const isPartial =
    !!(drawn?.undrawnRows ?? drawn?.hasOwnScrollBar) ||
    elements.some((each) => Number(attributeOf(each, 'aria-setsize')) > elements.length);
  return { control, choices: withDistinctLabels(choices), isPartial };
}

/** Nothing, where the page lacks the level's control. */
export function menuOf(tree: Tree, level: PageLevel, isOpened = false): Menu | undefined {
  if (level.type === 'link') {
    const members = membersOf(
      tree,
      compileCss(level.selector)
        .all(tree)
        .filter((each) => !isHidden(each)),
    );
    const choices = [...withPlainMember(tree, members), ...unlinkedMember(tree, members)].sort(
      (a, b) => (a.position ?? a.element.index) - (b.position ?? b.element.index),
    );
    return choices.length ? { choices: withDistinctLabels(withoutCounts(tree, choices)) } : undefined;
  }
  const control = firstShown(tree, level.selector);
  if (control?.name === 'select') return { control, choices: optionsOf(tree, control) };
  return control && customMenu(tree, control, level.options, isOpened);
}

export const labelsOf = ({ choices }: Menu): string[] =>
  choices.flatMap(({ label, isPlaceholder }) => (isPlaceholder ? [] : label));

/** The labels that a run would read. A menu that is closed shows none. */
export function choicesOf(tree: Tree, level: PageLevel): string[] {
  const menu = menuOf(tree, level);
  return menu ? wantedOf(level, labelsOf(menu)) : [];
}

/** The longest of the labels that the words hold, as "Year: 2026" holds 2026. */
export const labelIn = (words: string, labels: readonly string[]): string | undefined =>
  labels.filter((label) => ` ${words} `.includes(` ${label} `)).sort((a, b) => b.length - a.length)[0];

/**
 * What the level's control says is chosen, if it says. A search box or a closed menu says it in its own words, which
 * may hold one of the `offered` labels.
 */
export function shownLabel(tree: Tree, level: Level, offered: readonly string[] = []): string | undefined {
  const wordsOf = (control?: ElementNode): string | undefined => {
    const field =
      control &&
      [control, ...elementsIn(tree, control)].find((each) => tree.values.get(each.index) && !isHidden(each));
    return control && normalise(field ? tree.values.get(field.index)! : visibleText(control));
  };
  if (level.type === 'term') return level.selector && wordsOf(firstShown(tree, level.selector));
  const menu = isOnPage(level) ? menuOf(tree, level) : undefined;
  const chosen = menu?.choices.filter(({ isChosen }) => isChosen) ?? [];
  // A mark that several have tells nothing.
  if (chosen.length) return chosen.length === 1 ? chosen[0]!.label : undefined;
  const holdsOptions = menu?.choices.some(({ element }) => menu.control && contains(menu.control, element));
  const words = holdsOptions ? undefined : wordsOf(menu?.control);
  return words && (labelIn(words, offered) ?? words);
}
