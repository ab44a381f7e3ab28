// Steps that several formats spell in the same way.
import type { ResolutionCode } from '../codes.ts';
import type { Batch } from '../plan/batch.ts';
import type { FieldPlan, Plan } from '../plan/plan.ts';
import { at, messageOf } from '../refusal.ts';
import { compileCss } from '../select/css.ts';
import { compilePattern } from '../values/patterns/pattern.ts';
import { compileTransform, type Transform, type TransformSpec } from '../values/transforms.ts';
import type { Action } from '../run/actions.ts';
import { formatDate, resolveDate } from '../run/relative-date.ts';
import type { Extensions } from './format.ts';
import type { Compiled } from '../run/definition.ts';
import { compileUrlPattern } from './match.ts';
import { invalid } from '../schema.ts';
import { resolutionOf, completenessOf } from '../plan/resolution.ts';
import type { Run } from '../run/run.ts';
import type { Judged } from '../run/verdict.ts';

export function compileCapture(
  pattern: string | undefined,
  group: 'value' | 1 = 'value',
): FieldPlan['capture'] {
  return pattern === undefined ? undefined : { pattern: at('pattern', () => compilePattern(pattern)), group };
}

export function transformsOf(specs: readonly TransformSpec[] = [], { operations }: Extensions): Transform[] {
  return specs.map((spec, index) => at(`transforms[${index}]`, () => compileTransform(spec, operations)));
}

/** Compiles each item of a list, and says which one a refusal is about. */
export function each<Item, Result>(
  key: string,
  items: readonly Item[] = [],
  compile: (item: Item, place: string) => Result,
): Result[] {
  return items.map((item, index) => at(`${key}[${index}]`, () => compile(item, `${key}[${index}]`)));
}

export function checkActions(actions: readonly Action[] | undefined): void {
  each('actions', actions, (action) => {
    if (action.selector) at('selector', () => compileCss(action.selector!));
    if (action.type !== 'date') return;
    const date = at('date', () => resolveDate(action.date, '2000-01-01'));
    if (action.format) at('format', () => formatDate(date, action.format!));
  });
}

export function checkUrlPatterns(key: string, patterns: readonly string[] | undefined): void {
  each(key, patterns, (pattern) => {
    try {
      compileUrlPattern(pattern);
    } catch (error) {
      throw invalid(`"${pattern}" is not an address pattern. ${messageOf(error)}`);
    }
  });
}

/** A page is read only if each of these selectors finds something on it. */
export function requireSelectors(key: string, selectors: readonly string[] = []): Plan['precondition'] {
  const queries = each(key, selectors, (selector) => ({ selector, css: compileCss(selector) }));
  return ({ tree }) => {
    const missing = queries.find(({ css }) => !css.first(tree));
    const reason = `This is not the expected page: it has no "${missing?.selector}". Check the address, and that you are signed in.`;
    return missing && { field: 'page', state: 'absent', code: 'page_mismatch', reason };
  };
}

/** The one batch of a run, as the whole result: it says what the run says. */
export function judgedBatch({
  batches: [batch],
  complete,
  verdict,
  traversal,
}: Run): Batch & Judged & Pick<Run['traversal'], 'filters'> {
  const { filters } = traversal;
  return { ...batch!, complete, verdict, ...(filters && { filters }) };
}

/**
 * For a format whose outcome describes one document. It has no place for a verdict, so the run's issues become
 * resolutions of the page. A run over several documents has no such form, and stays a run.
 */
export function viewOfBatch(view: (batch: Batch) => unknown): Compiled['outcome'] {
  return (run) => {
    if (run.batches.length !== 1) return run;
    const batch = run.batches[0]!;
    const issues = run.verdict.issues
      .filter(({ code }) => code !== 'value_problems')
      .map(({ code, message }) =>
        resolutionOf({
          field: 'page',
          ruleId: code,
          state: 'error',
          code: code as ResolutionCode,
          reason: message,
        }),
      );
    if (!issues.length) return view(batch);
    const resolutions = batch.resolutions.concat(issues);
    return view({ ...batch, resolutions, ...completenessOf({ facts: batch.facts, resolutions }) });
  };
}
