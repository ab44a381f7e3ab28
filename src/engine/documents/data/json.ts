// JSON and JSON Lines as tables. Each list of objects is one, with a column for each member. Numbers keep all their digits.
import { checkLimit } from '../../limits.ts';
import { Refusal, Unresolved } from '../../refusal.ts';
import type { Snapshot, SnapshotWriter } from '../../tree/snapshot.ts';
import { isBlank } from '../../tree/spaces.ts';
import { parseDecimal } from '../../values/numbers/decimal.ts';
import { parseJson, type JsonNode } from '../../values/json.ts';
import { snapshotOf, writeBlock, writeTable, type OfficeCell } from '../office/write.ts';

interface Value {
  text: string;
  isNumber?: boolean;
}

/** By column. */
type Row = Map<string, Value>;

const isScalar = (node: JsonNode): node is JsonNode & { text: string } => 'text' in node;

function parsed(text: string, place?: string): JsonNode {
  const node = parseJson(text);
  if (node instanceof Unresolved)
    throw new Refusal(
      'bad_json',
      `${place ? node.reason.replace('line 1, ', '') : node.reason} Mend it, or download it again.`,
      place,
    );
  return node;
}

/** The members of objects within objects become columns such as `customer.name`. */
function flatten(node: JsonNode, source: string, path = '', row: Row = new Map()): Row {
  if (node.kind === 'object') {
    for (const [name, member] of node.members) flatten(member, source, path ? `${path}.${name}` : name, row);
    return row;
  }
  let column = path || 'value';
  while (row.has(column)) column += '_';
  if (node.kind === 'array') {
    const { items, start, end } = node;
    const scalars = items.filter(isScalar);
    return row.set(column, {
      text:
        scalars.length < items.length ? source.slice(start, end) : scalars.map(({ text }) => text).join(', '),
    });
  }
  const decimal = node.kind === 'number' ? parseDecimal(node.text) : undefined;
  return row.set(column, { text: node.kind === 'null' ? '' : (decimal ?? node.text), isNumber: !!decimal });
}

function cellOf(value: Value | undefined): OfficeCell {
  const attributes = value?.isNumber ? ['data-value', value.text] : undefined;
  return {
    rowSpan: 1,
    columnSpan: 1,
    attributes,
    text: value?.text,
  };
}

/** The columns of a list of lists have no names, unless its first row gives them. */
function writeRows(writer: SnapshotWriter, rows: readonly Row[], path: string, isNamed = true): void {
  const columns = new Set<string>();
  for (const row of rows) for (const column of row.keys()) columns.add(column);
  // A member that is null in one row and an object in others has its values in the columns of that object.
  const parents = new Set([...columns].map((column) => column.replace(/\.[^.]*$|^[^.]*$/, '')));
  const names = [...columns].filter(
    (name) => !name || !parents.has(name) || rows.some((row) => row.get(name)?.text),
  );
  checkLimit('documentNodes', names.length * rows.length);
  const lines = rows.map((row) => names.map((name) => row.get(name)));
  writeTable(writer, {
    attributes: ['data-path', path],
    headerRows: Number(isNamed),
    rows: (isNamed ? [names.map((text) => ({ text })), ...lines] : lines).map((line) => ({
      cells: line.map(cellOf),
    })),
  });
}

const rowOf = (item: JsonNode, source: string): Row =>
  item.kind === 'array'
    ? new Map(item.items.flatMap((each, index) => [...flatten(each, source, String(index + 1))]))
    : flatten(item, source);

const holdsTable = (node: JsonNode): boolean =>
  node.kind === 'array'
    ? !node.items.every(isScalar)
    : isKeyed(node) || (node.kind === 'object' && [...node.members.values()].some(holdsTable));

/** An object whose members are records of one shape, each under its id. */
function isKeyed(node: JsonNode): boolean {
  if (node.kind !== 'object' || node.members.size < 2) return false;
  const shapes = [...node.members.values()].map(
    (member) => member.kind === 'object' && [...member.members.keys()][0],
  );
  return shapes.every((shape) => shape && shape === shapes[0]);
}

function writeNode(writer: SnapshotWriter, node: JsonNode, source: string, path: string): void {
  if (node.kind === 'array') {
    const rows = node.items.map((item) => rowOf(item, source));
    writeRows(writer, rows, path, node.items[0]?.kind !== 'array');
  } else if (node.kind === 'object' && isKeyed(node)) {
    const rows = [...node.members].map(([text, member]) =>
      flatten(member, source, '', new Map([['key', { text }]])),
    );
    writeRows(writer, rows, path);
  } else if (node.kind === 'object' && holdsTable(node)) {
    for (const [name, member] of node.members) {
      const inner = path ? `${path}.${name}` : name;
      if (holdsTable(member)) writeNode(writer, member, source, inner);
      else
        for (const [column, { text }] of flatten(member, source, inner))
          writeBlock(writer, 'p', { attributes: ['data-path', column] }, () => writer.text(text));
    }
  } else {
    writeRows(writer, [flatten(node, source)], path);
  }
}

/** JSON Lines has a whole value on its first line, and more below. */
function isJsonLines(source: string): boolean {
  const [, first, rest] = /^\s*(.*)\s*(.?)/.exec(source)!;
  return !!rest && !(parseJson(first!) instanceof Unresolved);
}

function linesOf(source: string): Row[] {
  let values = 0;
  return source.split(/\r\n?|\n/).flatMap((line, index) => {
    if (isBlank(line)) return [];
    const row = rowOf(parsed(line, `line ${index + 1}`), line);
    checkLimit('documentNodes', (values += row.size + 1));
    return [row];
  });
}

export function readJson(source: string, url: string): Snapshot {
  // The parser holds every value at once, so their number is bounded first.
  let commas = 0;
  for (let at = 0; (at = source.indexOf(',', at) + 1) > 0;) checkLimit('tableSlots', ++commas);
  return snapshotOf('json', url, (writer) =>
    writeBlock(writer, 'page', { attributes: ['number', '1'] }, () => {
      if (isJsonLines(source)) writeRows(writer, linesOf(source), '', !/^\s*\[/.test(source));
      else writeNode(writer, parsed(source), source, '');
    }),
  );
}
