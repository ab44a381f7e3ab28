import './zod-setup.ts';
import { z } from 'zod';
import { text } from '../engine/schema.ts';
import { NO_TAB } from './command.ts';

const count = z.int().min(0);
const reading = {
  part: z.object({ text: z.string(), near: count }).optional(),
  attribute: text.optional(),
  pageLevel: z.boolean().optional(),
};

export const AUTHORING_REQUESTS = {
  suggest: z.object({ tabId: count, before: z.object({ json: text, position: count }).optional() }),
  injectAuthoring: z.object({ tabId: count, script: z.enum(['picker', 'follower']) }),
  pickColumn: z.object({
    tabId: count,
    text,
    current: z
      .object({ before: text, examples: z.array(text), rejected: z.array(text), ...reading })
      .optional(),
    click: z.object({ node: text, as: z.enum(['example', 'column']).optional(), ...reading }).optional(),
  }),
  pickControl: z.object({ tabId: count, mark: text, purpose: z.enum(['step', 'next', 'more', 'count']) }),
  findOffers: z.object({ text, snapshot: text }),
  checkDefinition: z.object({ text: z.string() }),
  captureDraft: z.object({ id: text.max(200), tabId: z.int().min(NO_TAB), snapshot: text.optional(), text }),
  crawlDraft: z.object({ runId: text.max(200), tabId: count, text }),
  saveDefinition: z.object({ text: z.string(), name: text, successorOf: text.optional() }),
  importSitemap: z.object({ text: z.string() }),
};
