// The two ways of printing that change what a number means: raised, and struck through.
import { Flag } from './snapshot.ts';
import { attributeOf, type ElementNode } from './tree.ts';

// A saved file has no computed styles, so its tags, inline styles and class names have to tell.
const RAISED_STYLE = /vertical-align\s*:\s*(super|top|text-top)/i;
const RAISED_CLASS = /(^|[\s_-])(sup|super|superscript|cents?|fraction|decimals?|footnote|fn)($|[\s_-])/i;
const STRUCK_CLASS = /strike|struck|line-?through|crossed|(old|was)[_-]*price|price[_-]*(old|was)/i;

const matches = (element: ElementNode, name: string, pattern: RegExp): boolean =>
  pattern.test(attributeOf(element, name) ?? '');

export function isRaised(element: ElementNode): boolean {
  if (element.name === 'sup' || element.flags & Flag.raised) return true;
  return (
    element.attributes.length > 0 &&
    (matches(element, 'style', RAISED_STYLE) || matches(element, 'class', RAISED_CLASS))
  );
}

export function isStruck(element: ElementNode): boolean {
  const { name, flags, attributes } = element;
  if (name === 'del' || name === 's' || name === 'strike' || flags & Flag.struck) return true;
  if (!attributes.length) return false;
  // "has-old-price" and "price--with-strike" are on the box around both prices.
  const classes = attributeOf(element, 'class')?.split(/\s+/) ?? [];
  return (
    matches(element, 'style', /line-through/i) ||
    classes.some((each) => STRUCK_CLASS.test(each) && !/(^|[_-])(has|with|no|not)[_-]|:/i.test(each))
  );
}

export const RAISED_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** As long as the text, so that offsets into the one hold for the other. */
export const raise = (text: string): string =>
  text.replace(/\d|[-−](?=\d)/g, (sign) => RAISED_DIGITS[Number(sign)] ?? '⁻');
