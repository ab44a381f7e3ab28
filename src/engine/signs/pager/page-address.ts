// What an address says about its place in a list: `?page=2`, `?start=10`, `/page/2`.
import { splitNames } from '../surroundings.ts';

const PAGE_KEY =
  /^(p|pg|pn|pno|pos|from|skip|seite|sida|strona|(\w+ )*(page|paged|pagina|pagen|offset|(limit)?start)( ?(no|nr|num|number|id|idx|index|at|row|record))?|(cur|current)page)$/;
const CURSOR_KEY = /\b(cursor|after|before|page token|continuation|(max|since) id|updated max)\b/;
const PAGE_STEP = /[/,_-](?:page|pagina|seite|strona|pg|p)[/,_=-]?(\d{1,6})(?:\.\w+)?(?=\/|$)/i;

const wordsOfKey = (key: string): string => splitNames(key).trim();

/** Whether a query parameter or a form's field says which page is wanted. */
export const isPageKey = (key: string): boolean =>
  PAGE_KEY.test(wordsOfKey(key)) && !/per.?page|size|limit$/i.test(key);

export const isCursorKey = (key: string): boolean => CURSOR_KEY.test(wordsOfKey(key));

export const withoutPageStep = (path: string): string => path.replace(PAGE_STEP, '');

/** The page number or the offset. */
export function pageNumberIn({ searchParams, pathname }: URL): number | undefined {
  for (const [key, value] of searchParams)
    if (/^\d{1,7}$/.test(value) && isPageKey(key)) return Number(value);
  const [, digits] = PAGE_STEP.exec(pathname) ?? [];
  return digits === undefined ? undefined : Number(digits);
}

export const namesPage = (url: URL): boolean =>
  pageNumberIn(url) !== undefined || [...url.searchParams.keys()].some(isCursorKey);

export function hasSamePath(one: URL, other: URL): boolean {
  const pathOf = ({ pathname }: URL): string => withoutPageStep(pathname).replace(/\/$/, '');
  return one.host === other.host && pathOf(one) === pathOf(other);
}

const OTHER_AXIS = /^(month|year|week|day|date|quarter|period|step|slide|photo|image|rating|stars|tab)$/i;

/** Whether a link goes to another month, step or picture, and not to another page. */
export function changesSubject(target: URL, here: URL | null): boolean {
  if (namesPage(target)) return false;
  const isChanged = ([key, value]: [string, string]): boolean =>
    OTHER_AXIS.test(key) && here?.searchParams.get(key) !== value;
  const isOtherDate = /\/(19|20)\d\d[/-]\d\d?\b/.test(target.pathname) && target.pathname !== here?.pathname;
  return isOtherDate || [...target.searchParams].some(isChanged);
}

export function hasOffset({ searchParams }: URL): boolean {
  return [...searchParams.keys()].some((key) => isPageKey(key) && /offset|start|from|skip|pos/i.test(key));
}

/** Without its fragment, as the targets of links are. */
export const addressOf = ({ url }: { url: string }): URL | null => URL.parse(url.split('#', 1)[0]!);
