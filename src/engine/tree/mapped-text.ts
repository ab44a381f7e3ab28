/**
 * A passage is text as a definition sees it (hidden parts dropped, spaces collapsed), with the way back to
 * the raw text that it was made from. Every quote and offset in the evidence comes from here.
 */
import { countBelow } from '../sorted.ts';
import { Flag } from './snapshot.ts';
import { isBlank, SPACES } from './spaces.ts';
import { isHidden, textContent, type ElementNode, type TreeNode } from './tree.ts';
import { isRaised, raise } from './typography.ts';

export interface Quote {
  wording: string;
  /** Code points before the wording, in the raw text. */
  offset: number;
}

/** `keep` changes nothing, `collapse` makes each run of spaces one, and `tidy` also trims and drops marks. */
export type Spacing = 'keep' | 'collapse' | 'tidy';

/** A stretch of the raw text that is kept, with nothing but spaces left out inside it. */
interface Stretch {
  start: number;
  end: number;
}

// Soft hyphen, zero-width space, word joiner, byte-order mark and direction marks. The zero-width joiner and
// non-joiner stay: they change how Persian, Indic scripts and emoji read.
const MARKS = '\\u00ad\\u061c\\u200b\\u200e\\u200f\\u202a-\\u202e\\u2060\\u2066-\\u2069\\ufeff';
/** Words with one plain space between them stay as they are, and so make one piece. The bound spares the stack. */
const wordsWithout = (gaps: string): RegExp => new RegExp(`[^${gaps}]+(?: [^${gaps}]+){0,200}`, 'g');
const WORDS: Record<Spacing, RegExp> = {
  keep: /[^]+/g,
  collapse: wordsWithout(SPACES),
  tidy: wordsWithout(SPACES + MARKS),
};
const SPACE = new RegExp(`[${SPACES}]`);
const NEEDS_TIDYING = new RegExp(`(?! )[${SPACES}${MARKS}]|  |^ | $`);
const SURROGATE = /[\ud800-\udbff]/;
/** A character that takes two UTF-16 units, and counts as one in an offset. */
export const ASTRAL = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Each unchanged piece of a passage's text: where it starts there, and its extent in the raw text. */
interface Pieces {
  starts: number[];
  rawStarts: number[];
  rawEnds: number[];
}

// A collapsed space at the edge of a span stands for its whole run.
function rawStartOf({ starts, rawStarts, rawEnds }: Pieces, start: number): number {
  const piece = countBelow(starts, start + 1) - 1;
  return piece < 0 ? 0 : Math.min(rawStarts[piece]! + start - starts[piece]!, rawEnds[piece]!);
}

/** Undefined for the end of the raw text. */
function rawEndOf({ starts, rawStarts, rawEnds }: Pieces, end: number): number | undefined {
  const piece = countBelow(starts, end) - 1;
  const inside = piece < 0 ? Infinity : rawStarts[piece]! + end - starts[piece]!;
  return inside <= (rawEnds[piece] ?? -1) ? inside : rawStarts[piece + 1];
}

export class MappedText {
  readonly text: string;
  /** Where some digits are raised: the same words with all of them on the line. */
  declare unraised?: MappedText;
  readonly #raw: string;
  readonly #stretches: readonly Stretch[] | undefined;
  /** Most passages are their raw text unchanged, and have none. */
  readonly #pieces: Pieces | undefined;
  #astralEnds: number[] | undefined;

  /**
   * `breaks` are the ascending places in `raw` that part words although no space is written there. `printed` is
   * `raw` with some characters exchanged, one for one.
   */
  constructor(
    raw: string,
    spacing: Spacing = 'keep',
    stretches?: Stretch[],
    breaks?: readonly number[],
    printed = raw,
  ) {
    this.#raw = raw;
    const whole = !stretches || (stretches[0]?.start === 0 && stretches[0].end === raw.length);
    this.#stretches = whole ? undefined : stretches;
    const parted = breaks?.some((place) => place > 0 && place < raw.length);
    if (whole && !parted && (spacing === 'keep' || !NEEDS_TIDYING.test(raw))) {
      this.text = printed;
    } else {
      this.#pieces = { starts: [], rawStarts: [], rawEnds: [] };
      this.text = this.#gather(printed, this.#pieces, spacing, breaks ?? []);
    }
  }

