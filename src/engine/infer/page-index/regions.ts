// Which part of a page an element stands in: its content, or the boilerplate around it.
import { perTree } from '../../select/per-tree.ts';
import { ASIDE_HEADING } from '../../signs/sections.ts';
import {
  attributeOf,
  closest,
  contains,
  isElement,
  type ElementNode,
  type TreeNode,
} from '../../tree/tree.ts';
import { wordsOf } from './class-names.ts';
import type { Anchor } from './anchors.ts';
import { countIn, holdsAny, siblingElement } from './relations.ts';
import { pageIndexOf, type PageIndex } from './page-index.ts';
import { RANKING } from '../weights.ts';

/** `boilerplate` is never what a visitor came for; `aside` seldom is. */
export type Region = 'main' | 'plain' | 'aside' | 'boilerplate';

const BOILERPLATE_TAG = /^(nav|footer|header|select|dialog|menu)$/;
const BOILERPLATE_ROLE = /^(navigation|menu|menubar|banner|contentinfo|dialog|tablist|listbox)$/;
const BOILERPLATE_WORD = new RegExp(
  String.raw`^(nav|navbar|navigation|subnav|topnav|\w*menu|footer|masthead|breadcrumbs?|pagination|` +
    'pager|paging|dropdown|cookies?|consent|modal|popup|flyout|drawer|toc|references|footnotes)$',
);
const ASIDE_WORD = new RegExp(
  String.raw`^(header|sidebar|aside|rail|carousel|slider|swiper|slick|splide|owl|related|recommend\w*|` +
    'similar|recently|trending|popular|upsell|crosssell|faqs?|testimonials?|seo)$',
);
/** These also name the box around a list that is filtered or folded. */
const CONTROL_WORD = /^(facets?|filters?|accordion)$/;
// `has-sidebar` and `filter-results` name the content by what stands beside it.
const NOT_A_REGION = /^(has|with|without|no|is|show|hide|layout|page|main|results|content)$/;

type Named = 'boilerplate' | 'aside' | 'controls' | undefined;

function regionOfName(name: string): Named {
  const words = wordsOf(name);
  if (words.some((word) => NOT_A_REGION.test(word)) && !/^(nav\w*|menu|footer)$/.test(words.at(-1)!))
    return undefined;
  if (words.some((word) => BOILERPLATE_WORD.test(word))) return 'boilerplate';
  if (words.some((word) => CONTROL_WORD.test(word))) return 'controls';
  return words.some((word) => ASIDE_WORD.test(word)) ? 'aside' : undefined;
}

class Regions {
  readonly #pageIndex: PageIndex;
  readonly #known = new Map<ElementNode, Region>();
  readonly #ofAnchor = new Map<Anchor, Named>();
  readonly #carousels = new Set<ElementNode>();

  constructor(pageIndex: PageIndex) {
    this.#pageIndex = pageIndex;
    // A wordless arrow back belongs to a carousel. That of a pager stands among its numbers, apart from the list.
    for (const button of pageIndex.tagged('button')) {
      if (
        pageIndex.textLength(button) ||
        !/^(prev|zurück|précédent|anterior)/i.test(pageIndex.read(button, 'aria-label'))
      )
        continue;
      const box = closest(button, (each) => pageIndex.textLength(each) > 0);
      if (box && !/page/i.test(pageIndex.read(button, 'aria-label'))) this.#carousels.add(box);
    }
  }

  of(element: ElementNode | null): Region {
    if (!element || element.name === 'body') return 'plain';
    let region = this.#known.get(element);
    if (!region) {
      const [above, own] = [this.of(element.parent), this.#own(element)];
      region = above === 'boilerplate' && own !== 'main' ? above : (own ?? above);
      this.#known.set(element, region);
    }
    return region;
  }

  isContent(element: ElementNode | null): boolean {
    const region = this.of(element);
    return region === 'main' || region === 'plain';
  }

  #own(element: ElementNode): Region | undefined {
    const pageIndex = this.#pageIndex;
    const role = attributeOf(element, 'role') ?? '';
    if (element.name === 'main' || role === 'main') return 'main';
    if (BOILERPLATE_TAG.test(element.name) || BOILERPLATE_ROLE.test(role)) return 'boilerplate';
    if (element.name === 'aside' || role === 'complementary') return 'aside';
    let named: Named;
    for (const anchor of pageIndex.anchors(element)) {
      if (!this.#ofAnchor.has(anchor))
        this.#ofAnchor.set(anchor, anchor.name ? regionOfName(anchor.name) : undefined);
      named ??= this.#ofAnchor.get(anchor);
    }
    const above = [
      element.children.find((child) => pageIndex.textLength(child)),
      siblingElement(element, -1),
    ];
    if (this.#carousels.has(element) || above.some((each) => this.#headsAside(each)))
      return this.#holdsPage(element) ? undefined : 'aside';
    if (!named || this.#holdsPage(element)) return undefined;
    if (named === 'controls') return this.#holdsTeasers(element) ? undefined : 'boilerplate';
    return named === 'aside' &&
      pageIndex.textLength(element) > pageIndex.textLength(pageIndex.tree.root) * RANKING.asideShare
      ? undefined
      : named;
  }

  #holdsPage(element: ElementNode): boolean {
    return ['main', 'h1'].some((name) => holdsAny(element, this.#pageIndex.tagged(name)));
  }

  /** Filters have neither pictures nor headings that lead to other pages. */
  #holdsTeasers(element: ElementNode): boolean {
    const pageIndex = this.#pageIndex;
    const isLinked = (heading: ElementNode): boolean =>
      contains(element, heading) && holdsAny(heading, pageIndex.tagged('a'));
    return (
      countIn(element, pageIndex.tagged('img')) > 2 ||
      ['h2', 'h3', 'h4'].some((name) => pageIndex.tagged(name).filter(isLinked).length > 2)
    );
  }

  /** Whether the node is, or wraps, a heading such as "Related products". */
  #headsAside(node: TreeNode | undefined): boolean {
    const pageIndex = this.#pageIndex;
    if (!node || !isElement(node) || pageIndex.textNodeCount(node) > 4) return false;
    if (/^h[2-4]$/.test(node.name)) return ASIDE_HEADING.test(pageIndex.text(node));
    return this.#headsAside(node.children.find((child) => pageIndex.textLength(child)));
  }
}

export type { Regions };

export const regionsOf = perTree((tree) => new Regions(pageIndexOf(tree)));
