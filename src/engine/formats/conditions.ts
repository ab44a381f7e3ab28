// The `when` and `requiredWhen` syntax that our format and the fact config share.
import { z } from 'zod';
import { LIMITS, overLimit } from '../limits.ts';
import { combine, exists, holds, inputsOf, negate, relates, type Condition } from '../plan/condition.ts';
import type { FieldPlan } from '../plan/plan.ts';
import { comparable, isNumeric } from '../values/value.ts';
import { at } from '../refusal.ts';
import { compareDecimals, parseDecimal } from '../values/numbers/decimal.ts';
import { compilePattern } from '../values/patterns/pattern.ts';
import { invalid, text } from '../schema.ts';

const literal = z.union([z.string(), z.number(), z.boolean()]);
type Literal = z.infer<typeof literal>;

export const conditionSchema = z
  .strictObject({
    get all() {
      return z.array(conditionSchema).min(1).max(32).optional();
    },
    get any() {
      return z.array(conditionSchema).min(1).max(32).optional();
    },
    get not() {
      return conditionSchema.optional();
    },
    exists: text.optional(),
    equals: z.strictObject({ field: text, value: literal.optional(), other: text.optional() }).optional(),
    in: z.strictObject({ field: text, values: z.array(literal).min(1) }).optional(),
    matches: z.strictObject({ field: text, pattern: text }).optional(),
    compare: z
      .strictObject({
        field: text,
        operator: z.enum(['lt', 'lte', 'gt', 'gte']),
        value: z.union([z.number(), z.string()]),
      })
      .optional(),
  })
  .meta({ id: 'condition' });

export type ConditionSpec = z.infer<typeof conditionSchema>;

/** Finds a field by its id, and refuses one that the condition may not name. */
type FindField = (id: string) => FieldPlan;

const ORDERS = {
  lt: (order: number) => order < 0,
  lte: (order: number) => order <= 0,
  gt: (order: number) => order > 0,
  gte: (order: number) => order >= 0,
};

function isOneOf(field: FieldPlan, literals: readonly (Literal | undefined)[]): Condition {
  const type = isNumeric(field.type) ? 'number' : field.type === 'boolean' ? 'boolean' : 'string';
  const wanted = new Set(
    literals.map((value) => {
      if (typeof value !== type)
        throw invalid(`"${field.id}" has the type ${field.type}, so compare it with a ${type}.`);
      return comparable(field.type, { value: String(value).normalize() });
    }),
  );
  return holds(field, ({ value }) => wanted.has(comparable(field.type, { value: value.normalize() })));
}

function equalFields(left: FieldPlan, right: FieldPlan): Condition {
  if (left.type !== right.type) throw invalid(`"${left.id}" and "${right.id}" must have the same type.`);
  return relates(left, right, (a, b) =>
    a.currency && b.currency
      ? comparable(left.type, a) === comparable(left.type, b)
      : comparable(left.type, { value: a.value }) === comparable(left.type, { value: b.value }),
  );
}

function comparison(field: FieldPlan, { operator, value }: NonNullable<ConditionSpec['compare']>): Condition {
  if (!isNumeric(field.type))
    throw invalid(`Only a number can be compared, and "${field.id}" has the type ${field.type}.`);
  const bound = parseDecimal(String(value));
  if (bound === undefined) throw invalid(`The value must be of type number, but is "${value}".`);
  return holds(field, (each) => ORDERS[operator](compareDecimals(each.value, bound)));
}

function matching(field: FieldPlan, source: string): Condition {
  if (isNumeric(field.type))
    throw invalid(`A pattern needs text, and "${field.id}" has the type ${field.type}.`);
  const pattern = at('pattern', () => compilePattern(source));
  return holds(field, ({ value }) => pattern.test(value));
}

function compile(spec: ConditionSpec, find: FindField, level: number): Condition {
  if (level > LIMITS.definitionLevels) throw overLimit('definitionLevels');
  const [form, ...others] = Object.keys(spec);
  if (!form || others.length)
    throw invalid('A condition has exactly one key. Join several with "all" or "any".');
  const parts = spec.all ?? spec.any;
  if (parts)
    return combine(
      parts.map((part, index) => at(`${form}[${index}]`, () => compile(part, find, level + 1))),
      form === 'any',
    );
  return at(form, () => {
    if (spec.not) return negate(compile(spec.not, find, level + 1));
    if (spec.exists) return exists(find(spec.exists));
    if (spec.in) return isOneOf(find(spec.in.field), spec.in.values);
    if (spec.matches) return matching(find(spec.matches.field), spec.matches.pattern);
    if (spec.compare) return comparison(find(spec.compare.field), spec.compare);
    const { field, other, value } = spec.equals!;
    return other ? equalFields(find(field), find(other)) : isOneOf(find(field), [value]);
  });
}

/** A compiled field that still lacks its conditions, which may name fields declared after it. */
export interface Conditional {
  field: FieldPlan;
  place: string;
  when?: ConditionSpec;
  requiredWhen?: ConditionSpec;
  otherwise: 'not_applicable' | 'error';
  find: FindField;
}

export function attachConditions(fields: readonly Conditional[]): void {
  for (const { field, place, when, requiredWhen, otherwise, find } of fields) {
    if (when) field.when = { condition: at(`${place}.when`, () => compile(when, find, 0)), otherwise };
    if (requiredWhen) field.required = at(`${place}.requiredWhen`, () => compile(requiredWhen, find, 0));
  }
  const cleared = new Set<FieldPlan>();
  const visit = (field: FieldPlan, trail: FieldPlan[]): void => {
    if (cleared.has(field)) return;
    if (trail.includes(field)) {
      const ids = [...trail.slice(trail.indexOf(field)), field].map(({ id }) => id);
      throw invalid(`The conditions form a cycle: ${ids.join(' → ')}. Remove one of them.`);
    }
    for (const input of inputsOf(field)) visit(input, [...trail, field]);
    cleared.add(field);
  };
  for (const { field, place } of fields) at(place, () => visit(field, []));
}
