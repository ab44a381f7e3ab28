// The lexical half of the PCRE translation: escapes and character classes.
import { Refusal } from '../../refusal.ts';
import {
  type CharacterSet,
  literal,
  posixMembers,
  propertyMembers,
  shorthandSet,
  union,
  withBothCases,
} from './pcre-sets.ts';

const CONTROL_ESCAPES: Record<string, string> = { a: '\x07', e: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t' };

export function invalid(cause: string): Refusal {
  return new Refusal('invalid_pattern', `The pattern is not valid: ${cause}.`);
}

export function unsupported(construct: string): Refusal {
  return new Refusal(
    'unsupported_pattern',
    `The pattern uses ${construct}, which is not supported. Write it another way.`,
  );
}

/** Rewrites each `\Q…\E` as escaped characters, so that nothing later has to know about quoting. */
function withoutQuoting(body: string): string {
  return body.replace(/\\Q([^]*?)(?:\\E|$)|\\[^]/gu, (escape, quoted?: string) => {
    if (quoted === undefined) return escape === '\\E' ? '' : escape;
    return Array.from(quoted, (character) => `\\x{${character.codePointAt(0)!.toString(16)}}`).join('');
  });
}

function fromCode(digits: string, radix: number): string {
  const code = parseInt(digits || '0', radix);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) throw invalid(`${digits} is not a code point`);
  return String.fromCodePoint(code);
}

export class Scanner {
  private readonly body: string;
  private position = 0;

  constructor(
    body: string,
    readonly unicode: boolean,
  ) {
    this.body = withoutQuoting(body);
  }

  /** Whether a sticky expression matches here. */
  sees(expression: RegExp): boolean {
    expression.lastIndex = this.position;
    return expression.test(this.body);
  }

  /** Consumes what a sticky expression matches here. */
  take(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = this.position;
    const match = expression.exec(this.body);
    if (match) this.position = expression.lastIndex;
    return match;
  }

  /** A character or an escape that means the same inside and outside a class. */
  characterOrSet(): string | CharacterSet {
    let match;
    if ((match = this.take(/[^\\]|\\([^A-Za-z0-9])/uy))) return match[1] ?? match[0];
    if ((match = this.take(/\\([aefnrt])/y))) return CONTROL_ESCAPES[match[1]!]!;
    if ((match = this.take(/\\([dswhv])/iy))) return shorthandSet(match[1]!, this.unicode);
    if ((match = this.take(/\\(?:x\{|N\{U\+)([\da-fA-F]+)\}|\\x(?!\{)([\da-fA-F]{0,2})/y)))
      return fromCode(match[1] ?? match[2]!, 16);
    if ((match = this.take(/\\o\{([0-7]+)\}|\\([0-7]{1,3})/y))) return fromCode(match[1] ?? match[2]!, 8);
    if ((match = this.take(/\\c([ -~])/y)))
      return String.fromCharCode(match[1]!.toUpperCase().charCodeAt(0) ^ 0x40);
    if ((match = this.take(/\\(p)(?:\{(\^?)([^}]*)\}|([a-z]))/iy))) {
      const members = propertyMembers(match[3] ?? match[4]!.toUpperCase());
      if (members === undefined) throw unsupported(`the property ${match[0]}`);
      return { members, negated: (match[1] === 'P') !== (match[2] === '^') };
    }
    if (this.sees(/\\u/y)) throw invalid('PCRE has no \\u; write a code point as \\x{20AC}');
    throw invalid(`${this.take(/\\.?/y)![0]} is not a known escape`);
  }

  /** Translates a class whose `[` has been consumed. */
  characterClass(caseless: boolean): string {
    if (this.sees(/:\^?[a-z]+:\]/y)) throw invalid('a POSIX class stands inside a class, as in [[:alpha:]]');
    const negated = this.take(/\^/y) !== null;
    const sets: CharacterSet[] = [];
    let characters = '';
    // A `]` in first place is a member.
    do {
      const first = this.classMember(caseless);
      const last = this.take(/-(?!\])/y) ? this.classMember(caseless) : undefined;
      if (last === undefined) {
        if (typeof first === 'string') characters += literal(first);
        else sets.push(first);
      } else if (typeof first !== 'string' || typeof last !== 'string') {
        throw invalid('a range in a class needs a character at each end; write a hyphen as \\-');
      } else if (first.codePointAt(0)! > last.codePointAt(0)!) {
        throw invalid(`the range ${first}-${last} is out of order`);
      } else characters += `${literal(first)}-${literal(last)}`;
    } while (!this.take(/\]/y));
    if (characters)
      sets.push({ members: caseless ? withBothCases(characters, this.unicode) : characters, negated: false });
    return union(sets, negated);
  }

  private classMember(caseless: boolean): string | CharacterSet {
    if (this.sees(/$/y)) throw invalid('a [ is never closed');
    if (this.take(/\\b/y)) return '\b';
    if (this.sees(/\[([.=])[^\]]*\1\]/y)) throw unsupported('a POSIX collating element');
    const posix = this.take(/\[:(\^?)([a-z<>]+):\]/y);
    if (!posix) return this.characterOrSet();
    const name = caseless && !this.unicode ? posix[2]!.replace(/lower|upper/, 'alpha') : posix[2]!;
    const members = posixMembers(name, this.unicode);
    if (members === undefined) throw unsupported(`the POSIX class ${posix[0]}`);
    return { members, negated: posix[1] === '^' };
  }
}
