// Which rows at the top of a table are its header. In doubt there is none: a row kept as data can be seen.
import { closest } from '../tree/tree.ts';
import type { Grid } from './grid.ts';
import { kindOf, type ValueKind } from '../values/classify.ts';
import { fold, isColumnHeader, isEmphasised, textOf, type Line } from './lines.ts';

export const MAX_ROWS_ABOVE = 12;
const MAX_STACKED = 6;
const SAMPLED_ROWS = 30;
/** The share of a column's values that must be of one kind for the column to count as typed. */
const TYPED_SHARE = 0.8;
const COMMON_HEADERS = new Set(
  (
    'id name firstname lastname title description type category status date email e-mail phone address city ' +
    'country company customer product item sku code price amount quantity qty notes comment role department ' +
    'owner value age zip weight size color colour model brand cost year ' +
    'vorname nachname datum ort land beschreibung preis nom prénom ville pays nombre fecha ciudad'
  ).split(' '),
);

export function isWithin({ table }: Grid, { node }: Line, name: 'thead' | 'tfoot'): boolean {
  return closest(node, (each) => each === table || each.name === name) !== table;
}

const hasText = ({ cells }: Line): boolean => cells.some((cell) => textOf(cell) !== '');
const holdsValues = ({ cells }: Line): boolean =>
  cells.some((cell) => !/^(none|words|year)$/.test(kindOf(textOf(cell))));

/** A row of header cells. The corner may be an ordinary cell. */
function isMarked({ cells }: Line): boolean {
  return cells.slice(cells.length > 2 ? 1 : 0).every(isColumnHeader);
}

/** Whether the row names the columns that a cell of the row above spans. */
function divides(above: Line, { cells }: Line): boolean {
  return above.cells.some(
    ({ column, columnSpan }) =>
      columnSpan > 1 && cells.some((cell) => cell.column > column && cell.column < column + columnSpan),
  );
}

/** The header that starts at `lines[0]`, with as many further rows as belong to it. */
function stackFrom(lines: readonly Line[], belongs: (line: Line, above: Line) => boolean): Line[] {
  const top = lines.slice(0, MAX_STACKED);
  const end = top.findIndex((line, index) => index > 0 && !belongs(line, top[index - 1]!));
  return end < 0 ? top : top.slice(0, end);
}

/** Where every row is of header cells, only the spans say how far the header goes. */
function markedStack(lines: readonly Line[]): Line[] {
  const hasPlainRows = !lines.every(isMarked);
  const addsNames = (line: Line): boolean =>
    hasPlainRows && !holdsValues(line) && line.cells.at(-1)!.column > 0;
  return stackFrom(lines, (line, above) => isMarked(line) && (divides(above, line) || addsNames(line)));
}

/** The kind of most of the texts, if they have one other than words. */
function typeOf(texts: readonly string[]): ValueKind | undefined {
  const kinds = texts.map(kindOf).filter((kind) => kind !== 'none');
  const share = (...wanted: ValueKind[]): number =>
    kinds.filter((kind) => wanted.includes(kind)).length / kinds.length;
  const single = (['year', 'date', 'code', 'address'] as const).find((kind) => share(kind) >= TYPED_SHARE);
  return single ?? (share('number', 'year') >= TYPED_SHARE ? 'number' : undefined);
}

const isCommonHeader = (text: string): boolean => COMMON_HEADERS.has(fold(text));

/** Labels down the side with their values next to them, as in a product's specifications. */
function isPropertyList(first: Line, below: readonly Line[]): boolean {
  if (first.cells.length !== 2 || below.some(({ cells }) => cells.length > 2)) return false;
  if (first.cells.map(textOf).every(isCommonHeader)) return false;
  const labels = below.map(({ cells }) => textOf(cells[0]));
  const units = new Set(below.map(({ cells }) => /^\P{L}*\d ?(\p{L}+)$/u.exec(textOf(cells[1]))?.[1]));
  units.delete(undefined);
  return units.size > 1 || labels.filter(isCommonHeader).length * 2 >= labels.length;
}

