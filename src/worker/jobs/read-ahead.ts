/**
 * Reading a page before its capture is asked for. The rows stay in this Worker's memory. A command stores them only
 * if its own fresh snapshot, and all else that it would go by, is the same as then.
 */
import type { Batch } from '../../engine/plan/batch.ts';
import { tablesOf } from '../../engine/run/rows.ts';
import { NO_TAB } from '../../protocol/command.ts';
import { attempt, fail, unwrap } from '../../model/result.ts';
import type { CommandJob } from '../../protocol/job.ts';
import { READ_AHEAD_MS } from '../../protocol/page.ts';
import { emitEarlyRows } from '../../store/early-rows.ts';
import { packBatch } from '../../store/runs/append.ts';
import { withoutRows } from '../../store/runs/write.ts';
import { gzipped } from '../../store/snapshots.ts';
import { CommandRun, type CommandRows } from './command-run.ts';

/** More than a panel has room for. */
const FIRST_ROWS = 60;

interface Ahead {
  key: string;
  rows: Promise<CommandRows | undefined>;
  /** By the clock, since a timer stands still while the computer sleeps. */
  expiresAt: number;
  expiry: ReturnType<typeof setTimeout>;
}

let ahead: Ahead | undefined;

function release(): Ahead | undefined {
  const held = ahead;
  clearTimeout(held?.expiry);
  ahead = undefined;
  return held;
}

/** All that the rows depend on. A frame's `aheadSerial` stands for its JSON, and no other Blob equals anything. */
function keyOf({ command, first, ...job }: CommandJob): string {
  const snapshot = first?.snapshot?.map((frame) => ({ ...frame, json: null, serial: null }));
  return JSON.stringify(
    [{ ...command, id: '', outcomes: false }, { ...first, snapshot }, job],
    (_, value: unknown) => (value instanceof Blob ? crypto.randomUUID() : value),
  );
}

function headOf({ records, facts, resolutions }: Batch): Pick<Batch, 'records' | 'facts' | 'resolutions'> {
  const ids = new Set<string | null | undefined>([null, undefined]);
  let room = FIRST_ROWS;
  for (const { id, parent } of records) if (parent === null ? room-- > 0 : ids.has(parent)) ids.add(id);
  return {
    records: records.filter(({ id }) => ids.has(id)),
    facts: facts.filter(({ groupKey }) => ids.has(groupKey)),
    resolutions: resolutions.filter(({ groupKey }) => ids.has(groupKey)),
  };
}

/** For the panel to paint while a capture of the user's tab is confirmed and stored. Without rows, it takes those back. */
export function showFirstRows({ command, jobs }: CommandJob, rows: CommandRows | undefined): void {
  const definition = jobs.length === 1 && !jobs[0]!.request.append && jobs[0]!.definition;
  if (command.tabId === NO_TAB || !definition) return;
  const run = rows?.runs[0]!.ok ? rows.runs[0].value : undefined;
  const batch = run?.steps.find((step) => step.batch)?.batch;
  const table = batch && tablesOf({ columns: run.columns, batches: [headOf(batch)] })[0]!;
  emitEarlyRows({
    tabId: command.tabId,
    definitionHash: definition.ref.hash,
    rowCount: batch?.records.length ?? 0,
    table: table?.rows.length ? { ...table, rows: table.rows.slice(0, FIRST_ROWS) } : undefined,
  });
}

/** Nothing, if the job would have to wait for the page, scroll it or request anything. */
async function readUntouched(job: CommandJob): Promise<CommandRows | undefined> {
  let needsBrowser = false;
  const run = new CommandRun(job, () => {
    needsBrowser = true;
    return fail('stopped', 'A page that is read ahead is left alone.', '');
  });
  const read = await attempt(() => run.read());
  const rows = read.ok && !needsBrowser && read.value.runs.every(({ ok }) => ok) ? read.value : undefined;
  showFirstRows(job, rows);
  for (const each of rows?.runs ?? []) {
    const { steps, columns } = unwrap(each);
    const step = steps.find(({ batch }) => batch);
    if (!step) continue;
    step.packed = packBatch({ columns, ...withoutRows({ columns }) }, step.batch!);
    // A command does not wait for this, and stores whichever form is there.
    void attempt(async () => (step.snapshot &&= await gzipped(step.snapshot)));
  }
  return rows;
}

export async function readAhead(job: CommandJob): Promise<void> {
  release();
  const expiresAt = Date.now() + READ_AHEAD_MS;
  ahead = {
    key: keyOf(job),
    rows: readUntouched(job),
    expiresAt,
    expiry: setTimeout(release, READ_AHEAD_MS),
  };
  await ahead.rows;
}

/** The rows that were read ahead, if this command would read the very same. They are given once. */
export async function takeReadAhead(job: CommandJob): Promise<CommandRows | undefined> {
  const held = release();
  const rows = await held?.rows;
  return held && Date.now() < held.expiresAt && held.key === keyOf(job) ? rows : undefined;
}
