// The Worker's part in a crawl: everything that runs a definition's selectors and patterns.
import { usableControl } from '../engine/signs/controls.ts';
import type { Source } from '../engine/job/host.ts';
import { crawlPlanOf, readPage } from '../engine/run/read-page.ts';
import { compileCss } from '../engine/select/css.ts';
import { resolvePath } from '../engine/tree/path.ts';
import { buildTree, closest, contains, type Tree, type TreeNode } from '../engine/tree/tree.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { CrawlEngineCalls } from '../protocol/crawl.ts';
import type { TabSnapshot } from '../protocol/engine.ts';
import type { DefinitionSummary } from '../model/registry.ts';
import { gzipped } from '../store/snapshots.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { serializeDocument } from './documents.ts';
import { firstShown } from './evaluate.ts';
import { stitchFrames, serializeAndHash } from './stitch.ts';

async function seal(
  source: Source<TabSnapshot>,
): Promise<{ tree: Tree; json: Blob; hash: string; original?: Blob }> {
  if ('shot' in source) return serializeAndHash(source.shot);
  const { snapshot, ...sealed } = await serializeDocument(source.document);
  return { ...sealed, tree: buildTree(snapshot) };
}

/** The innermost element around the evidence of the first row and of the last. */
function listOf(tree: Tree, summary: DefinitionSummary): TreeNode | undefined {
  const definition = definitionOf(summary);
  const origin = { sourceId: '', sourceVersion: '', observedAt: new Date() };
  const { facts, records } = readPage(definition, crawlPlanOf(definition).start, tree, origin).batch;
  const rows = new Set(records.filter(({ name }) => name === records[0]!.name).map(({ id }) => id));
  const cited = facts.filter(
    ({ groupKey = '', evidence }) => rows.has(groupKey) && evidence.location?.nodePath,
  );
  const [first, last] = [cited[0], cited.at(-1)].map(
    (fact) => fact && resolvePath(tree, fact.evidence.location!.nodePath!)?.node,
  );
  // With no row to go by, the page as a whole is scrolled.
  if (!first || !last) return compileCss('body').first(tree) ?? tree.root;
  return closest(first, (element) => contains(element, last));
}

export const crawlHandlers: Handlers<CrawlEngineCalls> = {
  async readStage({ definition, stage, source }) {
    const document = 'document' in source ? source.document : undefined;
    const { tree, json, hash, original } = await seal(source);
    const origin = { sourceId: definition.ref.parser_id, sourceVersion: hash, observedAt: new Date() };
    const reading = readPage(definitionOf(definition), stage, tree, origin, document);
    return { reading, snapshot: await gzipped(json), original };
  },
  async findControl({ reading, selector }) {
    const stitched = await stitchFrames(reading);
    const control = usableControl(buildTree(stitched.snapshot), selector);
    return control ? stitched.framePosition(control.index) : null;
  },
  async findList({ reading, definition, selector }) {
    const stitched = await stitchFrames(reading);
    const tree = buildTree(stitched.snapshot);
    const list = selector === undefined ? listOf(tree, definition) : firstShown(tree, selector);
    return list ? stitched.framePosition(list.index) : null;
  },
};
