// How the extension's own pages ask the service worker. They read stored data straight from `store/`.
import browser from 'webextension-polyfill';
import type { Evidence } from '../engine/plan/batch.ts';
import type { Problem, Result } from '../model/result.ts';
import type { PanelCalls } from './calls/panel.ts';
import { answerWithin, resend, type AnswerOf, type Envelope, type RequestOf } from './rpc.ts';
import { MANY_FILES_MS } from './documents.ts';

export type TabState =
  /** `tab` lasts until the tab leaves the site; `site` is a granted host permission. */
  | { access: 'tab' | 'site'; url: string; title: string; sitePattern: string }
  /** `none` is mended by a click on the toolbar button; `protected` cannot be. */
  | { access: 'none' | 'protected'; problem: Problem };

export interface EvidenceRequest {
  runId: string;
  /** The cell's `batch`. */
  batch: number;
  evidences: Evidence[];
  /** The evidence of the row's other cells from that batch. It tells the row from one that took its place. */
  context: Evidence[];
}

/** The service worker holds each call to its own limit. This one is for a service worker that hangs. */
const DEADLINE_MS = 2 * MANY_FILES_MS;
const SENDS = 3;

export function callBackground<Name extends keyof PanelCalls>(
  name: Name,
  request: RequestOf<PanelCalls, Name>,
): Promise<Result<AnswerOf<PanelCalls, Name>>> {
  const envelope: Envelope = { channel: 'panel', name, request };
  return resend(() => answerWithin(DEADLINE_MS, browser.runtime.sendMessage(envelope)), SENDS);
}
