// The files of a bundle, checked before they are trusted. Anybody may have written them.
import { z } from 'zod';
import { check, isObject } from '../schema.ts';
import type { Batch } from '../plan/batch.ts';
import { readBatch, readRun } from '../run/read.ts';
import { decideVerdict } from '../run/verdict.ts';
import { messageOf, Refusal } from '../refusal.ts';
import { BUNDLE_VERSION, manifestSchema, type Manifest, type RunHead } from './format.ts';
import type { Issue } from '../run/run.ts';

const count = z.int().min(0);

/** What a bundle relies on beyond what any reader of a run does. */
const detailsSchema = z.object({
  complete: z.boolean(),
  verdict: z.object({ result: z.string() }).optional(),
  traversal: z.object({
    inputs: z
      .array(z.object({ params: z.record(z.string(), z.string()), batch: count.optional() }))
      .optional(),
    report: z
      .object({
        pages: z.array(
          z.object({
            visit: count,
            from: count.nullable(),
            stage: z.string(),
            url: z.string(),
            step: count,
            batch: count.optional(),
          }),
        ),
        readingOrder: z.undefined().optional(),
      })
      .optional(),
  }),
  coverage: z.object({ failures: z.array(z.object({ message: z.string(), url: z.string() })).optional() }),
});

export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal('bad_json', `It is not valid JSON. ${messageOf(error)}`);
  }
}

export function checkManifest(json: unknown): Manifest {
  const version = isObject(json) ? json.bundleVersion : undefined;
  if (version === undefined)
    throw new Refusal(
      'not_a_bundle',
      'This is not the manifest of an evidence bundle. Choose a zip that Factpin made.',
    );
  if (version !== 1 && version !== BUNDLE_VERSION)
    throw new Refusal(
      'bad_bundle',
      `Only bundles up to version ${BUNDLE_VERSION} can be checked. Update Factpin.`,
    );
  const manifest = check(manifestSchema, json, 'bad_bundle');
  if (manifest.bundleVersion > 1 && manifest.signsDigest === undefined)
    throw new Refusal('bad_bundle', 'It lacks "signsDigest". Ask for the bundle as it was made.');
  return manifest;
}

export function checkRunHead(json: unknown): RunHead {
  const { runVersion, definition, columns, traversal, coverage, verdict, complete } = readRun(
    isObject(json) ? { ...json, batches: [] } : json,
  );
  const said = check(detailsSchema, json, 'bad_bundle');
  const head = { runVersion, definition, columns, traversal, coverage };
  if ((said.complete && !complete) || (said.verdict?.result ?? verdict.result) !== verdict.result)
    throw new Refusal('bad_bundle', 'The run’s result does not follow from its own checks and issues.');
  // A run of version 1 has no verdict, and what made it incomplete may stand in its batches.
  const issues: Issue[] = [{ code: 'value_problems', message: 'The run has problems.', url: '' }];
  return { ...head, ...(complete && !said.complete ? decideVerdict({ issues }) : { verdict, complete }) };
}

/** The batch as it was written, since the reader mends and drops what a check must see. */
export function checkBatch(json: unknown): Batch {
  const { definition, url, columns, records } = readBatch(json);
  const batch = json as Batch;
  const isWhole =
    batch.resolutions && [...batch.facts, ...batch.resolutions].every(({ evidences }) => evidences);
  if (definition && url && columns && records && isWhole) return batch;
  throw new Refusal('bad_batch', 'It lacks a part that every batch of a bundle has.');
}
