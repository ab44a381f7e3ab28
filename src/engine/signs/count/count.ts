// The page's own count of a list. It is told by its form and its place, since the rows may be called anything.
import { kindOf } from '../../values/classify.ts';
import {
  attributeOf,
  closest,
  contains,
  isElement,
  isHidden,
  type ElementNode,
  type TreeNode,
} from '../../tree/tree.ts';
import {
  COUNTER,
  countOf,
  IS_OTHER,
  IS_PAGE,
  isYear,
  number,
  OF,
  toCount,
  TOTAL,
  type FoundCount,
} from './count-words.ts';
import { meaningOfWords, PAGER_NAME, ROWS } from '../pager/pager-words.ts';
import type { Range } from './range.ts';
import type { Pager } from '../signs.ts';
import { innermost, type Line, type Surroundings } from '../surroundings.ts';
import { pattern, word } from '../patterns.ts';

/** How far from the rows, in letters shown, a count may stand that is neither a range nor in a pager. */
const FARTHEST = 600;

/** How sure each tie between a number and the list is. */
const MERIT = { share: 5, inPager: 4, noun: 2, title: 2, total: 1 };

const SHARE = pattern(`${number('shown')}(?: \\p{L}+){0,2}? (?:${OF}) ${number('total')}`);
const SHOWING = pattern(
  word(
    `show\\p{L}*|display\\p{L}*|view\\p{L}*|seen|loaded|\\p{L}*zeig\\p{L}+|affich\\p{L}+|mostr\\p{L}+|показан\\p{L}*|${ROWS}`,
  ),
);
const TOTALLED = [
  pattern(`${number('total')}(?: \\p{L}+){0,2}? ${word(TOTAL)}(?!:? ?\\d)`),
  pattern(`^(?:\\p{L}+ )?${word(TOTAL)}(?: (?:of|de|number of))?(?<noun> \\p{L}+)? ?:? ?${number('total')}`),
  pattern(`(?:[共全총]|合計|总计|總計) ?${number('total')} ?${COUNTER}`),
];
const COUNTED = pattern(
  `^(?:.*\\d \\(|(?:\\p{L}|[' ]){0,24}[ (:])?${number('total')} ?(?<noun>${COUNTER}|(?<= )\\p{L}{2,}(?: \\p{L}+)?)`,
);
const LABELLED = pattern(
  `^(?<noun>\\p{L}(?:\\p{L}|[' -]){1,40}?) ?(?<mark>[(:[]| )\\s?${number('total')} ?[)\\]]?$`,
);

const NAMES_ROWS = pattern(`${word(ROWS)}|${COUNTER}`);
const IS_PAGE_SIZE = /^(show|display|view|top|last|first|next|latest|limit|max\w*)\b(?! all)/i;
const STARTS_WITH_OF = pattern(`^(?:${OF}) \\d`);
const QUANTITY = /^(?:\D{1,12} |[x×])?(\d{1,6})(?: ?[x×])?$/;
const COUNT_NAME = /\b(count|counter|results?|num|amount of|hits)\b/;

const stemsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}{4,}/gu) ?? []).map((each) =>
    each.slice(0, Math.max(4, Math.min(each.length - 2, 6))),
  );

/** Counts that have no range to prove them, such as "230 invoices". Each needs something that ties it to the list. */
class LooseCounts {
  /** The last heading before the rows. */
  readonly #heading: ElementNode | undefined;
  /** What the list is called. */
  readonly #stems: Set<string>;

