// Repairs a definition after a redesign, tries it on the site, and saves it only if that gives a good run.
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { recordsIn } from '../../engine/formats/factpin/records.ts';
import { findDrift } from '../../engine/history/drift.ts';
import type { Repair } from '../../engine/infer/repair/repair.ts';
import { withDrift } from '../../engine/run/verdict.ts';
import { attempt, fail, refusalOf } from '../../model/result.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { goodRunsBefore, type RunContext } from '../../model/run-history.ts';
import { captureCommand, NO_TAB, onlyCapture } from '../../protocol/command.ts';
import type { RepairOutcome, RepairRequest } from '../../protocol/history.ts';
import { readSavedPages } from '../../store/retention.ts';
import { deleteRun, listRuns, readRunHeader } from '../../store/runs/runs.ts';
import { writeActivity } from '../../store/session.ts';
import { callEngine } from '../engine.ts';
import { runCommand } from '../jobs/commands.ts';
import { steerCrawl } from '../jobs/crawls.ts';
import { saveInTurn, withDraft } from './saving.ts';
import { latestVersion } from '../../store/definitions/latest-version.ts';

/** A repair may uncover the next fault: the steps lead to the list, and the list to its detail pages. */
const MAX_ROUNDS = 6;
/** Enough to reach a few detail pages. */
const SAMPLED_PAGES = 6;

/** A run, or the message of the step at which it failed. */
type Attempt = { run: RunHeader; failedStep?: undefined } | { run?: undefined; failedStep: string };

function attemptOf(run: RunHeader): Attempt {
  const failure = run.verdict.issues.find(({ code }) => code === 'action_failed');
  return failure && !run.batchCount ? { failedStep: failure.message } : { run };
}

/** The runs that a repair makes on the site. None of them is kept. */
class Trials {
  readonly #runIds: string[] = [];

  constructor(private readonly request: RepairRequest) {}

  async run(definition: FactpinDefinition): Promise<Attempt> {
    const { tabId, url } = this.request;
    const ran = await attempt(() =>
      withDraft(JSON.stringify({ ...definition, provisional: undefined }), async (identity) => {
        const command = captureCommand(tabId ?? NO_TAB, identity);
        return onlyCapture(await runCommand(tabId === undefined ? { ...command, url } : command)).runId;
      }),
    );
    if (!ran.ok && ran.problem.code === 'target_missing') return { failedStep: ran.problem.message };
    if (!ran.ok) throw refusalOf(ran.problem);
    this.#runIds.push(ran.value);
    const run = (await readRunHeader(ran.value))!;
    if (run.crawl?.state !== 'paused') return attemptOf(run);
    await steerCrawl({ runId: run.id, move: 'stop' });
    return fail('stopped', run.crawl.pause!.message, 'Then repair it again.');
  }

  /** The page at which a step has failed, read without any. */
  async look({ name, match }: FactpinDefinition): Promise<RunHeader> {
    const fields = [{ id: 'Page', selector: 'body' }];
    return (await this.run({ factpin: 1, name, match: { urls: match?.urls }, fields })).run!;
  }

  async delete(): Promise<void> {
    for (const runId of this.#runIds) await deleteRun(runId);
  }
}

async function lastGoodRun(broken: RunContext): Promise<RunHeader> {
  const [runs, { ofRun }] = await Promise.all([listRuns(), readSavedPages()]);
  const kept = goodRunsBefore(runs, broken);
  return (
    kept.find(({ id, profile }) => ofRun.has(id) && !profile.fields.some(({ fallback }) => fallback)) ??
    fail(
      'no_good_run',
      'No earlier run with its saved page shows what to look for.',
      'Edit the definition instead.',
    )
  );
}

/** What still stands against the repaired definition, if anything does. */
function faultOf({ run, failedStep }: Attempt, good: RunHeader): string | undefined {
  if (!run) return failedStep;
  const drift = findDrift(run.profile, good.profile, run.coverage.verdict);
  return withDrift(run.verdict, drift, run.url).verdict.issues.at(-1)?.message;
}

/** A few pages are enough to find out whether the detail pages have changed too. */
const sampleOf = (definition: FactpinDefinition): FactpinDefinition =>
  recordsIn(definition).some(({ follow }) => follow)
    ? { ...definition, limits: { ...definition.limits, maxPages: SAMPLED_PAGES } }
    : definition;

async function repair(request: RepairRequest): Promise<RepairOutcome> {
  // A repair of the run's own version would undo what was edited since.
  const record = await latestVersion(request.definition);
  const broken = request.runId === undefined ? undefined : await readRunHeader(request.runId);
  const good = await lastGoodRun(
    broken ?? { definition: record.ref, url: request.url, startedAt: new Date().toISOString() },
  );
  const trials = new Trials(request);
  const repairs: Repair[] = [];
  let definition = JSON.parse(record.text) as FactpinDefinition;
  try {
    let tried = broken ? attemptOf(broken) : await trials.run(sampleOf(definition));
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const { id: runId } = tried.run ?? (await trials.look(definition));
      const text = JSON.stringify(definition);
      const found = await callEngine('proposeRepair', {
        text,
        goodRunId: good.id,
        runId,
        failedStep: tried.failedStep,
      });
      if (!found) break;
      repairs.push(...found.repairs);
      definition = found.definition;
      tried = await trials.run(sampleOf(definition));
    }
    if (!repairs.length) return { repairs };
    if (tried.run && sampleOf(definition) !== definition) tried = await trials.run(definition);
    const [text, fault] = [JSON.stringify(definition), faultOf(tried, good)];
    if (fault !== undefined) return { repairs, unmended: { fault, text } };
    const saved = await saveInTurn({ text, name: record.name, successorOf: record.ref.parser_id });
    const { runId } = await callEngine('runAgain', {
      runId: tried.run!.id,
      definition: saved,
      isCapture: true,
    });
    return { repairs, runId };
  } finally {
    await trials.delete();
  }
}

/** Leaves the tab's panel on the good run, or else on the broken one, and not on a trial that is gone. */
export async function repairFor(request: RepairRequest): Promise<RepairOutcome> {
  let { runId } = request;
  try {
    const outcome = await repair(request);
    runId = outcome.runId ?? runId;
    return outcome;
  } finally {
    if (request.tabId !== undefined)
      await writeActivity(request.tabId, runId === undefined ? undefined : { state: 'done', runId });
  }
}
