// Values and records from JSON that a page carries in a script or an attribute.
import { Unresolved } from '../../refusal.ts';
import { MappedText } from '../../tree/mapped-text.ts';
import type { Target } from '../../tree/path.ts';
import { isBlank } from '../../tree/spaces.ts';
import { parseJson, scalarText, walkJson, type JsonNode } from '../../values/json.ts';
import type { Page } from '../page.ts';
import type { NoValue, TextMatch, QuotableText } from '../plan.ts';
import { rawText, type Reader } from './sources.ts';

export type JsonPath = readonly (string | number)[];

/** A place in a piece of JSON. */
export interface JsonEntry {
  node: JsonNode;
  pointer: string;
  /** The whole JSON text, and where the page has it. */
  source: MappedText;
  target: Target;
}

// Many fields read from the same embedded state, which can be megabytes.
const parsed = new WeakMap<Page, Map<string, JsonEntry | Unresolved | undefined>>();

function parseTarget(page: Page, target: Target): JsonEntry | Unresolved | undefined {
  const text = rawText(page.tree, target);
  if (text === undefined || isBlank(text)) return undefined;
  const node = parseJson(text);
  return node instanceof Unresolved ? node : { node, pointer: '', source: new MappedText(text), target };
}

/** The JSON that a node or attribute holds, or undefined where it holds nothing. */
export function jsonAt(page: Page, target: Target): JsonEntry | Unresolved | undefined {
  const known = parsed.get(page) ?? parsed.set(page, new Map()).get(page)!;
  const key = `${target.node.index} ${target.attribute ?? ''}`;
  if (!known.has(key)) known.set(key, parseTarget(page, target));
  return known.get(key);
}

export function entriesAt(entry: JsonEntry, path: JsonPath): JsonEntry[] {
  return walkJson(entry.node, path, entry.pointer).map((found) => ({ ...entry, ...found }));
}

function wordsOf({ node, source }: JsonEntry, text: string): QuotableText {
  const quoteMark = source.text[node.start] === '"' ? 1 : 0;
  const [from, to] = [node.start + quoteMark, node.end - quoteMark];
  // With escapes, or a number spelt another way, a span of the value has no span in the source: quote it all.
  const literal = source.text.slice(from, to) === text;
  return {
    text,
    quotes: (start, end) => (literal ? source.quotes(from + start, from + end) : source.quotes(from, to)),
  };
}

/** The scalars at a path. `null` is no value, and a list or an object is a problem. */
export function readScalars(entry: JsonEntry, path: JsonPath): TextMatch[] | NoValue {
  const readings: TextMatch[] = [];
  for (const found of entriesAt(entry, path)) {
    const text = scalarText(found.node);
    if (text !== undefined) {
      readings.push({
        words: wordsOf(found, text),
        target: found.target,
        location: { pointer: found.pointer },
        machine: true,
      });
    } else if (found.node.kind !== 'null') {
      const reason = `The JSON at "${found.pointer}" is a list or an object. Add a key or "*" to the path.`;
      return { state: 'error', code: 'not_scalar', reason };
    }
  }
  return readings;
}

export function readJson(path: JsonPath): Reader {
  return (page, target) => {
    const entry = jsonAt(page, target);
    if (entry instanceof Unresolved) return { state: 'error', code: entry.code, reason: entry.reason };
    return entry && readScalars(entry, path);
  };
}
