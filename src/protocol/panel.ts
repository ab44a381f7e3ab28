// What the extension's own pages ask of the service worker. They read stored data straight from `store/`.
import browser from 'webextension-polyfill';
import type { Batch, Evidence, Identity } from '../engine/plan/batch.ts';
import type { DefinitionRecord } from '../model/registry.ts';
import { APP_DEADLINES_MS, type AppCalls } from './app.ts';
import { AUTHORING_DEADLINES_MS, type AuthoringCalls } from './authoring.ts';
import { BUNDLE_DEADLINES_MS, type BundleCalls } from './bundles.ts';
import { answerWithin, DISCONNECTED, type AnswerOf, type Envelope, type RequestOf } from './rpc.ts';
import type { Command, CommandResult } from './command.ts';
import { DOCUMENT_DEADLINES_MS, type DocumentCalls } from './documents.ts';
import { HISTORY_DEADLINES_MS, type HistoryCalls } from './history.ts';
import { CRAWL_DEADLINES_MS, type CrawlCalls } from './crawl.ts';
import type { Problem, Result } from '../model/result.ts';

export type TabState =
  /** `tab` lasts until the tab leaves the site; `site` is a granted host permission. */
  | { access: 'tab' | 'site'; url: string; title: string; sitePattern: string }
  /** `none` is mended by a click on the toolbar button; `protected` cannot be. */
  | { access: 'none' | 'protected'; problem: Problem };

export interface ExportRequest {
  runId: string;
  /** `json` is the format's own outcome, `run` the whole run; the others are formats of `exportRows`. */
  format: string;
  /** The table, for a format that holds only one. */
  records?: string;
}

export interface EvidenceRequest {
  runId: string;
  /** The cell's `batch`. */
  batch: number;
  evidences: Evidence[];
  /** The evidence of the row's other cells from that batch. It tells the row from one that took its place. */
  context: Evidence[];
}

export interface PanelCalls
  extends AppCalls, AuthoringCalls, BundleCalls, CrawlCalls, DocumentCalls, HistoryCalls {
  describeTab(request: { tabId: number }): TabState;
  /** Validates the text of a definition file and registers it. `name` serves where it names itself not. */
  importDefinition(request: { text: string; name?: string }): DefinitionRecord;
  archiveDefinition(request: Identity): void;
  runCommand(request: Command): CommandResult;
  /** Captures now and after each of the user's clicks, into one run. Ends any other recording. */
  startRecording(request: { tabId: number; definition: Identity }): { runId: string };
  stopRecording(request: object): void;
  /**
   * Lights the quote up in a tab that still shows the page, and brings that tab forward if `activate` is set.
   * Fails with `page_gone`, `page_changed` or `not_shown`: show the saved snapshot then.
   */
  showEvidence(request: EvidenceRequest & { activate?: boolean }): { tabId: number };
  clearEvidence(request: object): void;
  buildExport(request: ExportRequest): { blob: Blob; fileName: string };
  /** Stores a snapshot of the tab as it is, for authoring. It is kept for a day unless a run cites it. */
  takeSnapshot(request: { tabId: number }): { snapshot: string; url: string };
  /** Evaluates a definition, saved or not, on a stored snapshot. Nothing is stored. */
  preview(request: { text: string; snapshot: string }): Batch;
}

const DEADLINES_MS: Record<keyof PanelCalls, number> = {
  ...APP_DEADLINES_MS,
  ...AUTHORING_DEADLINES_MS,
  ...BUNDLE_DEADLINES_MS,
  ...DOCUMENT_DEADLINES_MS,
  ...CRAWL_DEADLINES_MS,
  describeTab: 10_000,
  importDefinition: 70_000,
  archiveDefinition: 10_000,
  runCommand: 600_000,
  startRecording: 120_000,
  stopRecording: 120_000,
  showEvidence: 70_000,
  clearEvidence: 10_000,
  buildExport: 600_000,
  takeSnapshot: 70_000,
  preview: 70_000,
  ...HISTORY_DEADLINES_MS,
};

const SENDS = 3;

/** Every call is safe to repeat, so one that the service worker's death cut off is sent again. */
export async function callBackground<Name extends keyof PanelCalls>(
  name: Name,
  request: RequestOf<PanelCalls, Name>,
): Promise<Result<AnswerOf<PanelCalls, Name>>> {
  const envelope: Envelope = { channel: 'panel', name, request };
  for (let sends = 1; ; sends++) {
    const sent = browser.runtime.sendMessage(envelope);
    const result = await answerWithin<AnswerOf<PanelCalls, Name>>(DEADLINES_MS[name], sent);
    if (result.ok || result.problem.code !== DISCONNECTED || sends === SENDS) return result;
  }
}
