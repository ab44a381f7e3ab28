/**
 * Cuts a page into flows, each read from the top down. A page is cut only beside running prose: the gaps
 * between the columns of a table or a form look the same, but their lines must be read across.
 */
import { around, median, middleY, overlapX, overlapY, type Rect, widthOf } from './geometry.ts';
import { intoLines, type Phrase } from './lines.ts';

const PROSE = {
  /** A column of prose has at least this many lines in a row, each this many ems wide. */
  lines: 4,
  width: 10,
  /** In ems: how far a line may be indented, and how much space may lie between two lines. */
  indent: 2.5,
  leading: 1.2,
  /** The share of its lines that start in mid-sentence. */
  runOn: 0.4,
  /** The share of its lines with text beside them. A long cell has neighbours on its first line only. */
  flanked: 0.4,
  /** In ems. A row of cells further off than this belongs to a table across the page. */
  mostBlank: 3,
  /** In ems: the widest gutter that is looked at. Beyond it, ragged headings may stand out from their column. */
  gutter: 3,
  /** The least width of a line beside the one before it, and the share of lines that reach the margin. */
  alike: 0.6,
  full: 0.8,
  /** In ems. Heights that differ by less are the same. */
  level: 0.15,
};

const MID_SENTENCE = /^[\p{Ll}\p{Lo}]/u;

interface Gutter {
  x: number;
  top: number;
  bottom: number;
}

function proseBlocks(lines: readonly Phrase[][]): Phrase[][] {
  const blocks: Phrase[][] = [];
  let open: Phrase[][] = [];
  for (const phrase of lines.flat()) {
    if (widthOf(phrase) < PROSE.width * phrase.size) continue;
    open = open.filter((block) => phrase.top - block.at(-1)!.bottom < PROSE.leading * phrase.size);
    const block = open.find((each) => {
      const last = each.at(-1)!;
      const alike =
        Math.min(widthOf(last), widthOf(phrase)) > PROSE.alike * Math.max(widthOf(last), widthOf(phrase));
      return alike && Math.abs(last.left - phrase.left) < PROSE.indent * phrase.size;
    });
    if (block) block.push(phrase);
    else open.push(blocks[blocks.push([phrase]) - 1]!);
  }
  return blocks.filter(
    (block) =>
      block.length >= PROSE.lines &&
      block.filter(({ text }) => MID_SENTENCE.test(text)).length >= PROSE.runOn * block.length,
  );
}

/** The gutter on one side of a block of prose, followed up and down for as long as nothing crosses it. */
function gutterBeside(
  block: Phrase[],
  side: 1 | -1,
  lines: readonly Phrase[][],
  solids: readonly Rect[],
): Gutter | undefined {
  const rect = around(block);
  const em = median(block.map(({ size }) => size));
  const beside = lines
    .flat()
    .filter(
      (other) =>
        overlapY(other, rect) > 0 && (side > 0 ? other.left >= rect.right : other.right <= rect.left),
    );
  const flanked = block.filter((line) => beside.some((other) => overlapY(other, line) > 0));
  if (flanked.length < PROSE.flanked * block.length) return undefined;
  const others = around(beside);
  // Numbers or dates in the margin belong to their lines.
  if (widthOf(others) < (PROSE.width * em) / 2 || isColumnOfCells(block, beside, em)) return undefined;
  const x =
    side > 0
      ? (rect.right + Math.min(others.left, rect.right + PROSE.gutter * em)) / 2
      : (rect.left + Math.max(others.right, rect.left - PROSE.gutter * em)) / 2;
  const crosses = (other: Rect): boolean => other.left < x && other.right > x;
  const gutter = { x, top: rect.top, bottom: rect.bottom };
  const follow = (ahead: readonly Phrase[][]): void => {
    for (const line of ahead) {
      const { top, bottom } = around(line);
      const [from, to] = top < gutter.top ? [top, gutter.top] : [gutter.bottom, bottom];
      const blocked = solids.some((solid) => crosses(solid) && solid.bottom > from && solid.top < to);
      const isRow =
        line.filter((phrase) => overlapX(phrase, rect) > 0).length > 2 && to - from > PROSE.mostBlank * em;
      if (blocked || isRow || line.some(crosses)) return;
      gutter.top = Math.min(gutter.top, top);
      gutter.bottom = Math.max(gutter.bottom, bottom);
    }
  };
  follow(lines.filter((line) => middleY(line[0]!) < rect.top).reverse());
  follow(lines.filter((line) => middleY(line[0]!) > rect.bottom));
  return gutter;
}

/** Whether a block is a column of wrapped cells: the short texts beside it go with its paragraphs or its lines. */
function isColumnOfCells(block: readonly Phrase[], beside: readonly Phrase[], em: number): boolean {
  if (median(beside.map(widthOf)) >= PROSE.width * em) return false;
  const gaps = block.slice(1).map((line, index) => line.top - block[index]!.bottom);
  const leading = Math.min(...gaps);
  const starts = block.filter(
    ({ text }, index) => !index || !MID_SENTENCE.test(text) || gaps[index - 1]! > leading + PROSE.level * em,
  );
  if (intoLines(beside).length <= starts.length + 1) return true;
  const onItsLines = beside.every((other) =>
    block.some((line) => Math.abs(line.bottom - other.bottom) < PROSE.level * em),
  );
  const figures = beside.filter(({ text }) => !/\p{L}{4}/u.test(text));
  const width = widthOf(around(block));
  const full = block.filter((line) => widthOf(line) > width - PROSE.indent * em);
  return onItsLines && figures.length * 2 > beside.length && full.length < PROSE.full * block.length;
}

export interface Flow<T> {
  phrases: Phrase[];
  blocks: T[];
}

/** `blocks` are placed whole. Neither they nor `rules` can be crossed by a gutter. */
export function flowsOf<T extends Rect>(flow: Flow<T>, rules: readonly Rect[]): Flow<T>[] {
  const lines = intoLines(flow.phrases);
  const solids = [...flow.blocks, ...rules];
  const [gutter] = proseBlocks(lines)
    .flatMap((block) => ([1, -1] as const).flatMap((side) => gutterBeside(block, side, lines, solids) ?? []))
    .sort((a, b) => b.bottom - b.top - (a.bottom - a.top));
  if (!gutter) return [flow];
  const partOf = (item: Rect): number =>
    middleY(item) < gutter.top ? 0 : middleY(item) > gutter.bottom ? 3 : item.left < gutter.x ? 1 : 2;
  const parts = [0, 1, 2, 3]
    .map((part) => ({
      phrases: flow.phrases.filter((phrase) => partOf(phrase) === part),
      blocks: flow.blocks.filter((block) => partOf(block) === part),
    }))
    .filter(({ phrases, blocks }) => phrases.length + blocks.length > 0);
  return parts.length === 1 ? parts : parts.flatMap((part) => flowsOf(part, rules));
}
