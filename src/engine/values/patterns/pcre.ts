// Translates a PCRE pattern into a JavaScript one for the `u` flag, by recursive descent. Options are worked
// into the output, since PCRE can change them in mid-pattern. Whatever would match differently is refused.
import { invalid, Scanner, unsupported } from './pcre-scanner.ts';
import { literal, shorthandSet, union, VERTICAL_SPACES, withBothCases } from './pcre-sets.ts';

export interface Translation {
  /** PCRE's group 3 is the group named `g3` here, and `\K` is an empty group named `keep`. */
  source: string;
  flags: string;
  groupCount: number;
  /** Several numbers only under the flag `J`. */
  names: Map<string, number[]>;
  /** Groups that can be skipped or empty in a round of a repetition, after which the two engines differ on them. */
  forgetful: Set<number>;
  hasKeep: boolean;
}

/**
 * A translated part, and when it matches the empty text: never, as its last resort, or ahead of a longer match.
 * It matters in a repetition, which PCRE ends at an empty round where JavaScript looks for a longer one.
 */
interface Piece {
  source: string;
  empty: 'never' | 'last' | 'early';
}

/** PCRE's own limits. */
const MAX_NESTING = 250;
const MAX_REPEAT = 65_535;

const QUANTIFIER = /([*+?])|\{(?=,?\d)(\d*)(,?)(\d*)\}/y;
const BACKREFERENCE = /\\g(-?\d+)|\\[gk]\{(-?\w+)\}|\\k<(\w+)>|\\k'(\w+)'|\(\?P=(\w+)\)|\\([1-9])(?!\d)/y;

