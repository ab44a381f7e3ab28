/**
 * Works out how a page asks for the next records, from the address of its first request and that of a later one.
 * Several rules may fit the two. The one that is right gives as many records as the page counts, and none twice.
 */
import { isEmpty } from '../../plan/data/forms.ts';
import { jsonAtPointer } from '../../plan/data/read.ts';
import type { JsonNode } from '../../values/json.ts';
import { envelopeOf, RecordList, type Response } from './records.ts';

/** One response of a list. `before` counts the records and `turn` the responses up to it, its own included. */
interface Reached {
  response: Response;
  records: JsonNode[];
  before: number;
  turn: number;
}

/** The address that follows a response, if there is one. */
export type Rule = (reached: Reached) => string | undefined;

const MAX_RULES = 6;
/** Servers that have a limit on the size of a page answer with that many. */
const LARGE_PAGE = 1000;
const WHOLE = /^\d{1,15}$/;

/** The parameters of the query, and under `/2` and the like the steps of the path. */
function parametersOf(address: string): Map<string, string> {
  const { pathname, searchParams } = new URL(address);
  return new Map([...pathname.split('/').map((step, at) => [`/${at}`, step] as const), ...searchParams]);
}

function withParameters(address: string, values: readonly (readonly [string, string])[]): string {
  const url = new URL(address);
  for (const [name, value] of values) {
    if (!/^\/\d+$/.test(name)) url.searchParams.set(name, value);
    else
      url.pathname = url.pathname
        .split('/')
        .with(Number(name.slice(1)), encodeURIComponent(value))
        .join('/');
  }
  return url.href;
}

export function recordsAt({ root }: Response, pointer: string): JsonNode[] | undefined {
  const list = jsonAtPointer(root, pointer);
  return list?.kind === 'array' && list.items.every((item) => !('text' in item)) ? list.items : undefined;
}

function textAt(node: JsonNode | undefined, pointer: string): string | undefined {
  const found = node && jsonAtPointer(node, pointer);
  return found && 'text' in found && !isEmpty(found) ? found.text : undefined;
}

type Move = (reached: Reached) => string | undefined;

/** The ways in which a parameter could get from its first value, if it had one, to its later one. */
function movesOf(first: string | undefined, later: string, response: Response, records: JsonNode[]): Move[] {
  const moves: Move[] = [];
  if (WHOLE.test(later) && WHOLE.test(first ?? '0') && Number(later) > Number(first ?? 0)) {
    const start = Number(first ?? 0);
    if ((Number(later) - start) % records.length === 0) moves.push(({ before }) => String(start + before));
    for (const base of first === undefined ? [1, 0] : [start]) moves.push(({ turn }) => String(base + turn));
  }
  for (const [pointer, { text }] of envelopeOf(response.root))
    if (text === later) moves.push((reached) => textAt(reached.response.root, pointer));
  for (const [pointer, { text }] of envelopeOf(records.at(-1)!))
    if (text === later) moves.push((reached) => textAt(reached.records.at(-1), pointer));
  return moves;
}

/** The likeliest first. `fixed` are parameters to send in place of the page's own. */
export function rulesFor(
  response: Response,
  records: JsonNode[],
  later: string,
  fixed: [string, string][] = [],
): Rule[] {
  const links = envelopeOf(response.root).flatMap(([pointer, { text }]): Rule[] => {
    const resolved = (link?: string): string | undefined =>
      link && /[/?]/.test(link) && URL.canParse(link, later) ? new URL(link, later).href : undefined;
    return resolved(text) === later ? [(reached) => resolved(textAt(reached.response.root, pointer))] : [];
  });
  const [was, is] = [parametersOf(response.url), parametersOf(later)];
  let choices: [string, Move][][] = [[]];
  for (const [name, value] of is) {
    // What no rule explains, such as a random word against caches, is sent as the page sent it.
    const moves = value === was.get(name) ? [] : movesOf(was.get(name), value, response, records);
    if (moves.length)
      choices = choices
        .flatMap((chosen) => moves.map((move): [string, Move][] => [...chosen, [name, move]]))
        .slice(0, MAX_RULES);
  }
  const byParameters = choices
    .filter(({ length }) => length > 0)
    .map((chosen): Rule => (reached) => {
      const values = chosen.map(([name, move]) => [name, move(reached)!] as const);
      return values.every(([, value]) => value) ? withParameters(later, [...values, ...fixed]) : undefined;
    });
  return [...links, ...byParameters];
}

/** Where the page has made no second request: the first, with one number that may be a page or an offset moved on. */
export function guessedLater(first: string, size: number): string[] {
  return [...new URL(first).searchParams].flatMap(([name, value]) =>
    /page|offset|start|skip|from/i.test(name) && /^[01]$/.test(value)
      ? withParameters(first, [[name, String(Number(value) + (/page/i.test(name) ? 1 : size))]])
      : [],
  );
}

/** The parameter that seems to say how many records a response has, with a larger value, and the first address with it. */
export function largerPage(
  { url }: Response,
  size: number,
  later: string,
): { url: string; fixed: [string, string][] } | undefined {
  const is = parametersOf(later);
  const names = [...parametersOf(url)].flatMap(([name, value]) =>
    value === String(size) && is.get(name) === value && !name.startsWith('/') ? name : [],
  );
  const fixed: [string, string][] = [[names[0]!, String(LARGE_PAGE)]];
  return names.length === 1 && size < LARGE_PAGE ? { url: withParameters(url, fixed), fixed } : undefined;
}

/** All `total` records, or nothing if the rule gives any other number of them, or one again. */
export async function followRule(
  rule: Rule,
  first: Response,
  pointer: string,
  total: number,
  get: (url: string) => Promise<Response | undefined>,
): Promise<RecordList | undefined> {
  const list = new RecordList(pointer);
  const known = new Set<string>();
  for (let response: Response | undefined = first; response;) {
    const records = recordsAt(response, pointer);
    if (!records?.length) return undefined;
    const texts = list.add(response, records).texts.slice(-records.length);
    if (texts.some((text) => known.has(text))) return undefined;
    if (list.length >= total) return list.length === total ? list : undefined;
    for (const text of texts) known.add(text);
    const url = rule({ response, records, before: list.length, turn: list.portions.length });
    response = url && new URL(url).origin === new URL(first.url).origin ? await get(url) : undefined;
  }
  return undefined;
}
