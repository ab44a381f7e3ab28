// What the extension's own pages ask of the service worker. They import only types from here, so they load no zod.
import { z } from 'zod';
import { DOCUMENT_KINDS } from '../../engine/tree/snapshot.ts';
import type { ImportNote } from '../../engine/formats/compat/sitemap/sitemap.ts';
import { PERIODS } from '../../engine/history/timetable.ts';
import type { PickedControl } from '../../engine/infer/pick/pick-control.ts';
import { text } from '../../engine/schema.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import type { RunHeader } from '../../model/run-header.ts';
import type { Guesses, PickedColumn } from '../authoring.ts';
import { NO_TAB, type CommandResult } from '../command.ts';
import { type OpenedDocument, MANY_FILES_MS } from '../documents.ts';
import type { EvidenceRequest, TabState } from '../panel.ts';
import { commandSchema, count, definitionId, earlierPage, identity, webAddress } from './schemas.ts';
import { typed, type CallsOf, type PanelTable, type SentCalls } from './table.ts';
import type { RelayedTable } from './worker.ts';
import type { RepairOutcome } from '../history.ts';

const nothing = z.object({});
const tab = z.object({ tabId: count });
const byId = z.object({ id: text });
const anyText = z.object({ text: z.string() });

const evidences = z.array(
  z.object({
    url: z.string(),
    observedAt: z.string(),
    wording: z.string(),
    location: z.object({ nodePath: z.string().optional(), offset: count.optional() }).optional(),
  }),
);

const evidenceRequest: z.ZodType<EvidenceRequest & { activate?: boolean }> = z.object({
  runId: text,
  batch: count,
  evidences,
  context: evidences,
  activate: z.boolean().optional(),
});

const TAB_CALLS = {
  describeTab: { request: tab, answer: typed<TabState>(), limitMs: 10_000 },
  runCommand: { request: commandSchema, answer: typed<CommandResult>(), limitMs: 600_000 },
  /** Reads the tab for a capture that may follow. It stores nothing, and does nothing to the page. */
  readAhead: { request: tab.extend({ definition: identity }), limitMs: 70_000 },
  /** Captures now and after each of the user's clicks, into one run. Ends any other recording. */
  startRecording: {
    request: tab.extend({ definition: identity }),
    answer: typed<{ runId: string }>(),
    limitMs: 120_000,
  },
  stopRecording: { request: nothing, limitMs: 120_000 },
  /** Stores a snapshot of the tab as it is, for authoring. It is kept for a day unless a run cites it. */
  takeSnapshot: { request: tab, answer: typed<{ snapshot: string; url: string }>(), limitMs: 70_000 },
  /**
   * Highlights the quote in a tab that still shows the page, and brings that tab forward if `activate` is set.
   * Fails with `page_gone`, `page_changed` or `not_shown`: show the saved snapshot then.
   */
  showEvidence: { request: evidenceRequest, answer: typed<{ tabId: number }>(), limitMs: 70_000 },
  clearEvidence: { request: nothing, limitMs: 10_000 },
} satisfies PanelTable;

const CRAWL_CALLS = {
  /** Answers as soon as the run is stored and under way. */
  startCrawl: {
    request: z.strictObject({
      runId: text.max(200),
      definition: identity,
      tabId: count.optional(),
      url: webAddress.optional(),
      delayMs: count.max(3_600_000).optional(),
      concurrency: count.min(1).max(16).optional(),
      waitMs: count.max(120_000).optional(),
    }),
    limitMs: 70_000,
  },
  steerCrawl: {
    request: z.strictObject({
      runId: text,
      move: z.enum(['pause', 'resume', 'skip', 'retry', 'stop']),
      allow: webAddress.optional(),
    }),
    limitMs: 120_000,
  },
  /** Answers when the run has ended or paused, or else after some minutes, with its header as it stands. */
  awaitCrawl: { request: z.object({ runId: text }), answer: typed<RunHeader>(), limitMs: 300_000 },
} satisfies PanelTable;

