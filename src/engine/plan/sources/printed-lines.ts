// The words of a printed page as the eye groups them, whatever paragraphs and tables they were read into.
import { groupBy } from '../../grouping.ts';
import { perTree } from '../../select/per-tree.ts';
import { wholeText } from '../../select/whole-text.ts';
import type { Box } from '../../tree/snapshot.ts';
import type { TextNode, Tree } from '../../tree/tree.ts';

/** Its box counts upwards, on a picture too. */
export interface PrintedWord extends Box {
  text: string;
  node: TextNode;
  /** In the whole text of the document. */
  start: number;
}

/** Words with no more than a space between them. */
export type Phrase = PrintedWord[];

/** In heights of a word: a wider gap parts two phrases. */
const PHRASE_GAP = 0.8;

export const heightOf = ({ y0, y1 }: Box): number => y1 - y0;

export const wordingOf = (words: readonly PrintedWord[]): string =>
  words
    .map(({ text, start }, at) => {
      const before = words[at - 1];
      return !before || before.start + before.text.length === start ? text : ` ${text}`;
    })
    .join('');

export const boxAround = (boxes: readonly Box[]): Box =>
  boxes.reduce((one, other) => ({
    x0: Math.min(one.x0, other.x0),
    y0: Math.min(one.y0, other.y0),
    x1: Math.max(one.x1, other.x1),
    y1: Math.max(one.y1, other.y1),
  }));

/** "Date:03.04.2026" is a label and a value. */
function partedAtColon(word: PrintedWord): PrintedWord[] {
  const { text, start, x0, x1 } = word;
  const length = /^[\p{L}.]+[:：](?=[^/])/u.exec(text)?.[0].length;
  if (!length) return [word];
  const x = x0 + ((x1 - x0) * length) / text.length;
  return [
    { ...word, text: text.slice(0, length), x1: x },
    { ...word, text: text.slice(length), start: start + length, x0: x },
  ];
}

function runsOf(words: PrintedWord[], goesOn: (run: PrintedWord[], next: PrintedWord) => boolean): Phrase[] {
  const runs: Phrase[] = [];
  for (const word of words) {
    const run = runs.at(-1);
    if (run && goesOn(run, word)) run.push(word);
    else runs.push([word]);
  }
  return runs;
}

const areLevel = (one: Box, other: Box): boolean =>
  Math.min(one.y1, other.y1) - Math.max(one.y0, other.y0) > Math.min(heightOf(one), heightOf(other)) / 2;

function linesOf(words: PrintedWord[]): Phrase[][] {
  // Measured against its smallest word, a large title does not draw two lines beside it into one.
  let smallest: PrintedWord | undefined;
  const lines = runsOf(
    words.sort((one, other) => other.y0 - one.y0),
    (line, next) => {
      if (line.length === 1 || heightOf(line.at(-1)!) < heightOf(smallest!)) smallest = line.at(-1);
      return areLevel(smallest!, next);
    },
  );
  return lines.map((line) =>
    runsOf(
      line.sort((one, other) => one.x0 - other.x0),
      (phrase, next) => {
        const last = phrase.at(-1)!;
        const gap = PHRASE_GAP * Math.max(heightOf(last), heightOf(next));
        return last.node.parent === next.node.parent && next.x0 - last.x1 < gap;
      },
    ),
  );
}

/** A picture's boxes count downwards. This turns them over, and back again. */
export const upwards = ({ snapshot }: Tree, { x0, y0, x1, y1 }: Box): Box =>
  snapshot.imageType ? { x0, y0: -y1, x1, y1: -y0 } : { x0, y0, x1, y1 };

/** By the page's number: its lines from the top, each with its phrases from the left. */
export const printedLines = perTree((tree): Map<number, Phrase[][]> => {
  const { starts } = wholeText(tree);
  const pages = groupBy(tree.snapshot.boxes ?? [], ([, page]) => page);
  return new Map(
    Array.from(pages, ([page, boxes]) => {
      const words = boxes.flatMap(([position, , x0, y0, x1, y1]) => {
        const node = tree.nodes[position] as TextNode;
        const box = upwards(tree, { x0, y0, x1, y1 });
        return partedAtColon({ ...box, text: node.text, node, start: starts[position]! });
      });
      return [page, linesOf(words)];
    }),
  );
});
