// Many files as one run, with a column that names each row's file.
import { Refusal } from '../refusal.ts';
import type { Watchdog } from '../limits.ts';
import type { Batch } from '../plan/batch.ts';
import type { Tree } from '../tree/tree.ts';
import { assembleRun, RunBuilder } from './builder.ts';
import type { Definition } from './definition.ts';
import { digestOf } from './join/digests.ts';
import { readPage } from './read-page.ts';
import { runPlanOf } from './run-plan.ts';
import { ONE_PAGE, type InputReport, type Issue, type Run } from './run.ts';
import { freeColumn, judgeInputs, type ReadInput } from './inputs.ts';

export const MAX_FILES = 2000;

export interface FileInput {
  /** As the user knows it: its name, or its path in a folder or zip. */
  name: string;
  url: string;
  /** Called in the file's turn, so that one tree is in memory at a time. `hash` becomes the batch's `sourceVersion`. */
  open(): Promise<{ tree: Tree; hash: string }>;
}

export interface FilesOptions {
  guard: Watchdog;
  /** Aborting it ends the run with the files that were read. */
  signal?: AbortSignal;
  /** Called before each file, with the number of those that are done. */
  onProgress?: (done: number) => void;
}

/** A file that cannot be read is named, and stops no other. */
export async function runOnFiles(
  definition: Definition,
  files: readonly FileInput[],
  options: FilesOptions,
): Promise<Run> {
  const { guard, signal, onProgress } = options;
  if (!files.length) throw new Refusal('bad_file', 'There is no file to read. Check the folder or the zip.');
  if (files.length > MAX_FILES)
    throw new Refusal(
      'limit',
      `There are ${files.length} files, and one run reads at most ${MAX_FILES}. Take fewer at a time.`,
    );
  const column = freeColumn('File', definition.plan.columns);
  const plan = runPlanOf(definition, 'page', { saved: { [column]: '' } });
  const read: ReadInput[] = [];
  const batches: Batch[] = [];
  const inputs: InputReport[] = [];
  const failures: Issue[] = [];
  const namesByContent = new Map<string, string>();
  for (const [id, file] of files.entries()) {
    const { name, url } = file;
    const input: InputReport = { params: { [column]: name }, url };
    inputs.push(input);
    onProgress?.(id);
    try {
      if (signal?.aborted) throw new Refusal('stopped', 'The run was stopped before this file.');
      const { tree, hash } = await file.open();
      // A second download differs in its name, and often in a date inside the file, but not in what it shows.
      const content = digestOf([tree.snapshot.nodes, tree.snapshot.values]);
      input.sameAs = namesByContent.get(content);
      if (input.sameAs !== undefined) continue;
      const origin = { sourceId: definition.ref.parser_id, sourceVersion: hash, observedAt: new Date() };
      const { result } = guard(() => readPage(plan, plan.start, tree, origin));
      const visit = { id, from: null, stage: plan.start, url, owner: null, step: 0 };
      const builder = new RunBuilder(plan, { params: input.params, id: String(batches.length) });
      input.batch = batches.push(builder.add(visit, result).batch!) - 1;
      read[id] = builder.judge(ONE_PAGE, builder.checkCoverage(result.batch.url), result.batch.url);
      namesByContent.set(content, name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      input.note = `${error.reason} ${error.nextStep}`.trim();
      failures.push({ code: error.code, message: input.note, url });
    }
  }
  const stop = `${batches.length} of ${files.length} ${files.length === 1 ? 'file was' : 'files were'} read.`;
  const traversal = { complete: !failures.length, stop, failures, inputs };
  return assembleRun(plan, batches, judgeInputs(traversal, read));
}
