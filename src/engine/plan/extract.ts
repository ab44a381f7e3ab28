import { Refusal } from '../refusal.ts';
import { requireKind } from '../tree/kind.ts';
import type { DocumentKind } from '../tree/snapshot.ts';
import { isHidden, type Tree } from '../tree/tree.ts';
import type { Batch, DefinitionRef } from './batch.ts';
import { planForData } from './data/read.ts';
import { evaluate } from './evaluate.ts';
import { Page } from './page.ts';
import { tokensOfPage } from './page-tokens.ts';
import type { Plan } from './plan.ts';
import { batchTime, completenessOf } from './resolution.ts';

export interface Origin {
  sourceId: string;
  /** The hash of the document; for a live page, of its snapshot. */
  sourceVersion: string;
  observedAt: Date;
  /** Reads values as the maker of a bundle of version 1 did, so that the bundle can be checked. */
  isVersion1?: boolean;
}

/** For a result that is looked at and never kept. Its time is fixed, and recent enough to read years of two digits. */
export const TRIAL: Origin = { sourceId: 'trial', sourceVersion: '', observedAt: new Date('2026-01-01') };

/** Pages hand their frames tokens in the query, and a batch is exported. A `data:` address is all content. */
export const withoutQuery = (url: string): string =>
  url.replace(/[?#;].*|(?<=^(?:data|javascript):).*/is, '');

/** A definition within its limits can still ask for more stack, or a longer text, than the runtime has. */
function withinRuntime<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const advice = 'Shorten the longest selector, chain of conditions or list of transforms.';
    throw new Refusal('limit', `Reading went past a limit of JavaScript (${error.message}). ${advice}`);
  }
}

type Extractable = { plan: Plan; ref: DefinitionRef; documentKind?: DocumentKind };

export const pageAt = (tree: Tree, { sourceId, observedAt, isVersion1 }: Origin): Page =>
  new Page(tree, sourceId, batchTime(observedAt), isVersion1);

/** Runs a definition on one snapshot. The batch says nothing of the rest of the list: that is for a run's verdict. */
export function extract(definition: Extractable, tree: Tree, origin: Origin): Batch {
  return extractPage(definition, pageAt(tree, origin), origin);
}

export function extractPage({ plan, ref, documentKind }: Extractable, page: Page, origin: Origin): Batch {
  const { tree } = page;
  requireKind(documentKind, tree.snapshot);
  const steps = tree.snapshot.data ? planForData(plan, tree.snapshot.data) : plan;
  const { facts, resolutions, records } = withinRuntime(() => evaluate(steps, page));
  const { complete, groupCompleteness } = completenessOf({ facts, resolutions });
  const unread = tree.snapshot.frames.filter(
    ({ read, position }) => !read && !isHidden(tree.nodes[position]!),
  );
  return {
    schemaVersion: 2,
    sourceId: origin.sourceId,
    sourceVersion: origin.sourceVersion,
    parserVersion: plan.parserVersion,
    observedAt: page.observedAt,
    complete,
    definition: ref,
    url: page.url,
    columns: plan.columns,
    records,
    facts,
    resolutions,
    groupCompleteness,
    ...(unread.length > 0 && { unreadFrames: unread.map((frame) => withoutQuery(frame.url)) }),
    ...tokensOfPage(tree, page.url, facts),
    configHash: ref.hash,
    registryFingerprint: plan.registryFingerprint,
    configSchemaVersion: plan.configSchemaVersion,
  };
}
