/** Tells a table from other text that falls into columns: a chart's labels, a list, contents, prose. */
import { holdsMiddle, median, overlapY, type Rect } from '../text/geometry.ts';
import type { Phrase } from '../text/lines.ts';
import { isAligned } from './columns.ts';
import type { CellText } from './cell-text.ts';
import type { Scene } from './model.ts';
import { runsAcross } from './rules.ts';
import { COLUMN, TABLE } from './thresholds.ts';
import { isListMarker, isValue } from './wording.ts';

interface Candidate {
  columns: Phrase[][];
  rows: number;
  /** The rows with more than one cell. */
  fullRows: number;
  phrases: number;
  /** Not counting the first. */
  valueColumns: number;
  hasHeader: boolean;
  ruled: boolean;
  /** Curves, sloping lines or bars lie among the text. */
  amongFigures: boolean;
}

const mostly = (column: readonly Phrase[], test: (text: string) => boolean): boolean =>
  column.filter(({ text }) => test(text)).length * 2 > column.length;

/** The ticks of an axis differ by equal steps: they fall down the page, and rise across it. */
function areTicks(falling: readonly { text: string }[]): boolean {
  const numbers = falling
    .map(({ text }) => Number(text.replace(/[,%$ ]/g, '').replace('−', '-')))
    .filter(Number.isFinite);
  const steps = numbers.slice(1).map((number, index) => numbers[index]! - number);
  return steps.length >= 3 && steps.every((step) => step > 0 && Math.abs(step - steps[0]!) < 1e-9);
}

/** Whether most values are out of line with the one before, as those at the ends of bars are. */
function isRagged(column: readonly Phrase[]): boolean {
  const values = column.filter(({ text }) => isValue(text));
  return (
    values.slice(1).filter((value, index) => !isAligned(value, values[index]!, COLUMN.ragged)).length * 2 >
    values.length
  );
}

function isChart({
  columns,
  rows,
  fullRows,
  phrases,
  valueColumns,
  hasHeader,
  ruled,
  amongFigures,
}: Candidate): boolean {
  const hasAxis = columns.some(areTicks);
  // A watermark or icons may lie among the rows of a table, but the labels of a chart never fill rows so evenly.
  const even =
    fullRows >= Math.max(TABLE.unruledRecords, TABLE.nearlyAll * rows) && phrases * 2 > rows * columns.length;
  if (amongFigures && !(even && hasHeader && !hasAxis)) return true;
  if (!hasHeader && (hasAxis || (!ruled && phrases < COLUMN.values * fullRows * columns.length))) return true;
  return !ruled && valueColumns > 0 && columns.slice(1).filter(isRagged).length >= valueColumns;
}

const isList = ({ columns, valueColumns }: Candidate): boolean =>
  columns.length === 2 &&
  !valueColumns &&
  mostly(columns[0]!, (text) => isListMarker(text) || /^\d\d?$/.test(text));

function isContents({ columns, hasHeader }: Candidate): boolean {
  const pages = columns.at(-1)!.map(({ text }) => Number(text));
  return (
    !hasHeader &&
    columns.length <= 3 &&
    pages.every((page, index) => Number.isInteger(page) && page >= (pages[index - 1] ?? 0))
  );
}

const isProse = ({ columns }: Candidate): boolean =>
  columns.every((column) => median(column.map(({ words }) => words.length)) > TABLE.proseWords);

/** The less there is of a header, rules and values, the more rows and columns it takes. */
function hasSubstance({
  columns,
  rows,
  fullRows,
  phrases,
  valueColumns,
  hasHeader,
  ruled,
}: Candidate): boolean {
  const width = columns.length;
  if (fullRows * 3 < rows || phrases < TABLE.filled * rows * width) return false;
  if (fullRows === 1) return hasHeader && width > 2 && valueColumns >= (ruled ? 1 : 2);
  if (valueColumns) return hasHeader || ruled || fullRows >= TABLE.unruledRecords;
  if (ruled) return hasHeader;
  return width > 2 && fullRows >= TABLE.unruledRecords && phrases > (1 - TABLE.filled) * fullRows * width;
}

export function looksLikeTable(
  rows: readonly CellText[][],
  width: number,
  hasHeader: boolean,
  rect: Rect,
  scene: Scene,
): boolean {
  const parts = rows.flat().flatMap((entry) => entry.parts);
  const columns = Array.from({ length: width }, (_, column) =>
    parts.filter((part) => part.column === column).map(({ phrase }) => phrase),
  );
  const em = parts[0]!.phrase.size;
  const candidate: Candidate = {
    columns,
    rows: rows.length,
    fullRows: rows.filter(
      (row) => new Set(row.flatMap((entry) => entry.parts.map(({ column }) => column))).size > 1,
    ).length,
    phrases: parts.length,
    valueColumns: columns.slice(1).filter((column) => mostly(column, isValue)).length,
    hasHeader,
    ruled: scene.levels.filter((rule) => overlapY(rule, rect) > -em && runsAcross([rule], rect)).length > 1,
    amongFigures: scene.figures.filter((figure) => holdsMiddle(rect, figure)).length >= TABLE.figures,
  };
  const topLine = rows[0]![0]!.parts.flatMap(({ phrase }) => phrase.words);
  if (!hasHeader && candidate.fullRows < TABLE.unruledRecords && areTicks(topLine.reverse())) return false;
  return hasSubstance(candidate) && ![isChart, isList, isContents, isProse].some((test) => test(candidate));
}
