// The end of a command: every definition runs on the one snapshot, and all of it is stored or none.
import { matchesUrl } from '../engine/formats/match.ts';
import { isWall } from '../engine/history/wall.ts';
import type { Batch } from '../engine/plan/batch.ts';
import { extract } from '../engine/plan/extract.ts';
import { rowsDigest } from '../engine/run/join.ts';
import { ONE_PAGE, type Issue } from '../engine/run/run.ts';
import { compileCss } from '../engine/select/css.ts';
import { isHidden, type ElementNode, type Tree } from '../engine/tree/tree.ts';
import {
  missingDefinition,
  otherPage,
  SIGN_IN_NEEDED,
  type Capture,
  type CommandResult,
  type ParserRequest,
} from '../protocol/command.ts';
import type { Evaluation, ParserJob } from '../protocol/engine.ts';
import type { PageState } from '../protocol/page.ts';
import { attempt, fail, ProblemError, unwrap, type Result } from '../model/result.ts';
import { appendBatch, type Addition } from '../store/runs/append.ts';
import { emit } from '../store/events.ts';
import { hasNoRecords } from '../store/runs/chunks.ts';
import { write, type Transaction } from '../store/database.ts';
import { isJoined, joinToRun } from '../store/runs/joins.ts';
import { putReceipt } from '../store/receipts.ts';
import type { RunHeader } from '../model/run-header.ts';
import { driftOf } from '../model/run-history.ts';
import { compressSnapshot } from '../store/snapshots.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { serializeAndHash } from './stitch.ts';

/** Long enough for the rows to be on show before a core is spent on compression. */
const COMPRESS_AFTER_MS = 1000;

type Stored = Result<RunHeader>;

export function firstShown(tree: Tree, selector: string): ElementNode | undefined {
  const query = compileCss(selector);
  const first = query.first(tree);
  return first && isHidden(first) ? query.all(tree).find((element) => !isHidden(element)) : first;
}

const expects = ({ definition }: ParserJob, url: string): boolean =>
  !!definition && matchesUrl(definition.match.urls, url);

/** What may be missing because the page was read too early. A `ready` element vouches for a restless or polling page. */
function earlyReading(
  ready: string | undefined,
  isReady: boolean,
  standing: PageState,
  url: string,
): Issue[] {
  const failure = (code: string, message: string): Issue[] => [{ code, message, url }];
  if (!isReady)
    return failure('not_ready', `The page never showed "${ready}". Check that you are signed in.`);
  if (standing === 'no_effect')
    return failure(
      'no_effect',
      'The last step changed nothing, so these may be the rows from before it. Reload the page, and capture it again.',
    );
  if (standing === 'loading' || (standing === 'polling' && !ready))
    return failure('unsettled', 'The page was still loading. Capture it again when it is done.');
  if (standing === 'settled' || ready) return [];
  return failure(
    'unsettled',
    'The page kept changing. If it always does, give the definition a "ready" selector.',
  );
}

const hasRows = (batch: Batch): boolean =>
  (hasNoRecords(batch.columns) ? batch.facts : batch.records).length > 0;

async function store(
  transaction: Transaction,
  { append }: ParserRequest,
  addition: Addition,
): Promise<Stored> {
  if (!append) return { ok: true, value: await appendBatch(transaction, addition) };
  const [run, joined] = await Promise.all([
    transaction.get<RunHeader>(['run', append.runId]),
    isJoined(transaction, append.runId),
  ]);
  if (run && (!joined || run.definition.hash !== addition.batch.definition.hash)) {
    const message = 'That run was made by another definition, or as a single capture.';
    return { ok: false, problem: { code: 'wrong_run', message, nextStep: 'Start a new run.' } };
  }
  const batch = await joinToRun(transaction, append.runId, addition.batch, append.join);
  if (run && append.join === 'visit' && !hasRows(batch)) return { ok: true, value: run };
  return { ok: true, value: await appendBatch(transaction, { ...addition, batch, join: append.join }) };
}

function captureOf({ engine, parser_id, version }: ParserRequest, stored: Stored): Capture {
  if (!stored.ok) return { engine, parser_id, version, ...stored };
  const { id: runId, complete } = stored.value;
  const drift = driftOf(stored.value);
  return { engine, parser_id, version, ok: true, runId, complete, ...(drift.length > 0 && { drift }) };
}

export async function evaluate(evaluation: Evaluation): Promise<CommandResult | 'not_ready'> {
  const { commandId, fingerprint, reading, jobs, standing, canWait, before } = evaluation;
  const { tree, json, hash } = await serializeAndHash(reading);
  const { url } = tree.snapshot;
  const isReady = jobs.map(({ definition }) => !definition?.ready || !!firstShown(tree, definition.ready));
  if (canWait && jobs.some((job, index) => !isReady[index] && expects(job, url))) return 'not_ready';

  const earlierTree = before && (await serializeAndHash(before)).tree;
  const origin = { sourceVersion: hash, observedAt: new Date() };
  const prepare = (job: ParserJob, index: number): Addition => {
    const { request, definition } = job;
    if (!definition) throw new ProblemError(missingDefinition(request));
    if (!expects(job, url)) throw new ProblemError(otherPage(definition.name, url));
    if (request.unattended && isWall(definitionOf(definition), tree))
      fail(SIGN_IN_NEEDED, 'The site asks you to sign in.', 'Sign in, and try again.');
    const browsed = request.append?.join === 'visit';
    const read = (page: Tree): Batch =>
      extract(definitionOf(definition), page, { ...origin, sourceId: request.parser_id, browsed });
    const batch = read(tree);
    if (browsed && !hasRows(batch))
      fail('no_rows', `This page has no rows for "${definition.name}".`, 'Open a page that lists them.');
    // While the rows are those from before the action, the open request may be the one that brings the new.
    const mayBeOld = earlierTree && rowsDigest(read(earlierTree)) === rowsDigest(batch);
    const failures = earlyReading(definition.ready, isReady[index]!, mayBeOld ? 'loading' : standing, url);
    const stop = request.append ? 'The pages that were opened were read.' : ONE_PAGE.stop;
    const runId = request.append?.runId ?? crypto.randomUUID();
    return { runId, name: definition.name, batch, snapshot: json, traversal: { stop, failures } };
  };
  const additions = await Promise.all(jobs.map((job, index) => attempt(() => prepare(job, index))));

  const result = await write(async (transaction) => {
    // A service worker that was killed while this ran sends the evaluation again.
    const earlier = await putReceipt(transaction, commandId, fingerprint);
    if (earlier) return earlier;
    const captures: [string, Capture][] = [];
    for (const [index, { request }] of jobs.entries()) {
      const addition = additions[index]!;
      const stored = addition.ok ? await store(transaction, request, addition.value) : addition;
      captures.push([request.output_key, captureOf(request, stored)]);
    }
    const value = {
      id: commandId,
      url,
      settled: standing === 'settled',
      _capture: Object.fromEntries(captures),
    };
    return (await putReceipt(transaction, commandId, fingerprint, { ok: true, value }))!;
  });
  for (const addition of additions) if (addition.ok) emit({ topic: 'runs', runId: addition.value.runId });
  compressLater(hash);
  return unwrap(result);
}

export function compressLater(hash: string): void {
  // If this fails or is cut off, the snapshot is whole all the same, and the next sweep compresses it.
  setTimeout(() => void attempt(() => compressSnapshot(hash)), COMPRESS_AFTER_MS);
}
