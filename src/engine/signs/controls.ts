// Whether a page's Next or More control can be used, and where it leads.
import type { Page } from '../plan/page.ts';
import { compileCss } from '../select/css.ts';
import { attributeOf, closest, isElement, isHidden, type ElementNode, type Tree } from '../tree/tree.ts';
import { linkTarget } from '../addresses.ts';

// Whole class names only: `disabled:opacity-50` styles a state that the element need not be in.
const DISABLED_CLASS = /(?:^|\s)(?:[\w-]*[-_])?(?<!not[-_])disabled(?:\s|$)/i;

const looksDisabled = (element: ElementNode): boolean =>
  (attributeOf(element, 'disabled') ?? 'false') !== 'false' ||
  attributeOf(element, 'aria-disabled') === 'true' ||
  DISABLED_CLASS.test(attributeOf(element, 'class') ?? '');

/** The selector may name the link or button itself, an icon inside it, or the list item around it. */
function controlAt(match: ElementNode): ElementNode {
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
function addressOf(page: Page, control: ElementNode): string[] {
  const href = attributeOf(control, 'href')?.trim() ?? '';
  const url = href.startsWith('#') ? undefined : linkTarget(href, page.baseUrlAt(control));
  return url === undefined || (href.includes('#') && url === linkTarget(page.url)) ? [] : [url];
}

function controlsOf(tree: Tree, css: ReturnType<typeof compileCss>): ElementNode[] {
  return css
    .all(tree)
    .filter((match) => match.name === 'link' || !isHidden(match))
    .map(controlAt);
}

/** What a browser clicks. */
export function usableControl(tree: Tree, selector: string): ElementNode | undefined {
  return controlsOf(tree, compileCss(selector)).find((control) => !isDisabled(control));
}

export function compileControl(
  type: 'next' | 'more',
  selector: string,
): (page: Page) => { control: 'usable' | 'disabled' | 'gone'; next: string[] } {
  const css = compileCss(selector);
  return (page) => {
    const shown = controlsOf(page.tree, css);
    const usable = shown.find((control) => !isDisabled(control));
    if (!usable) return { control: shown.length ? 'disabled' : 'gone', next: [] };
    return { control: 'usable', next: type === 'next' ? addressOf(page, usable) : [] };
  };
}
