// Results go to standard output or a file; everything said about them goes to standard error.
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { chunksOf } from '../../engine/export/blob.ts';
import type { Resolution } from '../../engine/plan/batch.ts';
import {
  contentOf,
  exportRows,
  jsonContent,
  workbookOf,
  type Content,
  type ExportFormat,
} from '../../engine/export/export.ts';
import { issuesBesideValues } from '../../engine/export/run-sheets.ts';
import type { Definition } from '../../engine/run/definition.ts';
import { inMemory, ONE_PAGE, type LongRun } from '../../engine/run/run.ts';
import { tokenRulesOf } from '../../engine/run/tokens.ts';
import { Refusal } from '../../engine/refusal.ts';
import { checkWritable, writeWhole } from '../io/write-whole.ts';
import { FORMAT_NAMES, type OutputOptions } from './options.ts';
import { assembleRun } from '../../engine/run/builder.ts';
import { runPlanOf } from '../../engine/run/run-plan.ts';
import { decideVerdict, RESULT_WORDS } from '../../engine/run/verdict.ts';
import { dataWithoutTokens, withoutTokens } from '../../engine/address-tokens.ts';

export const EXIT = { incomplete: 1, refused: 2 } as const;

const MAX_PROBLEMS_SHOWN = 10;

/** Messages quote pages, so control characters and tokens are kept from the terminal and its logs. */
export function say(message: string): void {
  process.stderr.write(`${withoutTokens(message).replace(/(?!\n)\p{Cc}/gu, '\ufffd')}\n`);
}

export function formatOf({ format, out }: OutputOptions): ExportFormat {
  const chosen =
    format ?? FORMAT_NAMES.find((name) => extname(out ?? '').toLowerCase() === `.${name}`) ?? 'json';
  if (chosen === 'xlsx' && !out && process.stdout.isTTY)
    throw new Refusal('bad_option', 'A workbook cannot be shown here. Add --out FILE.');
  return chosen;
}

export async function writeOutput(content: Content, out: string | undefined): Promise<void> {
  const chunks = content instanceof Blob ? content.stream() : chunksOf(content);
  await (out ? writeWhole(out, chunks) : pipeline(chunks, process.stdout, { end: false }));
}

/** The first few, and then how many more there are. */
function problemLines(run: LongRun): string[] {
  const issues = issuesBesideValues(run.verdict);
  const lines = issues.slice(0, MAX_PROBLEMS_SHOWN).map(({ url, message }) => `${url}: ${message}`);
  const shown: { page: string; problem: Resolution }[] = [];
  let count = issues.length;
  for (const { url, resolutions } of run.batches)
    for (const problem of resolutions)
      if (problem.state !== 'not_applicable' && count++ < MAX_PROBLEMS_SHOWN)
        shown.push({ page: run.batches.length > 1 ? `${url}: ` : '', problem });
  // A followed page speaks of a record that an earlier batch holds.
  const labels = new Map(shown.map(({ problem }) => [problem.groupKey, '']));
  let number = 0;
  for (const { records } of shown.length ? run.batches : [])
    for (const { id, name, key } of records)
      if (++number && labels.has(id)) labels.set(id, `${name} ${key ?? `#${number}`}, `);
  for (const { page, problem } of shown)
    lines.push(`${page}${labels.get(problem.groupKey)}${problem.field}: ${problem.reason}`);
  const more = count > lines.length ? [`and ${count - lines.length} more.`] : [];
  return [...dataWithoutTokens(lines, tokenRulesOf(run)), ...more];
}

/** Writes a run in the format asked for. An incomplete one is still written, and sets the exit status. */
export async function writeRun(
  run: LongRun,
  definition: Pick<Definition, 'outcome'>,
  options: OutputOptions,
): Promise<void> {
  const format = formatOf(options);
  const content =
    format === 'json'
      ? jsonContent(definition.outcome(inMemory(run)))
      : await contentOf(workbookOf(run, options.records), format, options);
  await writeOutput(content, options.out);
  if (run.verdict.result === 'unverified')
    say(['Unverified:', ...run.verdict.doubts.map(({ message }) => message)].join('\n  '));
  if (run.complete) return;
  say(['Incomplete:', ...problemLines(run)].join('\n  '));
  process.exitCode = EXIT.incomplete;
}

/** How a run of several pages ended. */
export function sayHowItEnded({ traversal, verdict }: LongRun): void {
  if (!traversal.report) return;
  for (const warning of traversal.report.warnings) say(`Warning: ${warning}`);
  const checks = verdict.result === 'complete' ? verdict.checks.map(({ message }) => message) : [];
  say([traversal.stop.replace(/\.?$/, '.'), `Result: ${RESULT_WORDS[verdict.result]}.`, ...checks].join(' '));
}

/** Whatever would be refused when the result is written is refused now, before any page is fetched. */
export async function checkOutput(definition: Definition | undefined, options: OutputOptions): Promise<void> {
  const format = formatOf(options);
  const { out } = options;
  if (definition && format !== 'json') {
    const coverage = { verdict: 'unconfirmed', expected: null, observed: 0 } as const;
    const blank = assembleRun(runPlanOf(definition), [], {
      traversal: ONE_PAGE,
      coverage,
      ...decideVerdict({}),
    });
    await exportRows(blank, format, options);
  }
  if (out) await checkWritable(out);
}
