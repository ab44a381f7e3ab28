// Names for columns and records, from the page's own words where it has any.
import { kindOf } from '../../values/classify.ts';
import { attributeOf, closest, contains, isElement, type ElementNode } from '../../tree/tree.ts';
import { leadingLabel, wordsAroundNumber } from '../page-index/affixes.ts';
import { wordsOf } from '../page-index/class-names.ts';
import { firstFrom, maxBy, sampleOf, siblingElement } from '../page-index/relations.ts';
import { sharedAnchors } from '../selectors/paths.ts';
import { labelBefore, pairOf } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COLUMNS, COST } from '../weights.ts';

const set = (words: string): ReadonlySet<string> => new Set(words.split(' '));

/** Words of markup, which say nothing about a value. */
const NOISE = set(
  'js ui qa el item items card tile row col cell column box block wrap wrapper container inner outer content contents ' +
    'text txt value val label list span div link anchor component components module styles style styled root base body ' +
    'main primary secondary default info infos information data meta detail details field element section area group ' +
    'left right top bottom small large big bold light dark icon btn button desktop mobile clamp line truncate result ' +
    'results search product listing entry the and test typography mui font heading header footer normal medium muted ' +
    'offscreen only visually hidden flex grid inline display view views layout holder panel media caption ' +
    'copy hide show float clipped underline bottom middle extra extras control controls',
);
/** Words that people use for columns. A class with one of them beats a nearer class without. */
const FIELD_WORDS = set(
  'title name headline price prix preis precio cost total amount date time author user brand company employer location ' +
    'address city venue salary rating stars reviews review score points votes comments replies posts description desc summary ' +
    'abstract snippet excerpt teaser category tag tags keywords status stock availability shipping delivery seller sku id ' +
    'number discount condition size beds baths rooms source domain url count quantity rank badge subtitle duration year age bids',
);
/** The second word would be noise by itself. */
const QUALIFIED = /^((time|date) (left|end)|\w+ed by)$/;
const REVIEWS = /^(reviews?|ratings|avis|\p{L}*bewertung(en)?|opiniones|recensioni)$/u;
const SYNONYMS = new Map([
  ['desc', 'description'],
  ['qty', 'quantity'],
  ['num', 'number'],
  ['addr', 'address'],
  ['loc', 'location'],
]);
const RECORD_WORDS = set(
  'product order job event article post property thread topic story review offer invoice transaction book comment listing result',
);

/** A label as a column name: `Unit price:` gives `unit_price`. */
export function nameOfLabel(label: string, mostWords = 5): string {
  const words = label.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return /\p{L}/u.test(label) ? words.slice(0, mostWords).join('_') : '';
}

function wordsOfAnchor(name: string, rowWords: ReadonlySet<string>): string[] {
  // As a cell's whole name, these are the thing that the row is about.
  if (/^(item|product)$/.test(name) && !rowWords.has(name)) return [name];
  const parts = name.split(/__|--/).map((part) =>
    wordsOf(part.replace(/(?<=^|[-_])(no|nr)$/, 'number'))
      .map((word) => SYNONYMS.get(word) ?? word)
      .filter(
        (word, at, words) =>
          FIELD_WORDS.has(word) ||
          (at > 0 && QUALIFIED.test(`${words[at - 1]} ${word}`)) ||
          (word.length > 3 && /[aeiouy]/.test(word) && !NOISE.has(word) && !rowWords.has(word)),
      ),
  );
  // In `block__element`, the block names the whole card.
  const own = parts.length > 1 && name.includes('__') && !name.endsWith('_') ? parts.slice(1) : parts;
  return [
    ...new Set(own.findLast((words) => words.some((word) => FIELD_WORDS.has(word))) ?? own.at(-1)),
  ].slice(-2);
}

export interface Naming {
  name: string;
  /** The page itself calls it so, or the name is a common word for a column. */
  sure: boolean;
}

export function labelOf(pageIndex: PageIndex, elements: readonly ElementNode[]): string | undefined {
  const same = (texts: (string | undefined)[]): string | undefined =>
    texts.every((text) => text === texts[0]) ? texts[0] : undefined;
  const written = elements.map((element) => {
    const label = labelBefore(pageIndex, element);
    const first = element.parent?.children.find((child) => pageIndex.textLength(child));
    const lead =
      first && !isElement(first) && pageIndex.textNodeCount(element.parent!) === 2
        ? pageIndex.text(first)
        : '';
    return label
      ? pageIndex.text(label)
      : /[:：]$/.test(lead)
        ? lead
        : (attributeOf(element, 'data-label') ?? attributeOf(element, 'data-title'));
  });
  return same(written) || leadingLabel(elements.map((element) => pageIndex.text(element)));
}

