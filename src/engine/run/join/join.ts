// Joins the batches of a run, so that a record seen in several snapshots is one row and no other rows merge.
import type { ResolutionCode } from '../../codes.ts';
import type { Batch, BatchRecord, Fact, Resolution } from '../../plan/batch.ts';
import { digestOf, DigestSet } from './digests.ts';
import { completenessOf, resolutionOf } from '../../plan/resolution.ts';
import { comparable } from '../../values/value.ts';

/**
 * How a snapshot relates to those before it. It matters only for records without a key.
 * - `page`: another page. Its rows are appended.
 * - `overlap`: the same list, grown or scrolled. It is joined where it overlaps the last snapshot in order.
 * - `visit`: the user clicked something. A list seen before adds nothing, a grown one adds its new rows, and
 *   any other is appended.
 * - `union`: as `visit`, and a row that came up under another filter is kept once; see `repeats.ts`.
 */
export const JOIN_MODES = ['page', 'overlap', 'visit', 'union'] as const;
export type JoinMode = (typeof JOIN_MODES)[number];

/** The views are those that the user has clicked through. */
export const isBrowsing = (mode: JoinMode | undefined): boolean => mode === 'visit' || mode === 'union';

/** A joiner's whole state, or what one batch changed in it. */
export interface JoinState {
  joinVersion: 1;
  batches: number;
  /** Digests of keys, of keys with their values, and of whole lists that were visited. */
  known: string[];
  /** For each record name, the last snapshot's rows without a key: how many of the earlier ones stay, then the rest. */
  windows: [name: string, kept: number, rows: string[]][];
}

export interface Joined {
  batch: Batch;
  change: JoinState;
  /** The run's id for a record of the given batch, unless that record was left out. */
  idOf(id: string): string | undefined;
  /** How many top-level records were there already. */
  repeated: number;
  /** Some new records found no room. */
  cut: boolean;
}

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

/** Equal for two snapshots that show the same rows, whatever else has changed around them. */
export function rowsDigest(batch: Batch): string {
  const contents = contentsOf(batch);
  const top = batch.records.filter(({ parent }) => parent === null);
  return digestOf(top.length ? top.map(({ id }) => contents.get(id)) : contents.get(''));
}

/** For each top-level record, or only for so many at each end, a digest of its values. */
export function recordDigests(batch: Batch, atEachEnd = Infinity): string[] {
  const contents = contentsOf(batch);
  const top = batch.records.filter(({ parent }) => parent === null);
  return top
    .filter((_, at) => at < atEachEnd || at >= top.length - atEachEnd)
    .map(({ id }) => digestOf(contents.get(id)));
}

