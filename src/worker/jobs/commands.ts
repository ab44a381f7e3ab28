// A command in its Worker: its rows are read, or taken from a reading ahead, and all is stored or none.
import { unwrap, type Result } from '../../model/result.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { driftOf } from '../../model/run-history.ts';
import type { Capture, CommandResult, ParserRequest } from '../../protocol/command.ts';
import type { CommandJob } from '../../protocol/job.ts';
import { write } from '../../store/database.ts';
import { emit } from '../../store/events.ts';
import { readReceipt, receiptIn, replaceReceipt } from '../../store/receipts.ts';
import { putRun } from '../../store/runs/write.ts';
import { compressLater } from '../../store/snapshots.ts';
import { callBrowser } from './port.ts';

import { CommandRun, type CommandRows } from './command-run.ts';
import { showFirstRows, takeReadAhead } from './read-ahead.ts';

/** This Worker runs one command at a time. */
let current: CommandRun | undefined;

function captureOf({ engine, parser_id, version }: ParserRequest, stored: Result<RunHeader>): Capture {
  if (!stored.ok) return { engine, parser_id, version, ...stored };
  const { id: runId, complete } = stored.value;
  const drift = driftOf(stored.value);
  return { engine, parser_id, version, ok: true, runId, complete, ...(drift.length > 0 && { drift }) };
}

async function store({ command, fingerprint, jobs }: CommandJob, rows: CommandRows): Promise<CommandResult> {
  const { runs, url, settled, hash } = rows;
  const result = await write(async (transaction) => {
    const known = await receiptIn(transaction, command.id);
    if (known?.result) return known.result;
    const captures: [string, Capture][] = [];
    for (const [index, { request }] of jobs.entries()) {
      const run = runs[index]!;
      const stored = run.ok ? ({ ok: true, value: await putRun(transaction, run.value) } as const) : run;
      captures.push([request.output_key, captureOf(request, stored)]);
    }
    const value = { id: command.id, url, settled, _capture: Object.fromEntries(captures) };
    replaceReceipt(transaction, command.id, fingerprint, { ok: true, value });
    return { ok: true, value } as const;
  });
  for (const run of runs) if (run.ok) emit({ topic: 'runs', runId: run.value.id });
  if (hash) compressLater(hash);
  return unwrap(result);
}

async function carryOut(job: CommandJob): Promise<CommandResult> {
  const run = (current = new CommandRun(job, (name, request) => {
    // This may take a while, and rows that were read ahead have not been confirmed.
    showFirstRows(job, undefined);
    return callBrowser(name, request);
  }));
  try {
    const rows = await run.read();
    showFirstRows(job, rows);
    return await store(job, rows);
  } finally {
    await run.close();
  }
}

export async function runCommand(job: CommandJob): Promise<CommandResult> {
  const confirmed = await takeReadAhead(job);
  if (confirmed) return store(job, confirmed);
  const appended = job.jobs.find(({ request }) => request.append)?.request.append!.runId;
  // Two commands must not build on the same checkpoints of one run.
  return navigator.locks.request(`run:${appended ?? job.command.id}`, async () => {
    const done = (await readReceipt(job.command.id))?.result;
    return done ? unwrap(done) : carryOut(job);
  });
}

export async function stopCommand(): Promise<void> {
  current?.stop.abort();
  const tab = current?.host.lastTab;
  // Closing the tab ends a step that is waiting on it.
  if (tab && !tab.isUsers) await callBrowser('leaveTab', { tabId: tab.id, close: true });
}