  constructor(
    private readonly around: Surroundings,
    private readonly pager: Pager | undefined,
  ) {
    const above = around.headings.filter(({ index }) => index < around.first.index);
    this.#heading = above.at(-1);
    const title = above.findLast(({ name }) => name === 'h1');
    const texts = [this.#heading, title].map((each) => (each ? around.text(each) : ''));
    this.#stems = new Set(stemsOf(texts.join(' ')));
  }

  /** The higher the merit, the surer. Nothing, for a number that counts something else. */
  rate(line: Line): (FoundCount & { merit: number }) | undefined {
    const { around } = this;
    const { element, node, text } = line;
    const counted = SHARE.exec(text);
    const share = counted && !IS_PAGE.test(text.slice(0, counted.index)) ? counted : undefined;
    const forms = share ? [share] : [COUNTED, ...TOTALLED, LABELLED].map((form) => form.exec(text));
    const match = forms.find((each) => each && countOf(line, each));
    // A day's heading is no count, but "14 novels" is.
    if (!match || IS_OTHER.test(text) || (kindOf(text) === 'date' && !/(?<!mar)s$/i.test(text)))
      return undefined;
    const count = countOf(line, match)!;
    const { noun = '', shown, total } = match.groups!;
    const distance = around.distance(node);
    const isInPager = around.isNamed(node, PAGER_NAME);
    if (!isInPager && (distance > FARTHEST || (isYear(total!) && !NAMES_ROWS.test(noun)))) return undefined;
    if (IS_PAGE.test(text.slice(0, count.at)) || this.#isSum(element)) return undefined;
    if (this.#isChoice(line) && !this.#isOpenTab(element)) return undefined;
    const merit = shown ? this.#rateShare(line, toCount(shown)) : this.#rateTotal(count, match, isInPager);
    return merit ? { ...count, merit: merit + 0.9 / (1 + distance / 100) } : undefined;
  }

  /** "Showing 20 of 230" */
  #rateShare({ text, node }: Line, shown: number): number {
    const isAtButton = !!this.pager?.more && this.around.distance(node) < 50;
    const isTied = SHOWING.test(text) || this.#namesList(text) || isAtButton;
    return shown === this.around.rows.length && isTied ? MERIT.share : 0;
  }

  #rateTotal({ element, text, total }: FoundCount, match: RegExpExecArray, isInPager: boolean): number {
    const { around, pager } = this;
    const { noun = '', mark } = match.groups!;
    // In a pager, "of 12" before "Next" counts pages.
    if (IS_PAGE_SIZE.test(text) || STARTS_WITH_OF.test(text) || (!mark && meaningOfWords(noun))) return 0;
    if (mark && (mark !== ' ' || element.children.some(isElement))) {
      if (this.#heading && contains(this.#heading, element) && mark !== ':') return MERIT.title;
      if (this.#isOpenTab(element)) return this.#fitsPages(total, mark === '(') ? MERIT.title : 0;
    }
    if (mark === ' ') return 0;
    if (isInPager) return MERIT.inPager;
    // The noun that decides stands next to the number: "3 open invoices" are only some of the invoices.
    const head = mark ? noun : noun.trim().split(' ')[0]!;
    const isNamed = COUNT_NAME.test(around.names(element));
    const isPart = !!mark && noun.includes(' ');
    if (!isPart && (NAMES_ROWS.test(head) || this.#namesList(head))) return MERIT.noun + Number(isNamed);
    const isTotal = TOTALLED.some((form) => form.test(text));
    return (pager ? isTotal || isNamed : isTotal && text.includes('(')) ? MERIT.total : 0;
  }

  /** A number in a link or a field is a page size or a filter, as is one that stands in such a sentence. */
  #isChoice({ node, element }: Line): boolean {
    const { around } = this;
    const isControl = (each: ElementNode): boolean =>
      /^(a|button)$/.test(each.name) ||
      /^(combobox|listbox|option|button|tab)$/.test(attributeOf(each, 'role') ?? '');
    const isField = ({ index }: TreeNode): boolean => /\d/.test(around.tree.values.get(index) ?? '');
    if (around.within(node, isControl) || around.tree.nodes.slice(node.index, node.end).some(isField))
      return true;
    const outer = node === element ? element.parent : element;
    const isSentence = !!outer && !around.holdsRows(outer) && around.length(outer) < around.length(node) + 15;
    return isSentence && IS_OTHER.test(around.text(outer));
  }

  #namesList(text: string): boolean {
    return stemsOf(text).some((stem) => this.#stems.has(stem));
  }

  #isOpenTab(element: ElementNode): boolean {
    const { around } = this;
    const isOpen = (each: ElementNode): boolean =>
      around.length(each) < 50 &&
      (attributeOf(each, 'aria-selected') === 'true' ||
        /\b(active|current|selected)\b/.test(around.names(each)));
    return element.index < around.first.index && !!around.within(element, isOpen);
  }

  /** A tab's number may ignore the list's filter, so the pager must bear it out. `mayBeMore`: than its pages hold. */
  #fitsPages(total: number, mayBeMore: boolean): boolean {
    const rows = this.around.rows.length;
    const { next, last } = this.pager ?? {};
    if (!next) return total === rows;
    return !!last && total > (last - 1) * rows && (total <= last * rows || (mayBeMore && last > 2));
  }

  /** A line of the list's own table that has several cells holds the sums of its columns. */
  #isSum(element: ElementNode): boolean {
    const row = this.around.within(element, ({ name }) => name === 'tr');
    const table = row && closest(row, ({ name }) => name === 'table');
    return (
      !!table &&
      table === closest(this.around.first, ({ name }) => name === 'table') &&
      row.children.filter(isElement).length > 1
    );
  }
}

/** More rows than these are no order whose quantities a page adds up. */
const MAX_SUMMED_ROWS = 200;

/** Whether a column of the rows adds up to the number, as the quantities of an order do to its "12 items". */
function isSumOfRows({ rows, tree }: Surroundings, total: number): boolean {
  if (total === rows.length || rows.length > MAX_SUMMED_ROWS) return false;
  const numbersIn = (row: ElementNode): number[] =>
    tree.nodes.slice(row.index, row.end).flatMap((node) => {
      const text = isHidden(node) ? '' : isElement(node) ? tree.values.get(node.index) : node.text;
      return Number(QUANTITY.exec(text?.trim() ?? '')?.[1]) || [];
    });
  const columns = rows.map(numbersIn);
  return columns[0]!.some(
    (_, at) => columns.reduce((sum, numbers) => sum + (numbers[at] ?? NaN), 0) === total,
  );
}

export function findCount(
  around: Surroundings,
  range: Range | undefined,
  pager: Pager | undefined,
): FoundCount | undefined {
  if (range) return range.count;
  const counts = new LooseCounts(around, pager);
  const rows = around.rows.length;
  // Beside a pager, a number that the rows of one page reach is the size of a page.
  const hasOtherPages = !!(pager?.next ?? pager?.more ?? pager?.previous) || (pager?.last ?? 1) > 1;
  // A last page has few rows, but the pages before it had no fewer.
  const fullPages = pager?.next ? ((pager.last ?? 2) - 1) / 2 : (pager?.current ?? 1);
  const least = Math.max(rows + Number(hasOtherPages), pager?.more ? 0 : rows * fullPages);
  const [best] = innermost(around.lines.flatMap((line) => counts.rate(line) ?? []))
    .filter(({ total, node }) => total >= least && !around.isForeign(node))
    .sort((one, other) => other.merit - one.merit);
  const mayBeSum = best && best.merit < MERIT.inPager && (!pager || best.merit < MERIT.noun);
  return mayBeSum && isSumOfRows(around, best.total) ? undefined : best;
}
