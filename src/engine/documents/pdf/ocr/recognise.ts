/**
 * Finds the words and rules in a picture of a page, for the same layout that printed text goes through.
 *
 *   straighten → ink → rules → segments → reading (Tesseract) → words
 */
import {
  heightOf,
  mapped,
  type Matrix,
  median,
  middleY,
  multiply,
  overlapX,
  overlapY,
  type Rect,
  runsOf,
  type Turn,
} from '../text/geometry.ts';
import { ASCENT } from '../text/glyphs.ts';
import type { Word } from '../text/words.ts';
import { separateWithGrounds, takeSmudges } from './ink.ts';
import { type Language, languageOf } from './language.ts';
import { type Picture, PIXELS_PER_POINT } from './picture.ts';
import type { ReadLine } from './readers.ts';
import { ILLEGIBLE, type Reading, readSegment } from './reading.ts';
import { takeRules } from './rules.ts';
import { isLetter, measure, type Segment, segment } from './segments.ts';
import type { Shape } from './shapes.ts';
import { straighten, type Survey, survey } from './straighten.ts';

/** In points of the straightened page. */
export interface Recognised {
  words: Word[];
  strokes: Rect[];
  figures: Rect[];
  /** From there to the page as it is shown. */
  toPage: Matrix;
}

interface Prepared {
  ink: Picture;
  rules: Rect[];
  segments: Segment[];
  blots: Shape[];
  smudges: Shape[];
  toSource: Matrix;
}

/** Of 100, over a sample of the page: enough to try no other way up, and too little to read it at all. */
const CONFIDENCE = { upright: 75, legible: 55 };
const SAMPLE = { segments: 8, shapes: 20 };
/** More than any page of print has: this is the grain of a photograph. */
const MAX_SEGMENTS = 6000;
/** In ems: the height of capitals and digits, that of small letters, and the room beside a letter's ink. */
const EM = { tall: 0.7, small: 0.49, bearing: 0.04 };
/** A picture with less of its ink in letters is a chart or a photograph. Beyond that skew, in radians, its lines count against it too. */
const FIGURE = { straight: 0.75, skewed: 0.3, skew: 0.02 };
const LANGUAGE_SAMPLE = 0.25;
const MIN_TABLE_LINES = 3;
const BOLD_STROKE = 1.22;

function prepare(source: Picture, surveyed: Survey, turn: Turn): Prepared {
  const { page, toSource } = straighten(source, surveyed, turn);
  const separated = separateWithGrounds(page);
  const rules = takeRules(separated);
  const smudges = takeSmudges(separated);
  const { segments, blots, dottedRules } = segment(separated.ink, rules);
  return { ink: separated.ink, rules: [...rules, ...dottedRules], segments, blots, smudges, toSource };
}

async function legibility({ ink, segments }: Prepared, readLine: ReadLine): Promise<number> {
  const lettered = segments.filter(({ shapes }) => shapes.some(isLetter));
  const longer = lettered.filter(({ shapes }) => shapes.length >= 4);
  // On a page that lies on its side, few letters stand side by side.
  if (!longer.length || segments.length > MAX_SEGMENTS) return 0;
  const step = Math.ceil(longer.length / SAMPLE.segments);
  const sample = longer
    .filter((_, index) => index % step === 0)
    .map((each) => {
      const shapes = each.shapes.slice(0, SAMPLE.shapes);
      return { ...each, shapes, right: Math.max(...shapes.map(({ right }) => right)) };
    });
  const words = (await Promise.all(sample.map((each) => readSegment(ink, each, 'eng', readLine)))).flat();
  const letters = words.reduce((sum, { text }) => sum + text.length, 0);
  const shapes = sample.reduce((sum, each) => sum + each.shapes.length, 0);
  const sum = words.reduce((total, { text, confidence }) => total + text.length * confidence, 0);
  return sum / Math.max(letters, 0.8 * shapes);
}

async function putUpright(
  source: Picture,
  surveyed: Survey,
  readLine: ReadLine,
): Promise<Prepared | undefined> {
  let [best, bestScore]: [Prepared | undefined, number] = [undefined, CONFIDENCE.legible];
  for (const turn of [0, 3, 1, 2] as const) {
    const prepared = prepare(source, surveyed, turn);
    const score = await legibility(prepared, readLine);
    if (score >= CONFIDENCE.upright) return prepared;
    if (score > bestScore) [best, bestScore] = [prepared, score];
  }
  return best;
}

/** A picture that was placed among printed text is upright already. */
async function asTable(source: Picture, surveyed: Survey, readLine: ReadLine): Promise<Prepared | undefined> {
  const prepared = prepare(source, surveyed, 0);
  return mayBeTable(prepared) && (await legibility(prepared, readLine)) > CONFIDENCE.legible
    ? prepared
    : undefined;
}

function emOf(each: Segment, readings: readonly Reading[]): number {
  const isSmall = readings.every(({ text }) => /^[acegmnopqrsuvwxyz.,-]+$/.test(text));
  return measure(each).ascent / (isSmall ? EM.small : EM.tall);
}

/** The usual width of its strokes. */
const strokeOf = ({ shapes }: Segment): number => {
  const widths = shapes.flatMap(({ stretches }) => stretches.map(({ left, right }) => right - left));
  const usual = median(widths);
  const stems = widths.filter((width) => width <= 1.5 * usual);
  return stems.reduce((sum, width) => sum + width, 0) / stems.length;
};

