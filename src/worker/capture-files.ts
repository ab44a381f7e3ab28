// Many files into one stored run. Each is opened in its turn, so that one tree is in memory at a time.
import { type StoredStep, putRun } from '../store/runs/write.ts';
import type { RequestOf } from '../protocol/rpc.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import { readRunHeader } from '../store/runs/runs.ts';
import { onEvent, emit } from '../store/events.ts';
import { type FileInput, runOnFiles } from '../engine/run/run-on-files.ts';
import { serializeFile } from './serialize-document.ts';
import { unwrap } from '../model/result.ts';
import { gzipped } from '../store/snapshots.ts';
import { buildTree } from '../engine/tree/tree.ts';
import { unwatched } from '../engine/limits.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { write } from '../store/database.ts';
import { readersOf } from '../engine/bundle/redact/at-capture.ts';
import { forStorage } from './stitch.ts';

export async function captureFiles({
  runId,
  definition,
  files,
}: RequestOf<TopicCalls<'documents'>, 'captureFiles'>): Promise<void> {
  if (await readRunHeader(runId)) return;
  const stop = new AbortController();
  const unlisten = onEvent((event) => event.topic === 'stopFiles' && event.runId === runId && stop.abort());
  const stored = new Map<string, StoredStep>();
  const mayRead = readersOf([definitionOf(definition).body]);
  const inputs = files.map(({ name, url, content }): FileInput => ({
    name,
    url,
    async open() {
      const { snapshot, original, ...file } = await serializeFile({ url, ...unwrap(content) }, stop.signal);
      const whole = { ...file, tree: buildTree(snapshot) };
      const { tree, json, hash } = (await forStorage(whole.tree, mayRead)) ?? whole;
      stored.set(hash, { snapshot: await gzipped(json), original });
      return { tree, hash };
    },
  }));
  const onProgress = (done: number): void => emit({ topic: 'files', runId, done });
  const options = { guard: unwatched, signal: stop.signal, onProgress };
  const { batches, columns, traversal, coverage, verdict, complete } = await runOnFiles(
    definitionOf(definition),
    inputs,
    options,
  ).finally(unlisten);
  const about = { id: runId, name: definition.name, definition: definition.ref, columns, url: files[0]!.url };
  const steps = batches.map((batch) => ({ batch, ...stored.get(batch.sourceVersion) }));
  await write((transaction) =>
    putRun(transaction, { ...about, steps, outcome: { traversal, coverage, verdict, complete } }),
  );
  emit({ topic: 'runs', runId });
}
