// The records of two runs as trees, and the rules by which a record of one is the same as a record of the other.
import { groupBy } from '../grouping.ts';
import type { Column, Fact } from '../plan/batch.ts';
import { inputName } from '../run/inputs.ts';
import { type Cell, emptyTables, placesOf, RowReader, tablesOf } from '../run/rows.ts';
import type { Run } from '../run/run.ts';
import { isNumeric } from '../values/value.ts';
import { canonicalDecimal, parseDecimal } from '../values/numbers/decimal.ts';

/** By field, as in a map. */
export interface OwnCells extends Iterable<[id: string, cell: Cell]> {
  get(id: string): Cell | undefined;
  keys(): Iterable<string>;
  values(): Iterable<Cell>;
}

/** A record's part of a row. A map of cells for each record would take more memory than its values. */
class RowPart implements OwnCells {
  /** A fact stands for a cell that has nothing else, and is of the record's own batch. */
  private readonly row: (Cell | Fact)[];

  /** `places` gives each field's position among the cells. */
  constructor(
    private readonly places: ReadonlyMap<string, number>,
    cells: readonly Cell[],
    private readonly batch: number,
  ) {
    this.row = cells.map((cell) =>
      cell.facts.length === 1 && !cell.resolution && cell.batch === batch ? cell.facts[0]! : cell,
    );
  }

  get(id: string): Cell | undefined {
    const place = this.places.get(id);
    const held = place === undefined ? undefined : this.row[place];
    return held && 'value' in held ? { facts: [held], batch: this.batch } : held;
  }

  keys(): Iterable<string> {
    return this.places.keys();
  }

  values(): Cell[] {
    return Array.from(this.keys(), (id) => this.get(id)!);
  }

  *[Symbol.iterator](): Iterator<[id: string, cell: Cell]> {
    for (const id of this.keys()) yield [id, this.get(id)!];
  }
}

const NO_CELLS = new RowPart(new Map(), [], 0);

/** A record, or with the name null a page and its own fields. */
export interface RecordNode {
  name: string | null;
  key: string | null;
  /** The position in its run of the batch that saw it first. */
  batch: number;
  url: string;
  /** Its own fields, by id. */
  cells: OwnCells;
  children: RecordNode[];
}

/** A field that both runs have. */
export interface SharedField {
  before: Column;
  after: Column;
}

export function pageNodes({ columns, batches }: Run): RecordNode[] {
  const own = columns.filter(({ record }) => record === null);
  if (own.length === 0) return [];
  const places = placesOf(own).get(null)!;
  return tablesOf({ columns: own, batches })[0]!.rows.map(({ cells }, batch) => ({
    name: null,
    key: null,
    batch,
    url: batches[batch]!.url,
    cells: new RowPart(places, cells, batch),
    children: [],
  }));
}

/** The top-level records, each with those nested in it. */
export function recordNodes(run: Run): RecordNode[] {
  const nodes = new Map<string, RecordNode>();
  const top: RecordNode[] = [];
  for (const [batch, { records, url }] of run.batches.entries()) {
    for (const { id, name, key, parent } of records) {
      const node: RecordNode = { name, key, batch, url, cells: NO_CELLS, children: [] };
      nodes.set(id, node);
      (parent === null ? top : nodes.get(parent)?.children)?.push(node);
    }
  }
  const reader = new RowReader(run.batches);
  for (const table of emptyTables(run.columns)) {
    const places = placesOf(table.columns);
    for (const { records, cells } of reader.rowsOf(table)) {
      for (const { id, name } of records) {
        const [node, own] = [nodes.get(id)!, places.get(name)];
        if (own && node.cells === NO_CELLS) node.cells = new RowPart(own, cells, node.batch);
      }
    }
  }
  return top;
}

/** The columns that hold the parameters of a run's inputs. */
export function inputFields({ columns, traversal }: Pick<Run, 'columns' | 'traversal'>): string[] {
  const names = new Set(traversal.inputs?.flatMap(({ params }) => Object.keys(params)));
  return columns.flatMap(({ id, record }) => (record === null && names.has(id) ? id : []));
}

/** For each batch, the name of its input. */
export function inputsOfBatches({ batches }: Pick<Run, 'batches'>, fields: readonly string[]): string[] {
  return batches.map(({ facts }) => {
    const valueOf = (id: string): string =>
      facts.findLast(({ field, groupKey }) => field === id && !groupKey)?.value ?? '';
    return inputName(Object.fromEntries(fields.map((id) => [id, valueOf(id)])));
  });
}

/** Neither a value nor words that could not be made one. */
export const isEmpty = ({ facts, resolution }: Cell): boolean =>
  facts.length === 0 && !resolution?.evidences.length;

/** Adds to `found` the fields that were read on another page than their record. */
export function followedFields(nodes: readonly RecordNode[], found = new Set<string>()): Set<string> {
  for (const { batch, cells, children } of nodes) {
    for (const [id, cell] of cells) if (cell.batch !== batch && !isEmpty(cell)) found.add(id);
    followedFields(children, found);
  }
  return found;
}

