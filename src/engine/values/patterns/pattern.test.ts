import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Refusal } from '../../refusal.ts';
import { compilePattern, escapePattern, type Group } from './pattern.ts';
import { atLeast } from '../testing.ts';

const captured = (source: string, text: string, group?: Group) =>
  Array.from(compilePattern(source).captures(text, group), ({ start, end }) => text.slice(start, end));
const raw = String.raw;

describe('patterns', () => {
  it.each<[string, string, string[]]>([
    [raw`/from (?<value>\d+)/`, 'from 4, from 12', ['4', '12']],
    [raw`#QK-(\d+)#i`, 'qk-7', ['qk-7']],
    [raw`{(?P<value>a{2})}`, 'aaa', ['aa']],
    [raw`~(?'value'a/b\~)~`, 'a/b~', ['a/b~']],
    [raw`/a(?<value>b)?|c(?:)/`, 'a ab c', ['b']],
    [raw`/\w+/`, 'café', ['caf']],
    [raw`/\b\w+\b/u`, 'café über', ['café', 'über']],
    [raw`/a\sb/`, 'a\u00a0b', []],
    [raw`/a\sb/u`, 'a\u00a0b', ['a\u00a0b']],
    ['/é/i', 'É', []],
    ['/[à-ü]σ/iu', 'Éς', ['Éς']],
    ['/./', '🛶\r\n', ['🛶', '\r']],
    ['/a$/', 'a\n', ['a']],
    ['/a$/D', 'a\n', []],
    ['/^.$/m', 'a\nb\n', ['a', 'b']],
    [raw`/\Aa|b\z|c\Z/`, 'aabc\n', ['a', 'c']],
    ['/a b # why\n [ ]/x', 'ab ', ['ab ']],
    ['/<.+>/U', '<a><b>', ['<a>', '<b>']],
    [raw`/\d/A`, '12a3', ['1', '2']],
    ['/a(?i)b(?-i:c)/', 'aBc ABc aBC', ['aBc']],
    [raw`/\x{20AC}\h\Q1.5\E\R/`, '€\u00a01.5\r\n€ 125\n', ['€\u00a01.5\r\n']],
    [raw`/\p{Greek}+\pL[[:digit:]]/`, 'αβx1', ['αβx1']],
    [raw`/[^\W\d]+/u`, 'é1x', ['é', 'x']],
    [raw`/\-\%\#{]/`, '-%#{]', ['-%#{]']],
    ['/a++a/', 'aaa', []],
    ['/(?>ab|a)b/', 'ab abb', ['abb']],
    [raw`/Sum \K\d+/`, 'Sum 12', ['12']],
    [raw`/(['"]).*?\1/`, `"a'b"`, [`"a'b"`]],
    [raw`/(a)\1/i`, 'aA', ['aA']],
    ['/(?<value>a)x|(?<value>b)/J', 'ax b', ['a', 'b']],
    [raw`/\d*?/`, '1🛶2', ['1', '2']],
    ['/x(?:a*?)?/', 'xa', ['x']],
  ])('%s on %j', (source, text, expected) => expect(captured(source, text)).toEqual(expected));

  it('reads group 1 on request, else the whole match', () => {
    expect(captured(raw`/(?>x)Sum (\d+)/`, 'xSum 5', 1)).toEqual(['5']);
    expect(captured(raw`/Sum (\d+)/n`, 'Sum 5', 1)).toEqual(['Sum 5']);
  });

  it('gives indices, and keeps two walks of one pattern apart', () => {
    const pattern = compilePattern(raw`/#(?<value>\d)/`);
    const walk = pattern.captures('🛶#1 #2')[Symbol.iterator]();
    expect(walk.next().value).toEqual({ start: 3, end: 4, matchStart: 2, matchEnd: 4 });
    expect(pattern.test('none')).toBe(false);
    expect(walk.next().value).toMatchObject({ start: 6 });
  });

  it.each([
    ['abc', 'delimiters'],
    ['/abc', 'closing delimiter'],
    ['/a/g', 'no flag g'],
    ['/a/b/', 'not a flag'],
    ['/(a/', 'never closed'],
    ['/[a/', 'never closed'],
    ['/*a/', 'nothing to repeat'],
    ['/[z-a]/', 'out of order'],
    [raw`/\u20ac/`, raw`\x{20AC}`],
    [raw`/\p{Klingon}/`, 'Klingon'],
    ['/a(?R)/', 'recursion'],
    ['/(a)?(?(1)b)/', 'conditional'],
    ['/(?|a)/', 'branch reset'],
    ['/(*SKIP)/', 'verb'],
    [raw`/(a)?\1/`, 'backreference'],
    ['/(?:(?<value>a)|b)+/', 'repetition'],
    ['/(?:|a)+/', 'prefers to match nothing'],
    [`/${'('.repeat(5000)}/`, 'nest deeper'],
  ])('refuses case %#', (source, cause) => expect(() => compilePattern(source)).toThrow(cause));

  it('matches escaped text literally', () => {
    fc.assert(
      fc.property(
        fc.string({
          unit: fc.oneof(
            fc.constantFrom(...raw`\/QE[]{}()$^.*+?|#- `.split('')),
            fc.string({ unit: 'binary', maxLength: 1 }),
          ),
          minLength: 1,
        }),
        (text) => {
          expect(captured(`/^${escapePattern(text)}\\z/u`, text)).toEqual(text ? [text] : []);
        },
      ),
    );
  });

  it('compiles or refuses anything, and never blames the size of a small pattern', () => {
    const unit = fc.constantFrom(
      ...raw`( ) (? (?< [ ] [: ^ $ \ \k \g \p \x \Q \E { } 1 , a - * + ? | > = ! : # i 🛶`.split(' '),
    );
    fc.assert(
      fc.property(fc.string({ unit }), (body) => {
        try {
          captured(`/${body}/`, 'a1-🛶');
        } catch (error) {
          expect(error).toBeInstanceOf(Refusal);
          expect(String(error)).not.toContain('too large');
        }
      }),
      atLeast(2000),
    );
  });
});
