// What the service worker accepts. The panel imports only types from `protocol/`, and so does not load zod.
import './zod-setup.ts';
import { z } from 'zod';
import { actionSchema } from '../engine/run/actions.ts';
import { check, text } from '../engine/schema.ts';
import { LIMITS } from '../engine/limits.ts';
import type { AppCommand } from './app.ts';
import { AUTHORING_REQUESTS } from './authoring-requests.ts';
import type { CallMap, Envelope, RequestOf } from './rpc.ts';
import { NO_TAB } from './command.ts';
import { DOCUMENT_REQUESTS } from './document-requests.ts';
import { HISTORY_REQUESTS } from './history-requests.ts';
import { crawlRequests } from './crawl-requests.ts';
import type { RecorderCalls } from './page.ts';
import type { PanelCalls } from './panel.ts';

type Schemas<Calls extends CallMap<Calls>> = { [Name in keyof Calls]: z.ZodType<RequestOf<Calls, Name>> };

const count = z.int().min(0);
const identity = z.object({
  engine: z.enum(['factpin', 'facts', 'rules', 'crawl', 'imprint']),
  parser_id: text,
  version: text,
});

const parserRequest = z.strictObject({
  ...identity.shape,
  output_key: text,
  required: z.boolean(),
  hash: text.optional(),
  unattended: z.boolean().optional(),
  append: z.strictObject({ runId: text, join: z.enum(['page', 'overlap', 'visit']) }).optional(),
});

const NEEDS_BODY =
  'A signed reference is not accepted in place of the body. Attach the body as "definition".';

const delivered = z
  .looseObject({ ...identity.shape, definition: z.unknown().optional() })
  .refine(({ definition }) => typeof definition === 'object' && definition !== null, NEEDS_BODY)
  .transform(({ engine, parser_id, version, definition }) => ({ engine, parser_id, version, definition }));

const listOf = <Request extends { output_key: string }>(request: z.ZodType<Request>) =>
  z
    .array(request)
    .max(100)
    .refine(
      (requests) => new Set(requests.map(({ output_key }) => output_key)).size === requests.length,
      'Two requests have the same output_key. Give each its own.',
    );

const command = z.strictObject({
  id: text.max(200),
  tabId: z.int().min(NO_TAB),
  snapshot: text.optional(),
  action: actionSchema.optional(),
  parsers: listOf(parserRequest),
  capture: z.strictObject({ parser_definitions: z.array(delivered).max(100) }).optional(),
  outcomes: z.boolean().optional(),
  limits: z
    .strictObject({
      waitMs: count.max(120_000).optional(),
      evaluationMs: count.max(LIMITS.evaluationMs).optional(),
    })
    .optional(),
});

/** A program names no tab, stored snapshot or run: all of those are the user's. */
export const appCommandSchema: z.ZodType<AppCommand> = command.omit({ tabId: true, snapshot: true }).extend({
  url: z.url().max(32_000),
  parsers: listOf(parserRequest.omit({ append: true, unattended: true })),
  pace: z
    .strictObject({ delayMs: count.max(3_600_000), concurrency: count.min(1).max(64) })
    .partial()
    .optional(),
  allowHosts: z.array(text).max(100).optional(),
  snapshots: z.boolean().optional(),
});

const sites = z.array(z.string().regex(/^https?:\/\/[^/*]+\/\*$/));

const evidences = z.array(
  z.object({
    url: z.string(),
    observedAt: z.string(),
    wording: z.string(),
    location: z.object({ nodePath: z.string().optional(), offset: count.optional() }).optional(),
  }),
);

export const PANEL_REQUESTS: Schemas<PanelCalls> = {
  ...AUTHORING_REQUESTS,
  pairApp: z.object({
    id: text,
    name: text,
    port: count.min(1).max(65_535),
    secret: z.string().min(32),
    sites,
    temporary: z.boolean().optional(),
  }),
  changeApp: z.object({ id: text, enabled: z.boolean().optional(), sites: sites.optional() }),
  removeApp: z.object({ id: text }),
  ...DOCUMENT_REQUESTS,
  ...crawlRequests(identity),
  describeTab: z.object({ tabId: count }),
  importDefinition: z.object({ text: z.string(), name: z.string().optional() }),
  archiveDefinition: identity,
  runCommand: command.refine(
    ({ snapshot, action }) => !snapshot || !action,
    'A stored snapshot takes no action. Leave out one of the two.',
  ),
  startRecording: z.object({ tabId: count, definition: identity }),
  stopRecording: z.object({}),
  showEvidence: z.object({
    runId: text,
    batch: count,
    evidences,
    context: evidences,
    activate: z.boolean().optional(),
  }),
  clearEvidence: z.object({}),
  buildExport: z.object({ runId: text, format: text, records: z.string().optional() }),
  buildBundle: z.object({ runId: text, keepHidden: z.boolean() }),
  verifyBundle: z.object({ file: z.instanceof(Blob) }),
  takeSnapshot: z.object({ tabId: count }),
  preview: z.object({ text: z.string(), snapshot: text }),
  ...HISTORY_REQUESTS,
};

export const RECORDER_REQUESTS: Schemas<RecorderCalls> = {
  userActed: z.object({}),
  keepReading: z.object({
    documentId: text,
    serial: count,
    url: z.url(),
    json: z.instanceof(Blob),
    remoteFrames: z.array(z.object({ position: count, address: z.string(), url: z.string() })),
  }),
};

/** An unknown name passes, and is refused where the call is dispatched. */
export function checked(schemas: Record<string, z.ZodType>, envelope: Envelope): Envelope {
  if (!Object.hasOwn(schemas, envelope.name)) return envelope;
  return { ...envelope, request: check(schemas[envelope.name]!, envelope.request, 'bad_request') };
}
