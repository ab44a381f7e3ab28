/** Joins glyphs into words, by the order in which they are drawn and the gaps between them. */
import { addTo } from '../../../grouping.ts';
import type { Recognition } from '../../../tree/snapshot.ts';
import { around, asShown, middleY, type Rect, runsOf, type Turn, upright, widthOf } from './geometry.ts';
import { type Glyph, MAX_TRACKING } from './glyphs.ts';
import { withWatermarksApart } from './watermarks.ts';

export interface Word extends Rect {
  text: string;
  size: number;
  bold: boolean;
  turn: Turn;
  slanted: boolean;
  /** Its place in the order of drawing. */
  order: number;
  /** A space character is drawn before it. Cells are mostly placed without one. */
  spaced: boolean;
  isInvisible?: boolean;
  /** Only for a word that was recognised in a picture. */
  recognition?: Recognition;
}

/** In ems. Kerning stays below this, and the tightest justified space above it. */
export const MIN_SPACE = 0.13;
/** In ems. A space character that takes less room is not seen. */
const MIN_DRAWN_SPACE = 0.04;
/** In ems. An accent is drawn back over its letter; a longer step back starts other text. */
const MAX_STEP_BACK = 0.7;
/** In ems. Superscripts stay with their word. */
const MAX_SHIFT = 0.5;
/** In ems. Text drawn twice this close together imitates bold or a shadow. */
const OVERPRINT = 0.1;

/** A footnote mark is smaller than this share of its text, and raised by more than this many ems. */
const MARK = { size: 0.85, shift: 0.15 };

const LEADER = /\.{5,}|…{2,}\.*|·{5,}|_{5,}/g;
const TYPED_RULE = /^[-=─━═—]{5,}$/;
export const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;
const SPACING_ACCENTS = new Map(
  Object.entries({ '´': '\u0301', '¨': '\u0308', ˆ: '\u0302', '˜': '\u0303', ˇ: '\u030c', '¸': '\u0327' }),
);

interface PositionedGlyph extends Glyph {
  spaced: boolean;
}

function samePlace(a: Glyph | Word, b: Glyph | Word): boolean {
  const near = OVERPRINT * a.size;
  return a.text === b.text && Math.abs(a.left - b.left) < near && Math.abs(a.top - b.top) < near;
}

/** Each glyph that leaves ink, turned upright. */
function inked(glyphs: readonly Glyph[]): PositionedGlyph[] {
  const placed: PositionedGlyph[] = [];
  let spaced = false;
  for (const glyph of glyphs) {
    if (!glyph.text.trim()) {
      spaced = true;
      continue;
    }
    const { left, top, right, bottom } = upright(glyph, glyph.turn);
    const { text, size, turn, bold, slanted, tracking, isInvisible } = glyph;
    const next = { left, top, right, bottom, text, size, turn, bold, slanted, tracking, isInvisible, spaced };
    if (!placed.length || !samePlace(placed.at(-1)!, next)) placed.push(next);
    spaced = false;
  }
  return placed;
}

function startsWord(previous: PositionedGlyph, next: PositionedGlyph): boolean {
  if (previous.turn !== next.turn || previous.slanted !== next.slanted) return true;
  const em = Math.max(previous.size, next.size);
  const gap = (next.left - previous.right - previous.tracking) / em;
  const shift = Math.abs(middleY(next) - middleY(previous)) / em;
  if (next.slanted) return next.spaced || Math.max(Math.abs(gap), shift) > 1;
  // Some writers draw right-to-left text in the order of reading.
  const backwards = RIGHT_TO_LEFT.test(next.text) && Math.abs(previous.left - next.right) < MIN_SPACE * em;
  if (backwards) return next.spaced || shift > MAX_SHIFT;
  // A footnote mark must not pass for one more digit.
  if (
    /\d$/.test(previous.text) &&
    /^\d/.test(next.text) &&
    next.size < previous.size * MARK.size &&
    shift > MARK.shift
  )
    return true;
  return gap > (next.spaced ? MIN_DRAWN_SPACE : MIN_SPACE) || gap < -MAX_STEP_BACK || shift > MAX_SHIFT;
}

