import type { Handlers } from '../protocol/rpc.ts';
import type { RecorderCalls } from '../protocol/page.ts';
import type { PanelCalls } from '../protocol/panel.ts';
import { definitions } from '../store/definitions/definitions.ts';
import { describeTab, requireAccess } from './tabs/access.ts';
import { authoringHandlers } from './authoring/authoring.ts';
import { appHandlers } from './clients/bridge.ts';
import { bundleHandlers, definitionOfRun, EXPORT_MS } from './bundles.ts';
import { runCommand, withLease } from './jobs/commands.ts';
import { documentHandlers } from './documents.ts';
import { crawlHandlers } from './jobs/crawls.ts';
import { callEngine } from './engine.ts';
import { clearEvidence, showEvidence } from './evidence.ts';
import { historyHandlers } from './history.ts';
import { readTab } from './tabs/pages.ts';
import { captureIfRecording, keepReading, startRecording, stopRecording } from './jobs/recording.ts';

export const panelHandlers: Handlers<PanelCalls> = {
  ...appHandlers,
  ...authoringHandlers,
  ...bundleHandlers,
  ...documentHandlers,
  ...crawlHandlers,
  describeTab: ({ tabId }) => describeTab(tabId),
  importDefinition: async (request) => definitions.register(await callEngine('compile', request)),
  archiveDefinition: (identity) => definitions.archive(identity),
  runCommand,
  startRecording: ({ tabId, definition }) => startRecording(tabId, definition),
  stopRecording,
  showEvidence: ({ activate = false, ...request }) => showEvidence(request, activate),
  clearEvidence,
  async buildExport(request) {
    const definition = await definitionOfRun(request.runId);
    return callEngine('buildExport', { ...request, definition }, EXPORT_MS);
  },
  async takeSnapshot({ tabId }) {
    await requireAccess(tabId);
    return callEngine('keepSnapshot', { reading: await withLease(tabId, () => readTab(tabId)) });
  },
  preview: (request) => callEngine('preview', request),
  ...historyHandlers,
};

/** A content script is heard only about its own tab, and only while that is being recorded. */
export const recorderHandlers: Handlers<
  RecorderCalls,
  { tab?: { id?: number }; frameId?: number; url?: string }
> = {
  userActed: (_, { tab }) => captureIfRecording(tab?.id),
  keepReading: (reading, { tab, frameId, url }) =>
    frameId === 0 ? keepReading(tab?.id, url, reading) : undefined,
};
