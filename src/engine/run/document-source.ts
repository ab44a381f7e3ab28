import { z } from 'zod';
import { boundedText, text } from '../schema.ts';

const selector = boundedText(1000);

export type DocumentSource = z.infer<typeof sourceSchema>;
export const sourceSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('file'), path: text }),
  z.strictObject({
    type: z.literal('web'),
    url: z.url({ protocol: /^https?$/, error: 'This must be a whole http or https address.' }),
    render: z.enum(['http', 'browser']),
    actions: z
      .array(z.strictObject({ type: z.literal('click'), selector }))
      .max(5)
      .default([]),
    ready: z.strictObject({ selector }).optional(),
    timeoutMs: z.int().min(1).max(30_000).default(30_000),
  }),
]);
