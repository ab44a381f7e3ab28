// Holds a list of records against the rows that the tab has drawn, and says which further rows must be seen.
import { membersIn } from '../../plan/data/forms.ts';
import type { Batch } from '../../plan/batch.ts';
import type { FieldPlan } from '../../plan/plan.ts';
import { digestOf } from '../../run/join/digests.ts';
import type { DataColumn, DataSource } from '../../tree/data-view.ts';
import { isNumeric } from '../../values/value.ts';
import { fitting, learnForms, valuesBy, withCurrency, type DrawnCell, type Setting } from './learn.ts';
import type { RecordList } from './records.ts';
import { traitsOf, type Use } from './traits.ts';

/** By field. One that the row lacks is in a column that was not drawn. */
export type DrawnRow = ReadonlyMap<string, DrawnCell>;

/** What has been learned of a list: for each field that is read from a cell, the forms that fit. */
export type Learned = Required<Pick<DataSource, 'columns'>> & Pick<DataSource, 'seen'>;

const EMPTY: DrawnCell = { value: '', text: '' };
/** The records have these faults too, if the rows do. */
const SHARED_FAULTS = new Set(['required', 'duplicate_key']);

/** Undefined if some cell could not be read, since nothing can then be held against it. */
export function drawnRows({ records, facts, resolutions, columns }: Batch): DrawnRow[] | undefined {
  const rows = new Map(records.map(({ id }) => [id, new Map(columns.map(({ id }) => [id, EMPTY]))]));
  for (const { groupKey, field, value, currency, rawInput = value } of facts)
    rows.get(groupKey!)?.set(field, { value: withCurrency({ value, currency }), text: rawInput });
  for (const { groupKey, field, code = '' } of resolutions) {
    if (code === 'no_column' || code === 'not_in_data') rows.get(groupKey!)?.delete(field);
    else if (!SHARED_FAULTS.has(code)) return undefined;
  }
  return [...rows.values()];
}

const markOf = (trait: string): string => digestOf(trait).slice(0, 8);

export class Proof {
  /** The rows of the tab, by their place in the list. */
  readonly drawn = new Map<number, DrawnRow>();
  readonly #fields: FieldPlan[];

  /** With `earlier`, only the forms of an earlier run are tried, and what that run saw drawn need not be seen again. */
  constructor(
    fields: readonly FieldPlan[],
    private readonly setting: Setting,
    private readonly earlier?: Learned,
  ) {
    this.#fields = fields.filter(({ member }) => member === undefined);
  }

  add(rows: readonly DrawnRow[], start: number): void {
    for (const [at, row] of rows.entries()) this.drawn.set(start + at, row);
  }

  /** For the first of several responses, whose few records may not show what a code or an empty column is. */
  mayAgree(list: RecordList): boolean {
    const fitted = this.#columns(list).filter(({ forms }) => forms.length);
    return !list.isTooWide && fitted.length * 2 >= this.#fields.length;
  }

  /** Undefined unless every drawn row that the list reaches agrees with its record. */
  learn(list: RecordList): DataColumn[] | undefined {
    const columns = this.#columns(list);
    return !list.isTooWide && columns.every(({ forms }) => forms.length) ? columns : undefined;
  }

  #columns(list: RecordList): DataColumn[] {
    const rows = [...this.drawn].filter(([index]) => index < list.length);
    return this.#fields.map((field) => {
      const { id } = field;
      const reads = field.dataKeys!().reading;
      const examples = rows.flatMap(([index, row]) =>
        row.has(id) ? { ...row.get(id)!, members: list.record(index) } : [],
      );
      if (!this.earlier) return { id, reads, forms: learnForms(field, examples, list, this.setting) };
      const known = this.earlier.columns.find((column) => column.reads === reads)?.forms ?? [];
      const kept = known.filter((form) => membersIn(form).every((each) => list.members.includes(each)));
      return { id, reads, forms: fitting(kept, field, examples, this.setting.page) };
    });
  }

  /** The place of rows that are known only to lie near `expected`. */
  locate(list: RecordList, columns: DataColumn[], rows: DrawnRow[], expected: number): number | undefined {
    const reach = rows.length * 3 + Math.ceil(list.length / 50);
    const first = Math.max(0, expected - reach);
    const records = list.texts
      .slice(first, expected + reach + rows.length)
      .map((_, at) => list.record(first + at));
    // A record that a form has no value for is just what these rows were drawn to decide.
    const values = columns.map(({ forms }, at) =>
      forms.map((form) => valuesBy(form, this.#fields[at]!, records, this.setting.page)),
    );
    const agrees = (row: DrawnRow, place: number): boolean =>
      columns.every(
        ({ id }, at) =>
          !row.has(id) || values[at]!.some((each) => [undefined, row.get(id)!.value].includes(each[place])),
      );
    const places = records.flatMap((_, start) =>
      start + rows.length <= records.length && rows.every((row, at) => agrees(row, start + at)) ? start : [],
    );
    return places.length === 1 ? first + places[0]! : undefined;
  }

  /**
   * `wanted` are the records that must be seen drawn before the others can be trusted, in their order: one for each
   * kind of value that no drawn row has, and one for each column whose forms part ways. `isAsEarlier` says that
   * some column or kind of value rests on the earlier run alone.
   */
  survey(list: RecordList, columns: DataColumn[]): { wanted: number[]; seen: string; isAsEarlier: boolean } {
    const uses = new Map<string, Use>();
    const wanted = new Set<number>();
    const records = list.texts.map((_, index) => list.record(index));
    for (const [at, { forms }] of columns.entries()) {
      const field = this.#fields[at]!;
      const use = field.type === 'url' ? 'address' : isNumeric(field.type) ? 'number' : 'text';
      for (const member of forms.flatMap(membersIn))
        if (use !== 'text' || !uses.has(member)) uses.set(member, use);
      const [values, ...rivals] = forms.map((form) => valuesBy(form, field, records, this.setting.page));
      const open = values!.findIndex(
        (value, index) => value === undefined || rivals.some((other) => other[index] !== value),
      );
      if (open >= 0) wanted.add(open);
    }
    const rows = [...this.drawn.values()];
    let isAsEarlier = this.#fields.some(({ id }) => !rows.some((row) => row.has(id)));
    const seen = new Set(this.earlier?.seen?.split(' '));
    for (const [trait, { index, isDrawn }] of traitsOf(list, uses, (each) => this.drawn.has(each))) {
      if (isDrawn) seen.add(markOf(trait));
      else if (seen.has(markOf(trait))) isAsEarlier = true;
      else wanted.add(index);
    }
    return { wanted: [...wanted].sort((a, b) => a - b), seen: [...seen].sort().join(' '), isAsEarlier };
  }
}
