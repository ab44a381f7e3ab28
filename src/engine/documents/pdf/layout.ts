/** Turns what is drawn on a page into paragraphs and tables, in the order of reading. */
import { findAlignedTables } from './tables/aligned.ts';
import type { Scene, Table } from './tables/model.ts';
import { linesOf } from './tables/phrases.ts';
import { findRuledTables } from './tables/ruled.ts';
import { rulesOf } from './tables/rules.ts';
import type { Drawing } from './text/drawing.ts';
import { type Flow, flowsOf } from './text/flows.ts';
import { around, type Matrix, type Rect, runsOf, type Turn, upright } from './text/geometry.ts';
import { intoLines, readingLines } from './text/lines.ts';
import type { Ink } from './text/paths.ts';
import { type Word, wordsOf } from './text/words.ts';

export interface Paragraph extends Rect {
  lines: Word[][];
}

/** The text that runs in one direction, with its coordinates turned so that it is upright. */
export interface TextLayer {
  turn: Turn;
  blocks: (Paragraph | Table)[];
  /** For recognised text, which is laid out on a straightened page: from there to the page as it is shown. */
  toPage?: Matrix;
}

/** All that layout goes by, whether it was printed or recognised. */
export interface PageContent extends Ink {
  words: Word[];
}

export interface PageLayout {
  width: number;
  height: number;
  /** The page shows content that is not there as text. */
  noText: boolean;
  /** The direction with the most text comes first. */
  sheets: TextLayer[];
}

/** In ems: more space than this between two lines starts a paragraph. */
const PARAGRAPH_GAP = 0.7;

export const isTable = (block: Paragraph | Table): block is Table => 'cells' in block;

function without(words: readonly Word[], tables: readonly Table[]): Word[] {
  const taken = new Set(tables.flatMap(({ cells }) => cells.flatMap((cell) => cell.words)));
  return words.filter((word) => !taken.has(word));
}

const paragraphOf = (lines: Word[][]): Paragraph => ({ ...around(lines.flat()), lines });

function blocksOf(flow: Flow<Table>, scene: Scene, earlier: readonly Table[]): TextLayer['blocks'] {
  const aligned = findAlignedTables(intoLines(flow.phrases), scene, earlier);
  const tables = [...flow.blocks, ...aligned];
  const lines = readingLines(
    without(
      flow.phrases.flatMap(({ words }) => words),
      aligned,
    ),
  );
  const paragraphs = runsOf(lines, (above, below) => {
    const [first] = below as [Word];
    return first.top - above[0]!.bottom > PARAGRAPH_GAP * first.size;
  });
  const blocks = [...paragraphs.map(paragraphOf), ...tables].sort((a, b) => a.top - b.top);
  // Tables side by side start at nearly the same height.
  const bands = runsOf(blocks, (a, b) => !isTable(a) || !isTable(b) || b.top - a.top > 2);
  return bands.flatMap((band) => band.sort((a, b) => a.left - b.left));
}

function mainTurn(words: readonly Word[]): Turn {
  const letters = [0, 0, 0, 0];
  for (const { turn, text } of words) letters[turn]! += text.length;
  return letters.indexOf(Math.max(...letters)) as Turn;
}

export function contentOf({ glyphs, strokes, fills, figures }: Drawing): PageContent {
  const { words, typedRules } = wordsOf(glyphs);
  return { words, strokes: [...strokes, ...typedRules], fills, figures };
}

/** `earlier` are the tables of the page before that may run on. */
export function layOut(
  { words, strokes, fills, figures }: PageContent,
  earlier: readonly Table[],
): TextLayer[] {
  const sheets: TextLayer[] = [];
  let left = words.filter(({ slanted }) => !slanted);
  while (left.length) {
    const turn = mainTurn(left);
    const turned = <T extends Rect>(item: T): T => ({ ...item, ...upright(item, turn) });
    const scene: Scene = {
      ...rulesOf(strokes.map(turned), fills.map(turned)),
      figures: figures.map(turned),
    };
    const all = left.map((word) => ({ ...turned(word), turn: ((word.turn + 4 - turn) % 4) as Turn }));
    const { tables, charts } = findRuledTables(all, scene);
    const rest = new Set(without(all, tables));
    const phrases = linesOf([...rest], scene).flat();
    const flows = flowsOf({ phrases, blocks: tables }, scene.levels);
    const withCharts = { ...scene, figures: [...scene.figures, ...charts] };
    sheets.push({ turn, blocks: flows.flatMap((flow) => blocksOf(flow, withCharts, earlier)) });
    left = left.filter((word, index) => word.turn !== turn && rest.has(all[index]!));
  }
  const slanted = readingLines(words.filter((word) => word.slanted));
  if (slanted.length) sheets.push({ turn: 0, blocks: [paragraphOf(slanted)] });
  return sheets;
}
