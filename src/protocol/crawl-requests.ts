import './zod-setup.ts';
import { z } from 'zod';
import { text } from '../engine/schema.ts';
import type { Identity } from '../engine/plan/batch.ts';
import type { RequestOf } from './rpc.ts';
import type { CrawlCalls } from './crawl.ts';

const address = z.url({ protocol: /^https?$/ });

type Schemas = { [Name in keyof CrawlCalls]: z.ZodType<RequestOf<CrawlCalls, Name>> };

export const crawlRequests = (identity: z.ZodType<Identity>): Schemas => ({
  startCrawl: z.strictObject({
    runId: text.max(200),
    definition: identity,
    tabId: z.int().min(0).optional(),
    url: address.optional(),
    delayMs: z.int().min(0).max(3_600_000).optional(),
    concurrency: z.int().min(1).max(16).optional(),
    waitMs: z.int().min(0).max(120_000).optional(),
  }),
  steerCrawl: z.strictObject({
    runId: text,
    move: z.enum(['pause', 'resume', 'skip', 'retry', 'stop']),
    allow: address.optional(),
  }),
  awaitCrawl: z.object({ runId: text }),
});
