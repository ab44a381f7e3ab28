// The engine's host in the extension. It uses no DOM, so it gives the same answers as the command.
import '../protocol/zod-setup.ts';
import { compileDefinition, parseDefinitionText } from '../engine/formats/compile.ts';
import { extract } from '../engine/plan/extract.ts';
import { buildTree, type Tree } from '../engine/tree/tree.ts';
import { dispatch, isEnvelope, type Handlers } from '../protocol/rpc.ts';
import type { EngineCalls } from '../protocol/engine.ts';
import { fail } from '../model/result.ts';
import { write } from '../store/database.ts';
import { readBatchInfo } from '../store/runs/runs.ts';
import { putSnapshot, readSnapshot } from '../store/snapshots.ts';
import { summarise } from '../model/compile-cache.ts';
import { compressLater, evaluate, firstShown } from './evaluate.ts';
import { historyHandlers } from './history.ts';
import type { WorkerAnswer } from '../protocol/engine.ts';
import { locate } from './locate.ts';
import { stitchFrames, serializeAndHash } from './stitch.ts';

// Authoring previews one snapshot at each keystroke, and a reader opens one value after another.
let opened: { hash: string; tree: Tree } | undefined;

async function storedTree(hash: string): Promise<Tree> {
  if (opened?.hash === hash) return opened.tree;
  const snapshot = await readSnapshot(hash);
  if (!snapshot) fail('snapshot_missing', 'The saved page is no longer stored.', 'Capture the page again.');
  return (opened = { hash, tree: buildTree(snapshot) }).tree;
}

// Loaded by the Worker that exports, and by no other.
const exporting = () => import('./exporting.ts');
const bundles = async () => (await import('./bundles.ts')).bundleHandlers;
const crawling = async () => (await import('./crawl-reading.ts')).crawlHandlers;
const authoring = async () => (await import('./authoring.ts')).authoringHandlers(storedTree);
const documents = async () => (await import('./documents.ts')).documentHandlers(storedTree);

const handlers: Handlers<EngineCalls> = {
  compile: ({ text, name, identity }) => summarise(text, name, identity),
  async find({ reading, selector }) {
    const stitched = await stitchFrames(reading);
    const element = firstShown(buildTree(stitched.snapshot), selector);
    return element ? stitched.framePosition(element.index) : null;
  },
  evaluate,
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
    await write((transaction) => putSnapshot(transaction, hash, json));
    compressLater(hash);
    opened = { hash, tree };
    return { snapshot: hash, url: tree.snapshot.url };
  },
  async preview({ text, snapshot }) {
    const definition = compileDefinition(parseDefinitionText(text));
    const tree = await storedTree(snapshot);
    return extract(definition, tree, {
      sourceId: definition.ref.parser_id,
      sourceVersion: snapshot,
      observedAt: new Date(),
    });
  },
  suggest: async (request) => (await authoring()).suggest(request, null),
  pickColumn: async (request) => (await authoring()).pickColumn(request, null),
  pickControl: async (request) => (await authoring()).pickControl(request, null),
  findOffers: async (request) => (await authoring()).findOffers(request, null),
  convertSitemap: async (request) => (await authoring()).convertSitemap(request, null),
  keepDocument: async (request) => (await documents()).keepDocument(request, null),
  tryDefinitions: async (request) => (await documents()).tryDefinitions(request, null),
  listTables: async (request) => (await documents()).listTables(request, null),
  listFiles: async (request) => (await documents()).listFiles(request, null),
  buildBundle: async (request) => (await bundles()).buildBundle(request, null),
  verifyBundle: async (request) => (await bundles()).verifyBundle(request, null),
  readStage: async (request) => (await crawling()).readStage(request, null),
  findControl: async (request) => (await crawling()).findControl(request, null),
  findList: async (request) => (await crawling()).findList(request, null),
  outcome: async (request) => (await exporting()).outcomeOf(request),
  buildExport: async (request) => (await exporting()).buildExport(request),
  ...historyHandlers,
};

addEventListener('message', async ({ data }: MessageEvent<unknown>) => {
  if (isEnvelope(data, 'engine'))
    postMessage({ answer: await dispatch(handlers, data, null) } satisfies WorkerAnswer);
});
