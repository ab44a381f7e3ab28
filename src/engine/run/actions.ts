import { z } from 'zod';
import { text } from '../schema.ts';

const enter = z.boolean().optional().describe('Press Enter afterwards');

export const actionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('click'), selector: text }),
  z.strictObject({
    type: z.literal('type'),
    selector: text,
    text: z.string(),
    enter,
  }),
  z.strictObject({
    type: z.literal('date'),
    selector: text,
    date: text.describe('Such as "yesterday", "90 days ago" or "the first of last month"'),
    format: text.optional().describe('Such as "DD/MM/YYYY", where the field does not show it'),
    enter,
  }),
  z.strictObject({ type: z.literal('select'), selector: text, value: z.string() }),
  z.strictObject({ type: z.literal('scroll'), selector: text.optional() }),
  z.strictObject({
    type: z.literal('wait'),
    selector: text.optional(),
    ms: z.int().min(0).max(30_000).optional(),
  }),
]);

/** A step to take on the live page before it is read. */
export type Action = z.infer<typeof actionSchema>;
