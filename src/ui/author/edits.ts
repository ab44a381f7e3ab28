// The visual editor's changes to a definition. Each keeps what refers to a column true.
import type { ConditionSpec } from '../../engine/formats/conditions.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../engine/formats/factpin/schema.ts';
import type { Question } from '../../engine/infer/columns/column-types.ts';
import type { Level } from '../../engine/run/for-each.ts';

/** Something that has fields: the page, a record, or the page that a record links to. */
export interface Holder {
  kind: 'page' | 'record' | 'detail';
  own: { fields?: FactpinField[] };
  record?: FactpinRecord;
  /** The holder that this one stands in. */
  outer?: Holder;
}

/** The index of a holder in `holdersOf`, and of a field in it. */
export type FieldPlace = [holder: number, field: number];

type Branching = Pick<FactpinRecord, 'records' | 'follow'>;

function holdersIn({ records = [], follow }: Branching, outer: Holder): Holder[] {
  const detail: Holder | undefined = follow && { kind: 'detail', own: follow, outer };
  return [
    ...(detail ? [detail, ...holdersIn(follow!, detail)] : []),
    ...records.flatMap((record) => {
      const holder: Holder = { kind: 'record', own: record, record, outer };
      return [holder, ...holdersIn(record, holder)];
    }),
  ];
}

export function holdersOf(definition: FactpinDefinition): Holder[] {
  const page: Holder = { kind: 'page', own: definition };
  return [page, ...holdersIn(definition, page)];
}

export const fieldsOf = (definition: FactpinDefinition): FactpinField[] =>
  holdersOf(definition).flatMap(({ own }) => own.fields ?? []);

export const keysOf = (record: FactpinRecord | undefined): string[] => [record?.key ?? []].flat();

export const textOf = (definition: object): string => JSON.stringify(definition, null, 2);

const isWithin = (inner: Holder | undefined, holder: Holder): boolean =>
  !!inner && (inner === holder || isWithin(inner.outer, holder));

/** Changes a copy. Keys that are set to undefined are gone from the result. */
function edited(
  definition: FactpinDefinition,
  change: (holders: Holder[], copy: FactpinDefinition) => void,
): FactpinDefinition {
  const copy = structuredClone(definition);
  change(holdersOf(copy), copy);
  return JSON.parse(JSON.stringify(copy)) as FactpinDefinition;
}

function setKeys(record: FactpinRecord | undefined, keys: string[]): void {
  if (!record) return;
  record.key = keys.length > 1 ? keys : keys[0];
  if (!keys.length) record.keyIsGuess = undefined;
}

/** Calls `name` with each id that the condition mentions, and puts the answer in its place. */
function renameIn(condition: ConditionSpec | undefined, name: (id: string) => string): void {
  if (!condition) return;
  const { all = [], any = [], not, exists, equals, matches, compare } = condition;
  for (const part of [...all, ...any, not]) renameIn(part, name);
  if (exists) condition.exists = name(exists);
  if (equals?.other) equals.other = name(equals.other);
  for (const test of [equals, condition.in, matches, compare]) if (test) test.field = name(test.field);
}

function conditionsWithin(holders: Holder[], holder: Holder): [FactpinField, ConditionSpec | undefined][] {
  return holders
    .filter((each) => isWithin(each, holder))
    .flatMap(({ own }) => own.fields ?? [])
    .flatMap((field) =>
      [field.when, field.requiredWhen].map((each): [FactpinField, typeof each] => [field, each]),
    );
}

export function changeField(
  definition: FactpinDefinition,
  [at, index]: FieldPlace,
  change: Partial<FactpinField>,
): FactpinDefinition {
  return edited(definition, (holders, copy) => {
    const holder = holders[at]!;
    const field = holder.own.fields![index]!;
    const { id } = field;
    Object.assign(field, change);
    if (field.id === id) return;
    const name = (each: string): string => (each === id ? field.id : each);
    setKeys(holder.record, keysOf(holder.record).map(name));
    const { follow } = holder.own as Branching;
    if (follow) follow.field = name(follow.field);
    for (const [, condition] of conditionsWithin(holders, holder)) renameIn(condition, name);
    for (const total of copy.totals ?? []) [total.sum, total.equals] = [name(total.sum), name(total.equals)];
  });
}

/** Why the column cannot simply go: another one would silently change or vanish with it. */
export function whyKept(definition: FactpinDefinition, [at, index]: FieldPlace): string | undefined {
  const holders = holdersOf(structuredClone(definition));
  const holder = holders[at]!;
  const { id } = holder.own.fields![index]!;
  if ((holder.own as Branching).follow?.field === id)
    return 'Its links lead to the other pages’ columns. Remove those first.';
  const mentioned = new Map<string, string>();
  for (const [field, condition] of conditionsWithin(holders, holder))
    renameIn(condition, (each) => (mentioned.set(each, field.id), each));
  return mentioned.has(id)
    ? `The condition of “${mentioned.get(id)}” needs it. Change that first.`
    : undefined;
}

