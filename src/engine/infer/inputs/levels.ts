// The levels of `forEach` that a page has to give: the one that was clicked, and those that are offered unasked.
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import { labelsOf, menuOf, isOnPage, type PageLevel } from '../../job/inputs/choices.ts';
import { Unresolved } from '../../refusal.ts';
import { wantedOf, type Level } from '../../run/for-each.ts';
import { firstShown } from '../../select/css.ts';
import { normalise } from '../../tree/spaces.ts';
import { attributeOf, closest, contains, isElement, isHidden, textContent } from '../../tree/tree.ts';
import type { ElementNode, Tree } from '../../tree/tree.ts';
import { wordsOf } from '../page-index/class-names.ts';
import { pageIndexOf, type PageIndex } from '../page-index/page-index.ts';
import { controlSelector } from '../selectors/control.ts';
import { rowsOfRecord } from '../tables/rows.ts';
import { labelOf } from './labels.ts';
import { isMenuPart, menuAt, selectorsOf, type PageMenu } from './menus.ts';
import { overlapsOthers, subjectOf, type Subject } from './subjects.ts';
import { submitButtonOf, type SubmitButton } from './submit-button.ts';

export interface LevelOffer {
  level: PageLevel;
  subject: Subject;
  /** How many inputs it gives. */
  count: number;
}

/** What the page shows of a level. */
export interface LevelFacts {
  /** All that it offers. None for a menu that has its options only while it is open, and absent if the page lacks it. */
  labels?: string[];
  button?: SubmitButton;
}

export interface InputFacts {
  /** The outermost first. */
  offers: LevelOffer[];
  /** For each level of the definition. */
  levels: LevelFacts[];
}

const COLUMNS: Record<Subject, string> = { account: 'Account', year: 'Year', period: 'Period' };

function textsOf(pageIndex: PageIndex, { type, element, members }: PageMenu): string[] {
  // Beside a single link, the other member is printed as text.
  const items = type === 'link' && members.length === 1 ? element.children.filter(isElement) : members;
  return items.map((each) => normalise(textContent(each)) || labelOf(pageIndex, each)).filter(Boolean);
}

function namesOf(pageIndex: PageIndex, { element, members }: PageMenu): string[] {
  const named = ['name', 'id'].flatMap((name) =>
    [element, members[0] ?? element].map((each) => pageIndex.read(each, name)),
  );
  return [labelOf(pageIndex, element), ...named.map((name) => wordsOf(name).join(' '))];
}

function subjectOfMenu(pageIndex: PageIndex, menu: PageMenu): Subject | undefined {
  const isField = menu.element.name === 'select' || menu.members[0]?.name === 'input';
  return subjectOf(textsOf(pageIndex, menu), isField ? namesOf(pageIndex, menu) : []);
}

function factsOf(pageIndex: PageIndex, level: Level): LevelFacts {
  const { tree } = pageIndex;
  const control = 'selector' in level && level.selector ? firstShown(tree, level.selector) : undefined;
  if (!control) return {};
  const button = submitButtonOf(pageIndex, control);
  const shown = isOnPage(level) && menuOf(tree, level);
  if (!shown) return { button };
  const closed = !shown.choices.length && menuAt(pageIndex, control);
  return { button, labels: closed ? textsOf(pageIndex, closed) : labelsOf(shown) };
}

/** A button that may change something is left for the user to allow. */
const submitOf = ({ button }: LevelFacts): { submit?: string } =>
  button?.isHarmless ? { submit: button.selector } : {};

function levelOf(pageIndex: PageIndex, menu: PageMenu): { level: PageLevel; facts: LevelFacts } {
  const subject = subjectOfMenu(pageIndex, menu);
  const column = subject ? COLUMNS[subject] : labelOf(pageIndex, menu.element) || 'List';
  const level = { type: menu.type, column, ...selectorsOf(pageIndex, menu) };
  const facts = factsOf(pageIndex, level);
  const { labels = [] } = facts;
  const except = labels.filter((label) => overlapsOthers(label, subject));
  const hasOthers = except.length > 0 && except.length < labels.length;
  return { level: { ...level, ...submitOf(facts), ...(hasOthers && { except }) }, facts };
}

