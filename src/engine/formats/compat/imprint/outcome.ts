// Imprint's `data`, rebuilt from the facts, and its check against the definition's own JSON Schema.
import { Validator, type OutputUnit } from '@cfworker/json-schema';
import type { Batch, Fact } from '../../../plan/batch.ts';
import type { Check, FieldPlan, RecordPlan } from '../../../plan/plan.ts';
import { messageOf } from '../../../refusal.ts';
import { canonicalDecimal } from '../../../values/numbers/decimal.ts';
import { invalid } from '../../../schema.ts';

/** Where each field and each collection stands, from the root of `data` or of its collection's item. */
export type Layout = Map<FieldPlan | RecordPlan, string[]>;

type Data = Record<string, unknown>;

/** A number that a float would change stays text, with every digit. */
function jsonValue({ type }: FieldPlan, { value }: Fact): unknown {
  if (type === 'boolean') return value === 'true';
  return type !== 'string' && canonicalDecimal(String(Number(value))) === canonicalDecimal(value)
    ? Number(value)
    : value;
}

function slot<T>(data: Data, path: readonly string[], initial: T): T {
  const [name = '', ...rest] = path;
  // Defined, not assigned, so that a field may be called __proto__.
  if (!Object.hasOwn(data, name))
    Object.defineProperty(data, name, {
      value: rest.length ? {} : initial,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  return rest.length ? slot(data[name] as Data, rest, initial) : (data[name] as T);
}

function dataOf(layout: Layout, { facts, records }: Pick<Batch, 'facts' | 'records'>): Data {
  const parts = [...layout.keys()];
  const fields = new Map(parts.filter((part) => 'id' in part).map((field) => [field.id, field]));
  const collections = parts.filter((part) => 'locators' in part);
  const root: Data = {};
  const items = new Map<string | null | undefined, Data>([
    [null, root],
    ...records.map(({ id }): [string, Data] => [id, {}]),
  ]);
  for (const fact of facts) {
    const field = fields.get(fact.field)!;
    const [item, path, value] = [
      items.get(fact.groupKey ?? null)!,
      layout.get(field)!,
      jsonValue(field, fact),
    ];
    if (field.cardinality === 'list') slot<unknown[]>(item, path, []).push(value);
    else slot(item, path, value);
  }
  const addEmptyLists = (item: Data, owner: string | undefined): void => {
    for (const each of collections) if (each.parent?.name === owner) slot(item, layout.get(each)!, []);
  };
  addEmptyLists(root, undefined);
  for (const { id, name, parent } of records) {
    slot<Data[]>(items.get(parent)!, layout.get(collections.find((each) => each.name === name)!)!, []).push(
      items.get(id)!,
    );
    addEmptyLists(items.get(id)!, name);
  }
  return root;
}

/** The validator also lists each keyword on the way down to a fault. */
function innermost(errors: readonly OutputUnit[]): OutputUnit[] {
  return errors.filter(
    ({ keywordLocation }, index) => !errors[index + 1]?.keywordLocation.startsWith(`${keywordLocation}/`),
  );
}

export function schemaCheck(layout: Layout, schema: unknown): Check {
  const guarded = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw invalid(`This is not a usable JSON Schema. ${messageOf(error).split('\n')[0]}`, 'output_schema');
    }
  };
  const [toEnd, toFirstFault] = [false, true].map((stops) =>
    guarded(() => new Validator(structuredClone(schema) as object, '2020-12', stops)),
  );
  const validate = (data: Data): OutputUnit[] => {
    try {
      return toEnd!.validate(data).errors;
    } catch {
      // The validator gathers faults on the stack, which has no room for those of a long collection.
      return guarded(() => toFirstFault!.validate(data)).errors;
    }
  };
  return (result) => {
    // A value that has failed already is not reported again as missing.
    const failed = [
      ...new Set(
        result.resolutions
          .filter(({ state }) => state !== 'not_applicable')
          .map(({ field }) => field.split('.').at(-1)),
      ),
    ];
    return innermost(validate(dataOf(layout, result)))
      .filter(
        ({ keyword, error }) => keyword !== 'required' || !failed.some((name) => error.includes(`"${name}"`)),
      )
      .map(({ instanceLocation, error }) => ({
        field: 'output_schema',
        state: 'error',
        code: 'output_schema',
        reason: `data${decodeURI(instanceLocation.slice(1))}: ${error}`,
      }));
  };
}

export function imprintOutcome(layout: Layout, batch: Batch): object {
  const failures = batch.resolutions
    .filter(({ state }) => state !== 'not_applicable')
    .map(({ field, code, reason, groupKey, evidences }) => ({
      code,
      field,
      message: reason,
      item: groupKey,
      location: evidences[0]?.location ?? null,
    }));
  const matched = !failures.some(({ code }) => code === 'page_mismatch');
  return { data: matched ? dataOf(layout, batch) : {}, failures, definition: batch.definition };
}
