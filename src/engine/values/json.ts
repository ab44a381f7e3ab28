// JSON with its source positions and exact digits, both of which `JSON.parse` throws away.
import { printParseErrorCode, visit } from 'jsonc-parser';
import { Unresolved } from '../refusal.ts';
import { canonicalDecimal, parseDecimal } from './numbers/decimal.ts';

const MAX_LEVELS = 64;

/** `start` and `end` are UTF-16 indices into the text. Those of a string include its quotation marks. */
export type JsonNode = { start: number; end: number } & (
  | { kind: 'object'; members: Map<string, JsonNode> }
  | { kind: 'array'; items: JsonNode[] }
  /** `text` is a string's decoded content, or the literal as written. */
  | { kind: 'string' | 'number' | 'boolean' | 'null'; text: string }
);

export interface JsonMatch {
  node: JsonNode;
  /** RFC 6901. */
  pointer: string;
}

const placeAt = (line: number, column: number): string => `line ${line + 1}, column ${column + 1}`;

/** Strict JSON. Unless `uniqueKeys`, the later of two members with one name wins, as for a page's own scripts. */
export function parseJson(
  text: string,
  { uniqueKeys = false, levels = MAX_LEVELS } = {},
): JsonNode | Unresolved {
  const top: JsonNode[] = [];
  const open: JsonNode[] = [];
  let name = '';
  const add = (node: JsonNode): void => {
    const parent = open.at(-1);
    if (parent?.kind === 'object') parent.members.set(name, node);
    else (parent?.kind === 'array' ? parent.items : top).push(node);
  };
  const begin = (node: JsonNode): void => {
    add(node);
    if (open.push(node) > levels)
      throw new Unresolved('json_too_deep', `The JSON nests deeper than the limit of ${levels} levels.`);
  };
  const end = (offset: number): void => {
    open.pop()!.end = offset + 1;
  };
  try {
    visit(
      text,
      {
        onObjectBegin: (start) => begin({ kind: 'object', start, end: start, members: new Map() }),
        onArrayBegin: (start) => begin({ kind: 'array', start, end: start, items: [] }),
        onObjectEnd: end,
        onArrayEnd: end,
        onObjectProperty(property, _offset, _length, line, column) {
          name = property;
          const parent = open.at(-1);
          if (uniqueKeys && parent?.kind === 'object' && parent.members.has(name) && name !== '$comment') {
            const place = placeAt(line, column);
            throw new Unresolved(
              'duplicate_key',
              `The key "${name}" is given twice, at ${place}. Remove one.`,
            );
          }
        },
        onLiteralValue(value: string | number | boolean | null, start, length) {
          const kind = value === null ? 'null' : (typeof value as 'string' | 'number' | 'boolean');
          const content = typeof value === 'string' ? value : text.slice(start, start + length);
          add({ kind, start, end: start + length, text: content });
        },
        // The parser would go on and guess; throwing is the one way to stop it.
        onError(code, _offset, _length, line, column) {
          const cause = printParseErrorCode(code)
            .replace(/\B[A-Z]/g, ' $&')
            .toLowerCase();
          throw new Unresolved(
            'invalid_json',
            `The text is not valid JSON: ${cause} at ${placeAt(line, column)}.`,
          );
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof Unresolved) return error;
    throw error;
  }
  return top[0]!;
}

function childrenAt(node: JsonNode, segment: string): Iterable<[string | number, JsonNode | undefined]> {
  if (node.kind === 'object') return segment === '*' ? node.members : [[segment, node.members.get(segment)]];
  if (node.kind !== 'array') return [];
  if (segment === '*') return node.items.entries();
  return /^(?:0|[1-9]\d*)$/.test(segment) ? [[segment, node.items[Number(segment)]]] : [];
}

/** The nodes at a path, in source order. `*` visits every item or member; `"2"` and `2` are the same. */
export function walkJson(node: JsonNode, path: readonly (string | number)[], pointer = ''): JsonMatch[] {
  let matches: JsonMatch[] = [{ node, pointer }];
  for (const segment of path) {
    const next: JsonMatch[] = [];
    for (const parent of matches) {
      for (const [key, child] of childrenAt(parent.node, String(segment))) {
        const token = String(key).replaceAll('~', '~0').replaceAll('/', '~1');
        if (child) next.push({ node: child, pointer: `${parent.pointer}/${token}` });
      }
    }
    matches = next;
  }
  return matches;
}

/** Undefined for null, a list and an object. */
export function scalarText(node: JsonNode): string | undefined {
  if (node.kind === 'object' || node.kind === 'array' || node.kind === 'null') return undefined;
  const decimal = node.kind === 'number' ? parseDecimal(node.text) : undefined;
  return decimal === undefined ? node.text : canonicalDecimal(decimal);
}
