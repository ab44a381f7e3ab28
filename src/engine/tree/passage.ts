/**
 * A passage is text as a definition sees it (hidden parts dropped, spaces collapsed), with the way back to
 * the raw text that it was made from. Every quote and offset in the evidence comes from here.
 */
import { Flag } from './snapshot.ts';
import { isBlank, SPACES } from './spaces.ts';
import { isHidden, type TreeNode } from './tree.ts';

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
const WORDS: Record<Spacing, RegExp> = {
  keep: /[^]+/g,
  collapse: new RegExp(`[^${SPACES}]+`, 'g'),
  tidy: new RegExp(`[^${SPACES}${MARKS}]+`, 'g'),
};
const SPACE = new RegExp(`[${SPACES}]`);
const NEEDS_TIDYING = new RegExp(`(?! )[${SPACES}${MARKS}]|  |^ | $`);
const ASTRAL = /[\ud800-\udbff][\udc00-\udfff]/g;

/** How many of the ascending numbers are at most `value`. */
function countUpTo(ascending: readonly number[], value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle]! <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Passage {
  readonly text: string;
  readonly #raw: string;
  readonly #stretches: readonly Stretch[];
  // Each unchanged piece of the text: where it starts there, and its extent in the raw text.
  readonly #starts: number[] = [];
  readonly #rawStarts: number[] = [];
  readonly #rawEnds: number[] = [];
  #astralEnds: number[] | undefined;

  /** `breaks` are the ascending places in `raw` that part words although no space is written there. */
  constructor(raw: string, spacing: Spacing = 'keep', stretches?: Stretch[], breaks: readonly number[] = []) {
    this.#raw = raw;
    this.#stretches = stretches ?? [{ start: 0, end: raw.length }];
    const untouched = !stretches && !breaks.length && (spacing === 'keep' || !NEEDS_TIDYING.test(raw));
    if (untouched) this.#addPiece(0, 0, raw.length);
    this.text = untouched ? raw : this.#gather(spacing, breaks);
  }

  /** The raw words behind `text.slice(start, end)`: several quotes where hidden text interrupts them. */
  quotes(start = 0, end = this.text.length): Quote[] {
    const from = this.#rawStartOf(start);
    const to = this.#rawEndOf(end);
    const quotes: Quote[] = [];
    for (const stretch of this.#stretches) {
      if (stretch.start >= to) break;
      const first = Math.max(from, stretch.start);
      const wording = this.#raw.slice(first, Math.min(to, stretch.end));
      if (!isBlank(wording)) quotes.push({ wording, offset: this.#codePointsBefore(first) });
    }
    return quotes;
  }

  #addPiece(start: number, rawStart: number, rawEnd: number): void {
    this.#starts.push(start);
    this.#rawStarts.push(rawStart);
    this.#rawEnds.push(rawEnd);
  }

  #gather(spacing: Spacing, breaks: readonly number[]): string {
    const words = WORDS[spacing];
    let text = '';
    let parted = false;
    let nextBreak = 0;
    for (const stretch of this.#stretches) {
      for (let from = stretch.start; from < stretch.end;) {
        for (; nextBreak < breaks.length && breaks[nextBreak]! <= from; nextBreak++) parted = true;
        const to = Math.min(breaks[nextBreak] ?? Infinity, stretch.end);
        const part = this.#raw.slice(from, to);
        let read = 0;
        for (let word; (word = words.exec(part)); read = words.lastIndex) {
          parted ||= word.index > read && SPACE.test(part.slice(read, word.index));
          if (parted && (text || spacing === 'collapse')) text += ' ';
          parted = false;
          this.#addPiece(text.length, from + word.index, from + words.lastIndex);
          text += word[0];
        }
        parted ||= read < part.length && SPACE.test(part.slice(read));
        from = to;
      }
    }
    return parted && spacing === 'collapse' ? `${text} ` : text;
  }

  // A collapsed space at the edge of a span stands for its whole run.
  #rawStartOf(start: number): number {
    const piece = countUpTo(this.#starts, start) - 1;
    if (piece < 0) return 0;
    return Math.min(this.#rawStarts[piece]! + start - this.#starts[piece]!, this.#rawEnds[piece]!);
  }

  #rawEndOf(end: number): number {
    const piece = countUpTo(this.#starts, end - 1) - 1;
    const inside = piece < 0 ? Infinity : this.#rawStarts[piece]! + end - this.#starts[piece]!;
    return inside <= (this.#rawEnds[piece] ?? -1) ? inside : (this.#rawStarts[piece + 1] ?? this.#raw.length);
  }

  #codePointsBefore(index: number): number {
    if (index === 0) return 0;
    this.#astralEnds ??= Array.from(this.#raw.matchAll(ASTRAL), (pair) => pair.index + 2);
    return index - countUpTo(this.#astralEnds, index);
  }
}

/** The text of a node without what is hidden. With `tidy` spacing, block edges and `<br>` part words. */
export function visiblePassage(node: TreeNode, spacing: Spacing = 'tidy'): Passage {
  const only = node.kind === 'element' && node.children.length === 1 ? node.children[0]! : node;
  if (only.kind === 'text') return new Passage(only.text, spacing, isHidden(only) ? [] : undefined);
  const stretches: Stretch[] = [];
  const breaks: number[] = [];
  let raw = '';
  let interrupted = true;
  const visit = (each: TreeNode): void => {
    if (each.kind === 'element') {
      const parts = spacing === 'tidy' && (each.flags & (Flag.block | Flag.hidden)) === Flag.block;
      if (parts) breaks.push(raw.length);
      for (const child of each.children) visit(child);
      if (parts) breaks.push(raw.length);
      return;
    }
    const start = raw.length;
    raw += each.text;
    if (isHidden(each)) {
      interrupted ||= !isBlank(each.text);
    } else if (interrupted) {
      stretches.push({ start, end: raw.length });
      interrupted = false;
    } else {
      stretches.at(-1)!.end = raw.length;
    }
  };
  visit(node);
  return new Passage(raw, spacing, stretches, breaks);
}

/** What a reader sees in the node, on one line. */
export function visibleText(node: TreeNode): string {
  return visiblePassage(node).text;
}
