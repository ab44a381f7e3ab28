/** Puts together a row that a page break has cut in two. */
import { ANY_TOTAL, CARRIED_OVER } from '../../../tables/total-words.ts';
import { holdsAmount } from '../../../values/classify.ts';
import { runsOf } from '../text/geometry.ts';
import { type Cell, type Table, textOf } from './model.ts';
import { isHeading } from './roles.ts';
import { isDate, isNumber } from './wording.ts';

const isAmount = (cell: Cell): boolean =>
  isNumber(textOf(cell)) && holdsAmount(textOf(cell)) && !isDate(textOf(cell));
const sumsUp = (cell: Cell): boolean => ANY_TOTAL.test(textOf(cell)) || CARRIED_OVER.test(textOf(cell));

function recordsOf({ cells, headerRows }: Table): Cell[][] {
  return runsOf(cells, (a, b) => a.row !== b.row).filter(
    (row) => row[0]!.row >= headerRows && !row.some(sumsUp),
  );
}

/** Where every other row begins with its name, one that has none, and no number of its own, is the end of another. */
function isRest(start: Cell[], rest: Cell[], others: Cell[][]): boolean {
  const isFigure = (cell: Cell): boolean => isNumber(textOf(cell));
  return (
    others.length > 2 &&
    others.every(([first]) => first!.words.length > 0) &&
    !rest.some((cell, at) => isFigure(cell) && start[at]!.words.length > 0) &&
    [start, rest].some((row) => row.slice(1).some(({ words }) => !words.length))
  );
}

/** Moves the first row of `later` to the last row of `earlier`, if its first cell is empty and it only completes that row. */
export function joinSplitRow(earlier: Table, later: Table): void {
  const above = recordsOf(earlier);
  const [start, rest] = [above.at(-1), recordsOf(later)[0]];
  if (!start || !rest || start.length !== rest.length || rest[0]!.words.length || isHeading(rest, later))
    return;
  const isStatement = above.some((row) => isDate(textOf(row[0]!))) && above.some((row) => row.some(isAmount));
  const completes = isStatement
    ? start.some(isAmount) !== rest.some(isAmount)
    : isRest(start, rest, [...above, ...recordsOf(later).slice(1)]);
  if (!completes || rest.some(({ rowSpan }) => rowSpan > 1)) return;
  for (const [index, cell] of rest.entries()) start[index]!.overflow = cell.words;
  const { row } = rest[0]!;
  later.cells = later.cells.flatMap((cell) =>
    cell.row === row ? [] : { ...cell, row: cell.row - Number(cell.row > row) },
  );
}
