// Whether two runs read the same list: the same page, with the same filters and inputs.
import { withoutTokens } from '../address-tokens.ts';
import { inputName } from '../run/inputs.ts';
import type { InputReport, Run } from '../run/run.ts';
import { TYPED, type Filters } from '../signs/filters.ts';

/** What a run shows of which list it read. */
export interface ListId {
  /** The address without its query. Where each input has a page of its own, only the site. */
  page: string;
  query: Filters;
  filters: Filters;
  /** The names of its inputs, if it has several. */
  inputs?: string[];
  /** When it was read, in ISO 8601. */
  at: string;
}

/** `moved` is the same list, but for a range of dates that has gone on with the calendar. */
export type Relation = { kind: 'same' | 'moved' } | { kind: 'other'; difference: string };

/** These say how a list is shown, and a run that reads all of it gets the same rows whatever they are. */
const PAGING =
  /^(p|pg|page|paged|page(no|num|number|index|size)|offset|start|skip|cursor|perpage|limit|size|(sort|order)(by|dir|direction|order|field)?|dir|direction)$/;
const INCIDENTAL = /^(|ts|timestamp|nocache|rand|execution|ref|utm[a-z]+|gclid|fbclid)$/;

const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

function partsOf(url: string): { page: string; query: Map<string, string> } {
  const [, path = '', search = '', route = '', routeSearch = ''] =
    /^([^?#]*)(?:\?([^#]*))?(?:(#[/!][^?]*)\??(.*))?/.exec(withoutTokens(url)) ?? [];
  const parameters = new URLSearchParams(`${search}&${routeSearch}`);
  const query = [...parameters.keys()].map((name) => [name, parameters.getAll(name).sort().join()] as const);
  return { page: path.replace(/\/$/, '') + route, query: new Map(query) };
}

/** What differs from input to input says nothing of the run, which may have begun on any one of them. */
function variedBy(inputs: readonly InputReport[]): { words: Set<string>; isPageVaried: boolean } {
  const params = inputs.flatMap((input) => Object.entries(input.params));
  const [first, ...others] = inputs.map(({ url }) => partsOf(url));
  const parameters = others.flatMap(({ query }) =>
    [...query.keys()].filter((name) => first!.query.has(name) && query.get(name) !== first!.query.get(name)),
  );
  const areAddresses = params.some(([, value]) => /^https?:/.test(value));
  return {
    words: new Set([...params.flat(), ...parameters].map(plain)),
    isPageVaried: areAddresses || others.some(({ page }) => page !== first!.page),
  };
}

export function listIdOf(
  { traversal, verdict }: Pick<Run, 'traversal' | 'verdict'>,
  url: string,
  at: string,
): ListId {
  const { inputs, filters = {}, report } = traversal;
  const { page, query } = partsOf(url);
  const isPartWanted = !report && verdict.checks.some(({ code }) => code === 'one_page_wanted');
  const { words, isPageVaried } = variedBy(inputs ?? []);
  const matters = ([name, value]: [string, string]): boolean =>
    !INCIDENTAL.test(plain(name)) &&
    (isPartWanted || !PAGING.test(plain(name)) || daysOf(value).length > 0) &&
    !words.has(plain(name)) &&
    !words.has(plain(value));
  return {
    page: isPageVaried ? page.split('/', 3).join('/') : page,
    query: isPageVaried ? {} : Object.fromEntries([...query].filter(matters)),
    filters: Object.fromEntries(Object.entries(filters).filter(matters)),
    ...(inputs && { inputs: inputs.map(({ params }) => inputName(params)) }),
    at,
  };
}

export const listOfRun = (run: Run): ListId =>
  listIdOf(run, run.batches[0]?.url ?? '', run.batches[0]?.observedAt ?? '');

const DAY_MS = 86_400_000;

/** The days that a date may mean, since 1970. */
function daysOf(text: string): number[] {
  const [, a = 0, b = 0, c = 1] = (/^(\d{1,4})[-/.](\d{1,2})(?:[-/.](\d{1,4}))?$/.exec(text) ?? []).map(
    (part) => Number(part ?? 1),
  );
  const dates =
    a > 1900
      ? [[a, b, c]]
      : c > 1900
        ? [
            [c, b, a],
            [c, a, b],
          ]
        : [];
  return dates.map(([year, month, day]) => Date.UTC(year!, month! - 1, day) / DAY_MS);
}

/** Whether a date has gone on by no more than the time between the runs, as "90 days ago" and "last month" do. */
function hasMoved(earlier: string, later: string, from: string, to: string): boolean {
  const slack = from.slice(0, 7) === to.slice(0, 7) ? 1 : 31;
  const most = Math.abs(Date.parse(to) - Date.parse(from)) / DAY_MS + slack;
  const starts = daysOf(earlier);
  return daysOf(later).some((day, reading) => day > starts[reading]! && day - starts[reading]! <= most);
}

/** A control that only one page has says nothing. Where both have it, it also stands for a parameter of its name. */
export function* differingSettings(a: ListId, b: ListId): Generator<[name: string, a: string, b: string]> {
  const shared = Object.keys(a.filters).filter((name) => Object.hasOwn(b.filters, name));
  for (const name of shared)
    if (a.filters[name] !== b.filters[name]) yield [name, a.filters[name]!, b.filters[name]!];
  const [ours, theirs] = [new Map(Object.entries(a.query)), new Map(Object.entries(b.query))];
  for (const name of new Set([...ours.keys(), ...theirs.keys()])) {
    const [one = '', other = ''] = [ours.get(name), theirs.get(name)];
    if (one !== other && !shared.includes(name)) yield [name, one, other];
  }
}

export const isOnWeb = ({ page }: ListId): boolean => /^https?:/.test(page);

function settingInWords(value: string): string {
  if (value.startsWith(TYPED)) return 'a typed text';
  return value ? JSON.stringify(value) : 'nothing';
}

export function relationOf(earlier: ListId, later: ListId): Relation {
  const other = (difference: string): Relation => ({ kind: 'other', difference });
  if (earlier.inputs || later.inputs) {
    const names = new Set(earlier.inputs);
    if (!later.inputs?.some((name) => names.has(name))) return other('they have no input in common');
  }
  // A run of many files has the address of the first.
  if (earlier.page !== later.page && (!later.inputs || isOnWeb(later)))
    return other(`${earlier.page} and ${later.page}`);
  let kind: 'same' | 'moved' = 'same';
  for (const [name, was, is] of differingSettings(earlier, later)) {
    if (!hasMoved(was, is, earlier.at, later.at))
      return other(
        `${JSON.stringify(name)} was set to ${settingInWords(was)}, then to ${settingInWords(is)}`,
      );
    kind = 'moved';
  }
  return { kind };
}