const LIBRARY_CALLS = {
  /** Validates the text of a definition file and registers it. `name` is used if the file has none. */
  importDefinition: {
    request: anyText.extend({ name: z.string().optional() }),
    answer: typed<DefinitionRecord>(),
    limitMs: 70_000,
  },
  archiveDefinition: { request: identity, limitMs: 10_000 },
} satisfies PanelTable;

const valueSource = {
  part: z.object({ text: z.string(), near: count }).optional(),
  attribute: text.optional(),
  pageLevel: z.boolean().optional(),
};

const AUTHORING_CALLS = {
  suggest: {
    request: tab.extend({ before: earlierPage.optional() }),
    answer: typed<Guesses>(),
    limitMs: 100_000,
  },
  /** Injects the script that the panel then connects to; see picker.ts. */
  injectAuthoring: { request: tab.extend({ script: z.enum(['picker', 'follower']) }), limitMs: 40_000 },
  /** Also outlines the column in the page. */
  pickColumn: {
    request: tab.extend({
      text,
      current: z
        .object({ before: text, examples: z.array(text), rejected: z.array(text), ...valueSource })
        .optional(),
      click: z
        .object({ node: text, as: z.enum(['example', 'column']).optional(), ...valueSource })
        .optional(),
    }),
    answer: typed<{ snapshot: string; column?: PickedColumn<string> }>(),
    limitMs: 100_000,
  },
  pickControl: {
    request: tab.extend({ mark: text, purpose: z.enum(['step', 'next', 'more', 'count', 'each']) }),
    answer: typed<PickedControl>(),
    limitMs: 100_000,
  },
  /** Fails as saving would for a fault in the text. */
  checkDefinition: { request: anyText, limitMs: 70_000 },
  /** Runs an unsaved definition on the page as it is, or on a stored snapshot, by a command with this id. */
  captureDraft: {
    request: z.object({ id: text.max(200), tabId: z.int().min(NO_TAB), snapshot: text.optional(), text }),
    answer: typed<{ runId: string; complete: boolean }>(),
    limitMs: 600_000,
  },
  /** Starts the whole list of an unsaved definition from this tab or its own `url`, as `startCrawl` does for a saved one. */
  crawlDraft: { request: tab.partial().extend({ runId: text.max(200), text }), limitMs: 140_000 },
  /** Settles the definition of a run that awaits that, and reads the run again if the definition has changed. */
  settleRun: { request: z.object({ runId: text }), limitMs: 1_000_000 },
  /** Makes a version that fits the values and columns of the run, and reads the run again with it. */
  fitToRun: { request: z.object({ runId: text }), answer: typed<{ runId: string }>(), limitMs: 1_000_000 },
  /** Looks for a repair, tries it on the site, and saves it if the run is good. */
  repair: {
    request: z.object({ definition: identity, url: text, tabId: z.int().optional(), runId: text.optional() }),
    answer: typed<RepairOutcome>(),
    limitMs: 86_400_000,
  },
  /** Makes a version with a column for a member of the page's own data, and reads the run again with it. */
  addColumn: {
    request: z.object({
      runId: text,
      field: z.object({
        id: text,
        member: z.string(),
        type: z.enum(['number', 'boolean', 'date', 'datetime']).optional(),
      }),
    }),
    answer: typed<{ runId: string }>(),
    limitMs: 1_000_000,
  },
  /** Adds a file to the library without superseding a definition that only has the same name. */
  addDefinition: {
    request: anyText.extend({ name: z.string().optional() }),
    answer: typed<DefinitionRecord>(),
    limitMs: 70_000,
  },
  /** `firstRun` is a run of the draft, which then becomes one of the saved definition. */
  saveDefinition: {
    request: anyText.extend({ name: text, successorOf: text.optional(), firstRun: text.optional() }),
    answer: typed<DefinitionRecord>(),
    limitMs: 600_000,
  },
  importSitemap: {
    request: anyText,
    answer: typed<{ record: DefinitionRecord; notes: ImportNote[] }>(),
    limitMs: 70_000,
  },
} satisfies PanelTable;

