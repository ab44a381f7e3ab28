// Embedded JSON without the members that nothing cites. It is still JSON, and what stays has not moved.
import type { Span } from '../../plan/spans.ts';
import { Unresolved } from '../../refusal.ts';
import { countBelow } from '../../sorted.ts';
import { parseJson, type JsonNode } from '../../values/json.ts';
import { filled, type Mask } from './masks.ts';

/** A member's name with its quotation marks, found backwards from its value. */
function nameBefore(text: string, value: JsonNode): Span {
  const end = text.lastIndexOf('"', value.start - 1) + 1;
  let start = end - 1;
  do start = text.lastIndexOf('"', start - 1);
  while (text[start - 1] === '\\');
  return { start, end };
}

class JsonBlanker {
  #result = '';
  #done = 0;
  readonly #starts: number[];
  /** The furthest end among the spans up to each. */
  readonly #reach: number[] = [];

  constructor(
    private readonly text: string,
    cited: readonly Span[],
    private readonly mask: Mask,
  ) {
    const spans = cited.toSorted((a, b) => a.start - b.start);
    this.#starts = spans.map(({ start }) => start);
    for (const { end } of spans) this.#reach.push(Math.max(end, this.#reach.at(-1) ?? 0));
  }

  blank(root: JsonNode): string {
    this.#value(root);
    this.#put(this.text.length, '');
    return this.#result;
  }

  #isCited({ start, end }: Span): boolean {
    return (this.#reach[countBelow(this.#starts, end) - 1] ?? 0) > start;
  }

  #isWanted(name: string, node: JsonNode): boolean {
    return (
      this.#isCited(node) || this.mask.knows(name) || (node.kind === 'string' && this.mask.knows(node.text))
    );
  }

  /** Writes `content` over as many units at `start`, after spaces for all that was passed. */
  #put(start: number, content: string, end = start + content.length): void {
    this.#result += filled(this.text.slice(this.#done, start), ' ') + content;
    this.#done = end;
  }

  #string({ start, end }: Span, mask: (text: string) => string): void {
    this.#put(start, `"${mask(this.text.slice(start + 1, end - 1))}"`, end);
  }

  // A masked escape would be no valid one, so it goes first.
  readonly #masked = (inside: string): string =>
    this.mask(inside.replace(/\\(u....|.)/g, (escape) => filled(escape, '*')));

  #value(node: JsonNode): void {
    if (node.kind === 'string') return this.#string(node, this.#masked);
    if (node.kind !== 'object' && node.kind !== 'array')
      return this.#put(node.start, this.#isCited(node) || node.kind === 'null' ? node.text : '0');
    this.#put(node.start, this.text[node.start]!);
    // Every item of a list leaves something behind, so that a pointer still counts to the same one.
    const kept: [string | undefined, JsonNode][] =
      node.kind === 'array'
        ? node.items.map((item) => [undefined, item])
        : [...node.members]
            .filter(([name, value]) => this.#isWanted(name, value))
            .sort(([, a], [, b]) => a.start - b.start);
    for (const [index, [name, value]] of kept.entries()) {
      if (index) this.#put(this.text.lastIndexOf(',', this.#startOf(name, value) - 1), ',');
      if (name !== undefined) {
        this.#string(nameBefore(this.text, value), this.#isCited(value) ? String : this.#masked);
        this.#put(this.text.indexOf(':', this.#done), ':');
      }
      this.#value(value);
    }
    this.#put(node.end - 1, this.text[node.end - 1]!);
  }

  #startOf(name: string | undefined, value: JsonNode): number {
    return (name === undefined ? value : nameBefore(this.text, value)).start;
  }
}

/** Undefined for text that is no JSON object or list. Cited strings are masked too, for the caller to restore. */
export function redactJson(text: string, cited: readonly Span[], mask: Mask): string | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const root = parseJson(text);
  return root instanceof Unresolved ? undefined : new JsonBlanker(text, cited, mask).blank(root);
}
