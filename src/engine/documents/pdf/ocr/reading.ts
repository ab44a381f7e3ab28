/**
 * Reads one segment, and decides which of its words may be misread. Tesseract's confidence alone lets a lost
 * decimal point or minus sign pass, so a number must also agree with the shapes that are printed.
 */
import { around, heightOf, middleY, overlapX, type Rect, runsOf, widthOf } from '../text/geometry.ts';
import type { Language } from './language.ts';
import { type Picture, warped } from './picture.ts';
import type { Mode, ReadLine, ReadWord } from './readers.ts';
import { cutOut, isLetter, measure, type Segment } from './segments.ts';
import type { Shape } from './shapes.ts';
import { isMisshapen, NUMBER } from './spelling.ts';

export interface Reading extends Rect {
  text: string;
  confidence: number;
  unsure: boolean;
}

/** Stands for print that could not be read at all, so that its cell does not pass for empty. */
export const ILLEGIBLE = '\ufffd';

/** Of 100. Below `sure` a word is read again, and two readings that agree must reach `agreed`. */
const CONFIDENCE = { sure: 90, sureWord: 75, agreed: 70, agreedNumber: 85 };
/** In heights of the segment. */
const MARGIN = { line: 0.5, raw: 0.25 };
/** A line of so many shapes is prose, and is narrowed to this share of its width. */
const PROSE = { shapes: 40, width: 0.7 };

/** Shapes that stand over each other are one character, as are the parts of a colon or a per cent sign. */
function charactersOf(shapes: readonly Shape[]): Rect[] {
  const isApart = (_: Shape, next: Shape, run: Shape[]): boolean => {
    const before = around(run);
    return overlapX(before, next) < 0.4 * Math.min(widthOf(before), widthOf(next));
  };
  return runsOf(shapes, isApart).map(around);
}

/** What the shapes alone show: `0` for a digit or any other tall sign, and points, commas, dashes and stars as themselves. */
function outlineOf(characters: readonly Rect[], segment: Segment): string {
  const { baseline, ascent } = measure(segment);
  const signOf = (character: Rect): string => {
    if (heightOf(character) > 0.66 * ascent) return widthOf(character) > 1.05 * ascent ? '00' : '0';
    if (middleY(character) > baseline - 0.25 * ascent)
      return character.bottom - baseline > 0.1 * ascent ? ',' : '.';
    if (middleY(character) < baseline - 0.62 * ascent)
      return widthOf(character) > 1.5 * heightOf(character) ? '**' : '*';
    return widthOf(character) > 1.4 * heightOf(character) ? '-' : '0';
  };
  return characters.map(signOf).join('');
}

