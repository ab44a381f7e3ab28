// The history calls, which the service worker only passes on, with the definitions that the Worker cannot read.
import type { Identity } from '../engine/plan/batch.ts';
import type { AnswerOf, Handlers, RequestOf } from '../protocol/rpc.ts';
import { missingDefinition } from '../protocol/command.ts';
import type { EngineCalls } from '../protocol/engine.ts';
import { HISTORY_LIMITS_MS, type HistoryCalls } from '../protocol/history.ts';
import { fail, ProblemError } from '../model/result.ts';
import { definitions } from '../store/definitions/definitions.ts';
import type { DefinitionRecord } from '../model/registry.ts';
import { readRunHeader } from '../store/runs/runs.ts';
import { callEngine } from './engine.ts';
import { latestVersion } from './schedules/scheduled-run.ts';
import { deleteSchedule, dismissNews, runScheduleNow, saveSchedule } from './schedules/schedules.ts';

function pass<Name extends keyof typeof HISTORY_LIMITS_MS>(
  name: Name,
  request: RequestOf<EngineCalls, Name>,
): Promise<AnswerOf<EngineCalls, Name>> {
  return callEngine(name, request, HISTORY_LIMITS_MS[name]);
}

async function registered(identity: Identity): Promise<DefinitionRecord> {
  const record = await definitions.get(identity);
  if (!record) throw new ProblemError(missingDefinition(identity));
  return record;
}

export const historyHandlers: Handlers<HistoryCalls> = {
  findRows: (request) => pass('findRows', request),
  compareRuns: (request) => pass('compareRuns', request),
  exportChanges: (request) => pass('exportChanges', request),
  followField: (request) => pass('followField', request),
  runAgain: async ({ runId, definition }) =>
    pass('runAgain', { runId, definition: await registered(definition) }),
  tryVersion: async ({ text, against }) => pass('tryVersion', { text, against: await registered(against) }),
  async proposeRepair({ runId }) {
    const run = (await readRunHeader(runId)) ?? fail('run_missing', 'This run was deleted.', '');
    // A repair of the run's own version would undo what was edited since.
    return pass('proposeRepair', { runId, definition: await latestVersion(run.definition) });
  },
  saveSchedule,
  deleteSchedule: ({ id }) => deleteSchedule(id),
  runScheduleNow: ({ id }) => runScheduleNow(id),
  dismissNews: ({ id }) => dismissNews(id),
};