/** Whether rows of ordinary cells read as names for what stands below them. */
function namesColumns({ slots }: Grid, stack: readonly Line[], below: readonly Line[]): boolean {
  const last = stack.at(-1)!;
  const isLabelled = ({ cells }: Line): boolean =>
    cells.length === 2 && (cells[0]!.node.name === 'th' || textOf(cells[0]).endsWith(':'));
  if (!below.length) {
    const isNamed = last.cells.map(textOf).filter(isCommonHeader).length > 1;
    return !holdsValues(last) && (isNamed || (last.cells.length > 2 && isEmphasised(last)));
  }
  if (isLabelled(last) && isLabelled(below[0]!)) return false;
  if (isEmphasised(stack[0]!) && !below.slice(0, 2).every(isEmphasised) && !holdsValues(last)) return true;
  // "Parameter | Value" heads a list of properties, whatever kinds of value follow.
  if (last.cells.length === 2 && /^(value|wert|valeur|valor)$/.test(fold(textOf(last.cells[1])))) return true;
  if (isPropertyList(last, below)) return false;
  const names = slots[last.row]!.map(textOf);
  const others = below.filter(({ row }) =>
    slots[row]!.some((cell, column) => textOf(cell) !== names[column]),
  );
  let contrasts = false;
  for (const [column, name] of names.entries()) {
    const values = others.map(({ row }) => textOf(slots[row]![column]));
    const [kind, type] = [kindOf(name), typeOf(values)];
    if (kind === 'none') continue;
    if (values.includes(name) && !isCommonHeader(name)) return false;
    if (kind === 'words') contrasts ||= type !== undefined;
    else if (kind === 'year' && type === 'number' && !values.some((value) => kindOf(value) === 'year'))
      contrasts ||= last.cells.filter((cell) => kindOf(textOf(cell)) === 'year').length > 1;
    else return false;
  }
  const common = names.filter(isCommonHeader).length;
  return contrasts || (common > 1 && common * 2 >= last.cells.length);
}

const isLone = ({ cells }: Line): boolean => cells.length === 1 && cells[0]!.column === 0;

function declaredHeader(grid: Grid, lines: readonly Line[], isBanner: (line: Line) => boolean): Line[] {
  const all = lines.filter((line) => isWithin(grid, line, 'thead'));
  // A `thead` that was never closed holds the records too, and says nothing.
  if (all.length === lines.length && all.length > 1) return [];
  // Browsers take only the first `thead` for the header. Later ones open sections.
  const names = all.filter((line) => !isBanner(line));
  const head = names.filter(({ node }) => node.parent === names[0]!.node.parent);
  const isTitle = (line: Line, next?: Line): boolean =>
    isLone(line) && !!next && next.cells.length > 1 && next.cells[0]!.column === 0;
  const named = head.slice(head.findIndex((line, index) => !isTitle(line, head[index + 1])));
  // Some tables pin a record under the header.
  const pinned = named.findIndex((line) => isMarked(named[0]!) && !isMarked(line) && holdsValues(line));
  return named.slice(0, pinned < 0 ? undefined : pinned).filter(hasText);
}

/** `isBanner` tells a row that is one cell across the whole table. */
export function findHeader(grid: Grid, lines: readonly Line[], isBanner: (line: Line) => boolean): Line[] {
  if (grid.headerRowCount) return lines.filter(({ row }) => row < grid.headerRowCount!);
  const declared = declaredHeader(grid, lines, isBanner);
  if (declared.length) return declared;
  const top = lines.slice(0, MAX_ROWS_ABOVE + SAMPLED_ROWS).filter((line) => !isBanner(line));
  const filled = ({ row }: Line): number => grid.slots[row]!.filter((cell) => textOf(cell) !== '').length;
  // One stray row must not set the width, or the header would pass for a note above it.
  const [most = 0, next = 0] = top.map(filled).sort((a, b) => b - a);
  const widest = next > 1 && top.length > 2 ? next : most;
  for (const [index, line] of top.slice(0, MAX_ROWS_ABOVE).entries()) {
    if (!hasText(line) || (isLone(line) && widest > 1)) continue;
    const rest = top.slice(index);
    if (isMarked(line)) return markedStack(rest);
    // A few notes such as "Account: | 1234" may stand above the header.
    const isLabelled = line.cells.length === 2 && textOf(line.cells[0]).endsWith(':');
    const isNote = widest > 2 && (filled(line) * 2 <= widest || isLabelled);
    const stack = stackFrom(rest, (each, above) => divides(above, each) && !holdsValues(each));
    if ((!isNote || stack.length > 1) && namesColumns(grid, stack, rest.slice(stack.length))) return stack;
    if (!isNote) break;
  }
  return [];
}