/** Tesseract drops small separators, and takes stars for a per cent sign. The digits are put into the outline that is printed. */
function mended(text: string, outline: string): string {
  const digits = text.match(/\d/g) ?? [];
  const fits = /^[\d.,]+[%*"”']*$/.test(text) && /^0+([.,]0+)*\**$/.test(outline);
  const isStarred = outline.endsWith('*') === /\D$/.test(text);
  if (!fits || !isStarred || digits.length !== outline.match(/0/g)!.length) return text;
  // A comma and a point differ too little in shape to overrule the reading.
  if (/[.,]/.test(text)) return text.replace(/[%*"”']*$/, outline.replace(/[^*]/g, ''));
  let next = 0;
  return outline.replace(/0/g, () => digits[next++]!);
}

/** Whether the low marks and the dashes of a number are those that are printed, and its digits about as many. */
function agreesWithPrint(text: string, outline: string): boolean {
  const pattern = Array.from(text, (character) => {
    if (character === '%') return '0{1,4}\\.?';
    if (/['’]/.test(character)) return '\\*';
    if (/[.,*]/.test(character)) return `\\${character}`;
    return /[-–—−]/.test(character) ? '-' : '0';
  });
  return new RegExp(`^${pattern.join('')}$`).test(outline);
}

/** Cuts the characters into as many groups as there are words, at the gaps that suit Tesseract's rough boxes best. */
function groupsOf(characters: readonly Rect[], words: readonly ReadWord[], offset: number): Rect[][] {
  const groups: Rect[][] = [];
  let start = 0;
  for (const [index, next] of words.slice(1).entries()) {
    const place = offset + next.left;
    let [cut, best] = [start + 1, -Infinity];
    for (let at = start + 1; at <= characters.length - (words.length - 1 - index); at++) {
      const [left, right] = [characters[at - 1]!.right, characters[at]!.left];
      const score = right - left - 0.3 * Math.max(left - place, place - right, 0);
      if (score > best) [cut, best] = [at, score];
    }
    groups.push(characters.slice(start, cut));
    start = cut;
  }
  return [...groups, characters.slice(start)];
}

interface Attempt extends Reading {
  /** Nothing but the confidence speaks against it. */
  isPlausible: boolean;
}

function judge(read: readonly ReadWord[], segment: Segment, offset: number): Attempt[] {
  const characters = charactersOf(segment.shapes);
  const words =
    read.length && read.length <= characters.length
      ? read
      : [{ text: read.map(({ text }) => text).join('') || ILLEGIBLE, confidence: 0, left: 0, right: 0 }];
  return groupsOf(characters, words, offset).map((group, index) => {
    const { text: given, confidence } = words[index]!;
    const outline = outlineOf(group, segment);
    const text = mended(given, outline);
    const isNumber = NUMBER.test(text);
    const isPlausible = isNumber
      ? text === given && !isMisshapen(text) && agreesWithPrint(text, outline)
      : !isMisshapen(text, words.length === 1);
    const unsure = !isPlausible || confidence < (/\d/.test(text) ? CONFIDENCE.sure : CONFIDENCE.sureWord);
    return { ...around(group), text, confidence, unsure, isPlausible };
  });
}

/** Dashes and dots alone, which stand for "none" in tables, are known by their shape. Anything else so small is dirt. */
function readMarks(segment: Segment): Reading[] {
  const { shapes, ...frame } = segment;
  const isDash = (shape: Shape): boolean => widthOf(shape) >= Math.max(7, 1.7 * heightOf(shape));
  const sure = (text: string): Reading[] => [{ ...frame, text, confidence: 100, unsure: false }];
  if (shapes.every(isDash))
    return sure(
      shapes.map((shape) => (widthOf(shape) > 30 ? '—' : widthOf(shape) > 17 ? '–' : '-')).join(''),
    );
  const areDots = shapes.length > 1 && shapes.every(({ area }) => area > 12);
  return areDots ? sure('.'.repeat(shapes.length)) : [];
}

const worth = (words: readonly Attempt[]): number =>
  words.reduce((sum, { confidence, isPlausible }) => sum + confidence + (isPlausible ? 50 : 0), 0) /
  words.length;

/** The time that Tesseract takes goes by the width of the print, so `share` may narrow it. */
async function attempt(
  ink: Picture,
  segment: Segment,
  read: (picture: Picture) => Promise<ReadWord[]>,
  mode: Mode,
  share = 1,
): Promise<Attempt[]> {
  const margin = Math.ceil(MARGIN[mode] * heightOf(segment));
  const picture = cutOut(ink, segment, margin);
  const width = Math.round(picture.width * share);
  const words = await read(
    share < 1 ? warped(picture, [1 / share, 0, 0, 1, 0, 0], width, picture.height) : picture,
  );
  const widened = words.map((word) => ({ ...word, left: word.left / share, right: word.right / share }));
  return judge(widened, segment, segment.left - margin);
}

/** Narrowed words read as well as whole ones, but digits do not. So each number and each doubtful word is read again by itself. */
async function readProse(
  ink: Picture,
  line: Segment,
  language: Language,
  readLine: ReadLine,
): Promise<Reading[]> {
  const words = await attempt(
    ink,
    line,
    (picture) => readLine(picture, language, 'line'),
    'line',
    PROSE.width,
  );
  const again = words.map(async (word): Promise<Reading[]> => {
    if (!/\d/.test(word.text) && !word.unsure) return [word];
    const shapes = line.shapes.filter(({ left, right }) => left >= word.left && right <= word.right);
    return shapes.some(isLetter) ? readWhole(ink, { ...around(shapes), shapes }, language, readLine) : [word];
  });
  return (await Promise.all(again)).flat();
}

export async function readSegment(
  ink: Picture,
  segment: Segment,
  language: Language,
  readLine: ReadLine,
): Promise<Reading[]> {
  if (!segment.shapes.some(isLetter)) return readMarks(segment);
  return (segment.shapes.length >= PROSE.shapes ? readProse : readWhole)(ink, segment, language, readLine);
}

async function readWhole(
  ink: Picture,
  segment: Segment,
  language: Language,
  readLine: ReadLine,
): Promise<Reading[]> {
  const inMode = (mode: Mode): Promise<Attempt[]> =>
    attempt(ink, segment, (picture) => readLine(picture, language, mode), mode);
  const first = await inMode('line');
  // A second reading of a long line of prose would cost much and settle little.
  if (!first.some(({ unsure, text }) => unsure && (first.length < 5 || NUMBER.test(text)))) return first;
  const second = await inMode('raw');
  const [best, other] = worth(second) > worth(first) ? [second, first] : [first, second];
  return best.map((word) => {
    const twin = other.find(({ left, right }) => left === word.left && right === word.right);
    if (twin?.text === word.text)
      return {
        ...word,
        unsure:
          !word.isPlausible ||
          word.confidence < (/\d/.test(word.text) ? CONFIDENCE.agreedNumber : CONFIDENCE.agreed),
      };
    const isContested = twin?.isPlausible && twin.confidence >= CONFIDENCE.agreed;
    return isContested ? { ...word, unsure: true } : word;
  });
}
