// PCRE's sets of characters, written as JavaScript character classes for the `u` flag.
import { SPACES } from '../../tree/spaces.ts';

export interface CharacterSet {
  /** The inside of a character class. */
  members: string;
  negated: boolean;
}

export const VERTICAL_SPACES = '\\n-\\r\\u0085\\u2028\\u2029';
const HORIZONTAL_SPACES = '\\t \\u00a0\\u1680\\u180e\\u2000-\\u200a\\u202f\\u205f\\u3000';
const UNICODE_WORD = '\\p{L}\\p{N}\\p{Mn}\\p{Pc}';
const ASCII_PUNCTUATION = '!-\\/:-@\\[-`\\{-~';
const VISIBLE = '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}';

/** Each POSIX class without and with the flag `u`. */
const POSIX = new Map<string, [ascii: string, unicode: string]>([
  ['alnum', ['A-Za-z0-9', '\\p{L}\\p{N}']],
  ['alpha', ['A-Za-z', '\\p{L}']],
  ['ascii', ['\\x00-\\x7f', '\\x00-\\x7f']],
  ['blank', ['\\t ', HORIZONTAL_SPACES]],
  ['cntrl', ['\\x00-\\x1f\\x7f', '\\p{Cc}']],
  ['digit', ['0-9', '\\p{Nd}']],
  ['graph', ['!-~', VISIBLE]],
  ['lower', ['a-z', '\\p{Ll}']],
  ['print', [' -~', `${VISIBLE}\\p{Zs}`]],
  ['punct', [ASCII_PUNCTUATION, `\\p{P}${ASCII_PUNCTUATION}`]],
  ['space', ['\\t-\\r ', SPACES]],
  ['upper', ['A-Z', '\\p{Lu}']],
  ['word', ['\\w', UNICODE_WORD]],
  ['xdigit', ['0-9A-Fa-f', '0-9A-Fa-f']],
]);

const PCRE_PROPERTIES = new Map([
  ['L&', '\\p{LC}'],
  ['Xan', '\\p{L}\\p{N}'],
  ['Xsp', SPACES],
  ['Xps', SPACES],
  ['Xwd', UNICODE_WORD],
]);

export function posixMembers(name: string, unicode: boolean): string | undefined {
  return POSIX.get(name)?.[unicode ? 1 : 0];
}

/** The set of `\d`, `\s`, `\w`, `\h` or `\v`; a capital letter negates it. */
export function shorthandSet(letter: string, unicode: boolean): CharacterSet {
  const lower = letter.toLowerCase();
  const members =
    posixMembers({ d: 'digit', s: 'space', w: 'word' }[lower] ?? '', unicode) ??
    (lower === 'h' ? HORIZONTAL_SPACES : VERTICAL_SPACES);
  return { members, negated: letter !== lower };
}

/** The members of `\p{name}`: a category, a script or a binary property. */
export function propertyMembers(name: string): string | undefined {
  if (!/^[\w=:&]+$/.test(name)) return undefined;
  const spelling = name.replace(':', '=');
  return (
    PCRE_PROPERTIES.get(name) ??
    [`\\p{${spelling}}`, `\\p{scx=${spelling}}`].find((members) => {
      try {
        return new RegExp(members, 'u');
      } catch {
        return false;
      }
    })
  );
}

/** One character, safe both inside and outside a class. */
export function literal(character: string): string {
  return /^[A-Za-z]$/.test(character) ? character : `\\u{${character.codePointAt(0)!.toString(16)}}`;
}

const ASCII_LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LAST_CASED_CODE_POINT = 0x1e943;
let casedLetters: string | undefined;

function allCasedLetters(): string {
  let letters = '';
  for (let code = 0; code <= LAST_CASED_CODE_POINT; code++) {
    const character = String.fromCodePoint(code);
    if (/\p{Changes_When_Casemapped}/u.test(character)) letters += character;
  }
  return letters;
}

/**
 * Adds the other case of each member. JavaScript's own `i` would not do: it cannot be switched inside a
 * pattern, and it folds all of Unicode where PCRE without `u` folds ASCII alone.
 */
export function withBothCases(members: string, unicode: boolean): string {
  if (unicode) {
    casedLetters ??= allCasedLetters();
    return members + (casedLetters.match(new RegExp(`[${members}]`, 'giu')) ?? []).join('');
  }
  const letters = (ASCII_LETTERS.match(new RegExp(`[${members}]`, 'gu')) ?? []).join('');
  return members + letters.toLowerCase() + letters.toUpperCase();
}

/** One atom that matches a character of any of the sets or, when `negated`, of none. */
export function union(sets: readonly CharacterSet[], negated: boolean): string {
  const included = sets.filter((set) => !set.negated).map((set) => set.members);
  const excluded = sets.filter((set) => set.negated).map((set) => set.members);
  if (excluded.length === 0) return `[${negated ? '^' : ''}${included.join('')}]`;
  if (sets.length === 1) return `[${negated ? '' : '^'}${excluded[0]}]`;
  if (excluded.some((members) => included.includes(members))) return negated ? '[]' : '[^]';
  // A class cannot hold a negated class. Lookaheads say the same, and unlike alternatives never backtrack.
  const outside = `(?![${included.join('')}])${excluded.map((members) => `(?=[${members}])`).join('')}`;
  return negated ? `(?:${outside}[^])` : `(?:(?!${outside})[^])`;
}
