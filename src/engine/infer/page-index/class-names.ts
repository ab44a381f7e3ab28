// Tells the names that an author chose from those that a build tool made or that only describe a look.

const TOOL_PREFIX = /^(css|sc|jsx|jss|svelte|emotion|astro|ng|tw|makeStyles)-|^jss\d/;
const PLAIN_WORDS = /^(?!.*[^aeiouy_-]{6})[a-z_-]+$/;
const MODULE_HASH = /(?<=[a-z\d]_{2,3})(?=[\w-]{0,5}[A-Z\d])(?![A-Z]?[a-z]+\d?$)[\w-]{5,6}$/;
const STYLED_HASH = /(?<=[a-z]-)sc-(?=[a-z]*\d|[a-z]{6}-\d)[a-z\d]+(-\d+)?$/;

const LOOK = new RegExp(
  '^-?(?:(?:[mp][trblxyse]?|[whdz]|min|max|gap|space|col|cols|span|offset|order|flex|grid|justify|items|self|' +
    'align|float|pull|text|font|fw|fs|leading|tracking|bg|border|rounded|shadow|opacity|overflow|position|top|' +
    'left|right|bottom|inset|line|object|aspect|cursor|transition|duration|whitespace|break|ring|size|u|fa|' +
    'shrink|grow|basis|inline|display|hidden|visible|small|medium|large)-.+|' +
    '(?:flex|grid|row|col|block|inline|relative|absolute|container|wrapper|wrap|inner|clearfix|clear|cf|left|' +
    'right|center|bold|italic|small|large|truncate|border|rounded|shadow|group|underline|uppercase|nowrap|' +
    'muted|sortable|[a-z]-[a-z]|grow|transition|lazy|lazyload|lazyloaded|img-fluid|img-responsive|[a-z]{1,2}\\d*))$|' +
    '[:[/!]|(?:^|-)(?:size|color|spacing|padding|margin|text-(?:bold|normal))(?:-[a-z\\d]+)+$|-(?:xs|sm|md|lg|xl)(?:-|$)',
);
const STATE = new RegExp(
  '^(is|has|no|not|with)[-_A-Z]|^-|--|(^|[-_])(active|selected|current|odd|even|alt|first|' +
    'last|new|open|closed|disabled|featured|loaded|visited|unread|instock|in-stock|sold|focus|' +
    'hover)(?:$|[-_])',
  'i',
);

function isHash(segment: string): boolean {
  if (segment.length < 5) return /^\d{3,}$/.test(segment) || /\d[a-z]+\d|^\d+[a-z]+[A-Z]/.test(segment);
  if (/\d/.test(segment)) return !/^(?:[A-Z]?[a-z]{2,})+\d{1,2}$/.test(segment) || !/[aeiou]/.test(segment);
  if (!/[aeiouy]/i.test(segment)) return segment.length > 5 || /[A-Z]/.test(segment);
  if (segment === segment.toUpperCase()) return false;
  const humps = segment.split(/(?=[A-Z])/);
  return (
    humps.length > 1 &&
    (segment.length / humps.length < 3 || !humps.some((hump) => /[aeiouy]/.test(hump) && hump.length > 3))
  );
}

/** The name itself if an author wrote all of it, else its longest written part, which may be empty. */
export function writtenPart(name: string): string {
  if (PLAIN_WORDS.test(name) && !TOOL_PREFIX.test(name)) return name;
  if (TOOL_PREFIX.test(name) && name.split('-').length <= 3 && !/^sc-[a-z]+-[a-z]+$/.test(name)) return '';
  const bare = name.replace(MODULE_HASH, '').replace(STYLED_HASH, '');
  const parts = bare.replace(/[^-_]+/g, (segment) => (isHash(segment) ? ' ' : segment)).split(' ');
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best));
  return longest === name || /[a-z]{4}/i.test(longest) ? longest : '';
}

/** Such as `mt-2` or `col-md-4`. */
export function describesLook(name: string): boolean {
  return LOOK.test(name);
}

/** Such as `is-open` or `card--new`: true of an element today, and perhaps not next week. */
export function describesState(name: string): boolean {
  return STATE.test(name);
}

export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])(?=[A-Z])/g, '$1 ')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}
