// A column's texts as the evaluator will see them once it has a type: without struck prices, and with their year.
import { struckAround, withoutStruck } from '../../plan/amounts.ts';
import { completeDay } from '../../plan/periods.ts';
import { Unresolved } from '../../refusal.ts';
import { attributeOf } from '../../tree/tree.ts';
import { isPlaceholder } from '../../values/classify.ts';
import { findLocale } from '../../values/locale.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import type { Member } from '../page-index/slots.ts';
import type { Untyped } from './column-types.ts';
import { examine, TRIAL_YEAR, type Typing } from './type-candidates.ts';

type Printed = Untyped & { members: readonly Member[] };

export function languageOf({ tree: { root } }: PageIndex): string | undefined {
  return (attributeOf(root, 'lang') ?? attributeOf(root, 'xml:lang'))?.trim().replace('_', '-') || undefined;
}

/** Unlike 12.03 and 3/4, these forms are seldom anything but a day. */
const DAY_WITHOUT_YEAR = /\p{L}|^\d\d?\. ?\d\d?\.|^\d\d[/-]\d\d/u;

function withYears(
  pageIndex: PageIndex,
  { values, members }: Printed,
  lang: string | undefined,
): string[] | undefined {
  const locale = findLocale(lang ?? '');
  const texts: string[] = [];
  for (const [at, text] of values.entries()) {
    const found = isPlaceholder(text)
      ? { text }
      : DAY_WITHOUT_YEAR.test(text) &&
        completeDay(pageIndex.tree, members[at]!.element, text, locale, TRIAL_YEAR);
    if (!found || found instanceof Unresolved) return undefined;
    texts.push(found.text);
  }
  return texts;
}

/** `isWhole` says that the values are all the text of their elements. */
export function examineColumn(pageIndex: PageIndex, column: Printed, isWhole: boolean): Typing {
  const { values, members, machine, field } = column;
  const lang = machine ? 'en' : languageOf(pageIndex);
  const present = members.map(({ element }) => (isWhole ? withoutStruck(element)?.words.text : undefined));
  const onSale = present.some(Boolean)
    ? examine(
        values.map((text, at) => present[at] ?? text),
        lang,
      )
    : undefined;
  const typing = onSale?.type === 'money' || onSale?.type === 'number' ? onSale : examine(values, lang);
  // In a table, brackets around every amount make it negative. In a card they may only set a unit price apart.
  if (field.column === undefined && !typing.shaping.pattern && values.every((text) => /^\(.*\)$/.test(text)))
    return examine([], lang);
  if (typing.type === 'money' && isWhole && field.column === undefined) {
    // Said now, it also holds for a page on which everything is on sale.
    const struck = members.every(({ element }) => struckAround(element));
    return { ...typing, shaping: { ...typing.shaping, struck } };
  }
  const days = typing.type || !values.length ? undefined : withYears(pageIndex, column, lang);
  const dated = days && examine(days, lang);
  return dated?.type?.startsWith('date') && !dated.shaping.pattern ? dated : typing;
}
