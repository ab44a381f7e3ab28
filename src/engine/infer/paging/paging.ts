// How a list goes on: a next link, a button that adds rows, a page number in the address, or scrolling.
import { attributeOf, closest, contains, isHidden, type ElementNode, type Tree } from '../../tree/tree.ts';
import { resolveUrl } from '../../values/url.ts';
import { wordsOf } from '../page-index/class-names.ts';
import { stepsByWords } from '../selectors/control.ts';
import { findCount, type ExpectedCount } from './count.ts';
import type { Anchor } from '../page-index/anchors.ts';
import { firstFrom, maxBy } from '../page-index/relations.ts';
import type { PathStep } from '../selectors/paths.ts';
import { selectorFor } from '../selectors/record-selector.ts';
import { pageIndexOf, type PageIndex } from '../page-index/page-index.ts';

export type Paging =
  { type: 'next' | 'more'; selector: string } | { type: 'parameter'; name: string } | { type: 'scroll' };

export interface PagingOffer {
  paging?: Paging;
  expectedCount?: ExpectedCount;
}

const NEXT_WORDS = new RegExp(
  '^(?:(?:go to |zur )?(?:the )?(?:next|older|' +
    String.raw`nächsten?)(?: (?:page|posts|entries|results|seite|\d+))?|weiter|vor|(?:page )?suivante?|` +
    '(?:página )?siguiente|próxim[ao](?: página)?|seguinte|(?:pagina )?successiv[ao]|avanti|' +
    'volgende(?: pagina)?|nästa(?: sida)?|neste|næste|seuraava|następna(?: strona)?|dalej|' +
    'další|далее|следующая(?: страница)?|впер[её]д|sonraki|berikutnya|التالي|下一[页頁]|次へ|次のページへ?|' +
    '다음(?: 페이지)?)(?:$|,| of )',
  'iu',
);
const MORE_WORDS = new RegExp(
  String.raw`^(?:(?:load|show|view|see) (?:\d+ )?(?:more|older)(?: \p{L}+)?|` +
    'more (?:results|items|products|jobs|posts|stories)|' +
    String.raw`(?:mehr|weitere)(?: \p{L}+)? (?:laden|anzeigen)|(?:voir|afficher|charger) plus(?: d.*)?|` +
    String.raw`(?:ver|cargar|mostrar|carregar) (?:más|mais)(?: \p{L}+)?|(?:mostra|carica) altr[io]|` +
    'meer (?:laden|tonen)|(?:toon|laad) meer|visa fler|pokaż więcej|' +
    '(?:показать|загрузить) ещ[её]|加载更多|もっと見る|さらに表示|더 ?보기)$',
  'iu',
);
const ARROW = /^[›>→❯]$/;
const PAGER = /^(pagination|pager|paging|paginator|pagenav|pages)$/;
const NOT_THE_LIST =
  /^(carousel|slider|slide|swiper|slick|splide|owl|gallery|calendar|datepicker|facets?|filters?|refinements?)$/;

/** What each sign that a control leads to the next page counts. */
const SIGN = { rel: 6, words: 5, name: 3, arrow: 1, inPager: 2.5, afterList: 0.5, least: 3.5 } as const;

/** How far from the list, in letters shown, its pager may stand. */
const FARTHEST = 800;

interface Control {
  type: 'next' | 'more';
  element: ElementNode;
  score: number;
  /** The element that says what the control is for, which may be its wrapper, and the ways that it says so. */
  holder: ElementNode;
  steps: PathStep[];
}

const namesOf = (pageIndex: PageIndex, element: ElementNode): string[] =>
  pageIndex.anchors(element).flatMap(({ name }) => wordsOf(name));
const bare = (text: string): string => text.replace(/^[^\p{L}]+|[^\p{L}]+$/gu, '');

function isDisabled(element: ElementNode): boolean {
  const marked = (each: ElementNode): boolean => /\bdisabled\b/.test(attributeOf(each, 'class') ?? '');
  return (
    attributeOf(element, 'disabled') !== undefined ||
    attributeOf(element, 'aria-disabled') === 'true' ||
    marked(element) ||
    marked(element.parent!)
  );
}

