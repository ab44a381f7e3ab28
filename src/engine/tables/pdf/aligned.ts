/** Tables that are held together by alignment, with few rules or none. */
import { around, holdsMiddle, median, overlapX, overlapY, type Rect, runsOf } from '../../pdf/geometry.ts';
import type { Phrase } from '../../pdf/lines.ts';
import { columnsOf, entryIn, isAligned } from './columns.ts';
import { fitsColumns } from './continuation.ts';
import { headerCells, headerLength, withoutPreamble } from './header.ts';
import { type Cell, type Line, type Scene, type Table, tableOf } from './model.ts';
import { regionsOf } from './regions.ts';
import { type Entry, groupRows, type Placed } from './rows.ts';
import { runsAcross } from './rules.ts';
import { COLUMN, TABLE } from './thresholds.ts';
import { isListMarker, isValue } from './wording.ts';

function cellsOf(entries: readonly Entry[], row: number, width: number): Cell[] {
  const parts = entries.flatMap((entry) => entry.parts).sort((a, b) => a.column - b.column);
  const [lone] = parts as [Placed];
  // A heading in the middle of the values names them all.
  if (parts.length === 1 && lone.column > 0 && lone.columnSpan > 1) {
    return [{ row, column: 1, rowSpan: 1, columnSpan: width - 1, words: lone.phrase.words }];
  }
  const groups = runsOf(parts, (a, b) => a.column !== b.column);
  return groups.map((group, index) => {
    const { column } = group[0]!;
    const room = (groups[index + 1]?.[0]!.column ?? Infinity) - column;
    const columnSpan = Math.min(room, Math.max(...group.map((part) => part.columnSpan)));
    return { row, column, rowSpan: 1, columnSpan, words: group.flatMap(({ phrase }) => phrase.words) };
  });
}

/** The ticks of an axis fall by equal steps. */
function isAxis(texts: readonly string[]): boolean {
  const numbers = texts
    .map((text) => Number(text.replace(/[,%$ ]/g, '').replace('−', '-')))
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

/** Whether aligned text is a table, and not a chart's labels, a list, a table of contents or prose. */
function isTable(
  rows: readonly Entry[][],
  width: number,
  hasHeader: boolean,
  rect: Rect,
  scene: Scene,
): boolean {
  const full = rows.filter(
    (row) => new Set(row.flatMap(({ parts }) => parts.map(({ column }) => column))).size > 1,
  );
  const parts = rows.flat().flatMap((entry) => entry.parts);
  const columns = Array.from({ length: width }, (_, column) =>
    parts.filter((part) => part.column === column).map(({ phrase }) => phrase),
  );
  const texts = columns.map((phrases) => phrases.map(({ text }) => text));
  const mostly = (all: string[], test: (text: string) => boolean): boolean =>
    all.filter(test).length * 2 > all.length;
  const valueColumns = texts.slice(1).filter((column) => mostly(column, isValue)).length;
  const em = parts[0]!.phrase.size;
  const near = scene.levels.filter((rule) => overlapY(rule, rect) > -em && runsAcross([rule], rect));
  const ruled = near.length >= 2;
  if (width < 2 || full.length * 3 < rows.length || parts.length < TABLE.filled * rows.length * width)
    return false;
  // A watermark or icons may lie among the rows of a table, but the labels of a chart never fill rows so evenly.
  const even =
    full.length >= TABLE.unruledRecords &&
    full.length >= TABLE.nearlyAll * rows.length &&
    parts.length * 2 > rows.length * width &&
    !texts.some(isAxis);
  const curves = scene.figures.filter((figure) => holdsMiddle(rect, figure)).length;
  if (curves >= TABLE.figures && !(even && hasHeader)) return false;
  if (!hasHeader && !ruled && full.length < TABLE.unruledRecords) return false;
  if (!hasHeader && (texts.some(isAxis) || (!ruled && parts.length < COLUMN.values * full.length * width)))
    return false;
  if (!ruled && valueColumns && columns.slice(1).filter(isRagged).length >= valueColumns) return false;
  if (full.length < 2) return full.length === 1 && hasHeader && width > 2 && valueColumns >= (ruled ? 1 : 2);
  if (width === 2 && mostly(texts[0]!, (text) => isListMarker(text) || /^\d\d?$/.test(text)) && !valueColumns)
    return false;
  const pages = texts.at(-1)!.map(Number);
  const isContents =
    !hasHeader &&
    width <= 3 &&
    pages.every((page, index) => Number.isInteger(page) && page >= (pages[index - 1] ?? 0));
  if (isContents) return false;
  if (valueColumns) return hasHeader || ruled || full.length > 2;
  const wordy = columns.filter(
    (phrases) => median(phrases.map(({ words }) => words.length)) > TABLE.proseWords,
  );
  if (wordy.length === width) return false;
  return ruled
    ? hasHeader
    : width > 2 && full.length > 2 && parts.length > (1 - TABLE.filled) * full.length * width;
}

function tableIn(region: Line[], scene: Scene, earlier: readonly Table[]): Table | undefined {
  const extent = around(region.flat());
  const levels = scene.levels.filter((rule) => overlapX(rule, extent) > 0);
  const length = headerLength(region, levels);
  const body = region.slice(length);
  if (!body.some((line) => line.length > 1)) return undefined;
  const names = withoutPreamble(region.slice(0, length), levels);
  // What stands above the rows of a table that runs on is its header only if it names most of the columns.
  const inherited = earlier.find(
    (table) => names.every((line) => line.length * 2 < table.columns.length) && fitsColumns(body, table),
  )?.columns;
  const head = inherited ? [] : names;
  const rect = around([...head, ...body].flat());
  const columns = inherited ?? columnsOf(body, head);
  if (columns.length < 2) return undefined;
  const rows = groupRows(
    body.map((line) => entryIn(line, columns)),
    levels,
  );
  if (!inherited && !isTable(rows, columns.length, head.length > 0, rect, scene)) return undefined;
  const header = headerCells(head, columns, levels);
  const cells = rows.flatMap((row, index) => cellsOf(row, header.rows + index, columns.length));
  return tableOf(rect, [...header.cells, ...cells], columns, header.rows);
}

/** `earlier` are the tables of the page before whose columns may go on here without a header. */
export function findAlignedTables(lines: readonly Line[], scene: Scene, earlier: readonly Table[]): Table[] {
  const tables: Table[] = [];
  for (const region of regionsOf(lines, scene.levels)) {
    const table = tableIn(
      region,
      scene,
      [...tables.toReversed(), ...earlier].filter(({ headerRows }) => headerRows > 0),
    );
    if (table) tables.push(table);
  }
  return tables;
}
