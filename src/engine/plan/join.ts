// Joins the batches of a run, so that a record seen in several snapshots is one row and no other rows merge.
import { sha256 } from '../hash.ts';
import type { Batch, BatchRecord, Fact, Resolution } from './batch.ts';
import { completenessOf, resolutionOf } from './resolution.ts';
import { comparable } from './value.ts';

/**
 * How a snapshot relates to those before it. It matters only for records without a key.
 * - `page`: another page. Its rows are appended.
 * - `overlap`: the same list, grown or scrolled. It is joined where it overlaps the last snapshot in order.
 * - `visit`: the user clicked something. A list seen before adds nothing, a grown one adds its new rows, and
 *   any other is appended.
 */
export type JoinMode = 'page' | 'overlap' | 'visit';

export interface JoinState {
  joinVersion: 1;
  batches: number;
  /** A digest of each key, with the digests of the values that it was seen with. */
  keys: [key: string, contents: string][];
  /** For each record name, the digests of the last snapshot's rows without a key. */
  windows: [name: string, rows: string[]][];
  /** The digests of whole lists that were visited. */
  visited: string[];
}

// 96 bits: a million records collide with a chance below one in 10^17.
const DIGEST_LENGTH = 24;
const digestOf = (content: unknown): string => sha256(JSON.stringify(content)).slice(0, DIGEST_LENGTH);

/** Each group's values and problems, then for a record those of its children. The page's group is ''. */
function contentsOf(batch: Batch): Map<string, unknown[]> {
  const contents = new Map<string, unknown[]>([['', []]]);
  const names = new Map(batch.records.map(({ id, name }) => [id, name]));
  const types = new Map(batch.columns.map(({ id, record, type }) => [`${record ?? ''}\0${id}`, type]));
  for (const { id, name } of batch.records) contents.set(id, [name]);
  for (const fact of batch.facts) {
    const type = types.get(`${names.get(fact.groupKey ?? '') ?? ''}\0${fact.field}`) ?? 'string';
    contents.get(fact.groupKey ?? '')?.push(fact.field, comparable(type, fact));
  }
  for (const { groupKey, field, state, code } of batch.resolutions) {
    if (code !== 'duplicate_key') contents.get(groupKey ?? '')?.push([field, state]);
  }
  for (const { id, parent } of batch.records)
    if (parent !== null) contents.get(parent)?.push(contents.get(id));
  return contents;
}

/** Every length for which the end of `before` equals the start of `after`, longest first. */
function overlaps(before: readonly string[], after: readonly string[]): number[] {
  // The borders of after + separator + before, by the prefix function of Knuth, Morris and Pratt.
  const joined = [...after, '', ...before];
  const borders = [0];
  for (let index = 1; index < joined.length; index++) {
    let length = borders[index - 1]!;
    while (length > 0 && joined[index] !== joined[length]) length = borders[length - 1]!;
    borders.push(joined[index] === joined[length] ? length + 1 : 0);
  }
  const lengths: number[] = [];
  for (let length = borders.at(-1)!; length > 0; length = borders[length - 1]!) lengths.push(length);
  return lengths;
}

export class Joiner {
  #batches: number;
  readonly #keys: Map<string, string>;
  readonly #windows: Map<string, string[]>;
  readonly #visited: Set<string>;

  constructor(saved?: JoinState) {
    this.#batches = saved?.batches ?? 0;
    this.#keys = new Map(saved?.keys);
    this.#windows = new Map(saved?.windows);
    this.#visited = new Set(saved?.visited);
  }

