// Conditions are true, false or unknown, so that a failed input is never taken for a "no".
import type { Typed } from '../values/convert.ts';
import type { FieldPlan } from './plan.ts';

export type Truth = boolean | 'unknown';

/** What a condition sees of a field: its values, none if it cleanly found nothing, or that it failed. */
export type Lookup = (field: FieldPlan) => readonly Typed[] | 'failed';

export interface Condition {
  /** The fields that it names, in order of first mention. */
  inputs: FieldPlan[];
  test(lookUp: Lookup): Truth;
}

/** `decisive` is the answer of one part that settles the whole: false for "all", true for "any". */
export function combine(parts: readonly Condition[], decisive: boolean): Condition {
  return {
    inputs: [...new Set(parts.flatMap((part) => part.inputs))],
    test(lookUp) {
      const answers = parts.map((part) => part.test(lookUp));
      if (answers.includes(decisive)) return decisive;
      return answers.includes('unknown') ? 'unknown' : !decisive;
    },
  };
}

export function negate(condition: Condition): Condition {
  return {
    inputs: condition.inputs,
    test(lookUp) {
      const answer = condition.test(lookUp);
      return answer === 'unknown' ? answer : !answer;
    },
  };
}

export function exists(field: FieldPlan): Condition {
  return {
    inputs: [field],
    test(lookUp) {
      const values = lookUp(field);
      return values === 'failed' ? 'unknown' : values.length > 0;
    },
  };
}

/** Unknown unless the field has a value. A list passes if one of its items does. */
export function holds(field: FieldPlan, test: (typed: Typed) => boolean): Condition {
  return {
    inputs: [field],
    test(lookUp) {
      const values = lookUp(field);
      return values === 'failed' || !values.length ? 'unknown' : values.some(test);
    },
  };
}

export function relates(left: FieldPlan, right: FieldPlan, test: (a: Typed, b: Typed) => boolean): Condition {
  return {
    inputs: [...new Set([left, right])],
    test(lookUp) {
      const others = lookUp(right);
      if (others === 'failed' || !others.length) return 'unknown';
      return holds(left, (value) => others.some((other) => test(value, other))).test(lookUp);
    },
  };
}

/** The fields that a field's conditions name. */
export function inputsOf({ when, required }: FieldPlan): FieldPlan[] {
  return [...(when?.condition.inputs ?? []), ...(typeof required === 'boolean' ? [] : required.inputs)];
}
