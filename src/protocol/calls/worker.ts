// What a Worker is asked, by topic. It loads the code of a topic with the first call of that topic.
import { z } from 'zod';
import type { Verification } from '../../engine/bundle/verify.ts';
import type { Bundle } from '../../engine/bundle/make.ts';
import { CHANGE_KINDS } from '../../engine/diff/list.ts';
import type { ImportNote } from '../../engine/formats/compat/sitemap/sitemap.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { FILTER_TESTS } from '../../engine/history/query.ts';
import type { FileLink } from '../../engine/infer/file-links.ts';
import type { ListedTable } from '../../engine/infer/list-tables.ts';
import type { Offers } from '../../engine/infer/paging/completeness-hints.ts';
import type { ControlPurpose, PickedControl } from '../../engine/infer/pick/pick-control.ts';
import type { Spot } from '../../engine/infer/printed/spots.ts';
import type { Unread } from '../../engine/infer/structure/unread.ts';
import { LIMITS } from '../../engine/limits.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import type { Row } from '../../engine/run/rows.ts';
import { text } from '../../engine/schema.ts';
import type { DefinitionSummary } from '../../model/registry.ts';
import type { ColumnRequest, Guess, Guesses, NodeAddress, PageAnswer, PickedColumn } from '../authoring.ts';
import { type OpenedDocument, type ReadAs, type FileContent, MANY_FILES_MS } from '../documents.ts';
import type { TabSnapshot } from '../engine.ts';
import type { Comparison, TrendPoint, Trial } from '../history.ts';
import type { Mark, UserStep } from '../page.ts';
import type { EvidenceRequest } from '../panel.ts';
import type { Outlines } from '../picker.ts';
import type { PreviewRun } from '../preview.ts';
import { count, earlierPage, identity } from './schemas.ts';
import { typed, type CallsOf, type Having, type WorkerTable } from './table.ts';
import type { Result } from '../../model/result.ts';
import type { Repairs } from '../../engine/infer/repair/repair.ts';
import type { RecordedStep } from '../../engine/infer/inputs/recorded-step.ts';
import type { ReplayCheck } from '../../engine/infer/inputs/replay-check.ts';
import type { InputFacts } from '../../engine/infer/inputs/levels.ts';

export interface BuiltFile {
  blob: Blob;
  fileName: string;
}

export interface BuiltBundle extends Bundle {
  fileName: string;
}

const EXPORT_MS = 480_000;
/** Several times what a sound bundle needs. A runaway pattern in a small one is still ended soon. */
const VERIFY_MS_PER_MB = 20_000;

const ofSnapshot = z.object({ snapshot: text });
const ofRun = z.object({ runId: text });
const runPair = z.object({ before: text, after: text });
const range = { start: count, end: count };
const recordName = z.object({ record: z.string().nullable(), key: z.string().nullable() });
const withDefinition = typed<{ definition: DefinitionSummary }>();

/** The code of these is always loaded. */
const snapshots = {
  compile: {
    request: typed<{ text: string; name?: string; identity?: Identity }>(),
    answer: typed<DefinitionSummary>(),
  },
  /** The first shown element that the selector matches. */
  find: {
    request: typed<{ reading: TabSnapshot; selector: string }>(),
    answer: typed<{ frame: number; position: number } | null>(),
  },
  /** Where the evidence stands in the live page, if the page still says there what it said. */
  locate: {
    request: typed<EvidenceRequest & { reading: TabSnapshot }>(),
    answer: typed<{ frame: number; marks: Mark[] }>(),
  },
  keepSnapshot: {
    request: typed<{ reading: TabSnapshot }>(),
    answer: typed<{ snapshot: string; url: string }>(),
  },
} satisfies WorkerTable;

const tried = ofSnapshot.extend({ text: z.string() });

const previews = {
  /** Evaluates a definition, saved or not, on a stored snapshot. Nothing is stored. */
  preview: { request: tried, answer: typed<PreviewRun>(), relayed: true },
  /** `table` is a position among the preview's tables. */
  previewRows: { request: tried.extend({ table: count, ...range }), answer: typed<Row[]>(), relayed: true },
} satisfies WorkerTable;

/** A stored snapshot, and the frames that it was made of. */
interface PickedPage {
  snapshot: string;
  reading: TabSnapshot;
}

