import { unwrap, type Result } from '../model/result.ts';
import { PANEL_CALLS, type BackgroundCalls } from '../protocol/calls/panel.ts';
import { checked, findCall } from '../protocol/calls/table.ts';
import { answerWithin, dispatch, type Envelope, type Handlers } from '../protocol/rpc.ts';
import type { RecorderCalls } from '../protocol/page.ts';
import { definitions } from '../store/definitions/definitions.ts';
import { describeTab, requireAccess } from './tabs/access.ts';
import { authoringHandlers } from './authoring/authoring.ts';
import { appHandlers } from './clients/bridge.ts';
import { keptAwake } from './awake.ts';
import { runCommand } from './jobs/commands.ts';
import { readAhead } from './jobs/read-ahead.ts';
import { captureCommand } from '../protocol/command.ts';
import { documentHandlers } from './documents.ts';
import { crawlHandlers } from './jobs/crawls.ts';
import { callEngine } from './engine.ts';
import { clearEvidence, showEvidence } from './evidence.ts';
import { isRelayed, relay } from './relay.ts';
import { deleteSchedule, dismissNews, runScheduleNow, saveSchedule } from './schedules/schedules.ts';
import { readTab } from './tabs/pages.ts';
import {
  captureIfRecording,
  keepReading,
  startRecording,
  stopRecording,
  keepStep,
  keepWrite,
  noteRead,
} from './jobs/recording.ts';
import { withLease, noteUserActed } from './tabs/step.ts';

const panelHandlers: Handlers<BackgroundCalls> = {
  ...appHandlers,
  ...authoringHandlers,
  ...documentHandlers,
  ...crawlHandlers,
  describeTab: ({ tabId }) => describeTab(tabId),
  importDefinition: async (request) => definitions.register(await callEngine('compile', request)),
  archiveDefinition: (identity) => definitions.archive(identity),
  runCommand,
  readAhead: ({ tabId, definition }) => readAhead(captureCommand(tabId, definition)),
  startRecording: ({ tabId, definition }) => startRecording(tabId, definition),
  stopRecording,
  showEvidence: ({ activate = false, ...request }) => showEvidence(request, activate),
  clearEvidence,
  async takeSnapshot({ tabId }) {
    await requireAccess(tabId);
    return callEngine('keepSnapshot', { reading: await withLease(tabId, () => readTab(tabId)) });
  },
  saveSchedule,
  deleteSchedule: ({ id }) => deleteSchedule(id),
  runScheduleNow: ({ id }) => runScheduleNow(id),
  dismissNews: ({ id }) => dismissNews(id),
};

export function answerPanel(envelope: Envelope): Promise<Result<unknown>> {
  if (isRelayed(envelope)) return keptAwake(() => relay(envelope));
  const answer = keptAwake(async () =>
    unwrap(await dispatch(panelHandlers, checked(PANEL_CALLS, envelope), null)),
  );
  const call = findCall(PANEL_CALLS, envelope.name);
  return call ? answerWithin(call.limitMs, answer) : answer;
}

/** A content script may only report on its own tab, and a snapshot that it sends is taken only while that tab is being recorded. */
export const recorderHandlers: Handlers<
  RecorderCalls,
  { tab?: { id?: number }; frameId?: number; url?: string }
> = {
  userStepped: (step, { tab, url }) => keepStep(tab?.id, url, step),
  pageWrote: (_, { tab }) => keepWrite(tab?.id),
  pageRead: (_, { tab }) => noteRead(tab?.id),
  userActed: (_, { tab }) => captureIfRecording(tab?.id),
  userInterfered: (_, { tab }) => noteUserActed(tab!.id!),
  keepReading: (reading, { tab, frameId, url }) =>
    frameId === 0 ? keepReading(tab?.id, url, reading) : undefined,
};
