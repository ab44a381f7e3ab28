import { LIMITS } from '../engine/limits.ts';
import type { BundleCalls } from '../protocol/bundles.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { fail } from '../model/result.ts';
import { definitions } from '../store/definitions/definitions.ts';
import type { DefinitionRecord } from '../model/registry.ts';
import { readRunHeader } from '../store/runs/runs.ts';
import { callEngine } from './engine.ts';

export const EXPORT_MS = 480_000;
/** Several times what a sound bundle needs. A runaway pattern in a small one is still ended soon. */
const VERIFY_MS_PER_MB = 20_000;

/** A restored run may name a version that means another definition here. */
export async function definitionOfRun(runId: string): Promise<DefinitionRecord | undefined> {
  const run =
    (await readRunHeader(runId)) ?? fail('run_missing', 'This run was deleted.', 'Capture the page again.');
  const definition = await definitions.get(run.definition);
  return definition?.ref.hash === run.definition.hash ? definition : undefined;
}

export const bundleHandlers: Handlers<BundleCalls> = {
  async buildBundle(request) {
    const definition =
      (await definitionOfRun(request.runId)) ??
      fail(
        'parser_definition_missing',
        'The definition that made this run is not stored here.',
        'Capture the page again.',
      );
    return callEngine('buildBundle', { ...request, definition }, EXPORT_MS);
  },
  verifyBundle({ file }) {
    const limitMs = LIMITS.evaluationMs + Math.floor(file.size / 1e6) * VERIFY_MS_PER_MB;
    return callEngine('verifyBundle', { file }, Math.min(limitMs, EXPORT_MS));
  },
};
