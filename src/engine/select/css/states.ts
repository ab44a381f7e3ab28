// The pseudo-classes that take no argument, as far as a snapshot can tell them.
import { normalise } from '../../tree/spaces.ts';
import {
  attributeOf,
  closest,
  isElement,
  textContent,
  type ElementNode,
  type Tree,
} from '../../tree/tree.ts';

const NOT_TEXT = 'hidden range color checkbox radio file submit image reset button'
  .split(' ')
  .map((type) => `[type=${type}]`)
  .join();

/** Those that other selectors can spell out. */
export const ALIASES = new Map([
  ['first-child', ':nth-child(1)'],
  ['last-child', ':nth-last-child(1)'],
  ['only-child', ':nth-child(1):nth-last-child(1)'],
  ['first-of-type', ':nth-of-type(1)'],
  ['last-of-type', ':nth-last-of-type(1)'],
  ['only-of-type', ':nth-of-type(1):nth-last-of-type(1)'],
  ['any-link', ':is(a,area)[*|href]'],
  ['link', ':any-link'],
  ['open', ':is(details,dialog)[open]'],
  ['enabled', ':is(button,input,select,textarea,optgroup,option,fieldset):not(:disabled)'],
  ['required', ':is(input,select,textarea)[required]'],
  ['optional', ':is(button,input,select,textarea):not(:required)'],
  [
    'read-write',
    `:is(textarea,input:not(${NOT_TEXT})):not([readonly],:disabled),[contenteditable]:not([contenteditable=false i])`,
  ],
  ['read-only', ':not(:read-write)'],
]);

const has = (element: ElementNode, name: string): boolean => attributeOf(element, name) !== undefined;

function isDisabled(element: ElementNode): boolean {
  const { name, parent } = element;
  if (name === 'option' || name === 'optgroup')
    return (
      has(element, 'disabled') || (/^(optgroup|select)$/.test(parent?.name ?? '') && isDisabled(parent!))
    );
  if (!/^(button|input|select|textarea|fieldset)$/.test(name)) return false;
  // A disabled fieldset disables all that it holds, except what is in its first legend.
  const disables = (child: ElementNode): boolean =>
    child.parent?.name === 'fieldset' &&
    has(child.parent, 'disabled') &&
    child !== child.parent.children.find((each) => isElement(each) && each.name === 'legend');
  return has(element, 'disabled') || closest(element, disables) !== undefined;
}

function isChecked(element: ElementNode, { values }: Tree): boolean {
  if (element.name === 'input')
    return (
      /^(checkbox|radio)$/i.test(attributeOf(element, 'type') ?? '') && values.get(element.index) === 'true'
    );
  const select = element.name === 'option' && closest(element, ({ name }) => name === 'select');
  if (!select) return false;
  // A snapshot keeps the labels of the chosen options, joined by commas.
  const chosen = values.get(select.index);
  const label = normalise(textContent(element));
  return has(select, 'multiple') ? `, ${chosen}, `.includes(`, ${label}, `) : chosen === label;
}

export const STATES = new Map<string, (element: ElementNode, tree: Tree) => boolean>([
  ['root', ({ parent }) => !parent],
  ['empty', ({ children }) => children.every((child) => child.kind === 'text' && !child.text)],
  ['checked', isChecked],
  ['disabled', isDisabled],
  [
    'placeholder-shown',
    (element, { values }) =>
      element.name !== 'select' && has(element, 'placeholder') && values.get(element.index) === '',
  ],
]);
