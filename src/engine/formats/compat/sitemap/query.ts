// A sitemap's queries are jQuery's. Most are CSS as they stand; the rest are translated or refused by name.
import { Unresolved, messageOf } from '../../../refusal.ts';
import { compileCss } from '../../../select/css.ts';

const TOKEN = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^]/g;
const POSITION = /^(.*):(first|last|even|odd|(?:eq|lt|gt)\(\s*\d+\s*\))$/s;
const LONGEST_QUERY = 2000;

/** Splits at the separators that stand outside quotes and brackets. */
function split(query: string, separator: RegExp): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of query.matchAll(TOKEN)) {
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (!depth && separator.test(token)) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

function nthOf(position: string): string {
  const number = Number(/\d+/.exec(position)?.[0]);
  if (position === 'last') return 'nth-last-child(1';
  if (position.startsWith('eq')) return `nth-child(${number + 1}`;
  if (position.startsWith('lt')) return `nth-child(-n+${number}`;
  if (position.startsWith('gt')) return `nth-child(n+${number + 2}`;
  // jQuery counts from 0, so its even elements are the odd children.
  return `nth-child(${position === 'first' ? 1 : position === 'even' ? 'odd' : 'even'}`;
}

export interface Query {
  /** The comma parts, in order. */
  parts: string[];
  /** How the meaning has changed, if it has. */
  caveats: string[];
}

/** `nested` queries match below their wrapper only, where ours could match the wrapper itself. */
export function translateQuery(query: string, nested: boolean): Query | Unresolved {
  if (query.length > LONGEST_QUERY) return new Unresolved('bad_selector', 'Its query is too long.');
  const caveats = new Set<string>();
  const translateStep = (step: string): string => {
    const plain =
      step
        .replace(/:(iframe|shadow-root|visible)$/, '')
        // jQuery allows empty brackets after a pseudo-class that takes no argument.
        .replace(/(:(?:(?:first|last|only)(?:-child|-of-type)?|even|odd|empty|checked))\(\s*\)/g, '$1')
        .replace(/:contains\(([^"'()\\]*)\)/g, ':contains("$1")') || '*';
    const [, subject, position] = POSITION.exec(plain) ?? [];
    if (position === undefined) return plain;
    caveats.add(`":${position}" now counts among siblings, not among all matches.`);
    return `:${nthOf(position)} of ${subject || '*'})`;
  };
  const parts = split(query, /^,$/).map((part) => {
    if (part === '_parent_') return ':scope';
    const steps = split(part, /^\s$/).map((step) =>
      step.replace(
        /^([>+~]?)(.*)$/s,
        (_, sign: string, rest: string) => `${sign}${sign && rest && ' '}${rest && translateStep(rest)}`,
      ),
    );
    return `${nested ? ':scope ' : ''}${steps.join(' ')}`;
  });
  try {
    compileCss(parts.join(', '));
  } catch (error) {
    return new Unresolved('bad_selector', messageOf(error));
  }
  return { parts, caveats: [...caveats] };
}