function asControl(
  pageIndex: PageIndex,
  element: ElementNode,
  [first]: readonly ElementNode[],
): Control | undefined {
  const text = pageIndex.textLength(element) < 40 ? pageIndex.text(element) : '';
  const labels = [text, pageIndex.read(element, 'aria-label'), pageIndex.read(element, 'title')]
    .filter((label) => label && label.length < 50)
    .map(bare);
  const saysNext = ({ name }: Anchor): boolean => /next/i.test(name) && wordsOf(name).includes('next');
  const saysMore = ({ name }: Anchor): boolean => /load[-_]?more/i.test(name);
  const more = labels.some((label) => MORE_WORDS.test(label)) || pageIndex.anchors(element).some(saysMore);
  const says = more ? saysMore : saysNext;
  const named = [element, element.parent!].find(
    (each) => pageIndex.anchors(each).some(says) && pageIndex.textLength(each) < 40,
  );
  const rel = pageIndex.anchors(element).filter(({ css }) => /^\[rel=.*\bnext\b/.test(css));
  const worded = labels.some((label) => (more ? MORE_WORDS : NEXT_WORDS).test(label));
  let score =
    (rel.length ? SIGN.rel : 0) +
    (worded ? SIGN.words : 0) +
    (named ? SIGN.name : 0) +
    (element.index > first!.index ? SIGN.afterList : 0) +
    (ARROW.test(text) || text === '»' ? SIGN.arrow : 0);
  if (score <= SIGN.afterList || isDisabled(element)) return undefined;
  for (let above: ElementNode | null = element; above && !contains(above, first!); above = above.parent) {
    const words = [...namesOf(pageIndex, above), ...wordsOf(pageIndex.read(above, 'aria-label'))];
    if (words.some((word) => NOT_THE_LIST.test(word)) || (more && /^(aside|footer|header)$/.test(above.name)))
      return undefined;
    if (words.some((word) => PAGER.test(word))) {
      score += SIGN.inPager + (ARROW.test(text) ? 0.5 : 0);
      break;
    }
  }
  // The selector must say "next" itself: on the first page, any selector for the only link in the pager would do.
  const holder = rel.length || worded || !named ? element : named;
  const tag = pageIndex.index.tag(holder.name);
  const anchors = [...rel, ...pageIndex.anchors(holder).filter(says)];
  const byWords = stepsByWords(pageIndex, holder).filter((step) => {
    const words = step.attribute?.words ?? step.contains!;
    return more || NEXT_WORDS.test(bare(words)) || /^[›>→❯»]$/.test(words);
  });
  return {
    type: more && !rel.length ? 'more' : 'next',
    element,
    score,
    holder,
    steps: [...anchors.map((anchor) => ({ anchors: anchor.name ? [anchor] : [tag, anchor] })), ...byWords],
  };
}

function controlPaging(pageIndex: PageIndex, rows: readonly ElementNode[]): Paging | undefined {
  const inRow = (element: ElementNode): boolean =>
    element.index < (rows[firstFrom(rows, element.index + 1) - 1]?.end ?? 0);
  const last = rows.at(-1)!;
  const isNear = (element: ElementNode): boolean =>
    pageIndex.textLengthBetween(element, rows[0]!) < FARTHEST &&
    pageIndex.textLengthBetween(last, element) < FARTHEST;
  const controls = ['a', 'button', 'input']
    .flatMap((name) => pageIndex.tagged(name))
    .filter((element) => !isHidden(element) && isNear(element) && !inRow(element))
    .flatMap((element) => asControl(pageIndex, element, rows) ?? [])
    .filter(
      ({ type, element, score, steps }) =>
        score >= SIGN.least &&
        steps.length &&
        (type === 'next' || (element.index >= last.end && pageIndex.textLengthBetween(last, element) < 200)),
    );
  const distance = ({ element }: Control): number =>
    element.index < last.end ? 0.9 : 1 - 1 / (1 + pageIndex.textLengthBetween(last, element) / 500);
  const best = maxBy(controls, (control) => control.score - distance(control));
  if (!best) return undefined;
  // A pager often stands above the list as well as below it.
  const href = pageIndex.read(best.element, 'href');
  const twins = controls.filter(
    ({ element, holder, score }) =>
      href.length > 1 &&
      score === best.score &&
      holder.name === best.holder.name &&
      pageIndex.read(element, 'href') === href,
  );
  for (const holders of [twins.map(({ holder }) => holder), [best.holder]]) {
    const found = holders.length ? selectorFor(pageIndex, holders, best.steps) : undefined;
    if (found?.elements.length !== holders.length || found.path.at(-1)!.nth) continue;
    return {
      type: best.type,
      selector: best.holder === best.element ? found.css : `${found.css} ${best.element.name}`,
    };
  }
  return undefined;
}

/** A link to this very page but for one parameter, whose value is the link's text and the next number. */
function parameterPaging(pageIndex: PageIndex): Paging | undefined {
  const here = URL.parse(pageIndex.tree.snapshot.url);
  for (const link of here ? [...pageIndex.tagged('a'), ...pageIndex.tagged('link')] : []) {
    const text = pageIndex.textLength(link) < 5 ? pageIndex.text(link) : '';
    const isNext = attributeOf(link, 'rel') === 'next';
    const target = isNext || /^\d+$/.test(text) ? resolveUrl(pageIndex.read(link, 'href'), here!.href) : null;
    if (target?.pathname !== here!.pathname) continue;
    for (const [name, value] of target.searchParams) {
      if (Number(value) === Number(here!.searchParams.get(name) ?? 1) + 1 && (isNext || value === text))
        return { type: 'parameter', name };
    }
  }
  return undefined;
}

function scrollPaging(pageIndex: PageIndex, [first]: readonly ElementNode[]): Paging | undefined {
  const scrolls = (element: ElementNode): boolean =>
    attributeOf(element, 'role') === 'feed' ||
    pageIndex.anchors(element).some(({ name }) => /infinite|endless|virtual|sentinel/i.test(name));
  const beside = [first!.parent, first!.parent?.parent].flatMap((parent) => parent?.children.slice(-4) ?? []);
  return closest(first!, scrolls) || beside.some((each) => each.kind === 'element' && scrolls(each))
    ? { type: 'scroll' }
    : undefined;
}

/** What the page says of the rest of the list whose records, in page order, are `rows`. */
export function findPaging(tree: Tree, rows: readonly ElementNode[]): PagingOffer {
  const pageIndex = pageIndexOf(tree);
  const paging =
    controlPaging(pageIndex, rows) ?? parameterPaging(pageIndex) ?? scrollPaging(pageIndex, rows);
  const expectedCount = findCount(pageIndex, rows);
  return { ...(paging && { paging }), ...(expectedCount && { expectedCount }) };
}
