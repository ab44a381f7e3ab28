// Which rows at the top of a table are its header. In doubt there is none: a row kept as data can be seen.
import { closest } from '../tree/tree.ts';
import type { Grid } from './grid.ts';
import { fold, isColumnHeader, isEmphasised, kindOf, textOf, type Line, type ValueKind } from './lines.ts';

const MOST_ROWS_ABOVE = 12;
const MOST_STACKED = 6;
const SAMPLED_ROWS = 30;
/** The share of a column's values that must be of one kind for the column to count as typed. */
const TYPED_SHARE = 0.8;
const COMMON_HEADERS = new Set(
  (
    'id name firstname lastname title description type category status date email e-mail phone address city ' +
    'country company customer product item sku code price amount quantity qty notes comment role department ' +
    'owner value vorname nachname datum ort land beschreibung preis nom prénom ville pays nombre fecha ciudad'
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

/** The header that starts at `lines[0]`, with the rows that divide its spanning cells. */
function stackFrom(lines: readonly Line[], belongs: (line: Line) => boolean): Line[] {
  const stack = [lines[0]!];
  for (const line of lines.slice(1, MOST_STACKED)) {
    const divides = stack
      .at(-1)!
      .cells.some(
        ({ column, columnSpan }) =>
          columnSpan > 1 &&
          line.cells.some((cell) => cell.column > column && cell.column < column + columnSpan),
      );
    if (!divides || !belongs(line)) break;
    stack.push(line);
  }
  return stack;
}

/** The kind of most of the texts, if they have one other than words. */
function typeOf(texts: readonly string[]): ValueKind | undefined {
  const kinds = texts.map(kindOf).filter((kind) => kind !== 'none');
  const share = (...wanted: ValueKind[]): number =>
    kinds.filter((kind) => wanted.includes(kind)).length / kinds.length;
  const single = (['year', 'date', 'code', 'address'] as const).find((kind) => share(kind) >= TYPED_SHARE);
  return single ?? (share('number', 'year') >= TYPED_SHARE ? 'number' : undefined);
}

/** Whether rows of ordinary cells read as names for what stands below them. */
function namesColumns({ slots }: Grid, stack: readonly Line[], below: readonly Line[]): boolean {
  const last = stack.at(-1)!;
  // Labels down the side, with their values next to them.
  const isLabelled = ({ cells: [first] }: Line): boolean =>
    first!.node.name === 'th' || textOf(first).endsWith(':');
  if (!below.length || (isLabelled(last) && isLabelled(below[0]!) && last.cells.length === 2)) return false;
  if (isEmphasised(last) && !below.slice(0, 2).every(isEmphasised) && !holdsValues(last)) return true;
  const names = slots[last.row]!.map(textOf);
  const others = below.filter(({ row }) =>
    slots[row]!.some((cell, column) => textOf(cell) !== names[column]),
  );
  let contrasts = false;
  for (const [column, name] of names.entries()) {
    const values = others.map(({ row }) => textOf(slots[row]![column]));
    const [kind, type] = [kindOf(name), typeOf(values)];
    if (kind === 'none') continue;
    if (values.includes(name)) return false;
    if (kind === 'words') contrasts ||= type !== undefined;
    else if (kind === 'year' && type === 'number' && !values.some((value) => kindOf(value) === 'year'))
      contrasts ||= last.cells.filter((cell) => kindOf(textOf(cell)) === 'year').length > 1;
    else return false;
  }
  const common = names.filter((name) => COMMON_HEADERS.has(fold(name))).length;
  return contrasts || (common > 1 && common * 2 >= last.cells.length);
}

function inHead(grid: Grid, lines: readonly Line[], isBanner: (line: Line) => boolean): Line[] {
  const head = lines.filter((line) => isWithin(grid, line, 'thead'));
  // A `thead` that was never closed holds the records too.
  const firstRecord = head.findIndex(
    (line, index) =>
      index > 0 &&
      isMarked(head[0]!) &&
      !isMarked(line) &&
      (head.length === lines.length || holdsValues(line)),
  );
  if (firstRecord < 0 && head.length === lines.length && head.some(holdsValues)) return [];
  return head.slice(0, firstRecord < 0 ? undefined : firstRecord).filter((line) => !isBanner(line));
}

/** `isBanner` tells a row that is one cell across the whole table. */
export function findHeader(grid: Grid, lines: readonly Line[], isBanner: (line: Line) => boolean): Line[] {
  const declared = inHead(grid, lines, isBanner);
  if (declared.length) return declared;
  const top = lines.slice(0, MOST_ROWS_ABOVE + SAMPLED_ROWS).filter((line) => !isBanner(line));
  const filled = ({ row }: Line): number => grid.slots[row]!.filter((cell) => textOf(cell) !== '').length;
  const widest = Math.max(...top.map(filled));
  for (const [index, line] of top.slice(0, MOST_ROWS_ABOVE).entries()) {
    const rest = top.slice(index);
    // A title, or a few notes such as "Account | 1234", may stand above the header.
    const isNote =
      filled(line) * 2 <= widest ||
      (line.cells.length === 2 && widest === 3 && textOf(line.cells[0]).endsWith(':'));
    const isLone = line.cells.length === 1 && line.cells[0]!.column === 0 && widest > 1;
    if (hasText(line) && !isLone) {
      if (isMarked(line)) {
        const run = rest.findIndex((each) => !isMarked(each));
        return run > 0 && widest > 1 ? rest.slice(0, run) : stackFrom(rest, isMarked);
      }
      const stack = stackFrom(rest, (each) => !holdsValues(each));
      const isWide = !isNote || stack.length > 1 || (widest === 2 && line.cells[0]!.column === 1);
      if (isWide && namesColumns(grid, stack, rest.slice(stack.length))) return stack;
    }
    if (!isNote && !isLone) break;
  }
  return [];
}