  get state(): JoinState {
    return {
      joinVersion: 1,
      batches: this.#batches,
      keys: [...this.#keys],
      windows: [...this.#windows],
      visited: [...this.#visited],
    };
  }

  /** The batch as its run holds it: without the records seen before, and with ids that are unique in the run. */
  add(batch: Batch, mode: JoinMode): Batch {
    const contents = contentsOf(batch);
    const top = batch.records.filter((record) => record.parent === null);
    const seen = new Set<string>();
    const conflicts: Resolution[] = [];
    this.#joinKeyed(batch, top, contents, seen, conflicts);
    for (const name of new Set(top.map((record) => record.name))) {
      const keyless = top.filter((record) => record.name === name && record.key === null);
      if (!keyless.length) continue;
      const { repeated, doubtful } = this.#joinKeyless(
        name,
        keyless.map(({ id }) => digestOf(contents.get(id))),
        mode,
      );
      for (const { id } of keyless.slice(0, repeated)) seen.add(id);
      if (doubtful) {
        const reason =
          'Equal rows repeat where two views of the list overlap, so some may be missing. Give the record a key.';
        conflicts.push(resolutionOf({ field: name, state: 'conflict', code: 'ambiguous_overlap', reason }));
      }
    }
    const oneRow = batch.columns.every((column) => column.record === null);
    if (oneRow && mode !== 'page' && this.#joinKeyless('', [digestOf(contents.get(''))], 'visit').repeated)
      seen.add('');
    for (const { id, parent } of batch.records) if (parent !== null && seen.has(parent)) seen.add(id);
    return this.#rewrite({ ...batch, resolutions: batch.resolutions.concat(conflicts) }, seen);
  }

  #joinKeyed(
    batch: Batch,
    top: BatchRecord[],
    contents: Map<string, unknown[]>,
    seen: Set<string>,
    conflicts: Resolution[],
  ): void {
    // Keys are noted afterwards: two records of one key in one snapshot are both new.
    const added: [string, string][] = [];
    const matched = new Set<string>();
    for (const { id, name, key } of top) {
      if (key === null) continue;
      const [place, content] = [digestOf([name, key]), digestOf(contents.get(id))];
      const known = this.#keys.get(place);
      const times = known?.split(' ').filter((each) => each === content).length ?? 0;
      if (times > 1 || (times === 1 && !matched.has(place + content))) {
        matched.add(place + content);
        seen.add(id);
        continue;
      }
      added.push([place, content]);
      if (known === undefined || times > 0) continue;
      const field = batch.columns.find((column) => column.key && column.record === name)?.id ?? name;
      const reason = `The key "${key}" was seen earlier in this run with other values. Both rows are kept.`;
      conflicts.push(
        resolutionOf({ field, groupKey: id, state: 'conflict', code: 'changed_in_run', reason }),
      );
    }
    for (const [place, content] of added) {
      const known = this.#keys.get(place);
      this.#keys.set(place, known === undefined ? content : `${known} ${content}`);
    }
  }

  /** How many of the first rows were there already, and whether that could be read another way. */
  #joinKeyless(name: string, rows: string[], mode: JoinMode): { repeated: number; doubtful: boolean } {
    if (mode === 'page') {
      this.#windows.set(name, rows);
      return { repeated: 0, doubtful: false };
    }
    const before = this.#windows.get(name) ?? [];
    const [longest = 0, shorter] = overlaps(before, rows);
    const grown = longest === before.length && rows.length > longest;
    this.#windows.set(name, rows);
    if (mode === 'overlap') return { repeated: longest, doubtful: !grown && shorter !== undefined };
    const whole = digestOf([name, rows]);
    const visited = this.#visited.has(whole);
    this.#visited.add(whole);
    if (visited) return { repeated: rows.length, doubtful: false };
    return { repeated: grown ? longest : 0, doubtful: false };
  }

  #rewrite(batch: Batch, seen: ReadonlySet<string>): Batch {
    const position = this.#batches++;
    if (position === 0 && !seen.size) return batch;
    const idOf = (id: string): string => (position ? `${position}/${id}` : id);
    const isNew = ({ groupKey }: Fact | Resolution): boolean => !seen.has(groupKey ?? '');
    const facts = batch.facts
      .filter(isNew)
      .map((fact) => (fact.groupKey ? { ...fact, groupKey: idOf(fact.groupKey) } : fact));
    const resolutions = batch.resolutions.filter(isNew).map((each) =>
      resolutionOf({
        ...each,
        code: each.code ?? each.state,
        groupKey: each.groupKey && idOf(each.groupKey),
      }),
    );
    const records = batch.records
      .filter(({ id }) => !seen.has(id))
      .map((record) => ({ ...record, id: idOf(record.id), parent: record.parent && idOf(record.parent) }));
    return { ...batch, records, facts, resolutions, ...completenessOf({ facts, resolutions }) };
  }
}