/** What the page calls the elements, looking no further up than their items. */
export function nameOf(
  pageIndex: PageIndex,
  all: readonly ElementNode[],
  item: ElementNode,
): Naming | undefined {
  const elements = sampleOf(all, 5);
  const rowWords = new Set(pageIndex.anchors(item).flatMap(({ name }) => wordsOf(name)));
  const found: (Naming & { merit: number })[] = [];
  let level = elements;
  for (let depth = 0; depth < 4 && level[0] !== item && level.every((each) => each?.parent); depth++) {
    const alone = pageIndex.textLength(level[0]!) <= pageIndex.textLength(elements[0]!) * 1.3 + 12;
    const label =
      pageIndex.textLength(level[0]!) <= pageIndex.textLength(elements[0]!) + 3 &&
      nameOfLabel(labelOf(pageIndex, level) ?? '');
    if (label) return { name: label, sure: true };
    for (const anchor of sharedAnchors(pageIndex, level, 4)) {
      const words = anchor.cost < COST.generated ? wordsOfAnchor(anchor.name, rowWords) : [];
      const sure = words.some((word) => FIELD_WORDS.has(word)) || anchor.css.startsWith('[itemprop');
      if (words.length && (sure ? alone || depth < 3 : alone && depth < 2))
        found.push({
          name: words.join('_'),
          sure: sure && alone,
          merit: (sure ? 10 : 0) + (alone ? 12 : 0) - depth - anchor.cost / 10,
        });
    }
    level = level.map(({ parent }) => parent!);
  }
  const best = maxBy(found, ({ merit }) => merit);
  const around =
    elements.length > 2 &&
    pageIndex.textLength(elements[0]!) < 80 &&
    !/^(date|address)$/.test(kindOf(pageIndex.text(elements[0]!)))
      ? wordsAroundNumber(elements.map((element) => pageIndex.text(element)))
      : undefined;
  const unit =
    nameOfLabel(around?.suffix ?? '') || nameOfLabel(around?.prefix.replace(/ #?[A-Z]{1,4}-?$/, '') ?? '');
  if (REVIEWS.test(unit)) return { name: 'reviews', sure: true };
  if (best?.sure) return best;
  if (/(^|_)(stars?|sternen?|étoiles?|estrellas?|(of|von|sur)_5)(_|$)/.test(unit))
    return { name: 'rating', sure: true };
  const caption = captionBefore(pageIndex, elements, item);
  if (caption) return { name: caption, sure: true };
  if (unit.length > 1 && !/\d/.test(unit) && !/^[A-Z]{3}$/.test(around!.prefix || around!.suffix))
    return { name: unit.replace(/^(m²)_(.+)/u, '$2_$1'), sure: true };
  return best;
}

/** In `<span>Beds</span><span>3</span>` and `Order <b>A-12</b>`, the words that never change name the value. */
function captionBefore(pageIndex: PageIndex, elements: readonly ElementNode[], item: ElementNode): string {
  const captions = new Set(
    elements.map((element) => {
      const siblings = element.parent?.children ?? [];
      const before = element === item ? undefined : siblings[firstFrom(siblings, element.index) - 1];
      const isWords = before && !isElement(before) && pageIndex.textLength(before) > 2;
      // With no box around the two, small print before a value is its caption.
      const small = siblingElement(element, -1);
      const [first] = isWords
        ? [before]
        : (pairOf(pageIndex, element, item) ?? (small?.name === 'small' ? [small] : []));
      const isCaption =
        first && !contains(first, element) && pageIndex.textLength(first) <= COLUMNS.labelLength;
      return isCaption ? pageIndex.text(first) : '';
    }),
  );
  const [caption = ''] = captions;
  // One row cannot show that its words never change, but a figure after a word is most likely named by it.
  const isSure = elements.length > 1 || /\d/.test(pageIndex.text(elements[0]!));
  return isSure && captions.size === 1 && !/\d/.test(caption) ? nameOfLabel(caption) : '';
}

export function isInHeading(element: ElementNode, item: ElementNode): boolean {
  const heading = closest(
    element,
    (each) => /^(h[1-6]|dt)$/.test(each.name) || attributeOf(each, 'role') === 'heading' || each === item,
  );
  return !!heading && (heading !== item || /^(h[1-6]|dt)$/.test(item.name));
}

export function recordName(pageIndex: PageIndex, item: ElementNode, otherwise = 'item'): string {
  for (const element of [item, item.parent, item.children.find(isElement)]) {
    const words = element ? pageIndex.anchors(element).flatMap(({ name }) => wordsOf(name).slice(0, 3)) : [];
    const word = [...RECORD_WORDS].find((each) => words.includes(each) || words.includes(`${each}s`));
    if (word) return word;
  }
  return otherwise;
}

/** The name, with a number if it is taken. A money column also takes the name of its currency. */
export function freeName(name: string, taken: Set<string>): string {
  let free = name;
  for (let number = 2; taken.has(free) || taken.has(`${free}_currency`); number++) free = `${name}_${number}`;
  taken.add(free);
  return free;
}