const touches = (blot: Shape, word: Rect): boolean =>
  overlapX(blot, word) > 0 &&
  overlapY(blot, word) > 0 &&
  blot.stretches.some(
    ({ y, left, right }) =>
      y >= word.top &&
      y < word.bottom &&
      right > word.left - heightOf(word) &&
      left < word.right + heightOf(word),
  );

/** Gives each word the box that it would have as printed text: an em high, and on its line's baseline. */
function wordsOf({ segments, blots, smudges }: Prepared, readings: readonly Reading[][]): Word[] {
  const covers = [...blots, ...smudges];
  const ems = segments.map((each, index) => (each.shapes.some(isLetter) ? emOf(each, readings[index]!) : 0));
  const known = ems.filter(Boolean);
  const usualEm = median(known);
  const weights = segments.map((each, index) => strokeOf(each) / (ems[index] || Infinity));
  const usualWeight = median(weights.filter(Boolean));
  let order = 0;
  return segments.flatMap((each, index) => {
    const own = ems[index]!;
    // Measured sizes scatter, and the layout takes a change of size for a change of role.
    const em = !own || Math.abs(own / usualEm - 1) < 0.13 ? usualEm : own;
    const rise = readings[index]![0]?.text.startsWith('.') ? 0.05 : 0.27;
    const baseline = own ? measure(each).baseline : middleY(each) + rise * em;
    return readings[index]!.map((reading): Word => ({
      left: (reading.left - EM.bearing * em) / PIXELS_PER_POINT,
      right: (reading.right + EM.bearing * em) / PIXELS_PER_POINT,
      top: (baseline - ASCENT * em) / PIXELS_PER_POINT,
      bottom: (baseline + (1 - ASCENT) * em) / PIXELS_PER_POINT,
      text: reading.text,
      size: em / PIXELS_PER_POINT,
      bold: weights[index]! > BOLD_STROKE * usualWeight,
      turn: 0,
      slanted: false,
      order: order++,
      spaced: true,
      // A stamp or a signature swallows the letters that it touches.
      recognition: reading.unsure || covers.some((cover) => touches(cover, reading)) ? 'unsure' : 'likely',
    }));
  });
}

/** Whether several lines have segments side by side. */
function mayBeTable({ segments }: Prepared): boolean {
  const words = segments.filter(({ shapes }) => shapes.filter(isLetter).length > 1);
  const lines = runsOf(words, (a, b) => overlapY(a, b) < heightOf(b) / 2);
  return lines.filter((line) => line.length > 1).length >= MIN_TABLE_LINES;
}

/** A part of the page is read as English to tell its language. What was read in another than that of the whole is read again. */
async function readAll({ ink, segments }: Prepared, readLine: ReadLine): Promise<Reading[][]> {
  const read = async (
    each: Segment,
    language: Language,
  ): Promise<{ words: Reading[]; language: Language }> => ({
    words: await readSegment(ink, each, language, readLine),
    language,
  });
  const languageIn = (all: readonly { words: Reading[] }[]): Language =>
    languageOf(all.flatMap(({ words }) => words.map(({ text }) => text)).join(' '));
  const head = Math.ceil(segments.length * LANGUAGE_SAMPLE);
  const top = await Promise.all(segments.slice(0, head).map((each) => read(each, 'eng')));
  const guess = languageIn(top);
  const all = [...top, ...(await Promise.all(segments.slice(head).map((each) => read(each, guess))))];
  const wanted = languageIn(all);
  return Promise.all(
    all.map(async ({ words, language }, index) =>
      language !== wanted && words.some(({ text }) => /\p{L}/u.test(text) || text === ILLEGIBLE)
        ? readSegment(ink, segments[index]!, wanted, readLine)
        : words,
    ),
  );
}

/**
 * Nothing where the picture has no legible print, or plainly no table where only one is wanted. Where a page of `print`
 * is wanted, a chart or a photograph gives no words.
 */
export async function recognise(
  source: Picture,
  toPage: Matrix,
  readLine: ReadLine,
  wanted: 'text' | 'print' | 'table',
): Promise<Recognised | undefined> {
  const surveyed = survey(source);
  if (!surveyed) return undefined;
  const isFigure =
    surveyed.printShare < (Math.abs(surveyed.skew) < FIGURE.skew ? FIGURE.straight : FIGURE.skewed);
  if (isFigure && wanted === 'print') return { words: [], strokes: [], figures: [], toPage };
  if (isFigure && wanted === 'table') return undefined;
  const page = await (wanted === 'table' ? asTable : putUpright)(source, surveyed, readLine);
  if (!page) return undefined;
  const readings = await readAll(page, readLine);
  const scaled = (by: number): Matrix => [by, 0, 0, by, 0, 0];
  const inPoints = (rect: Rect): Rect => mapped(rect, scaled(1 / PIXELS_PER_POINT));
  return {
    words: wordsOf(page, readings),
    strokes: page.rules.map(inPoints),
    figures: page.blots.map(inPoints),
    toPage: multiply(toPage, multiply(page.toSource, scaled(PIXELS_PER_POINT))),
  };
}