  /** The raw words behind `text.slice(start, end)`: several quotes where hidden text interrupts them. */
  quotes(start = 0, end = this.text.length): Quote[] {
    const from = this.#pieces ? rawStartOf(this.#pieces, start) : start;
    const to = this.#pieces ? (rawEndOf(this.#pieces, end) ?? this.#raw.length) : end;
    if (!this.#stretches) return this.#quote(from, to);
    return this.#stretches
      .filter((stretch) => stretch.start < to && stretch.end > from)
      .flatMap((stretch) => this.#quote(Math.max(from, stretch.start), Math.min(to, stretch.end)));
  }

  #quote(from: number, to: number): Quote[] {
    const wording = this.#raw.slice(from, to);
    return isBlank(wording) ? [] : [{ wording, offset: this.#codePointsBefore(from) }];
  }

  #gather(printed: string, pieces: Pieces, spacing: Spacing, breaks: readonly number[]): string {
    const words = WORDS[spacing];
    let text = '';
    let parted = false;
    let nextBreak = 0;
    for (const stretch of this.#stretches ?? [{ start: 0, end: this.#raw.length }]) {
      for (let from = stretch.start; from < stretch.end;) {
        for (; nextBreak < breaks.length && breaks[nextBreak]! <= from; nextBreak++) parted = true;
        const to = Math.min(breaks[nextBreak] ?? Infinity, stretch.end);
        const part = printed.slice(from, to);
        let read = 0;
        for (let word; (word = words.exec(part)); read = words.lastIndex) {
          parted ||= word.index > read && SPACE.test(part.slice(read, word.index));
          if (parted && (text || spacing === 'collapse')) text += ' ';
          parted = false;
          pieces.starts.push(text.length);
          pieces.rawStarts.push(from + word.index);
          pieces.rawEnds.push(from + words.lastIndex);
          text += word[0];
        }
        parted ||= read < part.length && SPACE.test(part.slice(read));
        from = to;
      }
    }
    return parted && spacing === 'collapse' ? `${text} ` : text;
  }

  #codePointsBefore(index: number): number {
    if (index === 0) return 0;
    this.#astralEnds ??= SURROGATE.test(this.#raw)
      ? Array.from(this.#raw.matchAll(ASTRAL), (pair) => pair.index + 2)
      : [];
    return index - countBelow(this.#astralEnds, index + 1);
  }
}

const ENDS_IN_NUMBER = /\d\s?[\p{Sc}%)]?\s*$/u;
const FEW_DIGITS = /^\s*[-−]?\d\d?(?:[,/] ?\d\d?(?!\d))*\)?\s*\p{Sc}?\s*$/u;

/** Whether the element holds raised digits that would otherwise run into a number: `987<sup>1</sup>`. */
function raisesDigits(element: ElementNode, shownBefore: string): boolean {
  if (element.end - element.index > 5 || isHidden(element)) return false;
  if (element.name !== 'sup')
    return (
      ENDS_IN_NUMBER.test(shownBefore) &&
      isRaised(element) &&
      /^\s*\d\d?\s*\p{Sc}?\s*$/u.test(textContent(element))
    );
  // After a decimal mark the digits are plainly cents, and after a letter they are part of a word or a unit.
  return (
    !/[\p{L}.,]$/u.test(shownBefore) &&
    (FEW_DIGITS.test(textContent(element)) || /^\d+$/.test(textContent(element)))
  );
}

/**
 * The text of a node without what is hidden. With `tidy` spacing, block edges and `<br>` part words, and raised
 * digits beside a number are written as such: 987¹. `only` keeps just those stretches of the raw text, and
 * `leftOut` names elements to pass over.
 */
export function mapVisibleText(
  node: TreeNode,
  spacing: Spacing = 'tidy',
  only?: readonly Stretch[],
  leftOut?: (element: ElementNode) => boolean,
): MappedText {
  const sole = node.kind === 'element' && node.children.length === 1 ? node.children[0]! : node;
  if (sole.kind === 'text' && !only)
    return new MappedText(sole.text, spacing, isHidden(sole) ? [] : undefined);
  const stretches: Stretch[] = [];
  const breaks: number[] = [];
  const raised: Stretch[] = [];
  let raw = '';
  let lastShown = '';
  let interrupted = true;
  const visit = (each: TreeNode, isOut: boolean): void => {
    if (each.kind === 'element') {
      const start = raw.length;
      const raises = spacing === 'tidy' && each !== node && raisesDigits(each, lastShown);
      isOut ||= each !== node && !!leftOut?.(each);
      const parts = spacing === 'tidy' && (each.flags & (Flag.block | Flag.hidden)) === Flag.block;
      if (parts) breaks.push(raw.length);
      for (const child of each.children) visit(child, isOut);
      if (parts) breaks.push(raw.length);
      if (raises) raised.push({ start, end: raw.length });
      return;
    }
    const start = raw.length;
    raw += each.text;
    if (isOut || isHidden(each)) {
      interrupted ||= !isBlank(each.text);
      return;
    }
    lastShown = (lastShown + each.text.slice(-4)).slice(-4);
    if (interrupted) {
      stretches.push({ start, end: raw.length });
      interrupted = false;
    } else {
      stretches.at(-1)!.end = raw.length;
    }
  };
  visit(node, false);
  let printed = '';
  for (const { start, end } of raised)
    if (start >= printed.length) printed += raw.slice(printed.length, start) + raise(raw.slice(start, end));
  printed += raw.slice(printed.length);
  const kept = only ? intersect(stretches, only) : stretches;
  const words = new MappedText(raw, spacing, kept, breaks, printed);
  if (raised.length) words.unraised = new MappedText(raw, spacing, kept, breaks);
  return words;
}

/** Both lists are in order. */
function intersect(one: readonly Stretch[], other: readonly Stretch[]): Stretch[] {
  const shared: Stretch[] = [];
  for (let [i, j] = [0, 0]; one[i] && other[j];) {
    const [start, end] = [Math.max(one[i]!.start, other[j]!.start), Math.min(one[i]!.end, other[j]!.end)];
    if (start < end) shared.push({ start, end });
    if (one[i]!.end === end) i++;
    else j++;
  }
  return shared;
}

/** What a reader sees in the node, on one line. */
export function visibleText(node: TreeNode): string {
  return mapVisibleText(node).text;
}
