/** Tells ink from paper, also where the paper is shaded or the print is light on dark. Lengths are pixels of a straightened page. */
import { heightOf, widthOf } from '../text/geometry.ts';
import { blank, closed, type Picture, WHITE } from './picture.ts';
import { paint, type Shape, shapesOf, type Stretch, stretchesDown, stretchesOf } from './shapes.ts';

/** How strong ink must be, of 255, to be part of a letter, and of a line, which may be far fainter. */
export const INK = { letter: 90, rule: 40 };

/** A dark ground is darker than `tone`, and at least this wide and high: no letter is. */
const DARK_GROUND = { tone: 150, width: 80, height: 30, share: 0.65 };
/** A light patch in a dark ground is a letter up to this size, unless it is a box, as the inside of a small cell is. */
const LIGHT_LETTER = { height: 80, bar: 60, stroke: 14, boxFill: 0.85 };

const SMUDGE_TONE = 100;

/** By the tone of the paper, in 65,536ths. Noise on a dark ground must not count as strong ink. */
const GAINS = Int32Array.from(
  { length: WHITE + 1 },
  (_, tone) => (WHITE << 16) / Math.max(tone, DARK_GROUND.tone),
);

export interface Separated {
  /** 0 is bare paper. */
  ink: Picture;
  /** The page without its print. */
  paper: Picture;
}

function darkGrounds(page: Picture): Stretch[] {
  const isWide = ({ left, right }: Stretch): boolean => right - left >= DARK_GROUND.width;
  const dark = stretchesOf(page, 0, DARK_GROUND.tone);
  if (!dark.some(isWide)) return [];
  const mask = blank(page.width, page.height);
  paint(mask, dark, 1);
  for (const light of shapesOf(stretchesOf(page, DARK_GROUND.tone + 1))) {
    const [width, height] = [widthOf(light), heightOf(light)];
    const isBox =
      Math.min(width, height) > LIGHT_LETTER.stroke && light.area > LIGHT_LETTER.boxFill * width * height;
    const hasBar = light.stretches.some(({ left, right }) => right - left > LIGHT_LETTER.bar);
    if (height <= LIGHT_LETTER.height && !isBox && !hasBar) paint(mask, light.stretches, 1);
  }
  const wide = stretchesOf(mask, 1).filter(isWide);
  paint({ ...mask, pixels: mask.pixels.fill(0) }, wide, 1);
  const high = stretchesDown(mask, 1, DARK_GROUND.height);
  mask.pixels.fill(0);
  for (const { y: x, left, right } of high)
    for (let y = left; y < right; y++) mask.pixels[y * page.width + x] = 1;
  const darkIn = ({ y, left, right }: Stretch): number =>
    page.pixels
      .subarray(y * page.width + left, y * page.width + right)
      .filter((tone) => tone <= DARK_GROUND.tone).length;
  return shapesOf(stretchesOf(mask, 1).filter(isWide))
    .filter(
      ({ stretches, area }) =>
        stretches.reduce((sum, each) => sum + darkIn(each), 0) > DARK_GROUND.share * area,
    )
    .flatMap(({ stretches }) => stretches);
}

/** Solid patches too thick for a stroke and too small for a ground. They may hide a digit, and are made ink again. */
export function takeSmudges({ ink, paper }: Separated): Shape[] {
  const smudges = shapesOf(stretchesOf(paper, 0, SMUDGE_TONE)).filter(
    (shape) => widthOf(shape) < DARK_GROUND.width,
  );
  for (const { stretches } of smudges) paint(ink, stretches, WHITE);
  return smudges;
}

/** Ink as it is on light paper. */
export function separate(page: Picture): Separated {
  const paper = closed(page, 4);
  const ink = blank(page.width, page.height);
  const [strengths, grounds, tones] = [ink.pixels, paper.pixels, page.pixels];
  for (let at = 0; at < strengths.length; at++) {
    const ground = grounds[at]!;
    strengths[at] = ((ground - tones[at]!) * GAINS[ground]!) >> 16;
  }
  return { ink, paper };
}

/** On a dark ground, ink is whatever differs from the ground's usual tone. */
export function separateWithGrounds(page: Picture): Separated {
  const { ink, paper } = separate(page);
  for (const { y, left, right } of darkGrounds(page)) {
    const [start, end] = [y * page.width + left, y * page.width + right];
    const dark = page.pixels.subarray(start, end).filter((tone) => tone <= DARK_GROUND.tone);
    const ground = dark.sort()[dark.length >> 1] ?? 0;
    paper.pixels.fill(ground, start, end);
    const range = Math.max(ground, WHITE - ground);
    for (let at = start; at < end; at++)
      ink.pixels[at] = (Math.abs(page.pixels[at]! - ground) * WHITE) / range;
  }
  return { ink, paper };
}
