// Definitions run on saved pages: for new runs, to try a version, and to find a repair.
import { correctWords } from '../engine/documents/pdf/correct.ts';
import { compileDefinition, parseDefinitionText } from '../engine/formats/compile.ts';
import type { FactpinDefinition } from '../engine/formats/factpin/schema.ts';
import { canonicalJson, hashOf, sha256 } from '../engine/hash.ts';
import { reextract, type EarlierRun } from '../engine/history/reextract.ts';
import { versionDifference } from '../engine/history/trial.ts';
import { proposeRepairs } from '../engine/infer/repair/repair.ts';
import { fitToPages, settle } from '../engine/infer/settle/settle.ts';
import { tablesOf } from '../engine/run/rows.ts';
import { buildTree, type Tree } from '../engine/tree/tree.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { Trial } from '../protocol/history.ts';
import { fail } from '../model/result.ts';
import { readSavedPages } from '../store/retention.ts';
import { putCorrected } from '../store/runs/corrections.ts';
import { setSettled } from '../store/runs/crawls.ts';
import { listRuns, readBatchInfo, readRunHeader } from '../store/runs/runs.ts';
import { type RunHeader } from '../model/run-header.ts';
import { sourceRunId, captures, goodRunsBefore, runsOf } from '../model/run-history.ts';
import { readOriginal, readSnapshot } from '../store/snapshots.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { storedHeader, runAsRead } from './stored.ts';
import { extract } from '../engine/plan/extract.ts';
import { write } from '../store/database.ts';
import { emit } from '../store/events.ts';
import { putRun } from '../store/runs/write.ts';

const TRIED_RUNS = 3;
/** Once this many pages have been tried, older runs are left out. */
const TRIED_PAGES = 50;
const PREVIEW_ROWS = 200;

async function treeOf(hash: string): Promise<Tree> {
  const snapshot = await readSnapshot(hash);
  return buildTree(
    snapshot ?? fail('snapshot_missing', 'The saved pages of this run are no longer kept.', ''),
  );
}

async function savedOf({ id, join }: RunHeader): Promise<EarlierRun> {
  const { batches, traversal, definition } = await runAsRead(id);
  return {
    batches: batches.map(({ sourceVersion, observedAt }) => ({ sourceVersion, observedAt })),
    definition,
    traversal,
    join,
    treeOf,
  };
}

/** A run that was made again has only the pages that its definition wanted. The capture has them all. */
async function sourceOf(run: RunHeader): Promise<RunHeader> {
  return (await readRunHeader(sourceRunId(run))) ?? run;
}

const firstPageOf = async ({ id }: RunHeader) => (await readBatchInfo(id, 0))!;

export const reextractHandlers: Handlers<TopicCalls<'reextract'>> = {
  async runAgain({ runId: oldId, definition }) {
    const old = await sourceOf(await storedHeader(oldId));
    const runId = sha256(JSON.stringify([sourceRunId(old), definition.ref])).slice(0, 32);
    if (await readRunHeader(runId)) return { runId };
    const { batches, columns, ...outcome } = await reextract(definitionOf(definition), await savedOf(old));
    const { url, join, startedAt } = old;
    const about = {
      id: runId,
      name: definition.name,
      definition: definition.ref,
      columns,
      url,
      join,
      startedAt,
    };
    const steps = batches.map((batch) => ({ batch }));
    await write(async (transaction) => {
      if (await transaction.get(['run', runId])) return;
      await putRun(transaction, { ...about, againOf: sourceRunId(old), steps, outcome });
    });
    emit({ topic: 'runs', runId });
    return { runId };
  },
  async correctWords({ runId, batch, definition, ...correction }) {
    const header = await storedHeader(runId);
    // Its checkpoints would bring the old words back.
    if (header.crawl)
      fail('bad_request', 'The values of a crawl cannot be corrected.', 'Open the file by itself.');
    const saved = await savedOf(header);
    const before = saved.batches[batch]!.sourceVersion;
    const snapshot = correctWords((await treeOf(before)).snapshot, correction, new Date());
    const json = new Blob([JSON.stringify(snapshot)]);
    const hash = await hashOf(await json.bytes());
    const again = await reextract(definitionOf(definition), {
      ...saved,
      batches: saved.batches.map((each) =>
        each.sourceVersion === before ? { ...each, sourceVersion: hash } : each,
      ),
      treeOf: async (version) => (version === hash ? buildTree(snapshot) : treeOf(version)),
    });
    await putCorrected(runId, again, { before, hash, json, original: await readOriginal(before) });
  },
  async fitDefinition({ runId, text, isFirstRun }) {
    const definition = JSON.parse(text) as FactpinDefinition;
    const fitted = await (isFirstRun ? settle : fitToPages)(definition, {
      run: await runAsRead(runId),
      treeOf: ({ sourceVersion }) => treeOf(sourceVersion),
    });
    return canonicalJson(fitted) === canonicalJson(definition)
      ? null
      : JSON.stringify({ ...fitted, provisional: undefined });
  },
  async replaceRows({ runId, definition }) {
    await setSettled(
      runId,
      await reextract(definitionOf(definition), await savedOf(await storedHeader(runId))),
    );
  },
  async tryVersion({ text, against }) {
    const [before, after] = [definitionOf(against), compileDefinition(parseDefinitionText(text))];
    const { ofRun } = await readSavedPages();
    const runs = captures(runsOf(await listRuns(), against.ref)).filter(({ id }) => ofRun.has(id));
    const trials: Trial[] = [];
    let pages = 0;
    for (const run of runs.slice(0, TRIED_RUNS)) {
      const saved = await savedOf(await sourceOf(run));
      const difference = versionDifference(await reextract(before, saved), await reextract(after, saved));
      trials.push({ runId: run.id, startedAt: run.startedAt, ...difference });
      if ((pages += run.batchCount) >= TRIED_PAGES) break;
    }
    return trials;
  },
  async proposeRepair({ runId, definition }) {
    const [run, runs, { ofRun }] = await Promise.all([storedHeader(runId), listRuns(), readSavedPages()]);
    const kept = goodRunsBefore(runs, run).filter(({ id }) => ofRun.has(id));
    const good =
      kept.find(({ profile }) => !profile.fields.some(({ fallback }) => fallback)) ??
      fail(
        'no_good_run',
        'No earlier run with its saved page shows what to look for.',
        'Edit the definition instead.',
      );
    const page = await firstPageOf(run);
    const tree = await treeOf(page.sourceVersion);
    const proposal = proposeRepairs(
      JSON.parse(definition.text),
      await treeOf((await firstPageOf(good)).sourceVersion),
      tree,
    );
    if (!proposal) return null;
    // The page is ready when its rows are there, wherever they now are.
    const { ready } = proposal.definition;
    const moved = proposal.repairs.find(
      ({ before }) => ready !== undefined && (before.selector ?? before.table) === ready,
    );
    const place = moved?.field === null && (moved.after.selector ?? moved.after.table);
    const body = typeof place === 'string' ? { ...proposal.definition, ready: place } : proposal.definition;
    const repaired = compileDefinition(body);
    const origin = { ...page, observedAt: new Date(page.observedAt) };
    const batch = extract(repaired, tree, origin);
    const tables = tablesOf({ columns: repaired.plan.columns, batches: [batch] });
    return {
      repairs: proposal.repairs,
      text: JSON.stringify(body),
      goodAt: good.startedAt,
      preview: tables.map((table) => ({ ...table, rows: table.rows.slice(0, PREVIEW_ROWS) })),
      rowCount: tables.reduce((sum, { rows }) => sum + rows.length, 0),
      complete: batch.complete,
    };
  },
};
