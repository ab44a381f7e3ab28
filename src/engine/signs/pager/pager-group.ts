// What the parts of one pager say: where each control leads, and whether this is the last page.
import type { Page } from '../../plan/page.ts';
import { controlAt, type Control } from '../controls.ts';
import { addressOf, hasOffset, hasSamePath, namesPage, pageNumberIn } from './page-address.ts';
import type { PageNumbers } from './page-numbers.ts';
import type { Part } from './pager-parts.ts';
import type { Direction } from './pager-words.ts';
import type { Pager } from '../signs.ts';

/** Parts that stand together. */
export interface Group {
  parts: Part[];
  numbers?: PageNumbers;
}

/** A page number in the address outweighs the words, since on many blogs "Previous" leads on. */
function directionOf(
  { meaning, url }: Part,
  { parts, numbers }: Group,
  here: URL | null,
): Direction | undefined {
  if (!meaning) return undefined;
  const { direction, by, isByAge } = meaning;
  if (direction !== 'next' && direction !== 'previous') return direction;
  const isSingle = (other: Part): boolean =>
    other.meaning?.direction === direction && other.meaning.by !== 'double';
  if (by === 'double' && parts.some(isSingle)) return direction === 'next' ? 'last' : 'first';
  // An offset may be the key of a row, and keys may fall.
  if (!url || !here || isByAge || numbers?.current || hasOffset(url)) return direction;
  const [from, to] = [pageNumberIn(here), pageNumberIn(url)];
  if (from === undefined) {
    const hasNext = parts.some(
      (other) => other.meaning?.direction === 'next' && (other.isUsable || other.isDisabled),
    );
    return to === 2 && !hasNext ? 'next' : direction;
  }
  if (to === from + 1) return 'next';
  // Also a Next that leads from the last page round to the first.
  const leadsBack =
    to === undefined ? hasSamePath(url, here) && !namesPage(url) : to === from - 1 || (to <= 1 && to < from);
  return leadsBack ? 'previous' : direction;
}

export function controlFor(page: Page, { element }: Part): Control {
  const control = controlAt(page, element);
  // Where the site keeps the place itself, every Next has the same address, and must be clicked.
  return control.url === addressOf(page)?.href ? { ...control, url: undefined } : control;
}

export function readGroup(page: Page, group: Group): Pager {
  const { parts, numbers } = group;
  const here = addressOf(page);
  const toward = (direction: Direction): Part[] =>
    parts
      .filter((part) => directionOf(part, group, here) === direction)
      .sort(
        (one, other) =>
          Number(other.meaning!.direction === direction) - Number(one.meaning!.direction === direction),
      );
  // At its ends, many a pager links to the page itself.
  const leadsAway = ({ isUsable, url, meaning }: Part): boolean =>
    isUsable && !(url && url.href === here?.href && (meaning?.direction !== 'next' || namesPage(url)));
  const usable = (direction: Direction): Part | undefined => toward(direction).find(leadsAway);
  const { current, highest } = numbers ?? {};
  const link = (number: number): Part | undefined =>
    numbers?.parts.find((part) => part.number === number && part.isUsable);
  // After the last number that is shown, "…" leads to the next ones.
  const gap = (side: 1 | -1): Part | undefined => {
    const edge = numbers!.parts.at(side > 0 ? -1 : 0)!;
    const beyond = parts[parts.indexOf(edge) + side];
    return edge.number === current && beyond?.isGap && beyond.isUsable ? beyond : undefined;
  };
  const step = (direction: Direction, side: 1 | -1): Part | undefined => {
    const control = usable(direction);
    if (!current) return control;
    const [byNumber, own] = [link(current + side), link(current)];
    if (control?.url && own?.url && control.url.href === own.url.href && namesPage(own.url)) return undefined;
    // » may skip to the end, or ten pages on.
    const maySkip = control?.url
      ? control.url.href !== byNumber?.url?.href
      : control?.meaning!.by === 'double';
    return (maySkip ? (byNumber ?? control) : (control ?? byNumber)) ?? gap(side);
  };
  const [next, previous] = [step('next', 1), step('previous', -1)];
  const first = usable('first') ?? (current ? link(1) : undefined);
  const isAtStart = !previous && !current;
  const hasEnded = current ? current === highest : toward('next').length > 0 || (!!previous && !numbers);
  return {
    ...(next && { next: controlFor(page, next) }),
    ...(previous && { previous: controlFor(page, previous) }),
    ...(first && !isAtStart && { first: controlFor(page, first) }),
    ...(current && { current }),
    ...(highest && { last: highest }),
    ...(!next && hasEnded && !usable('last')?.url && { isAtEnd: true }),
  };
}
