/**
 * All the rows that a definition has ever seen, each once, with its latest values. Rows that are equal in every column
 * are as many as the most that one run has shown together. Runs may be added in any order, and more than once.
 */
import { isOnWeb, listOfRun, type ListId } from '../../diff/same-list.ts';
import { groupBy } from '../../grouping.ts';
import type { Column, DefinitionRef } from '../../plan/batch.ts';
import { Refusal } from '../../refusal.ts';
import type { Run } from '../../run/run.ts';
import { newRowsOf, tableOf } from './as-run.ts';
import { renameCells, renamedColumns, renamings, unionOf } from './columns.ts';
import { KnownRecords } from './known-records.ts';
import { asSeen, isSameList } from './lists.ts';
import { everyRecord, type SeenList, type SeenRecord, type SeenTable } from './model.ts';
import { sourceOfRun, sourceOfTable, type Source } from './sources.ts';

const latestOf = ({ lists }: Source): string => lists.reduce((at, { id }) => (id.at > at ? id.at : at), '');

export class SeenRows {
  readonly #table: Source = {
    columns: [],
    shapes: [],
    lists: [],
    followed: [],
    gaps: [],
    pages: [],
    records: [],
  };
  #definition: DefinitionRef | undefined;
  #known: KnownRecords | undefined;
  readonly #unions = new Map<string, { shape: number; kept: Set<string> }>();
  #turn = 0;
  /** By the time of a capture, the turn from which its earlier readings no longer count. */
  readonly #replaced = new Map<string, number>();

  /** `isAgain` says that the table has the same pages in an earlier reading, such as one with a wrong value. */
  addRun(run: Run, list: ListId = listOfRun(run), isAgain = false): void {
    const id = asSeen(list);
    const source = sourceOfRun(run, id, this.#table.followed);
    const before = this.#table.lists.find((each) => isSameList(each.id, id));
    const mayLeaveGap = before?.hasRows && source.lists[0]!.hasRows && isOnWeb(id) && before.id.at < id.at;
    const since = before?.id.at ?? '';
    const sharesRows = this.#take(source, run.definition);
    if (mayLeaveGap && !sharesRows && run.complete) this.#table.gaps.push([since, id.at]);
    if (isAgain && run.complete) this.#replaced.set(id.at, this.#turn);
  }

  /** Goes on from a stored table. A second one comes from a backup. */
  addTable(table: SeenTable): void {
    this.#take(sourceOfTable(table), table.run.definition);
  }

  /** Takes out the rows that only the capture of this time has shown. */
  forget(at: string): void {
    this.#replaced.set(at, Infinity);
    // Its verdict no longer counts, and gives way to that of any other run of its list.
    for (const list of this.#table.lists.filter(({ id }) => id.at === at))
      Object.assign(list, { id: { ...list.id, at: '' }, result: 'complete', hasRows: false });
    this.#table.gaps = this.#table.gaps.filter((gap) => !gap.includes(at));
  }

  /** Only the rows that are added from here on are new. */
  markExported(): void {
    for (const record of everyRecord(this.#table.records)) record.isNew = false;
  }

  finish(): SeenTable {
    if (!this.#definition) throw new Refusal('nothing_saved', 'There is no run to take rows from.');
    return tableOf({ ...this.#table, records: this.#standing(this.#table.records) }, this.#definition);
  }

  #standing(records: SeenRecord[]): SeenRecord[] {
    if (!this.#replaced.size) return records;
    const stands = ({ firstSeen, batch, turn }: SeenRecord): boolean =>
      [firstSeen, this.#table.pages[batch]!.at].some((at) => turn >= (this.#replaced.get(at) ?? 0));
    return records.filter(stands).map((record) => ({ ...record, children: this.#standing(record.children) }));
  }

  /** Says whether the table had any of the rows. */
  #take(source: Source, definition: DefinitionRef): boolean {
    const table = this.#table;
    const turn = ++this.#turn;
    const isLatest = latestOf(source) >= latestOf(table);
    if (isLatest) this.#definition = definition;
    this.#joinColumns(source, isLatest);
    this.#joinPages(source);
    let sharesRows = false;
    const pageOf = ({ batch }: SeenRecord) => table.pages[batch]!;
    for (const [shape, ofShape] of groupBy(source.records, (record) => record.shape)) {
      if (this.#known?.shape !== shape) this.#known = new KnownRecords(table, shape);
      for (const given of groupBy(
        ofShape,
        (record) => `${pageOf(record).list} ${pageOf(record).input}`,
      ).values()) {
        const pairs = this.#known.find(given, turn);
        sharesRows ||= pairs.size > 0;
        for (const record of given) {
          const old = pairs.get(record);
          const placeOf = (each: SeenRecord): string => `${each.shape} ${pageOf(each).input}`;
          const was = old && placeOf(old);
          if (old) this.#merge(old, record);
          else table.records.push(record);
          if (placeOf(old ?? record) !== was) this.#known.add(old ?? record);
        }
      }
    }
    return sharesRows;
  }

  #joinColumns(source: Source, isLatest: boolean): void {
    const table = this.#table;
    const [earlier, later] = isLatest ? [table, source] : [source, table];
    for (const renaming of renamings(earlier, later)) {
      renameCells(earlier.records, renaming);
      earlier.columns = renamedColumns(earlier.columns, renaming);
      earlier.shapes = earlier.shapes.map((shape) => renamedColumns(shape, renaming));
      earlier.followed = earlier.followed.map((id) => (id === renaming.from ? renaming.to : id));
      this.#known = undefined;
      this.#unions.clear();
    }
    table.columns = unionOf(later.columns, earlier.columns);
    const followed = [...new Set([...table.followed, ...source.followed])];
    if (followed.length > table.followed.length) this.#known = undefined;
    table.followed = followed;
  }

  /** Gives the source's pages, lists and shapes their positions in the table. */
  #joinPages(source: Source): void {
    const table = this.#table;
    const shapes = source.shapes.map((shape) => this.#shapeAt(shape));
    // A table has told its own lists apart already.
    const count = table.lists.length;
    const lists = source.lists.map((list) => this.#placeOf(list, count));
    table.gaps = [...new Map([...table.gaps, ...source.gaps])];
    const offset = table.pages.length;
    for (const page of source.pages)
      table.pages.push({ ...page, list: lists[page.list]!, shape: shapes[page.shape]! });
    for (const record of everyRecord(source.records)) {
      record.batch += offset;
      record.shape = shapes[record.shape]!;
      record.turn = this.#turn;
      for (const [id, cell] of record.cells) record.cells.set(id, { ...cell, batch: cell.batch + offset });
    }
  }

  #shapeAt(columns: Column[]): number {
    const { shapes } = this.#table;
    const text = JSON.stringify(columns);
    const found = shapes.findIndex((each) => JSON.stringify(each) === text);
    return found < 0 ? shapes.push(columns) - 1 : found;
  }

  /** The shape of a record that was read with both, and the fields that only the earlier has. */
  #union(later: number, earlier: number): { shape: number; kept: Set<string> } {
    const key = `${later} ${earlier}`;
    if (!this.#unions.has(key)) {
      const { shapes } = this.#table;
      const union = unionOf(shapes[later]!, shapes[earlier]!);
      const kept = new Set(union.filter((column) => !shapes[later]!.includes(column)).map(({ id }) => id));
      this.#unions.set(key, { shape: this.#shapeAt(union), kept });
    }
    return this.#unions.get(key)!;
  }

  #placeOf(list: SeenList, among: number): number {
    const { lists } = this.#table;
    const found = lists.findIndex(({ id }, at) => at < among && isSameList(id, list.id));
    if (found < 0) return lists.push(list) - 1;
    if (list.id.at >= lists[found]!.id.at) lists[found] = list;
    return found;
  }

  #merge(old: SeenRecord, given: SeenRecord): void {
    const { pages } = this.#table;
    const isLater = pages[given.batch]!.at >= pages[old.batch]!.at;
    const [earlier, later] = isLater ? [old, given] : [given, old];
    // A value stays until a later run has read its place.
    const cells = later.cells;
    const { shape, kept } = this.#union(later.shape, earlier.shape);
    for (const [id, cell] of earlier.cells) if (kept.has(id) || later.unread?.has(id)) cells.set(id, cell);
    const pairs = this.#known!.findAmong(old.children, given.children);
    for (const child of given.children) {
      const partner = pairs.get(child);
      if (partner) this.#merge(partner, child);
      else old.children.push(child);
    }
    const { batch, key, place, unread } = later;
    const firstSeen = old.firstSeen < given.firstSeen ? old.firstSeen : given.firstSeen;
    Object.assign(old, {
      batch,
      shape,
      key,
      place,
      unread,
      cells,
      firstSeen,
      isNew: old.isNew && given.isNew,
      turn: this.#turn,
    });
  }
}

export interface AllRowsOptions {
  /** Gives only the rows that the last of the runs has added. */
  onlyNew?: boolean;
}

/** Every row of some runs of one definition once, with when it was first and last seen. */
export function allRows(runs: readonly Run[], { onlyNew }: AllRowsOptions = {}): Run {
  const rows = new SeenRows();
  for (const run of runs) {
    if (onlyNew && run === runs.at(-1)) rows.markExported();
    rows.addRun(run);
  }
  return onlyNew ? newRowsOf(rows.finish()) : rows.finish().run;
}
