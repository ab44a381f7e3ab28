/**
 * The rules of a style sheet that set `display` or `visibility`. A full CSS parser takes longer over a site's styles
 * than the HTML parser takes over its page, so this steps from brace to brace and looks at nothing else.
 */

export interface StyleRule {
  selectors: string;
  property: 'display' | 'visibility';
  hides: boolean;
  isImportant: boolean;
  /** The name of its cascade layer. */
  layer: string | undefined;
}

interface Block {
  selectors?: string;
  layer?: string;
  /** Undefined where its condition cannot be decided without a browser. */
  applies: boolean | undefined;
}

/** A saved page is read as a desktop screen shows it. */
const SCREEN_PX = { width: 1280, height: 800 };
const PX_PER_EM = 16;

const BRACES =
  /\/\*[^]*?(?:\*\/|$)|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?|url\([^"'()]*\)|\\[^]|[{}]/g;
const COMMENTS = /\/\*[^]*?(?:\*\/|$)/g;
const DECLARATION = /(?:^|;)\s*(display|visibility)\s*:\s*([a-z-]+)([^;]*)/gi;
const SIZE = /^\(\s*(?:(min|max)-)?(?:device-)?(width|height)\s*(:|[<>]=?)\s*([\d.]+)(px|r?em)?\s*\)$/;

function featureHolds(feature: string): boolean | undefined {
  if (/^(all|screen|)$/.test(feature)) return true;
  if (/^\w+$/.test(feature)) return false;
  const [, bound, side, operator, amount, unit = 'px'] = SIZE.exec(feature) ?? [];
  if (!side) return undefined;
  const room = SCREEN_PX[side as 'width' | 'height'] - Number(amount) * (unit === 'px' ? 1 : PX_PER_EM);
  if (!room) return operator !== '<' && operator !== '>';
  return room > 0
    ? bound === 'min' || operator!.startsWith('>')
    : bound === 'max' || operator!.startsWith('<');
}

const all = (parts: (boolean | undefined)[]): boolean | undefined =>
  parts.includes(false) ? false : parts.includes(undefined) ? undefined : true;
const not = (holds: boolean | undefined): boolean | undefined => (holds === undefined ? undefined : !holds);

function mediaHolds(queries: string): boolean | undefined {
  const failing = queries
    .toLowerCase()
    .split(',')
    .map((query) => {
      const [, word, features] = /^(?:(not|only)\s+)?([^]*)/.exec(query.trim())!;
      const holds = all(features!.split(/\band\b/).map((feature) => featureHolds(feature.trim())));
      return word === 'not' ? holds : not(holds);
    });
  return not(all(failing));
}

function blockOf(prelude: string, outer: Block): Block {
  if (outer.applies === false) return outer;
  const [, name, condition] = /^@([\w-]+)\s*([^]*)/.exec(prelude) ?? [];
  if (name === 'layer') return { ...outer, layer: outer.layer ?? condition };
  if (name === 'media') return { ...outer, applies: all([outer.applies, mediaHolds(condition!)]) };
  if (name)
    return {
      ...outer,
      applies: all([outer.applies, /^(supports|container|scope)$/.test(name) && undefined]),
    };
  if (outer.selectors === undefined) return { ...outer, selectors: prelude };
  const parent = `:is(${outer.selectors})`;
  // Each level of nesting may double a selector's length.
  if (prelude.length + prelude.split(/[&,]/).length * parent.length > 10_000) return { applies: false };
  const nested = prelude
    .split(/,(?![^(]*\))/)
    .map((each) => (each.includes('&') ? each.replaceAll('&', () => parent) : `${parent} ${each}`));
  return { ...outer, selectors: nested.join(',') };
}

/** In the order of the sheet. A rule under a condition that cannot be decided may show something, but never hides it. */
export function styleRulesOf(css: string, media: readonly string[]): StyleRule[] {
  const rules: StyleRule[] = [];
  const open: Block[] = [{ applies: all(media.map(mediaHolds)) }];
  let start = 0;
  for (const { 0: token, index } of css.matchAll(BRACES)) {
    if (token !== '{' && token !== '}') continue;
    const block = open.at(-1)!;
    const { selectors, layer, applies } = block;
    const text = css.slice(start, index).replace(COMMENTS, '');
    start = index + 1;
    for (const [, name, value, rest] of selectors && applies !== false ? text.matchAll(DECLARATION) : []) {
      const hides = /^(none|hidden|collapse)$/i.test(value!);
      const property = name!.toLowerCase() as StyleRule['property'];
      if ((applies || !hides) && value !== 'inherit')
        rules.push({ selectors: selectors!, property, hides, isImportant: /important/i.test(rest!), layer });
    }
    if (token === '{')
      open.push(
        blockOf(
          text
            .slice(text.lastIndexOf(';') + 1)
            .replace(/<!--|-->/g, '')
            .trim(),
          block,
        ),
      );
    else if (open.length > 1) open.pop();
  }
  return rules;
}
