// The pager of a list. It is found anew on each page, outside the rows, and by what it says, never by position.
import { isSignOut, linkTarget } from '../../addresses.ts';
import type { Page } from '../../plan/page.ts';
import { attributeOf, closest, contains, isElement, type TreeNode } from '../../tree/tree.ts';
import type { Control } from '../controls.ts';
import { addressOf, changesSubject, hasSamePath, isPageKey, namesPage } from './page-address.ts';
import { findStatedPages, readNumbers, type StatedPage } from './page-numbers.ts';
import { controlFor, readGroup, type Group } from './pager-group.ts';
import { findParts, type Part } from './pager-parts.ts';
import { PAGER_NAME } from './pager-words.ts';
import type { Range } from '../count/range.ts';
import type { Pager } from '../signs.ts';
import type { Surroundings } from '../surroundings.ts';

/** In letters shown: between two parts of a pager, and from the rows to a control that nothing else ties to them. */
const LETTERS = { withinPager: 40, toLooseControl: 300, toMore: 300 } as const;

/** What each sign that some controls are the list's pager counts. */
const SIGN = {
  page: 3,
  word: 2,
  name: 2,
  arrow: 0.5,
  double: 0.5,
  numbers: 1.5,
  context: 2,
  near: 1,
  least: 3,
};

/** Parts are compared with each other, so a wall of icons is taken in pieces. */
const MAX_PARTS = 500;

const CHANGES =
  /\b(delete|remove|destroy|cancel|confirm|approve|checkout|pay|purchase|save|wizard|step\d*)\b/i;
const WIZARD = /\b(step|schritt|étape|paso|passo|stap|question|frage) \d+ ?(of|von|sur|de|di|van|\/) ?\d/i;

class PagerFinder {
  readonly #here: URL | null;

  constructor(
    private readonly page: Page,
    private readonly around: Surroundings,
    private readonly range: Range | undefined,
  ) {
    this.#here = addressOf(page);
  }

