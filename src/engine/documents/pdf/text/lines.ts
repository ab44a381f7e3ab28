/** Sorts words into the lines that they are printed on. */
import { around, middleY, type Rect, runsOf } from './geometry.ts';
import { RIGHT_TO_LEFT, type Word } from './words.ts';

/** In ems of the smaller text: more than a superscript is raised, less than half a line. */
const SAME_LINE = 0.45;

export interface Text extends Rect {
  size: number;
}

/** The smaller size, with some allowance where the other is larger: a small mark sits high on its line. */
const emOf = (a: Text, b: Text): number => Math.min(1.2 * Math.min(a.size, b.size), Math.max(a.size, b.size));

/** From the top down, and each line from the left. */
export function intoLines<T extends Text>(items: readonly T[]): T[][] {
  const lines: T[][] = [];
  let largest: T | undefined;
  for (const item of items.toSorted((a, b) => middleY(a) - middleY(b))) {
    if (largest && middleY(item) - middleY(largest) <= SAME_LINE * emOf(item, largest)) {
      lines.at(-1)!.push(item);
      if (item.size > largest.size) largest = item;
    } else {
      lines.push([item]);
      largest = item;
    }
  }
  return lines.map((line) => line.sort((a, b) => a.left - b.left));
}

/** Turns the words of one line, given from the left, into the order of reading. */
function asRead(line: Word[]): Word[] {
  const isRightToLeft = ({ text }: Word): boolean => RIGHT_TO_LEFT.test(text);
  const isLatin = ({ text }: Word): boolean => /[a-z]/i.test(text);
  const count = line.filter(isRightToLeft).length;
  if (!count) return line;
  const mostly = count >= line.filter(isLatin).length;
  const against = mostly ? isLatin : isRightToLeft;
  const runs = runsOf(mostly ? line.toReversed() : line, (a, b) => !against(a) || !against(b));
  return runs.flatMap((run) => run.reverse());
}

/** The lines of a cell or a paragraph. Turned and slanted words follow as they were drawn. */
export function readingLines(words: readonly Word[]): Word[][] {
  const isLevel = (word: Word): boolean => word.turn === 0 && !word.slanted;
  const others = words.filter((word) => !isLevel(word)).sort((a, b) => a.order - b.order);
  return [
    ...intoLines(words.filter(isLevel)).map(asRead),
    ...runsOf(others, (a, b) => b.order > a.order + 1),
  ];
}

/** Words that stand together on a line: a cell's worth, or a line of prose. */
export interface Phrase extends Text {
  words: Word[];
  text: string;
  bold: boolean;
}

export function phraseOf(words: Word[]): Phrase {
  const { left, top, right, bottom } = around(words);
  return {
    left,
    top,
    right,
    bottom,
    words,
    text: words.map(({ text }) => text).join(' '),
    size: words.reduce((size, word) => Math.max(size, word.size), 0),
    bold: words[0]!.bold && words.at(-1)!.bold,
  };
}