const authoring = {
  /** Has the Worker start and load this topic, while the page that it will be asked about is read. */
  loadAuthoring: { request: z.object({}) },
  suggestFor: {
    request: ofSnapshot.extend({ before: earlierPage.optional() }),
    answer: typed<Guesses>(),
    relayed: true,
  },
  /** For a canvas or a chart. */
  suggestUndrawn: { request: typed<{ snapshot: string; answers: PageAnswer[] }>(), answer: typed<Guess[]>() },
  pickColumn: {
    request: typed<PickedPage & ColumnRequest<NodeAddress>>(),
    answer: typed<{ column?: PickedColumn<NodeAddress>; outlines: Omit<Outlines, 'closed'>[] }>(),
  },
  pickControl: {
    request: typed<PickedPage & { place: NodeAddress; purpose: ControlPurpose }>(),
    answer: typed<PickedControl>(),
  },
  describeStep: {
    request: typed<UserStep & { definition: DefinitionSummary }>(),
    answer: typed<RecordedStep>(),
  },
  /** Holds the rows of a replay against those of its recording. */
  compareReplay: {
    request: z.object({ recording: text, replay: text }),
    answer: typed<ReplayCheck>(),
    relayed: true,
  },
  /** What can be clicked on a page of a PDF. */
  findSpots: { request: ofSnapshot.extend({ page: count }), answer: typed<Spot[]>(), relayed: true },
  pickSpots: {
    request: ofSnapshot.extend({ ids: z.array(text) }),
    answer: typed<Pick<Guesses['guesses'][number], 'definition' | 'questions'>>(),
    relayed: true,
  },
  findOffers: { request: ofSnapshot.extend({ text }), answer: typed<Offers>(), relayed: true },
  /** The menus to offer for `forEach`, and what the page shows of the levels that the definition has. */
  findInputFacts: { request: ofSnapshot.extend({ text }), answer: typed<InputFacts>(), relayed: true },
  /** What the rows show and the definition does not read. */
  findUnread: { request: ofSnapshot.extend({ text }), answer: typed<Unread[]>(), relayed: true },
  convertSitemap: {
    request: typed<{ text: string }>(),
    answer: typed<{ definition: FactpinDefinition; notes: ImportNote[] }>(),
  },
} satisfies WorkerTable;

const documents = {
  /** Stores the file's snapshot, and a PDF itself with it. */
  keepDocument: {
    request: typed<ReadAs & FileContent & { url: string }>(),
    answer: typed<OpenedDocument>(),
    limitMs: LIMITS.openingMs,
    queue: 'exporting',
  },
  /** Stores the files as one run. The content of a linked file that could not be fetched is its problem. */
  captureFiles: {
    request: typed<{
      runId: string;
      definition: DefinitionSummary;
      files: { name: string; url: string; content: Result<FileContent> }[];
    }>(),
    limitMs: ({ files }: { files: unknown[] }) => Math.min(files.length * LIMITS.openingMs, MANY_FILES_MS),
    queue: 'exporting',
  },
  /** For each definition, the share of its columns that it finds values for. */
  tryDefinitions: {
    request: typed<{ snapshot: string; definitions: DefinitionSummary[] }>(),
    answer: typed<number[]>(),
    limitMs: 10_000,
  },
  /** The addresses or search terms in a file. */
  readList: {
    request: z.object({
      file: z.instanceof(Blob),
      name: text,
      type: z.enum(['address', 'term']),
      column: text,
    }),
    answer: typed<string[]>(),
    limitMs: LIMITS.openingMs,
    relayed: true,
  },
  listTables: { request: ofSnapshot, answer: typed<ListedTable[]>(), relayed: true },
  /** The links that seem to lead to files that can be read. */
  listFiles: { request: ofSnapshot, answer: typed<FileLink[]>(), relayed: true },
} satisfies WorkerTable;

const exporting = {
  /** The format's own JSON for a stored run. */
  outcome: {
    request: typed<{ runId: string; definition: DefinitionSummary }>(),
    answer: typed<unknown>(),
    queue: 'exporting',
  },
  buildExport: {
    request: ofRun.extend({
      /** `json` is the format's own outcome, `run` the whole run; the others are formats of `exportRows`. */
      format: text,
      /** The table, for a format that holds only one. */
      records: z.string().optional(),
      /** The user's language tag, for a file that their spreadsheet program is to read. */
      region: text.optional(),
    }),
    adds: typed<{ definition?: DefinitionSummary }>(),
    answer: typed<BuiltFile>(),
    limitMs: EXPORT_MS,
    queue: 'exporting',
    relayed: true,
  },
} satisfies WorkerTable;

const bundles = {
  buildBundle: {
    request: ofRun.extend({ keepHidden: z.boolean() }),
    adds: withDefinition,
    answer: typed<BuiltBundle>(),
    limitMs: EXPORT_MS,
    queue: 'exporting',
    relayed: true,
  },
  verifyBundle: {
    request: z.object({ file: z.instanceof(Blob) }),
    answer: typed<Verification>(),
    limitMs: ({ file }: { file: Blob }): number =>
      Math.min(LIMITS.evaluationMs + Math.floor(file.size / 1e6) * VERIFY_MS_PER_MB, EXPORT_MS),
    queue: 'exporting',
    relayed: true,
  },
} satisfies WorkerTable;

const onStoredRuns = { queue: 'history', relayed: true } as const;

