// The lists of records in a JSON response, held by member, and without the members that are tokens.
import { isEmpty, type Members, type Scalar } from '../../plan/data/forms.ts';
import { Unresolved } from '../../refusal.ts';
import { parseJson, type JsonNode } from '../../values/json.ts';

/** A response that has been parsed. */
export interface Response {
  url: string;
  text: string;
  root: JsonNode;
}

/** The records that one response has added to a list. */
export interface Portion {
  url: string;
  /** The place of its first record in the whole list, and the place after its last. */
  start: number;
  end: number;
}

const MAX_MEMBERS = 500;
/** How deep in a response a list is looked for. */
const MAX_LEVELS = 6;

const TOKEN_NAME =
  /[cx]srf|token|nonce|secret|session.?(id|key)|auth(?!or)|authori[sz]ation|(api|access|private).?key|signature|passw|jwt|bearer|credential|forgery/i;
const JWT = /eyJ[\w-]{8,}\.[\w-]{8,}\./;
const MAY_BE_TOKEN = /^(bearer )?\S{8,}$/i;
const RANDOM = /^(?=.*\d)(?=.*[a-z])(?!.*[a-z]{12}.*[-_/.])[\w+/=.~-]{20,}$/i;
const TIME_OR_WORDS = /^\d{4}-\d\d-\d\d|^[a-z_ ]+$|^[A-Z_]+$/;

export const escaped = (name: string): string =>
  /[~/]/.test(name) ? name.replaceAll('~', '~0').replaceAll('/', '~1') : name;

export function childrenOf(node: JsonNode): Iterable<[string | number, JsonNode]> {
  return node.kind === 'object' ? node.members : node.kind === 'array' ? node.items.entries() : [];
}

export function responseOf(url: string, text: string): Response | undefined {
  const root = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  return !root || root instanceof Unresolved ? undefined : { url, text, root };
}

/** The pointers of its lists of objects or of lists, with the records of each. */
export function listsIn(node: JsonNode, pointer = '', level = 0): [pointer: string, records: JsonNode[]][] {
  if (level > MAX_LEVELS) return [];
  const isList =
    node.kind === 'array' && node.items.length > 0 && node.items.every((item) => !('text' in item));
  // A short list may be a wrapper, as that of a chart's series is.
  const inner =
    node.kind === 'array' && node.items.length > 4
      ? []
      : [...childrenOf(node)].flatMap(([name, child]) =>
          listsIn(child, `${pointer}/${escaped(String(name))}`, level + 1),
        );
  return isList ? [[pointer, node.items], ...inner] : inner;
}

/** The scalars of a response that stand outside its lists, such as a count or a cursor. */
export function envelopeOf(node: JsonNode, pointer = ''): [pointer: string, value: Scalar][] {
  if ('text' in node) return [[pointer, node]];
  return node.kind === 'array'
    ? []
    : [...node.members].flatMap(([name, child]) => envelopeOf(child, `${pointer}/${escaped(name)}`));
}

/** By its name, or by being one long random word that every record repeats. */
function isToken(pointer: string, cells: readonly (Scalar | undefined)[]): boolean {
  const isNamed = TOKEN_NAME.test(pointer);
  const texts = new Set<string>();
  for (const cell of cells) {
    if (cell?.kind !== 'string' || isEmpty(cell)) continue;
    const { text } = cell;
    if (JWT.test(text) || (isNamed && (/passw|secret/i.test(pointer) || MAY_BE_TOKEN.test(text)))) {
      if (/passw|secret/i.test(pointer) || !TIME_OR_WORDS.test(text)) return true;
    }
    if (texts.size < 2) texts.add(text);
  }
  const [only] = texts;
  return texts.size === 1 && RANDOM.test(only!) && !TIME_OR_WORDS.test(only!);
}

export class RecordList {
  readonly portions: Portion[] = [];
  /** Each record as the response spells it. */
  readonly texts: string[] = [];
  /** Its records have too many members to be rows, or to be searched for tokens. */
  isTooWide = false;
  readonly #cells = new Map<string, (Scalar | undefined)[]>();
  #tokens: Set<string> | undefined;

  constructor(
    readonly pointer: string,
    readonly isByColumn = false,
  ) {}

  get length(): number {
    return this.texts.length;
  }

  /** The pointers, within a record, of the scalars that are no tokens. */
  get members(): string[] {
    return [...this.#cells.keys()].filter((member) => !this.#tokenMembers.has(member));
  }

  get #tokenMembers(): Set<string> {
    return (this.#tokens ??= new Set(
      [...this.#cells].flatMap(([member, cells]) => (isToken(member, cells) ? member : [])),
    ));
  }

  add({ url, text }: Response, records: readonly JsonNode[]): this {
    const start = this.length;
    for (const record of records) {
      this.#addMembers(record, '', this.length);
      this.texts.push(text.slice(record.start, record.end));
    }
    this.portions.push({ url, start, end: this.length });
    this.#tokens = undefined;
    return this;
  }

  cells(member: string): readonly (Scalar | undefined)[] {
    return this.#cells.get(member) ?? [];
  }

  record(index: number): Members {
    return (member) => this.#cells.get(member)?.[index];
  }

  /** The record as it may be stored. */
  storedText(index: number): string {
    const [text, tokens] = [this.texts[index]!, this.#tokenMembers];
    if (!tokens.size) return text;
    const write = (node: JsonNode, pointer: string): string => {
      if ('text' in node) return tokens.has(pointer) ? 'null' : text.slice(node.start, node.end);
      const parts = [...childrenOf(node)].flatMap(([name, child]) => {
        const inner = `${pointer}/${escaped(String(name))}`;
        if (typeof name === 'number') return write(child, inner);
        return tokens.has(inner) && 'text' in child ? [] : `${JSON.stringify(name)}:${write(child, inner)}`;
      });
      return node.kind === 'array' ? `[${parts.join()}]` : `{${parts.join()}}`;
    };
    return write(parseJson(text) as JsonNode, '');
  }

  #addMembers(node: JsonNode, pointer: string, index: number): void {
    if (!('text' in node)) {
      for (const [name, child] of childrenOf(node))
        this.#addMembers(child, `${pointer}/${escaped(String(name))}`, index);
      return;
    }
    let cells = this.#cells.get(pointer);
    if (!cells && (this.isTooWide ||= this.#cells.size >= MAX_MEMBERS)) return;
    if (!cells) this.#cells.set(pointer, (cells = []));
    cells[index] = node;
  }
}
