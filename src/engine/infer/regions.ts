// Which part of a page an element stands in: its content, or the furniture around it.
import { perTree } from '../select/per-tree.ts';
import { attributeOf, isElement, type ElementNode } from '../tree/tree.ts';
import { wordsOf } from './class-names.ts';
import type { Hook } from './hooks.ts';
import { holdsAny } from './kin.ts';
import { surveyOf, type Survey } from './survey.ts';

/** `furniture` is never what a visitor came for; `aside` seldom is. */
export type Region = 'main' | 'plain' | 'aside' | 'furniture';

const FURNITURE_TAG = /^(nav|footer|header|select|dialog|menu)$/;
const FURNITURE_ROLE = /^(navigation|menu|menubar|banner|contentinfo|dialog|tablist|listbox)$/;
const FURNITURE_WORD =
  /^(nav|navbar|navigation|subnav|topnav|\w*menu|footer|masthead|breadcrumbs?|pagination|pager|paging|facets?|filters?|filtres?|refinements?|dropdown|cookies?|consent|modal|popup|flyout|drawer|toc|navbox|references|reflist|footnotes)$/;
const ASIDE_WORD =
  /^(header|sidebar|aside|rail|carousel|slider|swiper|slick|splide|owl|related|recommend\w*|similar|recently|trending|popular|upsell|crosssell|faqs?|accordion|testimonials?|seo)$/;
const ASIDE_HEADING =
  /^(recently viewed|you (may|might) (also )?like|related|similar|recommended|customers (also|who)|people also|most (read|popular)|trending|frequently asked|zuletzt angesehen|ähnliche|das könnte|meistgelesen|vous aimerez|también te|productos relacionados)/i;
// `has-sidebar` and `filter-results` name the content by what stands beside it.
const NOT_A_REGION = /^(has|with|without|no|is|show|hide|layout|page|main|results|content)$/;

function regionOfName(name: string): Region | undefined {
  const words = wordsOf(name);
  if (words.some((word) => NOT_A_REGION.test(word)) && !/^(nav\w*|menu|footer)$/.test(words.at(-1)!))
    return undefined;
  if (words.some((word) => FURNITURE_WORD.test(word))) return 'furniture';
  return words.some((word) => ASIDE_WORD.test(word)) ? 'aside' : undefined;
}

class Regions {
  readonly #survey: Survey;
  readonly #known = new Map<ElementNode, Region>();
  readonly #ofHook = new Map<Hook, Region | undefined>();

  constructor(survey: Survey) {
    this.#survey = survey;
  }

  of(element: ElementNode | null): Region {
    if (!element || element.name === 'body') return 'plain';
    let region = this.#known.get(element);
    if (!region) {
      const [above, own] = [this.of(element.parent), this.#own(element)];
      region = above === 'furniture' && own !== 'main' ? above : (own ?? above);
      this.#known.set(element, region);
    }
    return region;
  }

  isContent(element: ElementNode | null): boolean {
    return /main|plain/.test(this.of(element));
  }

  #own(element: ElementNode): Region | undefined {
    const survey = this.#survey;
    const role = attributeOf(element, 'role') ?? '';
    if (element.name === 'main' || role === 'main') return 'main';
    if (FURNITURE_TAG.test(element.name) || FURNITURE_ROLE.test(role)) return 'furniture';
    if (element.name === 'aside' || role === 'complementary') return 'aside';
    let region: Region | undefined;
    for (const hook of survey.hooks(element)) {
      if (!this.#ofHook.has(hook)) this.#ofHook.set(hook, hook.name ? regionOfName(hook.name) : undefined);
      region ??= this.#ofHook.get(hook);
    }
    const first = element.children.find((child) => survey.letters(child));
    if (first && isElement(first) && /^h[2-4]$/.test(first.name) && ASIDE_HEADING.test(survey.text(first)))
      region ??= 'aside';
    const holdsPage =
      region && (holdsAny(element, survey.tagged('main')) || holdsAny(element, survey.tagged('h1')));
    return holdsPage ? undefined : region;
  }
}

export type { Regions };

export const regionsOf = perTree((tree) => new Regions(surveyOf(tree)));
