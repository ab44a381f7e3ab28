// The second half of an evaluation: each field in each of its records, with its conditions.
import type { Evidence } from './batch.ts';
import { inputsOf, type Condition, type Lookup, type Truth } from './condition.ts';
import { observeColumn, type Observation } from './observe.ts';
import type { Page } from './page.ts';
import type { FieldPlan, NoValue, RecordPlan } from './plan.ts';
import { absence, type Context, type Located } from './records.ts';
import { comparable } from '../values/value.ts';

/** What a field gave in one context. With neither observations nor a problem, an optional value is missing. */
export interface Outcome {
  group: string | null;
  observations: Observation[];
  problem?: NoValue;
  fallback: boolean;
}

export function disagree(field: FieldPlan, observations: readonly Observation[]): boolean {
  if (field.cardinality === 'list' || observations.length < 2) return false;
  return (
    new Set(observations.map(({ text, currency }) => comparable(field.type, { value: text, currency })))
      .size > 1
  );
}

const UNDECIDED = 'The condition cannot be decided, because a field that it names has no value.';

export class FieldResults {
  /** Only those that conditions name are kept, so that a large page holds one column at a time. */
  readonly #outcomes = new Map<FieldPlan, Outcome[] | undefined>();
  readonly #byGroup = new Map<FieldPlan, Map<string | null, Outcome[]>>();

  constructor(
    private readonly page: Page,
    private readonly located: ReadonlyMap<RecordPlan, Located>,
    fields: readonly FieldPlan[],
  ) {
    for (const input of fields.flatMap(inputsOf)) this.#outcomes.set(input, undefined);
  }

  /** A field is evaluated when it is first asked for, so those that a condition names come before it. */
  of(field: FieldPlan): Outcome[] {
    const outcomes = this.#outcomes.get(field) ?? this.#evaluate(field);
    if (this.#outcomes.has(field)) this.#outcomes.set(field, outcomes);
    return outcomes;
  }

  #evaluate(field: FieldPlan): Outcome[] {
    const contexts = field.record ? this.located.get(field.record)!.contexts : [undefined];
    if (!contexts.length) return field.needsRecord ? this.#withoutRecords(field) : [];
    const needs = contexts.map((context) => this.#need(field, context));
    const open = contexts.filter((_, index) => typeof needs[index] === 'boolean');
    const { column, fallback } = observeColumn(
      this.page,
      field,
      open.map((context) => context?.scope),
    );
    const missing = (): NoValue => ({
      state: 'absent',
      code: 'required',
      reason: field.explainAbsence?.(this.page) ?? 'This value is required, but the page does not have it.',
    });
    let next = 0;
    return contexts.map((context, index): Outcome => {
      const need = needs[index]!;
      const observed = typeof need === 'boolean' ? column[next++]! : need;
      const group = context?.id ?? null;
      if (!Array.isArray(observed)) return { group, fallback, observations: [], problem: observed };
      const problem = observed.length || !need ? undefined : missing();
      return { group, fallback: fallback || !!context?.fallback, observations: observed, problem };
    });
  }

  /** With no record on the page, only conditions on page-level fields can make this field optional. */
  #withoutRecords(field: FieldPlan): Outcome[] {
    const test = (condition: Condition): Truth =>
      condition.test((input) => (input.record ? 'failed' : this.#valuesOf(input, undefined)));
    const { when, required } = field;
    if (when?.otherwise === 'not_applicable' && test(when.condition) === false) return [];
    if ((typeof required === 'boolean' ? required : test(required)) !== true) return [];
    return [{ group: null, fallback: false, observations: [], problem: absence(this.page, field.id) }];
  }

  /** Whether the field must have a value here, or the problem that keeps it from being read at all. */
  #need({ when, required }: FieldPlan, context: Context | undefined): boolean | NoValue {
    if (context?.scope.problem) return context.scope.problem;
    const applies = when ? this.#test(when.condition, context) : true;
    if (when && applies !== true) {
      const evidences = this.#evidenceOf(when.condition, context);
      if (applies === 'unknown')
        return { state: 'error', code: 'unknown_condition', reason: UNDECIDED, evidences };
      return {
        state: when.otherwise,
        code: 'condition_false',
        reason: 'The condition does not hold.',
        evidences,
      };
    }
    if (typeof required === 'boolean') return required;
    const needed = this.#test(required, context);
    if (needed !== 'unknown') return needed;
    return {
      state: 'error',
      code: 'unknown_condition',
      reason: UNDECIDED,
      evidences: this.#evidenceOf(required, context),
    };
  }

  #test(condition: Condition, context: Context | undefined): Truth {
    return condition.test((input) => this.#valuesOf(input, context));
  }

  #valuesOf(input: FieldPlan, context: Context | undefined): ReturnType<Lookup> {
    const outcomes = this.#seenFrom(context, input);
    const observations = outcomes.flatMap((outcome) => outcome.observations);
    const failed =
      outcomes.some((outcome) => outcome.problem?.state === 'error') || disagree(input, observations);
    return failed ? 'failed' : observations.map(({ text, currency }) => ({ value: text, currency }));
  }

  #evidenceOf({ inputs }: Condition, context: Context | undefined): Evidence[] {
    const outcomes = inputs.flatMap((input) => this.#seenFrom(context, input));
    return outcomes
      .flatMap((outcome) => outcome.observations)
      .flatMap((observation) => observation.evidences);
  }

  /** The outcomes of `input` in the page, the record or the enclosing record that it belongs to. */
  #seenFrom(context: Context | undefined, input: FieldPlan): Outcome[] {
    let groups = this.#byGroup.get(input);
    if (!groups) {
      groups = new Map();
      for (const outcome of this.of(input))
        (groups.get(outcome.group) ?? groups.set(outcome.group, []).get(outcome.group)!).push(outcome);
      this.#byGroup.set(input, groups);
    }
    let owner = context;
    while (owner && owner.record.name !== input.record?.name) owner = owner.parent;
    return groups.get(owner?.id ?? null) ?? [];
  }
}
