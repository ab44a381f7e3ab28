// Passes the panel's calls that need no tab on to a Worker, with the definitions that a Worker cannot read.
import type { Identity } from '../engine/plan/batch.ts';
import type { DefinitionRecord } from '../model/registry.ts';
import { fail, refusalOf } from '../model/result.ts';
import type { PanelCalls } from '../protocol/calls/panel.ts';
import { checked, findCall, type Added, type Having, type WorkerCall } from '../protocol/calls/table.ts';
import { WORKER_CALLS, type RelayedTable } from '../protocol/calls/worker.ts';
import { missingDefinition } from '../protocol/command.ts';
import type { Envelope, RequestOf } from '../protocol/rpc.ts';
import { definitions } from '../store/definitions/definitions.ts';
import { readRunHeader } from '../store/runs/runs.ts';
import { callEngine } from './engine.ts';
import { readDisplaced } from '../store/definitions/displaced.ts';

async function registered(identity: Identity): Promise<DefinitionRecord> {
  const record = await definitions.get(identity);
  if (!record) throw refusalOf(missingDefinition(identity));
  return record;
}

/** A restored run may name a version that means another definition here. */
async function definitionOfRun(runId: string): Promise<DefinitionRecord | undefined> {
  const run =
    (await readRunHeader(runId)) ?? fail('run_missing', 'This run was deleted.', 'Capture the page again.');
  const definition = await definitions.get(run.definition);
  return definition?.ref.hash === run.definition.hash ? definition : readDisplaced(run.definition.hash);
}

const withOwnDefinition = async ({
  runId,
}: {
  runId: string;
}): Promise<{ definition: DefinitionRecord }> => ({
  definition:
    (await definitionOfRun(runId)) ??
    fail(
      'parser_definition_missing',
      'The definition that made this run is not stored here.',
      'Capture the page again.',
    ),
});

type Additions = {
  [Name in keyof Having<RelayedTable, 'adds'>]: (
    request: RequestOf<PanelCalls, Name>,
  ) => Promise<Added<RelayedTable[Name]>>;
};

const additions: Additions = {
  buildExport: async ({ runId }) => ({ definition: await definitionOfRun(runId) }),
  buildBundle: withOwnDefinition,
  correctWords: withOwnDefinition,
  runAgain: async ({ definition }) => ({ definition: await registered(definition) }),
  tryVersion: async ({ against }) => ({ against: await registered(against) }),
};

export function isRelayed({ name }: Envelope): boolean {
  return findCall<WorkerCall>(WORKER_CALLS, name)?.relayed === true;
}

export async function relay(envelope: Envelope): Promise<unknown> {
  const { name, request } = checked(WORKER_CALLS, envelope);
  const added = await findCall<(request: never) => Promise<object>>(additions, name)?.(request as never);
  return callEngine(name as keyof RelayedTable, { ...(request as object), ...added } as never);
}