/** Some writers place each letter of a spaced-out heading by itself, and still draw its real spaces. */
function joinSpacedLetters(words: PositionedGlyph[][]): PositionedGlyph[][] {
  const runs = runsOf(words, (previous, [next]) => {
    const last = previous.at(-1)!;
    const gap = (next!.left - last.right) / last.size;
    return (
      next!.spaced ||
      gap < 0 ||
      gap > MAX_TRACKING ||
      last.top !== next!.top ||
      !/^\p{L}+$/u.test(last.text + next!.text)
    );
  });
  return runs.flatMap((run) => (run.length > 2 && run.flat().length < 1.5 * run.length ? [run.flat()] : run));
}

/** Dots that lead the eye to a value are no text, and they hide the gap between two columns. */
function withoutLeaders(glyphs: PositionedGlyph[]): PositionedGlyph[][] {
  const letters = glyphs.map(({ text }) => text[0]).join('');
  const parts: PositionedGlyph[][] = [];
  let start = 0;
  for (const match of letters.matchAll(LEADER)) {
    parts.push(glyphs.slice(start, match.index));
    start = match.index + match[0].length;
  }
  return [...parts, glyphs.slice(start)].filter((part) => part.length > 0);
}

function spell(glyphs: PositionedGlyph[]): string {
  let letters = glyphs.map(({ text }) => text);
  for (const [index, glyph] of glyphs.entries()) {
    const accent = SPACING_ACCENTS.get(glyph.text);
    const base = glyphs[index + 1];
    if (!accent || !base || base.left > glyph.left + widthOf(glyph) / 2) continue;
    letters.splice(index, 2, '', (base.text.replace('ı', 'i') + accent).normalize());
  }
  if (RIGHT_TO_LEFT.test(letters.join(''))) {
    const fromRight = glyphs.toSorted((a, b) => b.left - a.left).map(({ text }) => text);
    // Numbers and Latin letters inside still run from the left.
    const isLatin = (text: string): boolean => /[\p{N}a-z.,]/iu.test(text);
    letters = runsOf(fromRight, (a, b) => !isLatin(a) || !isLatin(b)).flatMap((run) => run.reverse());
  }
  // Ligatures, joined Arabic forms and the radicals that CJK fonts give for whole characters.
  return letters
    .join('')
    .replace(/[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]/g, (form) => form.normalize('NFKC'));
}

function wordOf(glyphs: PositionedGlyph[], order: number): Word {
  const { turn, slanted, spaced } = glyphs[0]!;
  const largest = glyphs.reduce((best, glyph) => (glyph.size > best.size ? glyph : best));
  const all = around(glyphs);
  const rect = slanted ? all : { ...all, top: largest.top, bottom: largest.bottom };
  const { left, top, right, bottom } = asShown(rect, turn);
  return {
    left,
    top,
    right,
    bottom,
    text: spell(glyphs),
    size: largest.size,
    bold: largest.bold,
    turn,
    slanted,
    order,
    spaced,
    isInvisible: largest.isInvisible,
  };
}

function withoutOverprints(words: Word[]): Word[] {
  const seen = new Map<string, Word[]>();
  return words.filter((word) => {
    const key = (step: number): string => `${Math.round(word.top / word.size) + step} ${word.text}`;
    if ([-1, 0, 1].some((step) => seen.get(key(step))?.some((other) => samePlace(other, word)))) return false;
    addTo(seen, key(0), word);
    return true;
  });
}

/** Words as the page shows them, and the rules that are typed as rows of dashes. */
export function wordsOf(glyphs: readonly Glyph[]): { words: Word[]; typedRules: Rect[] } {
  const all = joinSpacedLetters(runsOf(inked(glyphs), startsWord))
    .flatMap(withoutLeaders)
    .map(wordOf);
  const spacedLeaders = runsOf(all, (a, b) => a.text !== '.' || b.text !== '.');
  const words = withoutOverprints(spacedLeaders.filter((run) => run.length < 4).flat());
  return {
    words: withWatermarksApart(words.filter(({ text }) => !TYPED_RULE.test(text))),
    typedRules: words
      .filter(({ text, turn }) => turn === 0 && TYPED_RULE.test(text))
      .map((word) => ({ left: word.left, right: word.right, top: middleY(word), bottom: middleY(word) })),
  };
}
