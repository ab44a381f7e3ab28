// Finds the records that a table already has for those of a run, in a time that does not grow with the table.
import { groupBy } from '../../grouping.ts';
import { kinshipOf, type Kinship } from './lists.ts';
import type { Page, SeenRecord } from './model.ts';
import { Pairing } from './pairing.ts';
import type { Source } from './sources.ts';

type Pairs = Map<SeenRecord, SeenRecord>;

/** It serves records of one shape. A definition's versions are few, so it is seldom made anew. */
export class KnownRecords {
  readonly #pairings = new Map<number, Pairing>();
  /** By shape, then by input and identity. */
  readonly #index = new Map<number, Map<string, SeenRecord[]>>();
  readonly #kinships = new Map<string, Kinship>();

  constructor(
    private readonly table: Source,
    readonly shape: number,
  ) {
    for (const record of table.records) this.add(record);
  }

  /** For a new record, and for one that has moved to another shape or input. Its old entry is then passed over. */
  add(record: SeenRecord): void {
    const { shape } = record;
    const { input } = this.#pageOf(record);
    const index = this.#index.get(shape) ?? this.#index.set(shape, new Map()).get(shape)!;
    const key = `${input}\0${this.#pairing(shape).identity(record)}`;
    if (!index.get(key)?.push(record)) index.set(key, [record]);
  }

  /** For records of one list and input, the known ones that they are. Those of `turn` are taken already. */
  find(given: readonly SeenRecord[], turn: number): Pairs {
    const { list, input } = this.#pageOf(given[0]!);
    const pairs: Pairs = new Map();
    const taken = new Set<SeenRecord>();
    // The list itself comes first, then others that may show its rows. A definition may also have gained inputs.
    const places = [
      { input, isOwn: true },
      { input, isOwn: false },
      ...(input ? [{ input: '', isOwn: undefined }] : []),
    ];
    const shapes = [...this.#index.keys()].sort(
      (a, b) => Number(b === this.shape) - Number(a === this.shape) || b - a,
    );
    for (const shape of shapes) {
      const pairing = this.#pairing(shape);
      let waiting = [
        ...groupBy(
          given.filter((each) => !pairs.has(each)),
          (each) => pairing.identity(each),
        ),
      ];
      for (const place of places) {
        const fits = (known: SeenRecord): boolean => {
          const page = this.#pageOf(known);
          const isThere =
            known.shape === shape && page.input === place.input && place.isOwn !== (page.list !== list);
          return (
            isThere && known.turn !== turn && !taken.has(known) && this.#kinship(page.list, list) !== 'apart'
          );
        };
        const known = new Set<SeenRecord>();
        const asking = waiting.flatMap(([identity, records]) => {
          const found = this.#index.get(shape)!.get(`${place.input}\0${identity}`)?.filter(fits) ?? [];
          for (const each of found) known.add(each);
          return found.length ? records : [];
        });
        for (const [old, record] of pairing.pair([...known], asking, (each) =>
          this.#kinship(this.#pageOf(each).list, list),
        )) {
          pairs.set(record, old);
          taken.add(old);
        }
        waiting = waiting.map(([identity, records]) => [
          identity,
          records.filter((each) => !pairs.has(each)),
        ]);
      }
    }
    return pairs;
  }

  /** For the records inside two that are one. */
  findAmong(known: readonly SeenRecord[], given: readonly SeenRecord[]): Pairs {
    const pairs: Pairs = new Map();
    for (const [shape, group] of groupBy(known, (each) => each.shape)) {
      const waiting = given.filter((each) => !pairs.has(each));
      for (const [old, record] of this.#pairing(shape).pair(group, waiting, () => undefined))
        pairs.set(record, old);
    }
    return pairs;
  }

  #pageOf({ batch }: SeenRecord): Page {
    return this.table.pages[batch]!;
  }

  #pairing(shape: number): Pairing {
    const { shapes, followed } = this.table;
    if (!this.#pairings.has(shape))
      this.#pairings.set(shape, new Pairing(shapes[shape]!, shapes[this.shape]!, new Set(followed)));
    return this.#pairings.get(shape)!;
  }

  #kinship(a: number, b: number): Kinship | undefined {
    if (a === b) return undefined;
    const { lists } = this.table;
    const key = `${a} ${b}`;
    if (!this.#kinships.has(key)) this.#kinships.set(key, kinshipOf(lists[a]!.id, lists[b]!.id));
    return this.#kinships.get(key);
  }
}