const runQueries = {
  findRows: {
    request: ofRun.extend({
      table: z.string().nullable(),
      query: z.object({
        text: z.string(),
        filter: z.object({ column: count, test: z.enum(FILTER_TESTS), value: z.string() }).optional(),
        sort: z.object({ column: count, descending: z.boolean() }).optional(),
      }),
      ...range,
    }),
    answer: typed<{ count: number; rows: Row[] }>(),
    limitMs: 120_000,
    ...onStoredRuns,
  },
  compareRuns: {
    request: runPair.extend({ ...range, kind: z.enum(CHANGE_KINDS).optional() }),
    answer: typed<Comparison>(),
    limitMs: 240_000,
    ...onStoredRuns,
  },
  exportChanges: {
    request: runPair.extend({
      format: z.enum(['json', 'jsonl', 'csv', 'xlsx', 'md', 'tsv', 'html']),
      region: text.optional(),
    }),
    answer: typed<BuiltFile>(),
    limitMs: EXPORT_MS,
    ...onStoredRuns,
  },
  /** Over the latest captures of the run's definition, the earliest first. */
  followField: {
    request: recordName.extend({ runId: text, parents: z.array(recordName), field: text }),
    answer: typed<TrendPoint[]>(),
    limitMs: 240_000,
    ...onStoredRuns,
  },
} satisfies WorkerTable;

const allRows = {
  /** Takes in the runs that the definition's table lacks, and gives its id. The rows of only `without` are taken out. */
  updateAllRows: {
    request: z.object({
      definition: identity.pick({ engine: true, parser_id: true }),
      without: text.optional(),
    }),
    answer: typed<string | null>(),
    limitMs: 480_000,
    ...onStoredRuns,
  },
  exportAllRows: {
    request: ofRun.extend({
      onlyNew: z.boolean(),
      format: z.enum(['jsonl', 'csv', 'xlsx', 'md', 'tsv', 'html']),
      records: text.optional(),
      region: text.optional(),
    }),
    answer: typed<BuiltFile>(),
    limitMs: EXPORT_MS,
    ...onStoredRuns,
  },
} satisfies WorkerTable;

const reextract = {
  /** Stores a new run, dated as the old one. Asking again gives the same run. */
  runAgain: {
    // With `isCapture`, the new run takes the place of the old one, which its caller deletes.
    request: ofRun.extend({ definition: identity, isCapture: z.boolean().optional() }),
    adds: withDefinition,
    answer: typed<{ runId: string }>(),
    limitMs: 480_000,
    ...onStoredRuns,
  },
  /** Takes the user's word for recognised text, and reads the run again in its place. */
  correctWords: {
    request: ofRun.extend({
      batch: count,
      page: count,
      box: z.object({ x0: z.number(), y0: z.number(), x1: z.number(), y1: z.number() }),
      wording: text,
      text: z.string().trim().min(1),
    }),
    adds: withDefinition,
    limitMs: 480_000,
    ...onStoredRuns,
  },
  /** The definition as the run's saved pages call for it, or null if it fits them. */
  fitDefinition: {
    request: typed<{ runId: string; text: string; isFirstRun: boolean }>(),
    answer: typed<string | null>(),
    limitMs: 480_000,
    queue: 'history',
  },
  /** Reads the run's saved pages with its settled definition, in place of its rows. */
  replaceRows: {
    request: typed<{ runId: string; definition: DefinitionSummary }>(),
    limitMs: 480_000,
    queue: 'history',
  },
  /** Runs both versions on the latest captures that still have their pages. Nothing is stored. */
  tryVersion: {
    request: z.object({ text: z.string(), against: identity }),
    adds: typed<{ against: DefinitionSummary }>(),
    answer: typed<Trial[]>(),
    limitMs: 120_000,
    ...onStoredRuns,
  },
} satisfies WorkerTable;

const repair = {
  /** Compares the pages of two runs. Null if no one place fits better than the others. */
  proposeRepair: {
    request: typed<{ text: string; goodRunId: string; runId: string; failedStep?: string }>(),
    answer: typed<Repairs | null>(),
    limitMs: 120_000,
    queue: 'history',
  },
} satisfies WorkerTable;

export const WORKER_TOPICS = {
  snapshots,
  previews,
  authoring,
  documents,
  exporting,
  bundles,
  runQueries,
  reextract,
  repair,
  allRows,
};

export const WORKER_CALLS = {
  ...snapshots,
  ...previews,
  ...authoring,
  ...documents,
  ...exporting,
  ...bundles,
  ...runQueries,
  ...allRows,
  ...reextract,
  ...repair,
};

export type Topic = keyof typeof WORKER_TOPICS;
export type TopicCalls<Name extends Topic> = CallsOf<(typeof WORKER_TOPICS)[Name]>;
export type WorkerCalls = CallsOf<typeof WORKER_CALLS>;
export type RelayedTable = Having<typeof WORKER_CALLS, 'relayed'>;