/** Equal for two cells exactly when nothing that matters differs between them. */
export function cellSignature(cell: Cell | undefined, { before, after }: SharedField): string {
  if (!cell) return '';
  const { facts, resolution } = cell;
  if (facts.length === 0) {
    // Absent, not applicable and simply not there all say "no value". A failure says what the page said.
    if (resolution?.state !== 'error' && resolution?.state !== 'conflict') return '';
    return (
      resolution.state + JSON.stringify(resolution.evidences.map(({ wording }) => wording.trim()).sort())
    );
  }
  const areNumbers = isNumeric(before.type) || isNumeric(after.type);
  const haveCurrency = before.type === 'money' && after.type === 'money';
  const values = facts.map(({ value, currency }) => {
    const text = areNumbers && parseDecimal(value) ? canonicalDecimal(value) : value.normalize();
    return haveCurrency && currency ? `${text} ${currency}` : text;
  });
  return values.length === 1 ? `=${values[0]}` : JSON.stringify(values.sort());
}

const keyFieldsOf = (columns: readonly Column[] = []): string =>
  JSON.stringify(columns.flatMap(({ id, key }) => (key ? [id] : [])).sort());

export type Pair = [before: RecordNode, after: RecordNode];

export class Matcher {
  /** By record name, for the records that both runs have. */
  readonly fields = new Map<string | null, SharedField[]>();
  /** The records whose key is made of other fields in the later run, so that their keys cannot be compared. */
  readonly rekeyed = new Set<string | null>();

  /** By record name, the fields that tell records without a key apart. */
  readonly #listed = new Map<string | null, SharedField[]>();

  /** A record without a key is known without its `followed` fields, since a run may not have reached their page. */
  constructor(
    before: readonly Column[],
    after: readonly Column[],
    followed: ReadonlySet<string> = new Set(),
  ) {
    const [earlier, later] = [before, after].map((columns) => groupBy(columns, ({ record }) => record));
    // A record that only holds others has no column of its own.
    const [earlierNames, laterNames] = [before, after].map(
      (columns) => new Set(columns.flatMap(({ record, within = [] }) => [...within, record])),
    );
    for (const name of laterNames!) {
      if (!earlierNames!.has(name)) continue;
      const byId = new Map(earlier!.get(name)?.map((column) => [column.id, column]));
      const shared = later!.get(name)?.filter(({ id }) => byId.has(id)) ?? [];
      this.fields.set(
        name,
        shared.map((column) => ({ before: byId.get(column.id)!, after: column })),
      );
      this.#listed.set(
        name,
        this.fields.get(name)!.filter((field) => !followed.has(field.after.id)),
      );
      if (keyFieldsOf(earlier!.get(name)) !== keyFieldsOf(later!.get(name))) this.rekeyed.add(name);
    }
  }

  /** The record's own values. */
  values(node: RecordNode, fields = this.fields.get(node.name) ?? []): string {
    return JSON.stringify([
      node.name,
      ...fields.map((field) => cellSignature(node.cells.get(field.after.id), field)),
    ]);
  }

  /**
   * Pairs the records under one parent. Where a key repeats, or there is none, records that are alike in every
   * way pair first. What is then left of a repeated key pairs only if there is no choice: a guess would invent a change.
   */
  pair(before: readonly RecordNode[], after: readonly RecordNode[]): Pair[] {
    const earlier = groupBy(before, (node) => this.identity(node));
    const pairs: Pair[] = [];
    // By the earlier group itself, so that the long identities are held only once.
    for (const [candidates = [], group] of groupBy(after, (node) => earlier.get(this.identity(node)))) {
      if (!candidates.length) continue;
      let [left, right] = [candidates, group];
      for (const likeness of ['content', 'values'] as const)
        if (left.length * right.length > 1)
          [left, right] = pairAlike(left, right, (node) => this[likeness](node), pairs);
      if (left.length * right.length === 1) pairs.push([left[0]!, right[0]!]);
    }
    return pairs;
  }

  /** Only records of one identity are paired. */
  identity(node: RecordNode): string {
    if (node.key === null || this.rekeyed.has(node.name))
      return this.values(node, this.#listed.get(node.name));
    // The key's fields, where they are known, so that the key 4.0 is the key 4.
    const keyFields = this.fields.get(node.name)?.filter(({ after }) => after.key) ?? [];
    return `key ${keyFields.length > 0 ? this.values(node, keyFields) : JSON.stringify([node.name, node.key])}`;
  }

  /** The record's values and those of all that it holds, in any order. */
  private content(node: RecordNode): string {
    const children = node.children.filter(({ name }) => this.fields.has(name));
    return `${this.values(node)}(${children
      .map((child) => this.content(child))
      .sort()
      .join()})`;
  }
}

/** Adds to `pairs` the records with equal signatures, in order, and returns the others. */
function pairAlike(
  before: RecordNode[],
  after: RecordNode[],
  signatureOf: (node: RecordNode) => string,
  pairs: Pair[],
): [RecordNode[], RecordNode[]] {
  const waiting = groupBy(before.toReversed(), signatureOf);
  const unpaired: RecordNode[] = [];
  for (const node of after) {
    const partner = waiting.get(signatureOf(node))?.pop();
    if (partner) pairs.push([partner, node]);
    else unpaired.push(node);
  }
  return [[...waiting.values()].flat().reverse(), unpaired];
}
