// Definitions run on saved pages: for new runs, and to try a version.
import { correctWords } from '../engine/documents/pdf/correct.ts';
import { compileDefinition, parseDefinitionText } from '../engine/formats/compile.ts';
import type { FactpinDefinition } from '../engine/formats/factpin/schema.ts';
import { canonicalJson, hashOf, sha256 } from '../engine/hash.ts';
import { reextract, type EarlierRun } from '../engine/history/reextract.ts';
import { versionDifference } from '../engine/history/trial.ts';
import { fitToPages, settle } from '../engine/infer/settle/settle.ts';
import { buildTree } from '../engine/tree/tree.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { Trial } from '../protocol/history.ts';
import { fail } from '../model/result.ts';
import { readSavedPages } from '../store/retention.ts';
import { putCorrected } from '../store/runs/corrections.ts';
import { setSettled } from '../store/runs/crawls.ts';
import { listRuns, readRunHeader } from '../store/runs/runs.ts';
import { type RunHeader } from '../model/run-header.ts';
import { sourceRunId, captures, runsOf } from '../model/run-history.ts';
import { readOriginal } from '../store/snapshots.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { storedHeader, runAsRead, storedTree } from './stored.ts';
import { write } from '../store/database.ts';
import { emit } from '../store/events.ts';
import { putRun } from '../store/runs/write.ts';

const TRIED_RUNS = 3;
/** Once this many pages have been tried, older runs are left out. */
const TRIED_PAGES = 50;

async function savedOf({ id, join }: RunHeader): Promise<EarlierRun> {
  const { batches, traversal, definition } = await runAsRead(id);
  return {
    batches: batches.map(({ sourceVersion, observedAt }) => ({ sourceVersion, observedAt })),
    definition,
    traversal,
    join,
    treeOf: storedTree,
  };
}

/** A run that was made again has only the pages that its definition wanted. The capture has them all. */
async function sourceOf(run: RunHeader): Promise<RunHeader> {
  return (await readRunHeader(sourceRunId(run))) ?? run;
}

export const reextractHandlers: Handlers<TopicCalls<'reextract'>> = {
  async runAgain({ runId: oldId, definition, isCapture }) {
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
      await putRun(transaction, {
        ...about,
        againOf: isCapture ? undefined : sourceRunId(old),
        steps,
        outcome,
      });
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
    const snapshot = correctWords((await storedTree(before)).snapshot, correction, new Date());
    const json = new Blob([JSON.stringify(snapshot)]);
    const hash = await hashOf(await json.bytes());
    const again = await reextract(definitionOf(definition), {
      ...saved,
      batches: saved.batches.map((each) =>
        each.sourceVersion === before ? { ...each, sourceVersion: hash } : each,
      ),
      treeOf: async (version) => (version === hash ? buildTree(snapshot) : storedTree(version)),
    });
    await putCorrected(runId, again, { before, hash, json, original: await readOriginal(before) });
  },
  async fitDefinition({ runId, text, isFirstRun }) {
    const definition = JSON.parse(text) as FactpinDefinition;
    const fitted = await (isFirstRun ? settle : fitToPages)(definition, {
      run: await runAsRead(runId),
      treeOf: ({ sourceVersion }) => storedTree(sourceVersion),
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
};