const UNSUPPORTED: [RegExp, string][] = [
  [/\(\?(?:R|[+-]?\d|&|P>)|\\g[<']/y, 'recursion or a subroutine call'],
  [/\(\?\(/y, 'a conditional group, (?(…)…)'],
  [/\(\?\|/y, 'a branch reset group, (?|…)'],
  [/\(\?C/y, 'a callout, (?C)'],
  [/\(\*[A-Za-z:]/y, 'a verb, (*…)'],
  [/\\G/y, 'the anchor \\G'],
  [/\\X/y, 'the grapheme escape \\X'],
  [/\\C/y, 'the code unit escape \\C'],
  [/\\[1-9]\d(?!\d)/y, 'a backreference of two digits without braces'],
];

function repetition({ source, empty }: Piece, min: number, max: number, lazy: boolean): Piece {
  const bounds = `{${min},${max === Infinity ? '' : max}}${lazy ? '?' : ''}`;
  if (empty === 'never')
    return { source: `(?:${source})${bounds}`, empty: min > 0 ? 'never' : lazy ? 'early' : 'last' };
  if (min === 0 && max === 1)
    return { source: lazy ? `(?:|${source})` : `(?:${source}|)`, empty: lazy ? 'early' : empty };
  if (empty === 'early' && max > min) throw unsupported('a repeated group that prefers to match nothing');
  return { source: `(?:${source})${bounds}`, empty: lazy ? 'early' : empty };
}

class Translator {
  private readonly scanner: Scanner;
  private options: Set<string>;
  private groupCount = 0;
  private atomicCount = 0;
  private depth = 0;
  private inLookbehind = false;
  private hasKeep = false;
  private hasCaselessReference = false;
  private hasCaseSensitivePart = false;
  private readonly names = new Map<string, number[]>();
  private readonly forgetful = new Set<number>();
  /** The groups that have surely matched by this point, in the order in which they closed. */
  private readonly matched: number[] = [];

  constructor(body: string, flags: string) {
    this.options = new Set(flags);
    this.scanner = new Scanner(body, this.options.has('u'));
  }

  translate(): Translation {
    const anchored = this.options.has('A');
    const { source } = this.alternatives();
    if (this.scanner.sees(/\)/y)) throw invalid('a ) has no (');
    // Only JavaScript's own flag makes a backreference ignore case, and it holds for the whole pattern.
    if (this.hasCaselessReference && this.hasCaseSensitivePart)
      throw unsupported('a backreference that ignores case in a pattern that elsewhere does not');
    const flags = `u${anchored ? 'y' : ''}${this.hasCaselessReference ? 'i' : ''}`;
    const { groupCount, names, forgetful, hasKeep } = this;
    return { source, flags, groupCount, names, forgetful, hasKeep };
  }

  private alternatives(): Piece {
    const matchedBefore = this.matched.length;
    let { source, empty } = this.sequence();
    while (this.scanner.take(/\|/y)) {
      this.matched.length = matchedBefore;
      const next = this.sequence();
      this.matched.length = matchedBefore;
      source += `|${next.source}`;
      empty = empty === 'never' ? next.empty : 'early';
    }
    return { source, empty };
  }

  private sequence(): Piece {
    const pieces: Piece[] = [];
    for (this.skipLayout(); !this.scanner.sees(/[|)]|$/y); this.skipLayout()) {
      const setting = this.scanner.take(/\(\?(\^?[imnsxJU]*(?:-[imnsxJU]*)?)\)/y);
      const anchor = setting ? undefined : this.anchor();
      if (setting) this.setOptions(setting[1]!);
      else pieces.push(anchor ? { source: anchor, empty: 'last' } : this.repeated());
    }
    const empty = (['never', 'early'] as const).find((kind) => pieces.some((piece) => piece.empty === kind));
    return { source: pieces.map(({ source }) => source).join(''), empty: empty ?? 'last' };
  }

  private skipLayout(): void {
    const layout = this.options.has('x') ? /[\t-\r ]+|#[^\n]*|\(\?#[^)]*\)/y : /\(\?#[^)]*\)/y;
    while (this.scanner.take(layout));
  }

  private setOptions(setting: string): void {
    if (setting.includes('xx')) throw unsupported('the option xx');
    const [on = '', off = ''] = setting.split('-');
    this.options = new Set(this.options);
    if (on.startsWith('^')) for (const option of 'imnsx') this.options.delete(option);
    for (const option of on) this.options.add(option);
    for (const option of off) this.options.delete(option);
  }

  private anchor(): string | undefined {
    const anchor = this.scanner.take(/[$^]|\\[AzZbBK]/y)?.[0];
    if (anchor === undefined) return undefined;
    const multiline = this.options.has('m');
    if (anchor === '^' && multiline) return '(?:^|(?<=\\n)(?!$))';
    if (anchor === '$' && multiline) return '(?=\\n|$)';
    if (anchor === '^' || anchor === '\\A') return '^';
    if (anchor === '\\z' || (anchor === '$' && this.options.has('D'))) return '$';
    if (anchor === '$' || anchor === '\\Z') return '(?=\\n?$)';
    if (anchor === '\\K') {
      if (this.depth > 0 || this.hasKeep) throw unsupported('\\K inside a group, or more than once');
      this.hasKeep = true;
      return '(?<keep>)';
    }
    if (!this.scanner.unicode) return anchor;
    const word = `[${shorthandSet('w', true).members}]`;
    const [afterWord, afterOther] = anchor === '\\b' ? '!=' : '=!';
    return `(?:(?<=${word})(?${afterWord}${word})|(?<!${word})(?${afterOther}${word}))`;
  }

  private repeated(): Piece {
    const matchedBefore = this.matched.length;
    const groupsBefore = this.groupCount;
    const atom = this.atom();
    this.skipLayout();
    const quantifier = this.scanner.take(QUANTIFIER);
    if (!quantifier) return atom;
    const [, sign, from, comma, to] = quantifier;
    const min = sign ? Number(sign === '+') : Number(from);
    const max = sign === '?' ? 1 : sign || (comma && !to) ? Infinity : Number(to || from);
    if (min > max) throw invalid(`the numbers in ${quantifier[0]} are out of order`);
    if (Math.max(min, Number(to ?? 0)) > MAX_REPEAT) throw invalid(`${quantifier[0]} is over ${MAX_REPEAT}`);
    if (max > 1) {
      const sure = new Set(this.matched.slice(matchedBefore));
      for (let group = groupsBefore + 1; group <= this.groupCount; group++)
        if (!sure.has(group) || atom.empty !== 'never') this.forgetful.add(group);
    }
    if (min === 0) this.matched.length = matchedBefore;
    this.skipLayout();
    const manner = this.scanner.take(/[+?]/y)?.[0];
    const lazy = manner !== '+' && (manner === '?') !== this.options.has('U');
    const piece = repetition(atom, min, max, lazy);
    return manner === '+' ? { ...piece, source: this.atomic(piece.source) } : piece;
  }

  /** A lookahead never gives back what it took, and the backreference then consumes just that. */
  private atomic(source: string): string {
    if (this.inLookbehind) throw unsupported('an atomic group or possessive quantifier in a lookbehind');
    const name = `atomic${++this.atomicCount}`;
    return `(?=(?<${name}>${source}))\\k<${name}>`;
  }

  private atom(): Piece {
    const { scanner } = this;
    for (const [expression, construct] of UNSUPPORTED)
      if (scanner.sees(expression)) throw unsupported(construct);
    if (scanner.sees(QUANTIFIER)) throw invalid(`${scanner.take(QUANTIFIER)![0]} has nothing to repeat`);
    const reference = scanner.take(BACKREFERENCE);
    if (!reference && scanner.take(/\(/y)) return this.group();
    this.hasCaseSensitivePart ||= !this.options.has('i');
    if (reference) return { source: this.backreference(reference.slice(1).join('')), empty: 'last' };
    return { source: this.character(), empty: 'never' };
  }

  private character(): string {
    const { scanner } = this;
    const caseless = this.options.has('i');
    if (scanner.take(/\[/y)) return scanner.characterClass(caseless);
    if (scanner.take(/\./y)) return this.options.has('s') ? '[^]' : '[^\\n]';
    if (scanner.take(/\\N(?!\{U)/y)) return '[^\\n]';
    if (scanner.take(/\\R/y)) return `(?:\\r\\n|(?!\\r\\n)[${VERTICAL_SPACES}])`;
    const item = scanner.characterOrSet();
    if (typeof item !== 'string') return union([item], false);
    return caseless ? `[${withBothCases(literal(item), scanner.unicode)}]` : literal(item);
  }

  private backreference(target: string): string {
    const number = Number(target) < 0 ? this.groupCount + 1 + Number(target) : Number(target);
    const [group, ...namesakes] = this.names.get(target) ?? [number];
    // To an unset group, PCRE's backreference fails where JavaScript's matches nothing and goes on.
    if (!this.matched.includes(group!) || namesakes.length > 0)
      throw unsupported(`a backreference to a group (${target}) that may not have matched`);
    if (this.inLookbehind) throw unsupported('a backreference in a lookbehind');
    this.hasCaselessReference ||= this.options.has('i');
    return `\\k<g${group}>`;
  }

  /** Translates a group whose `(` has been consumed. */
  private group(): Piece {
    const { scanner, options, inLookbehind } = this;
    if (++this.depth > MAX_NESTING) throw invalid(`groups nest deeper than ${MAX_NESTING} levels`);
    const matchedBefore = this.matched.length;
    const kind = scanner.take(/\?(?:<?[=!]|>)/y)?.[0];
    const number = kind ? undefined : this.openGroup();
    if (kind && kind !== '?>') this.inLookbehind = kind.startsWith('?<');
    const { source, empty } = this.alternatives();
    if (!scanner.take(/\)/y)) throw invalid('a ( is never closed');
    this.depth--;
    this.options = options;
    this.inLookbehind = inLookbehind;
    if (kind?.endsWith('!')) this.matched.length = matchedBefore;
    if (kind === '?>') return { source: this.atomic(source), empty: empty === 'never' ? empty : 'last' };
    if (kind) return { source: `(${kind}${source})`, empty: 'last' };
    if (number !== undefined) this.matched.push(number);
    return { source: `(${number === undefined ? '?:' : `?<g${number}>`}${source})`, empty };
  }

  /** Reads a group's name or options, and gives its number if it captures. */
  private openGroup(): number | undefined {
    const setting = this.scanner.take(/\?(\^?[imnsxJU]*(?:-[imnsxJU]*)?):/y);
    if (setting) {
      this.setOptions(setting[1]!);
      return undefined;
    }
    const named = this.scanner.take(/\?P?<([\p{L}_][\p{L}\d_]*)>|\?'([\p{L}_][\p{L}\d_]*)'/uy);
    if (!named) {
      if (this.scanner.sees(/\?/y))
        throw invalid(`(${this.scanner.take(/.{1,3}/suy)![0]} starts no known group`);
      return this.options.has('n') ? undefined : ++this.groupCount;
    }
    const name = named[1] ?? named[2]!;
    const namesakes = this.names.get(name) ?? [];
    if (namesakes.length > 0 && !this.options.has('J')) throw invalid(`two groups are named ${name}`);
    this.names.set(name, [...namesakes, ++this.groupCount]);
    return this.groupCount;
  }
}

export function translatePcre(body: string, flags: string): Translation {
  return new Translator(body, flags).translate();
}
