// The parts of requests that several calls share.
import '../zod-setup.ts';
import { z } from 'zod';
import { MAX_INPUTS } from '../../engine/run/for-each.ts';
import { LIMITS } from '../../engine/limits.ts';
import { actionSchema } from '../../engine/run/actions.ts';
import { text } from '../../engine/schema.ts';
import type { AppCommand } from '../app.ts';
import { NO_TAB, type Command } from '../command.ts';
import { JOIN_MODES } from '../../engine/run/join/join.ts';

export const count = z.int().min(0);
export const webAddress = z.url({ protocol: /^https?$/ });

export const definitionId = z.object({
  engine: z.enum(['factpin', 'facts', 'rules', 'crawl', 'imprint']),
  parser_id: text,
});
export const identity = definitionId.extend({ version: text });

/** The state of a page before the user's last click, and the element that was clicked. */
export const earlierPage = z.object({ json: text, position: count });

const parserRequest = z.strictObject({
  ...identity.shape,
  output_key: text,
  required: z.boolean(),
  hash: text.optional(),
  unattended: z.boolean().optional(),
  append: z.strictObject({ runId: text, join: z.enum(JOIN_MODES) }).optional(),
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
  inputs: z
    .strictObject({
      addresses: z.array(z.url().max(32_000)).max(MAX_INPUTS),
      terms: z.array(text).max(MAX_INPUTS),
    })
    .partial()
    .optional(),
  allowHosts: z.array(text).max(100).optional(),
  snapshots: z.boolean().optional(),
  keepTokens: z.boolean().optional(),
  suggest: z.boolean().optional(),
});

export const commandSchema: z.ZodType<Command> = command.refine(
  ({ snapshot, action }) => !snapshot || !action,
  'A stored snapshot takes no action. Leave out one of the two.',
);
