// Whether a page's Next or More control can be used, and where it leads.
import type { Page } from '../plan/page.ts';
import { compileCss } from '../select/css.ts';
import { attributeOf, closest, isElement, isHidden, type ElementNode } from '../tree/tree.ts';
import { linkTarget } from '../addresses.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { meaningOfWords } from './pager/pager-words.ts';

// Whole class names only: `disabled:opacity-50` styles a state that the element need not be in.
const DISABLED_CLASS = /(?:^|\s)(?:[\w-]*[-_])?(?<!not[-_])(?:disabled?|unavailable)(?:\s|$)/i;

export const looksDisabled = (element: ElementNode): boolean =>
  (attributeOf(element, 'disabled') ?? 'false') !== 'false' ||
  attributeOf(element, 'aria-disabled') === 'true' ||
  DISABLED_CLASS.test(attributeOf(element, 'class') ?? '');

export function isClickable(element: ElementNode): boolean {
  const has = (name: string): boolean => attributeOf(element, name) !== undefined;
  if (element.name === 'input') return /^(submit|button|image)$/i.test(attributeOf(element, 'type') ?? '');
  return (
    element.name === 'button' ||
    (element.name === 'a' && has('href')) ||
    /^(button|link)$/.test(attributeOf(element, 'role') ?? '') ||
    ['onclick', 'ng-click', 'hx-get', 'wire:click', 'data-page'].some(has) ||
    attributeOf(element, 'tabindex') === '0'
  );
}

/** The selector may name the link or button itself, an icon inside it, or the list item around it. */
function clickableAt(match: ElementNode): ElementNode {
  const isControl = ({ name }: ElementNode): boolean => name === 'a' || name === 'button';
  const inner = match.children.filter(isElement).filter(isControl);
  return closest(match, isControl) ?? (inner.length === 1 ? inner[0]! : match);
}

function isDisabled(control: ElementNode): boolean {
  const { parent } = control;
  return (
    looksDisabled(control) ||
    (!!parent && parent.children.filter(isElement).length === 1 && looksDisabled(parent))
  );
}

/** A link to the page itself, such as `#`, is a button: a script does the work. */
export function targetUrl(page: Page, control: ElementNode): string | undefined {
  const href = attributeOf(control, 'href')?.trim() ?? '';
  const url = href.startsWith('#') ? undefined : linkTarget(href, page.baseUrlAt(control));
  return href.includes('#') && url === linkTarget(page.url) ? undefined : url;
}

/** A link in a row, such as an issue titled "Next quarter", is no pager, whatever selector it fits. */
function controlsOf({ tree, rows }: Page, css: ReturnType<typeof compileCss>): ElementNode[] {
  const records = new Set(rows);
  // Where the page is one record, as an article is, its Next may well be inside it.
  const isOwnNext = (match: ElementNode): boolean =>
    rows.length === 1 &&
    (/^(html|body|main|article)$/.test(rows[0]!.name) ||
      attributeOf(match, 'rel') === 'next' ||
      !/\p{L}/u.test(visibleText(match)) ||
      !!meaningOfWords(visibleText(match)));
  return css
    .all(tree)
    .filter((match) => match.name === 'link' || !isHidden(match))
    .filter((match) => !closest(match, (each) => records.has(each)) || isOwnNext(match))
    .map(clickableAt);
}

/** A link or button that can be used. */
export interface Control {
  /** Its node's position in the snapshot. */
  position: number;
  label: string;
  /** Where it leads, if it is a plain link. */
  url?: string;
}

export function controlAt(page: Page, element: ElementNode): Control {
  const label =
    visibleText(element) ||
    ['aria-label', 'title', 'value'].map((key) => attributeOf(element, key)).find(Boolean);
  return { position: element.index, label: (label ?? 'Next').slice(0, 60), url: targetUrl(page, element) };
}

/** How a page's Next or More leads on. */
export interface ControlLinks {
  control: 'usable' | 'disabled' | 'gone';
  /** The position of what a browser clicks. */
  target?: number;
  next: string[];
}

/** `isShown` tells a control that is disabled from one that is gone. */
export function controlLinks(
  type: 'next' | 'more',
  usable: Control | undefined,
  isShown: boolean,
): ControlLinks {
  if (!usable) return { control: isShown ? 'disabled' : 'gone', next: [] };
  return {
    control: 'usable',
    target: usable.position,
    next: type === 'next' && usable.url ? [usable.url] : [],
  };
}

export function compileControl(type: 'next' | 'more', selector: string): (page: Page) => ControlLinks {
  const css = compileCss(selector);
  return (page) => {
    const shown = controlsOf(page, css);
    const usable = shown.find((control) => !isDisabled(control));
    return controlLinks(type, usable && controlAt(page, usable), shown.length > 0);
  };
}
