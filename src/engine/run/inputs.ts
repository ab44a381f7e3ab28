// A run over several inputs, such as a folder of files or the years of a menu. Each input has a run builder of its
// own, and so its own keys, count and verdict.
import type { Batch, Column, Fact } from '../plan/batch.ts';
import { completenessOf } from '../plan/resolution.ts';
import { figure } from '../wording.ts';
import { renameRecords } from './join/join.ts';
import type { Coverage, InputReport, Issue, Run, Traversal } from './run.ts';
import { decideVerdict, type Findings, type Judged } from './verdict.ts';

/** What tells one input from the others, by column: `{File: 'march.pdf'}`. */
export type InputParams = Record<string, string>;

/** What an input's rows are marked with. */
export interface InputLabel {
  params: InputParams;
  /** No other input of the run has it. It goes before the ids of the input's records. */
  id: string;
}

/** An input that has been read and judged by itself. */
export type ReadInput = Pick<Run, 'coverage' | 'verdict'>;

export const inputName = (params: InputParams): string => Object.values(params).join(', ');

export const inputColumns = (params: InputParams): Column[] =>
  Object.keys(params).map((id) => ({ id, record: null, type: 'string' }));

/** `name`, with a number if one of the columns has it already. */
export function freeColumn(name: string, columns: readonly Column[]): string {
  const taken = new Set(columns.map(({ id }) => id.toLowerCase()));
  let free = name;
  for (let copy = 2; taken.has(free.toLowerCase()); copy++) free = `${name} ${copy}`;
  return free;
}

/** The batch with its input's parameters as values of the page, and with ids that no other input has. */
export function labelBatch(batch: Batch, { params, id }: InputLabel): Batch {
  const { url, observedAt, sourceId, columns } = batch;
  const facts = Object.entries(params)
    .filter(([field]) => columns.some((column) => column.id === field && column.record === null))
    .map(([field, value]): Fact => {
      // No words of the page spell a parameter, so its evidence names the page and no place on it.
      const evidence = { url, observedAt, wording: value, sourceId };
      return { field, value, evidence, evidences: [evidence] };
    });
  return renameRecords({ ...batch, facts: batch.facts.concat(facts) }, (record) => `i${id}/${record}`);
}

/** The page of an input that has no rows. Whether that is a fault is the job's to say, and no value is missing for it. */
export function withoutAbsences(batch: Batch): Batch {
  const resolutions = batch.resolutions.filter(
    ({ state, code }) => state !== 'absent' || code === 'page_mismatch',
  );
  return { ...batch, resolutions, ...completenessOf({ facts: batch.facts, resolutions }) };
}

function totalCoverage(coverages: readonly Coverage[], hasLosses: boolean): Coverage {
  const sum = (key: 'expected' | 'observed'): number =>
    coverages.reduce((total, each) => total + (each[key] ?? 0), 0);
  const counted = coverages.filter(({ expected, observed }) => expected !== null || observed > 0);
  const isCounted = counted.length > 0 && counted.every(({ expected }) => expected !== null);
  const failures = coverages.flatMap((coverage) => coverage.failures ?? []);
  return {
    verdict: failures.length ? 'failed' : isCounted && !hasLosses ? 'confirmed' : 'unconfirmed',
    expected: isCounted && !(hasLosses && counted.length < coverages.length) ? sum('expected') : null,
    observed: sum('observed'),
    failures,
  };
}

/** `read` has a place for each of the traversal's inputs, which is empty for one that was not read. */
export function judgeInputs(
  traversal: Traversal,
  read: readonly (ReadInput | undefined)[],
): { traversal: Traversal; coverage: Coverage } & Judged {
  const ofRun = (issues: readonly Issue[] = []): Issue[] => issues.filter(({ input }) => input === undefined);
  const all: Findings = { checks: [], doubts: ofRun(traversal.doubts), issues: ofRun(traversal.failures) };
  const inputs = (traversal.inputs ?? []).map((input, position): InputReport => {
    const name = inputName(input.params);
    const named = <Note extends Pick<Issue, 'message'>>(note: Note): Note => ({
      ...note,
      message: name ? `${name}: ${note.message}` : note.message,
    });
    if (input.sameAs !== undefined) {
      all.checks.push(
        named({ code: 'duplicate_input', message: `It is the same as ${input.sameAs}, and was read once.` }),
      );
      return input;
    }
    if (!read[position]) return { ...input, result: 'incomplete' };
    const { coverage, verdict } = read[position];
    const { result, checks, doubts, issues } = verdict;
    all.doubts.push(...doubts.map(named));
    // An issue is shown with its address, which names a file but not the option of a menu.
    for (const issue of issues)
      all.issues.push(!traversal.report || issue.url === name ? issue : named(issue));
    return {
      ...input,
      result,
      rows: coverage.observed,
      expected: coverage.expected ?? undefined,
      note: [...issues, ...doubts, ...checks][0]?.message,
    };
  });
  const whole = inputs.filter(({ result }) => result === 'complete').length;
  if (whole)
    all.checks.unshift({
      code: 'inputs_whole',
      message: `${figure(whole)} of ${figure(inputs.length)} passed their own checks.`,
    });
  // A page may say "No messages" beside rows that the definition no longer finds.
  if (whole && read.every((each) => each?.verdict.checks.some(({ code }) => code === 'no_rows')))
    all.doubts.push({
      code: 'no_rows',
      message: 'No input has any rows. Check that the definition still fits the page.',
      url: inputs[0]!.url,
    });
  const coverages = read.flatMap((each) => each?.coverage ?? []);
  const coverage = totalCoverage(coverages, traversal.failures.length > 0);
  return { traversal: { ...traversal, inputs }, coverage, ...decideVerdict(all) };
}
