// What a suggested definition is called: after its list or subject, and not after the site's banner.
import { isHeading, namesOf } from '../signs/surroundings.ts';
import { normalise } from '../tree/spaces.ts';
import { attributeOf, closest, contains, textContent, type ElementNode } from '../tree/tree.ts';
import type { PageIndex } from './page-index/page-index.ts';

/** How far above its rows, in letters shown, a list's own heading may stand. */
const FARTHEST = 300;
const MAX_LENGTH = 60;
const BANNER =
  /\b(banner|brand\w*|logo|masthead|site ?(name|title|header)|navbar|top ?bar)\b|^ (\w+ )?header$/;
const BESIDE = /\b(filters?|facets?|sidebar|menu|sr only|screen reader|visually ?hidden|a11y)\b/;

function isBanner(pageIndex: PageIndex, heading: ElementNode): boolean {
  const isMain = (each: ElementNode): boolean =>
    /^(main|article|section)$/.test(each.name) || attributeOf(each, 'role') === 'main';
  const isTop = (each: ElementNode): boolean =>
    each.name === 'header' || attributeOf(each, 'role') === 'banner' || BANNER.test(namesOf(each));
  if (closest(heading, isMain)) return false;
  const leadsHome = [...pageIndex.shown(heading)].some((each) => attributeOf(each, 'href') === '/');
  return leadsHome || !!closest(heading, (each) => each.name !== 'body' && isTop(each));
}

/** The headings that could name the rows, the likeliest first. */
function headingsFor(pageIndex: PageIndex, rows: readonly ElementNode[]): ElementNode[] {
  const shown = (name: string): ElementNode[] =>
    pageIndex.tagged(name).filter((each) => pageIndex.textLength(each));
  const titles = shown('h1').filter((each) => !isBanner(pageIndex, each));
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return titles;
  const isApart = (each: ElementNode): boolean =>
    !contains(each, first) && (/^(nav|aside)$/.test(each.name) || BESIDE.test(namesOf(each)));
  const all = ['h1', 'h2', 'h3', 'caption'].flatMap(shown).filter(isHeading);
  // A heading that comes again among the rows is that of their first group, such as a day.
  const among = new Set(
    all.filter(({ index }) => index > first.end && index < last.index).map(({ name }) => name),
  );
  const near = all
    .filter((each) => each.end <= first.index && pageIndex.textLengthBetween(each, first) < FARTHEST)
    .filter((each) => !among.has(each.name) && !closest(each, isApart) && !isBanner(pageIndex, each))
    .sort((one, other) => other.index - one.index);
  const above = titles.filter(({ end }) => end <= first.index).reverse();
  return [
    ...near.filter((each) => each.name === 'h1' || !/\d/.test(withoutCount(pageIndex.text(each)))),
    ...above,
  ];
}

/** "227 results for lamps" and "Loans (43)" will have another number next week. */
export const withoutCount = (text: string): string =>
  text
    .replace(/^\d[\d.,]*\+? (\p{L})/u, (_, letter: string) => letter.toUpperCase())
    .replace(/ ?\(\d[\d.,]*\)$/, '');

function titleOf(pageIndex: PageIndex, banner: string | undefined): string | undefined {
  const [title] = pageIndex.tagged('title');
  const parts = (title ? normalise(textContent(title)) : '').split(/(?:^| )(?:[|–—·‹-]|::) /).filter(Boolean);
  // Of a trail such as "server / database / table", the last step is the page.
  return parts
    .find((part) => part !== banner)
    ?.split(/ [/›»>] /)
    .at(-1);
}

export function definitionName(pageIndex: PageIndex, rows: readonly ElementNode[]): string {
  const { heading } = pageIndex;
  const address = URL.parse(pageIndex.tree.snapshot.url);
  const banner = heading && isBanner(pageIndex, heading) ? pageIndex.text(heading) : undefined;
  const texts = [
    ...headingsFor(pageIndex, rows)
      .slice(0, 2)
      .map((each) => pageIndex.text(each)),
    titleOf(pageIndex, banner),
    banner,
  ];
  const names = texts.flatMap((text) => (text && withoutCount(text)) || []);
  const name =
    names.find(({ length }) => length <= MAX_LENGTH) ?? names[0]?.replace(/^(.{30,60})\s.*/su, '$1');
  return /^.{1,60}/su.exec(name || address?.hostname || address?.pathname.split('/').at(-1) || 'Page')![0];
}
