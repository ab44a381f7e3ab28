// Pairs records that were read with one set of columns with those read with another, by the rules of a diff.
import { cellSignature, Matcher, type RecordNode } from '../../diff/records.ts';
import { groupBy } from '../../grouping.ts';
import { type Column, isDateColumn } from '../../plan/batch.ts';
import { isNumeric } from '../../values/value.ts';
import type { Kinship } from './lists.ts';
import { columnKey, type SeenRecord } from './model.ts';

export const areAlike = (a: Column, b: Column): boolean =>
  a.type === b.type || (isNumeric(a.type) && isNumeric(b.type));

export class Pairing {
  readonly #matcher: Matcher;
  /** The fields whose type has changed. Their values cannot be compared, but the page's words can. */
  readonly #retyped: Set<string>;
  /** The names of the records that share too few columns to be told apart by them. */
  readonly #unlike = new Set<string | null>();

  constructor(known: readonly Column[], given: readonly Column[], followed: ReadonlySet<string>) {
    const byKey = new Map(known.map((column) => [columnKey(column), column]));
    const retyped = given.filter((column) => !areAlike(column, byKey.get(columnKey(column)) ?? column));
    this.#retyped = new Set(retyped.map(({ id }) => id));
    const asText = (column: Column): Column =>
      this.#retyped.has(column.id) ? { ...column, type: 'string' } : column;
    this.#matcher = new Matcher(known.map(asText), given.map(asText), followed);
    const listed = (columns: readonly Column[]): Map<string | null, Column[]> =>
      groupBy(
        columns.filter(({ id }) => !followed.has(id)),
        ({ record }) => record,
      );
    const before = listed(known);
    for (const [name, columns] of listed(given)) {
      const shared = columns.filter((column) => byKey.has(columnKey(column)));
      const hasKey = shared.some(({ key }) => key) && !this.#matcher.rekeyed.has(name);
      const fewest = Math.min(columns.length, before.get(name)?.length ?? 0);
      if (!hasKey && (!shared.length || shared.length * 2 < fewest)) this.#unlike.add(name);
    }
  }

  identity(record: SeenRecord): string {
    return this.#matcher.identity(this.#comparable(record));
  }

  /** `kinshipOf` says how the list of a known record relates to that of the given ones, unless it is the same. */
  pair(
    known: readonly SeenRecord[],
    given: readonly SeenRecord[],
    kinshipOf: (known: SeenRecord) => Kinship | undefined,
  ): [known: SeenRecord, given: SeenRecord][] {
    const originals = new Map<RecordNode, SeenRecord>();
    const comparable = (records: readonly SeenRecord[]): RecordNode[] =>
      records
        .filter(({ name }) => this.#matcher.fields.has(name) && !this.#unlike.has(name))
        .map((record) => {
          const node = this.#comparable(record);
          originals.set(node, record);
          return node;
        });
    return this.#matcher
      .pair(comparable(known), comparable(given))
      .filter(([a, b]) => this.#isOneRow(a, b, kinshipOf(originals.get(a)!)))
      .map(([a, b]) => [originals.get(a)!, originals.get(b)!]);
  }

  #comparable(record: SeenRecord): RecordNode {
    if (!this.#retyped.size) return record;
    const cells = new Map(record.cells);
    for (const id of this.#retyped) {
      const cell = cells.get(id);
      if (!cell) continue;
      const quotes = [...cell.facts, ...(cell.resolution ? [cell.resolution] : [])].flatMap(
        ({ evidences }) => evidences,
      );
      const facts = quotes.map((evidence) => ({
        field: id,
        value: evidence.wording.trim(),
        evidence,
        evidences: [],
      }));
      cells.set(id, { facts, batch: cell.batch });
    }
    return { ...record, cells };
  }

  /** A wrong pair would overwrite a row for good, so a pair that a diff would only show must pass a further test. */
  #isOneRow(known: RecordNode, given: RecordNode, kinship: Kinship | undefined): boolean {
    const fields = this.#matcher.fields.get(given.name)!;
    if (given.key === null || this.#matcher.rekeyed.has(given.name))
      return kinship !== 'periods' || fields.some(({ after }) => isDateColumn(after) || after.type === 'url');
    if (!kinship && !fields.some(({ after }) => after.keyIsGuess)) return true;
    // The key may be a line number, or a number that starts again each year.
    let [compared, differing, isOtherDay] = [0, 0, false];
    for (const field of fields.filter(({ after }) => !after.key)) {
      const [was, is] = [known, given].map(({ cells }) => cellSignature(cells.get(field.after.id), field));
      if (!was || !is) continue;
      compared++;
      if (was === is) continue;
      differing++;
      isOtherDay ||= isDateColumn(field.after);
    }
    if (kinship === 'periods') return differing === 0;
    const isDoubtful = isOtherDay || /^\W?\d{1,4}\W?$/.test(given.key);
    return !(isDoubtful && differing > 1 && differing * 2 > compared);
  }
}