/** Every length for which the end of `before` equals the start of `after`, longest first. */
export function overlaps(before: readonly string[], after: readonly string[]): number[] {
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

/** Two rows may share a guessed key, so they are joined as rows without one. */
function withoutGuessedKeys(batch: Batch): Batch {
  const guessed = new Set(batch.columns.flatMap(({ keyIsGuess, record }) => (keyIsGuess ? record : [])));
  if (!guessed.size) return batch;
  return {
    ...batch,
    records: batch.records.map((each) => (guessed.has(each.name) ? { ...each, key: null } : each)),
  };
}

export class Joiner {
  #batches = 0;
  readonly #known = new DigestSet();
  readonly #windows = new Map<string, string[]>();

  constructor(saved?: JoinState) {
    if (saved) this.apply(saved);
  }

  get state(): JoinState {
    return {
      joinVersion: 1,
      batches: this.#batches,
      known: [...this.#known],
      windows: [...this.#windows].map(([name, rows]) => [name, 0, rows]),
    };
  }

  /** Applying each `change` in turn rebuilds a joiner, so a long run need not save its whole state each time. */
  apply({ batches, known, windows }: JoinState): void {
    this.#batches = batches;
    for (const digest of known) this.#known.add(digest);
    for (const [name, kept, rows] of windows) {
      const before = this.#windows.get(name) ?? [];
      this.#windows.set(name, before.slice(before.length - kept).concat(rows));
    }
  }

  /** The batch as its run holds it: without the records seen before, and with ids that are unique in the run. */
  add(batch: Batch, mode: JoinMode): Batch {
    return this.join(batch, mode).batch;
  }

  /** As `add`, keeping at most `room` new top-level records. An abridged batch is the end of a list that has grown. */
  join(batch: Batch, mode: JoinMode, room = Infinity, isAbridged = false): Joined {
    const position = this.#batches;
    const change: JoinState = { joinVersion: 1, batches: position + 1, known: [], windows: [] };
    const contents = contentsOf(batch);
    const { records } = withoutGuessedKeys(batch);
    const top = records.filter((record) => record.parent === null);
    const seen = new Set<string>();
    const conflicts = this.#joinKeyed({ ...batch, records }, contents, seen, change);
    for (const name of new Set(top.map((record) => record.name))) {
      const keyless = top.filter((record) => record.name === name && record.key === null);
      if (!keyless.length) continue;
      const { repeated, doubtful } = this.#joinKeyless(
        name,
        keyless.map(({ id }) => digestOf(contents.get(id))),
        mode,
        change,
        isAbridged,
      );
      for (const { id } of keyless.slice(0, repeated)) seen.add(id);
      if (doubtful) {
        const reason =
          'Equal rows repeat where two views of the list overlap, so some may be missing. Give the record a key.';
        conflicts.push(resolutionOf({ field: name, state: 'conflict', code: 'ambiguous_overlap', reason }));
      }
    }
    const oneRow = batch.columns.every((column) => column.record === null);
    if (
      oneRow &&
      mode !== 'page' &&
      this.#joinKeyless('', [digestOf(contents.get(''))], 'visit', change).repeated
    )
      seen.add('');
    const fresh = top.filter(({ id }) => !seen.has(id));
    for (const { id } of fresh.slice(room)) seen.add(id);
    for (const { id, parent } of batch.records) if (parent !== null && seen.has(parent)) seen.add(id);
    this.apply(change);
    const idOf = (id: string): string | undefined =>
      seen.has(id) ? undefined : position ? `${position}/${id}` : id;
    const whole = conflicts.length ? { ...batch, resolutions: batch.resolutions.concat(conflicts) } : batch;
    return {
      batch: position || seen.size || conflicts.length ? renameRecords(whole, idOf, !seen.has('')) : batch,
      change,
      idOf,
      repeated: top.length - fresh.length,
      cut: fresh.length > room,
    };
  }

  #joinKeyed(
    batch: Batch,
    contents: Map<string, unknown[]>,
    seen: Set<string>,
    change: JoinState,
  ): Resolution[] {
    const conflicts: Resolution[] = [];
    // Equal records of one snapshot are all kept, so each is known by how many came before it there.
    const copies = new Map<string, number>();
    for (const { id, name, key, parent } of batch.records) {
      if (key === null || parent !== null) continue;
      const content = digestOf([key, contents.get(id)]);
      const copy = copies.get(content) ?? 0;
      copies.set(content, copy + 1);
      const mark = copy ? digestOf([content, copy]) : content;
      if (this.#known.has(mark)) {
        seen.add(id);
        continue;
      }
      const place = digestOf([name, key]);
      change.known.push(place, mark);
      if (!this.#known.has(place) || this.#known.has(content)) continue;
      const field = batch.columns.find((column) => column.key && column.record === name)?.id ?? name;
      const reason = `The key "${key}" was seen earlier in this run with other values. Both rows are kept.`;
      conflicts.push(
        resolutionOf({ field, groupKey: id, state: 'conflict', code: 'changed_in_run', reason }),
      );
    }
    return conflicts;
  }

  /** How many of the first rows were there already, and whether that could be read another way. */
  #joinKeyless(
    name: string,
    rows: string[],
    mode: JoinMode,
    change: JoinState,
    isAbridged = false,
  ): { repeated: number; doubtful: boolean } {
    const before = mode === 'page' ? [] : (this.#windows.get(name) ?? []);
    const [longest = 0, shorter] = overlaps(before.slice(-rows.length), rows);
    const grown = longest === before.length && rows.length > longest;
    // The whole list is remembered, in case the page draws it anew and the next view has it all.
    change.windows.push([name, isAbridged ? before.length : longest, rows.slice(longest)]);
    if (!isBrowsing(mode)) return { repeated: longest, doubtful: !grown && shorter !== undefined };
    const whole = digestOf([name, rows]);
    if (this.#known.has(whole)) return { repeated: rows.length, doubtful: false };
    change.known.push(whole);
    return { repeated: grown ? longest : 0, doubtful: false };
  }
}

/** Gives records other ids, and drops those that get none with all that belongs to them. */
export function renameRecords(
  batch: Batch,
  idOf: (id: string) => string | undefined,
  keepPage = true,
): Batch {
  const isKept = ({ groupKey }: Fact | Resolution): boolean =>
    groupKey ? idOf(groupKey) !== undefined : keepPage;
  const facts = batch.facts
    .filter(isKept)
    .map((fact) => (fact.groupKey ? { ...fact, groupKey: idOf(fact.groupKey) } : fact));
  const resolutions = batch.resolutions.filter(isKept).map((each) =>
    resolutionOf({
      ...each,
      // A batch from another program may have any code, or none.
      code: (each.code ?? each.state) as ResolutionCode,
      groupKey: each.groupKey && idOf(each.groupKey),
    }),
  );
  const records = batch.records.flatMap((record): BatchRecord[] => {
    const id = idOf(record.id);
    return id === undefined ? [] : [{ ...record, id, parent: record.parent && idOf(record.parent)! }];
  });
  return { ...batch, records, facts, resolutions, ...completenessOf({ facts, resolutions }) };
}

/** Drops these records, with all that belongs to them. */
export function withoutRecords(batch: Batch, ids: ReadonlySet<string>): Batch {
  if (!ids.size) return batch;
  const dropped = new Set(ids);
  for (const { id, parent } of batch.records) if (parent !== null && dropped.has(parent)) dropped.add(id);
  return renameRecords(batch, (id) => (dropped.has(id) ? undefined : id));
}
