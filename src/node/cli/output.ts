// Results go to standard output or a file; everything said about them goes to standard error.
import { createWriteStream } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { exportRows, jsonBlob, type ExportFormat } from '../../engine/export/export.ts';
import { issuesBesideValues } from '../../engine/export/run-sheets.ts';
import type { Definition } from '../../engine/run/definition.ts';
import { ONE_PAGE, type Run } from '../../engine/run/run.ts';
import { runWithoutTokens } from '../../engine/run/tokens.ts';
import { Refusal } from '../../engine/refusal.ts';
import { inFile } from '../io/files.ts';
import { FORMAT_NAMES, type OutputOptions } from './options.ts';
import { assembleRun } from '../../engine/run/builder.ts';
import { runPlanOf } from '../../engine/run/run-plan.ts';
import { decideVerdict, RESULT_WORDS } from '../../engine/run/verdict.ts';
import { withoutTokens } from '../../engine/address-tokens.ts';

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

export async function writeOutput(content: Blob, out: string | undefined): Promise<void> {
  if (out) return inFile(out, () => pipeline(content.stream(), createWriteStream(out)));
  await pipeline(content.stream(), process.stdout, { end: false });
}

function problemsOf({ batches, verdict }: Run): string[] {
  const problems = issuesBesideValues(verdict).map(({ url, message }) => `${url}: ${message}`);
  // A followed page speaks of a record that an earlier batch holds.
  const labels = new Map(
    batches
      .flatMap(({ records }) => records)
      .map(({ id, name, key }, index) => [id, `${name} ${key ?? `#${index + 1}`}, `]),
  );
  for (const { url, resolutions } of batches) {
    const page = batches.length > 1 ? `${url}: ` : '';
    for (const { state, groupKey, field, reason } of resolutions) {
      if (state !== 'not_applicable')
        problems.push(`${page}${labels.get(groupKey ?? '') ?? ''}${field}: ${reason}`);
    }
  }
  return problems;
}

/** Writes a run in the format asked for. An incomplete one is still written, and sets the exit status. */
export async function writeRun(
  run: Run,
  definition: Pick<Definition, 'outcome'>,
  options: OutputOptions,
): Promise<void> {
  const format = formatOf(options);
  const content =
    format === 'json' ? jsonBlob(definition.outcome(run)) : await exportRows(run, format, options);
  await writeOutput(content, options.out);
  if (run.verdict.result === 'unverified')
    say(['Unverified:', ...run.verdict.doubts.map(({ message }) => message)].join('\n  '));
  if (run.complete) return;
  const problems = problemsOf(runWithoutTokens(run));
  const more = problems.length - MAX_PROBLEMS_SHOWN;
  say(
    [
      'Incomplete:',
      ...problems.slice(0, MAX_PROBLEMS_SHOWN),
      ...(more > 0 ? [`and ${more} more.`] : []),
    ].join('\n  '),
  );
  process.exitCode = EXIT.incomplete;
}

/** How a run of several pages ended. */
export function sayHowItEnded({ traversal, verdict }: Run): void {
  if (!traversal.report) return;
  for (const warning of traversal.report.warnings) say(`Warning: ${warning}`);
  const checks = verdict.result === 'complete' ? verdict.checks.map(({ message }) => message) : [];
  say([traversal.stop.replace(/\.?$/, '.'), `Result: ${RESULT_WORDS[verdict.result]}.`, ...checks].join(' '));
}

/** Whatever would be refused when the result is written is refused now, before any page is fetched. */
export async function checkOutput(definition: Definition, options: OutputOptions): Promise<void> {
  const format = formatOf(options);
  const { out } = options;
  if (format !== 'json') {
    const coverage = { verdict: 'unconfirmed', expected: null, observed: 0 } as const;
    const blank = assembleRun(runPlanOf(definition), [], {
      traversal: ONE_PAGE,
      coverage,
      ...decideVerdict({}),
    });
    await exportRows(blank, format, options);
  }
  if (out) await inFile(out, () => appendFile(out, ''));
}
