// Patterns as definitions write them: PCRE between delimiters, with trailing flags.
import { Refusal } from '../../refusal.ts';
import { quoted } from '../../wording.ts';
import { invalid, unsupported } from './pcre-scanner.ts';
import { type Translation, translatePcre } from './pcre.ts';

/** UTF-16 indices of the captured text, and of the match around it. */
export interface Capture {
  start: number;
  end: number;
  matchStart: number;
  matchEnd: number;
}

/** A group's name or number. */
export type Group = string | number;

export interface Pattern {
  source: string;
  test(text: string): boolean;
  /** Refuses a group that is there but cannot be read as PCRE would. */
  hasGroup(group: Group): boolean;
  /**
   * For each match, lazily: the group (by default `value`) if the pattern has it, else the whole match. An
   * unmatched or empty group is no capture.
   */
  captures(text: string, group?: Group): Iterable<Capture>;
  /** Replaces each match. `groupText` gives a group's text in that match; 0 is the whole match. */
  replace(text: string, replacement: (groupText: (group: Group) => string) => string): string;
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };

function splitDelimiters(source: string): { body: string; flags: string } {
  const text = source.trimStart();
  const opener = text[0] ?? '';
  if (!/[!-~]/.test(opener) || /[A-Za-z0-9\\]/.test(opener))
    throw invalid('it must stand between delimiters, as in /\\d+/');
  const closer = CLOSERS[opener] ?? opener;
  for (let index = 1, depth = 1; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === closer) depth--;
    else if (text[index] === opener) depth++;
    if (depth > 0) continue;
    const flags = text.slice(index + 1).replace(/[ \r\n]/g, '');
    const unknown = /[^imsxuUADnSXJ]/u.exec(flags)?.[0];
    if (unknown === 'g') throw invalid('PCRE has no flag g; every match is found without it');
    if (unknown)
      throw invalid(`${unknown} is not a flag; inside the pattern, write ${closer} as \\${closer}`);
    return { body: text.slice(1, index), flags };
  }
  throw invalid(`the closing delimiter ${closer} is missing`);
}

/** The engine compiles lazily and has a bounded stack, so any match can fail. That is never "no match". */
function execute(expression: RegExp, text: string, from: number): RegExpExecArray | null {
  expression.lastIndex = from;
  try {
    return expression.exec(text);
  } catch {
    throw new Refusal(
      'pattern_failed',
      `A pattern was too complex to run on the text ${quoted(text)}. Simplify it.`,
    );
  }
}

interface Expressions {
  search: RegExp;
  /** Finds a match that is not empty at one place, since JavaScript lets no optional group match nothing. */
  retry: RegExp;
}

function expressionsOf({ source, flags }: Translation, withIndices: boolean): Expressions {
  const all = `${flags}g${withIndices ? 'd' : ''}`;
  try {
    return {
      search: new RegExp(source, all),
      retry: new RegExp(`(?:${source})?`, `${all.replace('y', '')}y`),
    };
  } catch {
    throw invalid('it is too large');
  }
}

/** After an empty match, PCRE looks for a longer one at the same place before it moves on. */
function* matchesOf({ search, retry }: Expressions, text: string): Generator<RegExpExecArray> {
  for (let from = 0, match; (match = execute(search, text, from));) {
    yield match;
    const longer = match[0] ? match : execute(retry, text, match.index)!;
    if (longer !== match && longer[0]) yield longer;
    from = match.index + (longer[0].length || ((text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1));
  }
}

/** The names, in the translation, of a group that is about to be read. */
function namesToRead(translation: Translation, group: Group): string[] {
  const numbered = typeof group === 'number' && group >= 1 && group <= translation.groupCount;
  const numbers = numbered ? [group] : (translation.names.get(String(group)) ?? []);
  if (numbers.some((number) => translation.forgetful.has(number)))
    throw unsupported(`a captured group (${group}) that can be skipped or empty inside a repetition`);
  return numbers.map((number) => `g${number}`);
}

const startOf = (match: RegExpExecArray): number => match.indices?.groups?.keep?.[0] ?? match.index;

export function compilePattern(source: string): Pattern {
  const { body, flags } = splitDelimiters(source);
  const translation = translatePcre(body, flags);
  const valueNames = namesToRead(translation, 'value');
  // Recording the indices of groups costs several times as much as a short match.
  const indexed = expressionsOf(translation, true);
  const plain = expressionsOf(translation, translation.hasKeep);
  return {
    source,
    test: (text) => execute(plain.search, text, 0) !== null,
    hasGroup: (group) => group === 0 || namesToRead(translation, group).length > 0,
    *captures(text, group = 'value') {
      const names = group === 'value' ? valueNames : namesToRead(translation, group);
      for (const match of matchesOf(names.length > 0 ? indexed : plain, text)) {
        const matchStart = startOf(match);
        const matchEnd = match.index + match[0].length;
        const span: [number, number] | undefined =
          names.length > 0
            ? names.map((name) => match.indices?.groups?.[name]).find(Boolean)
            : [matchStart, matchEnd];
        if (span && span[0] < span[1]) yield { start: span[0], end: span[1], matchStart, matchEnd };
      }
    },
    replace(text, replacement) {
      let result = '';
      let end = 0;
      for (const match of matchesOf(plain, text)) {
        result += text.slice(end, startOf(match));
        end = match.index + match[0].length;
        result += replacement((group) => {
          if (group === 0) return text.slice(startOf(match), end);
          const texts = namesToRead(translation, group).map((name) => match.groups?.[name]);
          return texts.find((each) => each !== undefined) ?? '';
        });
      }
      return result + text.slice(end);
    },
  };
}

/** Literal text as part of a `/…/u` pattern. */
export function escapePattern(text: string): string {
  return text.replace(/[\\/^$.*+?()[\]{}|]/g, '\\$&');
}