const localFile = z.object({ file: z.instanceof(Blob), name: text });
const ownFile = localFile.extend({ sheets: z.array(localFile).optional() });

const DOCUMENT_CALLS = {
  /** Whether the tab shows a file in one of the browser's viewers. */
  showsFile: { request: tab, answer: typed<boolean>(), limitMs: 40_000 },
  /** Reads many files into one run, by a saved `definition` or the `text` of an unsaved one. */
  readFiles: {
    request: z.object({
      runId: text.max(200),
      sources: z.array(z.union([tab.extend({ link: z.url() }), ownFile])).min(1),
      definition: identity.optional(),
      text: text.optional(),
    }),
    limitMs: 2 * MANY_FILES_MS,
  },
  openDocument: {
    request: z.object({
      source: z.union([tab.extend({ link: z.url().optional() }), ownFile]),
      password: z.string().optional(),
      encoding: text.optional(),
      url: webAddress.optional(),
    }),
    answer: typed<OpenedDocument>(),
    limitMs: 400_000,
  },
  /** The definitions to offer for a document, the best first. */
  findFitting: {
    request: z.object({
      snapshot: text,
      url: text,
      kind: z.enum(DOCUMENT_KINDS),
    }),
    answer: typed<DefinitionRecord[]>(),
    limitMs: 100_000,
  },
} satisfies PanelTable;

const SCHEDULE_CALLS = {
  saveSchedule: {
    request: byId.extend({
      definition: definitionId,
      url: webAddress,
      timetable: z.object({
        every: z.enum(PERIODS),
        weekday: count.max(6),
        hour: count.max(23),
        minute: count.max(59),
      }),
    }),
    limitMs: 10_000,
  },
  deleteSchedule: { request: byId, limitMs: 10_000 },
  /** Answers at once. The schedule's record shows how it goes. */
  runScheduleNow: { request: byId, limitMs: 10_000 },
  /** The user has seen its news, which takes the badge away. */
  dismissNews: { request: byId, limitMs: 10_000 },
} satisfies PanelTable;

const sites = z.array(z.string().regex(/^https?:\/\/[^/*]+\/\*$/));

/** The program that started a headless browser makes these too. */
const APP_CALLS = {
  /** Replaces the app of that id. */
  pairApp: {
    request: byId.extend({
      name: text,
      port: count.min(1).max(65_535),
      secret: z.string().min(32),
      sites,
      temporary: z.boolean().optional(),
    }),
    limitMs: 30_000,
  },
  changeApp: {
    request: byId.extend({ enabled: z.boolean().optional(), sites: sites.optional() }),
    limitMs: 30_000,
  },
  removeApp: { request: byId, limitMs: 30_000 },
} satisfies PanelTable;

export const PANEL_CALLS = {
  ...TAB_CALLS,
  ...CRAWL_CALLS,
  ...LIBRARY_CALLS,
  ...AUTHORING_CALLS,
  ...DOCUMENT_CALLS,
  ...SCHEDULE_CALLS,
  ...APP_CALLS,
};

export type CrawlCalls = CallsOf<typeof CRAWL_CALLS>;
export type AuthoringCalls = CallsOf<typeof AUTHORING_CALLS>;
export type DocumentCalls = CallsOf<typeof DOCUMENT_CALLS>;
export type AppCalls = CallsOf<typeof APP_CALLS>;
export type BackgroundCalls = CallsOf<typeof PANEL_CALLS>;

/** All that the panel may ask: the service worker's own calls, and those that it relays to a Worker. */
export type PanelCalls = SentCalls<typeof PANEL_CALLS & RelayedTable>;
