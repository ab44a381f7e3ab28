// The page's statement of which rows it shows, as in "21–40 of 230". Its numbers prove it in any language.
import { isElement } from '../../tree/tree.ts';
import { isClickable } from '../controls.ts';
import {
  COUNTER,
  countOf,
  IS_GUESS,
  IS_OTHER,
  IS_PAGE,
  isYear,
  number,
  OF,
  TO,
  toCount,
  TOTAL,
  WHOLE,
  type FoundCount,
} from './count-words.ts';
import { ROWS } from '../pager/pager-words.ts';
import { innermost, type Line, type Surroundings } from '../surroundings.ts';
import { pattern, word } from '../patterns.ts';

export interface Range extends Line {
  /** It spans as many rows as the page has. */
  isExact: boolean;
  isAtStart: boolean;
  isAtEnd: boolean;
  /** Missing where it is a guess, or counts larger things than the rows. */
  count?: FoundCount;
  /** The total is a guess, and lies beyond the range. */
  goesOn: boolean;
}

/** How far from the rows, in letters shown, a range may stand that does not span as many. */
const FARTHEST = 600;

const SPAN = `(?<!\\d|\\d[.,:/-])(?<from>${WHOLE}) ?${COUNTER}? ?(?:${TO}) ?(?<to>${WHOLE})(?!\\d|[.,:-]\\d)`;
const TOTAL_LAST = pattern(`${SPAN}(?<link>\\D{1,32}?)${number('total')}`);
const TOTAL_FIRST = pattern(`${number('total')}(?<link>\\D{1,32}?)${SPAN}`);
const LINKS_TOTAL = pattern(`${word(`${OF}|${TOTAL}|${ROWS}`)}|${COUNTER}|[共全中총]`);
const ENDS_IN_OF = pattern(`(?:${word(`${OF}|${TOTAL}`)}|[/共]):? ?$`);

function isRange(around: Surroundings, { node, text }: Line, match: RegExpExecArray): boolean {
  const { from, to, total, link } = match.groups as Record<'from' | 'to' | 'total' | 'link', string>;
  const [start, end] = [toCount(from), toCount(to)];
  const before = text.slice(0, match.index);
  if (start > end || end > toCount(total) || /^0\d/.test(from) || IS_PAGE.test(before) || IS_OTHER.test(link))
    return false;
  const isExact = end - start + 1 === around.rows.length;
  const isTotalFirst = match[0].endsWith(to) && match[0].startsWith(total + link);
  // "March 1–31, 2026" has the same form.
  if (isYear(total))
    return LINKS_TOTAL.test(link) && (isExact || ENDS_IN_OF.test(link)) && !/[,.]/.test(link);
  if (!isTotalFirst && ENDS_IN_OF.test(link)) return !isYear(from) || isExact;
  // Among controls, the third number may be a page size.
  const hasControls = around.tree.nodes
    .slice(node.index, node.end)
    .some((each) => isElement(each) && (isClickable(each) || each.name === 'select'));
  if (IS_OTHER.test(text) || hasControls) return false;
  return LINKS_TOTAL.test(link + text.slice(match.index + match[0].length)) || isExact;
}

function rangeIn(around: Surroundings, line: Line): Range | undefined {
  if (!/\d\D+\d+\D+\d/.test(line.text)) return undefined;
  const rows = around.rows.length;
  const match = [TOTAL_LAST, TOTAL_FIRST]
    .map((form) => form.exec(line.text))
    .find((each) => each && isRange(around, line, each));
  if (!match) return undefined;
  const [from, to] = [toCount(match.groups!.from!), toCount(match.groups!.to!)];
  const count = countOf(line, match);
  const isMeasure = !count && !IS_GUESS.test(match.groups!.link!) && !line.text.includes('+');
  if (isMeasure) return undefined;
  return {
    ...line,
    isExact: to - from + 1 === rows,
    isAtStart: from <= 1,
    isAtEnd: to === count?.total,
    count: to - from + 2 >= rows ? count : undefined,
    goesOn: !count,
  };
}

export function findRange(around: Surroundings): Range | undefined {
  const merit = ({ isExact, node }: Range): number => Number(isExact) + 1 / (2 + around.distance(node));
  return innermost(around.lines.flatMap((line) => rangeIn(around, line) ?? []))
    .filter(({ isExact, node }) => (isExact || around.distance(node) < FARTHEST) && !around.isForeign(node))
    .sort((one, other) => merit(other) - merit(one))[0];
}