export function removeField(definition: FactpinDefinition, [at, index]: FieldPlace): FactpinDefinition {
  const orNone = <T>(list: T[] | undefined): T[] | undefined => (list?.length ? list : undefined);
  return edited(definition, (holders, copy) => {
    const { kind, own, record, outer } = holders[at]!;
    const { id, column } = own.fields!.splice(index, 1)[0]!;
    if (typeof column === 'string' && !own.fields!.some((other) => other.column === column))
      record?.skippedColumns?.push(column);
    setKeys(
      record,
      keysOf(record).filter((key) => key !== id),
    );
    copy.totals = orNone(copy.totals?.filter(({ sum, equals }) => sum !== id && equals !== id));
    copy.fields = orNone(copy.fields);
    if (!outer || own.fields!.length || (own as Branching).records?.length) return;
    const around = outer.own as Branching;
    if (kind === 'detail') around.follow = undefined;
    else around.records = orNone(around.records!.filter((each) => each !== record));
  });
}

export function addField(
  definition: FactpinDefinition,
  recordName: string,
  field: FactpinField,
): FactpinDefinition {
  return edited(definition, (holders) => {
    const record = holders.find((holder) => holder.record?.name === recordName)!.record!;
    record.fields.push(field);
    record.skippedColumns &&= record.skippedColumns.filter((header) => header !== field.column);
  });
}

export function moveField(
  definition: FactpinDefinition,
  [at, index]: FieldPlace,
  to: number,
): FactpinDefinition {
  return edited(definition, (holders) => {
    const fields = holders[at]!.own.fields!;
    fields.splice(to, 0, ...fields.splice(index, 1));
  });
}

export function setKey(
  definition: FactpinDefinition,
  [at, index]: FieldPlace,
  isKey: boolean,
): FactpinDefinition {
  return edited(definition, (holders) => {
    const { record } = holders[at]!;
    const { id } = record!.fields[index]!;
    setKeys(record, [...keysOf(record).filter((key) => key !== id), ...(isKey ? [id] : [])]);
    record!.keyIsGuess = undefined;
  });
}

/** A question is open for as long as its column has no type. */
export function isOpen(definition: FactpinDefinition, { field }: Question): boolean {
  return fieldsOf(definition).some(({ id, type }) => id === field && !type);
}

/** The questions, with that of a column which an edit has renamed following it. */
export function afterRenaming(
  questions: Question[],
  before: FactpinDefinition,
  after: FactpinDefinition,
): Question[] {
  const [old, now] = [before, after].map((each) => fieldsOf(each).map(({ id }) => id)) as [
    string[],
    string[],
  ];
  const changed = old.filter((id, at) => id !== now[at]);
  if (old.length !== now.length || changed.length !== 1) return questions;
  const field = now[old.indexOf(changed[0]!)]!;
  return questions.map((question) => (question.field === changed[0] ? { ...question, field } : question));
}

/** The first record's links lead to pages with these fields. Ids that its row has already get a prefix. */
export function withDetails(
  definition: FactpinDefinition,
  field: string,
  fields: FactpinField[],
): FactpinDefinition {
  return edited(definition, (_, copy) => {
    const record = copy.records![0]!;
    const { follow } = record;
    record.follow = undefined;
    const taken = new Set(fieldsOf(copy).map(({ id }) => id));
    const named = fields.map((each) => {
      let { id } = each;
      while (taken.has(id)) id = `detail ${id}`;
      taken.add(id);
      return { ...each, id };
    });
    if (named.length) record.follow = { ...follow, field, fields: named };
  });
}

/** Addresses come first, since each leads to a page of its own. A second level for the same control replaces the first. */
export function withLevel(definition: FactpinDefinition, level: Level): FactpinDefinition {
  const others = (definition.forEach ?? []).filter((each) => !isSameLevel(each, level));
  const taken = new Set([...fieldsOf(definition).map(({ id }) => id), ...others.map(({ column }) => column)]);
  let { column } = level;
  for (let copy = 2; taken.has(column); copy++) column = `${level.column} ${copy}`;
  const named = { ...level, column } as Level;
  return { ...definition, forEach: level.type === 'address' ? [named, ...others] : [...others, named] };
}

export const isSameLevel = (a: Level, b: Level): boolean =>
  a.type === b.type && (!('selector' in a) || a.type === 'term' || a.selector === (b as typeof a).selector);
