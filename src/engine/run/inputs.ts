// A run over several inputs, such as a folder of files. Each input has its own keys, count and verdict.
import type { Batch, Column, Fact } from '../plan/batch.ts';
import { renameRecords } from './join/join.ts';
import type { Coverage, InputReport, Issue, Traversal } from './run.ts';
import { decideVerdict, type Findings, type Judged } from './verdict.ts';

/** What tells one input from the others, by column: `{File: 'march.pdf'}`. */
export type InputParams = Record<string, string>;

/** An input that has been read and judged by itself. */
export interface ReadInput extends Findings {
  coverage: Coverage;
}

export const inputName = (params: InputParams): string => Object.values(params).join(', ');

export const inputColumns = (params: InputParams): Column[] =>
  Object.keys(params).map((id) => ({ id, record: null, type: 'string' }));

/** The batch with its input's parameters as values of the page, and with ids that no other input has. */
export function labelBatch(batch: Batch, params: InputParams, number: number): Batch {
  const { url, observedAt, sourceId } = batch;
  const facts = Object.entries(params).map(([field, value]): Fact => {
    // No words of the page spell a parameter, so its evidence names the page and no place on it.
    const evidence = { url, observedAt, wording: value, sourceId };
    return { field, value, evidence, evidences: [evidence] };
  });
  return renameRecords({ ...batch, facts: batch.facts.concat(facts) }, (id) => `i${number}/${id}`);
}

/** `read` has an entry for each of the traversal's inputs that has a batch, in their order. */
export function judgeInputs(
  traversal: Traversal,
  read: readonly ReadInput[],
): { traversal: Traversal; coverage: Coverage } & Judged {
  const all: Findings = {
    checks: [],
    doubts: [...(traversal.doubts ?? [])],
    issues: [...traversal.failures],
  };
  const waiting = read.toReversed();
  const inputs = (traversal.inputs ?? []).map((input): InputReport => {
    const name = inputName(input.params);
    const named = <Note extends Pick<Issue, 'message'>>(note: Note): Note => ({
      ...note,
      message: `${name}: ${note.message}`,
    });
    if (input.sameAs !== undefined) {
      all.checks.push(
        named({ code: 'duplicate_input', message: `It is the same as ${input.sameAs}, and was read once.` }),
      );
      return input;
    }
    const findings = input.batch === undefined ? undefined : waiting.pop();
    if (!findings) return { ...input, result: 'incomplete' };
    all.doubts.push(...findings.doubts.map(named));
    // An issue is shown with its address, which names the input.
    all.issues.push(...findings.issues);
    const { result, checks, doubts, issues } = decideVerdict(findings).verdict;
    return {
      ...input,
      result,
      rows: findings.coverage.observed,
      note: [...issues, ...doubts, ...checks][0]?.message,
    };
  });
  const whole = inputs.filter(({ result }) => result === 'complete').length;
  if (whole)
    all.checks.unshift({
      code: 'inputs_whole',
      message: `${whole} of ${inputs.length} passed their own checks.`,
    });
  const coverages = read.map(({ coverage }) => coverage);
  const sum = (key: 'expected' | 'observed'): number =>
    coverages.reduce((total, each) => total + (each[key] ?? 0), 0);
  const isCounted = coverages.length > 0 && coverages.every(({ expected }) => expected !== null);
  const failures = coverages.flatMap((coverage) => coverage.failures ?? []);
  const coverage: Coverage = {
    verdict: failures.length
      ? 'failed'
      : isCounted && !traversal.failures.length
        ? 'confirmed'
        : 'unconfirmed',
    expected: isCounted ? sum('expected') : null,
    observed: sum('observed'),
    failures,
  };
  return { traversal: { ...traversal, inputs }, coverage, ...decideVerdict(all) };
}