/** For a click on a menu, a tab, a link of a group or a search box. */
export function levelAt(tree: Tree, position: number): Level | Unresolved {
  const pageIndex = pageIndexOf(tree);
  const element = closest(tree.nodes[position]!, () => true)!;
  const isBox =
    element.name === 'input' &&
    /^(text|search|number|tel|email)$/.test(attributeOf(element, 'type') ?? 'text');
  if (isBox && attributeOf(element, 'readonly') === undefined) {
    const level = { type: 'term', column: 'Search', selector: controlSelector(tree, position) } as const;
    return { ...level, ...submitOf(factsOf(pageIndex, level)) };
  }
  const menu = menuAt(pageIndex, element);
  if (menu) return levelOf(pageIndex, menu).level;
  return new Unresolved(
    'no_choices',
    'There is nothing to choose here. Click a menu, a tab, one of a group of links, or a search box.',
  );
}

/** The menus and groups that stand before the list. */
function menusAbove(pageIndex: PageIndex, firstRow: ElementNode): PageMenu[] {
  const menus: PageMenu[] = [];
  const taken = new Set<ElementNode>();
  for (const element of pageIndex.tree.nodes.slice(0, firstRow.index).filter(isElement)) {
    if (taken.has(element) || !isMenuPart(pageIndex, element) || isHidden(element)) continue;
    const menu = menuAt(pageIndex, element);
    if (!menu) continue;
    for (const member of menu.members) taken.add(member).add(member.children.find(isElement) ?? member);
    const isApart = menu.members.every((each) => each.end <= firstRow.index);
    if (isApart && !menus.some((each) => each.element === menu.element)) menus.push(menu);
  }
  return menus;
}

/** Two year menus are the ends of a range, and one beside a menu of days or months is a part of a date. */
function isPartOfDate(pageIndex: PageIndex, menu: PageMenu, menus: readonly PageMenu[]): boolean {
  const around = closest(menu.element, ({ name }) => name === 'form') ?? menu.element.parent!.parent;
  return (
    menu.element.name === 'select' &&
    menus.some((other) => {
      if (other === menu || other.element.name !== 'select' || !around || !contains(around, other.element))
        return false;
      const texts = textsOf(pageIndex, other);
      return (
        subjectOf(texts) === 'year' || (texts.length >= 28 && texts.length <= 32 && texts.includes('28'))
      );
    })
  );
}

function findLevelOffers(pageIndex: PageIndex, definition: FactpinDefinition): LevelOffer[] {
  const [record] = definition.records ?? [];
  const firstRow = record && rowsOfRecord(pageIndex, record, definition.namespaces)?.scope.items[0]?.[0];
  if (!firstRow) return [];
  const menus = menusAbove(pageIndex, firstRow);
  // Of two for one subject, that nearer to the list is its own.
  const offers = new Map<string, LevelOffer>();
  for (const menu of menus) {
    const subject = subjectOfMenu(pageIndex, menu);
    if (!subject || (subject === 'year' && isPartOfDate(pageIndex, menu, menus))) continue;
    const { level, facts } = levelOf(pageIndex, menu);
    const count = wantedOf(level, facts.labels ?? []).length;
    // The menu of a form that pays or saves is no filter.
    if (count > 1 && (facts.button?.showsRows ?? true))
      offers.set(subject === 'account' ? subject : 'time', { level, subject, count });
  }
  return ['account', 'time'].flatMap((key) => offers.get(key) ?? []);
}

export function findInputFacts(tree: Tree, definition: FactpinDefinition): InputFacts {
  const pageIndex = pageIndexOf(tree);
  return {
    offers: tree.snapshot.kind === 'html' ? findLevelOffers(pageIndex, definition) : [],
    levels: (definition.forEach ?? []).map((level) => factsOf(pageIndex, level)),
  };
}