  find(): Pager | undefined {
    const { around } = this;
    const all = findParts(this.page, around);
    // The numbers of a range may each have an element, and a page size beside them may count up with them by chance.
    const isOfRange = ({ number, node, isUsable }: Part): boolean =>
      number !== undefined && !isUsable && !!this.range && contains(this.range.node, node);
    const parts = all.filter((part) => !isOfRange(part) && !this.#leadsElsewhere(part));
    const steps = parts.filter(({ meaning }) => meaning && meaning.direction !== 'more');
    const statedPages = findStatedPages(around, (node) => this.#isBeside(node, steps))
      .filter(({ node }) => !around.isForeign(node))
      .sort((one, other) => around.distance(one.node) - around.distance(other.node));
    this.#wakePlainSteps(steps, statedPages[0]);
    const pagers = this.#grouped(parts.filter(({ meaning }) => meaning?.direction !== 'more'))
      .map((each) => this.#scored(each, statedPages))
      .filter(({ score, parts }) => score >= SIGN.least && !around.isForeign(parts[0]!.node))
      .sort((one, other) => other.score - one.score)
      .map((group) => readGroup(this.page, group));
    // A Previous may stand alone above the list, and its Next below.
    const best = pagers.find(({ next, isAtEnd, current }) => next ?? isAtEnd ?? current) ?? pagers[0];
    const pager: Pager = { ...best };
    if (!pager.current) pager.previous ??= pagers.find(({ previous }) => previous)?.previous;
    const more = parts.find((part) => this.#isMore(part));
    if (more?.isUsable)
      pager[more.url && more.meaning!.by === 'word' ? 'next' : 'more'] ??= controlFor(this.page, more);
    else if (more?.isDisabled && !pager.next) pager.isAtEnd = true;
    if (!best && !more) pager.next = this.#declaredNext(all);
    return this.#settled(pager, statedPages[0]);
  }

  /** A plain element may be a Next that a script listens on, or one that is switched off. The page's words tell which. */
  #wakePlainSteps(steps: readonly Part[], stated: StatedPage | undefined): void {
    const range = this.range?.isExact ? this.range : undefined;
    const place = stated ?? range;
    if (!place || steps.some(({ isUsable }) => isUsable)) return;
    const hasNext = stated ? stated.current < stated.last : !range!.isAtEnd;
    const hasPrevious = stated ? stated.current > 1 : !range!.isAtStart;
    for (const step of steps) {
      const leadsOn = /next|last/.test(step.meaning!.direction);
      if (isElement(step.node) && !step.isDisabled && this.#adjoin(step.node, place.node))
        step.isUsable = leadsOn ? hasNext : hasPrevious;
    }
  }

  /** What the page states about its place outweighs a control that has been left enabled. */
  #settled(pager: Pager, stated: StatedPage | undefined): Pager | undefined {
    const { range } = this;
    const agrees = stated && (pager.current ?? stated.current) === stated.current;
    if (agrees) [pager.current, pager.last] = [stated.current, Math.max(stated.last, pager.last ?? 0)];
    if (Object.values(pager).every((value) => value === undefined)) return undefined;
    if (range?.isExact && range.isAtStart) pager.current ??= 1;
    if (pager.current === 1) pager.first = pager.previous = undefined;
    const isLast = (agrees && stated.current === pager.last) || (range?.isExact && range.isAtEnd);
    if (isLast) pager.next = pager.more = undefined;
    const goesOn = pager.next ?? pager.more ?? (pager.last ?? 0) > (pager.current ?? Infinity);
    pager.isAtEnd = (!goesOn && (isLast || pager.isAtEnd)) || undefined;
    return Object.fromEntries(Object.entries(pager).filter(([, value]) => value !== undefined));
  }

  #grouped(parts: readonly Part[]): Part[][] {
    const groups: Part[][] = [];
    for (const part of parts) {
      const before = groups.at(-1)?.at(-1);
      const isTogether =
        before &&
        this.#adjoin(before.node, part.node) &&
        this.around.isInWidget(before.node) === this.around.isInWidget(part.node);
      if (isTogether && groups.at(-1)!.length < MAX_PARTS) groups.at(-1)!.push(part);
      else groups.push([part]);
    }
    return groups;
  }

  #adjoin(one: TreeNode, other: TreeNode): boolean {
    const [earlier, later] = one.index < other.index ? [one, other] : [other, one];
    const { first, last } = this.around;
    const spansRows = [first, last].some(({ index }) => earlier.index < index && later.index > index);
    return !spansRows && this.around.between(earlier, later) < LETTERS.withinPager;
  }

  #isBeside(other: TreeNode, parts: readonly Part[]): boolean {
    return parts.some(({ node }) => this.#adjoin(node, other));
  }

  #scored(all: Part[], statedPages: readonly StatedPage[]): Group & { score: number } {
    const { around, range } = this;
    const numbers = readNumbers(all, this.#here);
    const parts = all.filter((part) => part.number === undefined || numbers?.parts.includes(part));
    const meant = parts.filter(({ meaning, isUsable, isDisabled }) => meaning && (isUsable || isDisabled));
    const steps = meant.filter(({ meaning }) => /next|previous/.test(meaning!.direction));
    const links = numbers?.parts.filter(({ isUsable }) => isUsable) ?? [];
    const controls = [...steps, ...links];
    const isNamed = (controls.length ? controls : parts).some(({ node }) => around.isNamed(node, PAGER_NAME));
    if (!controls.length && !(numbers && isNamed)) return { parts, score: 0 };
    const contexts = [
      isNamed,
      controls.some((part) => this.#asksForPage(part)),
      [range, ...statedPages].some((each) => each && this.#isBeside(each.node, parts)),
      new Set(meant.map(({ meaning }) => meaning!.direction)).size === 4,
    ].filter(Boolean).length;
    const isRel = controls.some(({ element }) => attributeOf(element, 'rel') === 'next');
    const said = Math.max(isRel ? SIGN.word : 0, ...steps.map(({ meaning }) => SIGN[meaning!.by]));
    const isCounting = numbers?.current !== undefined && (numbers.parts[0]!.number === 1 || steps.length > 0);
    const distance = Math.min(...parts.map(({ node }) => around.distance(node)));
    // Above a list, a lone "Back" leads to where the user came from.
    const isLoneBack = !numbers && steps.every(({ meaning }) => meaning!.direction === 'previous');
    if (
      !contexts &&
      said < SIGN.page &&
      !isCounting &&
      (isLoneBack || steps.some((part) => this.#mayBeStep(part)))
    )
      return { parts, score: 0 };
    const score =
      said +
      (numbers ? SIGN.numbers + (isCounting ? 0.5 : 0) : 0) +
      contexts * SIGN.context +
      (distance < LETTERS.toLooseControl ? SIGN.near : 0) +
      // Of two equal pagers the nearer is taken.
      0.4 / (2 + distance);
    return { parts, numbers, score };
  }

  /** Its address, or the form that it sends, names a page. */
  #asksForPage({ url, element }: Part): boolean {
    if (url) return namesPage(url);
    const script = `${attributeOf(element, 'href')} ${attributeOf(element, 'onclick')}`;
    if (/page/i.test(script) || attributeOf(element, 'data-page') !== undefined) return true;
    const form = this.around.within(element, ({ name }) => name === 'form') ?? element;
    return this.page.tree.nodes
      .slice(form.index, Math.min(form.end, form.index + 100))
      .some((node) => isElement(node) && isPageKey(attributeOf(node, 'name') ?? ''));
  }

  /** A bare "Next" also takes a form to its next step, which may place an order. */
  #mayBeStep({ element, url }: Part): boolean {
    const here = this.#here;
    if (/\b(checkout|cart|basket|wizard|setup|step\d*)\b/i.test(here?.pathname ?? '')) return true;
    if (this.around.lines.some(({ text }) => WIZARD.test(text))) return true;
    const submits =
      !url && /^(input|button)$/.test(element.name) && attributeOf(element, 'type') !== 'button';
    const form = submits && closest(element, ({ name }) => name === 'form');
    if (!form || attributeOf(form, 'method')?.toLowerCase() !== 'post') return false;
    const action = attributeOf(element, 'formaction') ?? attributeOf(form, 'action') ?? '';
    const target = URL.parse(action, this.page.baseUrlAt(form));
    const isRequired = (node: TreeNode): boolean =>
      isElement(node) && attributeOf(node, 'required') !== undefined;
    return (
      !target ||
      !here ||
      !hasSamePath(target, here) ||
      this.page.tree.nodes.slice(form.index, form.end).some(isRequired)
    );
  }

  /** It goes to another month or article, or may change something. */
  #leadsElsewhere({ element, url }: Part): boolean {
    const method = attributeOf(element, 'data-method') ?? attributeOf(element, 'data-turbo-method') ?? 'get';
    if (method.toLowerCase() !== 'get' || attributeOf(element, 'data-confirm') !== undefined) return true;
    if (!url) return CHANGES.test(attributeOf(element, 'formaction') ?? '');
    const isNew = (text: string, known = ''): boolean => CHANGES.test(text) && !CHANGES.test(known);
    return (
      isSignOut(url) ||
      changesSubject(url, this.#here) ||
      isNew(url.searchParams.get('action') ?? '', this.#here?.search) ||
      (!namesPage(url) && isNew(url.pathname, this.#here?.pathname))
    );
  }

  #isMore(part: Part): boolean {
    const { around } = this;
    const { meaning, element, node, url } = part;
    if (meaning?.direction !== 'more' || node.index < around.last.end) return false;
    if (around.distance(node) > LETTERS.toMore || attributeOf(element, 'aria-haspopup')) return false;
    // A link to another page, such as "See more products", does not add to this list.
    if (url && !namesPage(url) && !(this.#here && hasSamePath(url, this.#here))) return false;
    if (
      meaning.by === 'word' &&
      !this.#asksForPage(part) &&
      !around.isNamed(node, /\bload ?more\b|pagina|pager/)
    )
      return false;
    // What unfolds a text stands after that text.
    if (attributeOf(element, 'aria-expanded') && around.distance(node) > 0) return false;
    const isUnderHeading = around.headings.some(
      ({ index }) => index >= around.last.end && index < node.index,
    );
    return (
      !isUnderHeading &&
      !around.isNamed(node, /\b(facets?|filters?|description)\b/) &&
      !around.isForeign(node)
    );
  }

  /** `<link rel="next">`, on a page that shows no pager because it loads more as it is scrolled. */
  #declaredNext(shown: readonly Part[]): Control | undefined {
    const head = this.page.tree.root.children.filter(isElement)[0];
    const link = head?.children.filter(isElement).find((each) => attributeOf(each, 'rel') === 'next');
    const url = link && linkTarget(attributeOf(link, 'href') ?? '', this.page.baseUrlAt(link));
    if (!url || url === this.#here?.href || !namesPage(new URL(url))) return undefined;
    return shown.some((part) => part.url?.href === url)
      ? undefined
      : { position: link.index, label: 'Next', url };
  }
}

/** `range` is the "1–20 of 230" of the page, if it has one. */
export function findPager(page: Page, around: Surroundings, range?: Range): Pager | undefined {
  return new PagerFinder(page, around, range).find();
}
