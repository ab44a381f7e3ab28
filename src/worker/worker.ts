// The engine's host in the extension. It uses no DOM, so it gives the same answers as the command.
import '../protocol/zod-setup.ts';
import { buildTree, type Tree } from '../engine/tree/tree.ts';
import { dispatch, isEnvelope, type Envelope, type Handlers } from '../protocol/rpc.ts';
import { WORKER_TOPICS, type Topic, type TopicCalls } from '../protocol/calls/worker.ts';
import { attempt, fail, unwrap } from '../model/result.ts';
import { readBatchInfo } from '../store/runs/runs.ts';
import { readSnapshot } from '../store/snapshots.ts';
import { keepUnsaved } from '../store/unsaved.ts';
import { summarise } from '../model/compile-cache.ts';
import type { WorkerAnswer } from '../protocol/engine.ts';
import { locate } from './locate.ts';
import { previewHandlers } from './preview.ts';
import { stitchFrames, serializeAndHash } from './stitch.ts';
import { firstShown } from '../engine/select/css.ts';

// Authoring previews one snapshot at each keystroke, and a reader opens one value after another.
let opened: { hash: string; tree: Tree } | undefined;

async function storedTree(hash: string): Promise<Tree> {
  if (opened?.hash === hash) return opened.tree;
  const snapshot = await readSnapshot(hash);
  if (!snapshot) fail('snapshot_missing', 'The saved page is no longer stored.', 'Capture the page again.');
  return (opened = { hash, tree: buildTree(snapshot) }).tree;
}

const snapshotHandlers: Handlers<TopicCalls<'snapshots'>> = {
  compile: ({ text, name, identity }) => summarise(text, name, identity),
  async find({ reading, selector }) {
    const stitched = await stitchFrames(reading);
    const element = firstShown(buildTree(stitched.snapshot), selector);
    return element ? stitched.framePosition(element.index) : null;
  },
  async locate({ reading, runId, batch, evidences, context }) {
    const saved = await storedTree((await readBatchInfo(runId, batch))?.sourceVersion ?? '');
    const stitched = await stitchFrames(reading);
    const marks = locate(saved, buildTree(stitched.snapshot), evidences, context);
    const placed = marks.map((mark) => ({ ...mark, ...stitched.framePosition(mark.position) }));
    const { frame } = placed[0]!;
    return { frame, marks: placed.filter((mark) => mark.frame === frame) };
  },
  async keepSnapshot({ reading }) {
    const { tree, json, hash } = await serializeAndHash(reading);
    await keepUnsaved(hash, { json });
    opened = { hash, tree };
    return { snapshot: hash, url: tree.snapshot.url };
  },
};

const previews = previewHandlers(storedTree);

/** Each Worker loads only the code of the topics that it is asked about. */
const topics: { [Name in Topic]: () => Promise<Handlers<TopicCalls<Name>>> } = {
  snapshots: async () => snapshotHandlers,
  previews: async () => previews,
  authoring: async () => (await import('./authoring.ts')).authoringHandlers(storedTree),
  documents: async () => (await import('./documents.ts')).documentHandlers(storedTree),
  exporting: async () => (await import('./exporting.ts')).exportHandlers,
  bundles: async () => (await import('./bundles.ts')).bundleHandlers,
  runQueries: async () => (await import('./run-queries.ts')).runQueryHandlers,
  repair: async () => (await import('./repair.ts')).repairHandlers,
  allRows: async () => (await import('./all-rows.ts')).allRowsHandlers,
  reextract: async () => (await import('./reextract.ts')).reextractHandlers,
};

async function answer(envelope: Envelope): Promise<unknown> {
  const topic = (Object.keys(topics) as Topic[]).find((each) => envelope.name in WORKER_TOPICS[each]);
  const handlers: object = (topic && (await topics[topic]())) ?? {};
  return unwrap(await dispatch(handlers, envelope, null));
}

addEventListener('message', async ({ data }: MessageEvent<unknown>) => {
  if (isEnvelope(data, 'engine'))
    postMessage({ answer: await attempt(() => answer(data)) } satisfies WorkerAnswer);
});
