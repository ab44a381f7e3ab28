import { z } from 'zod';
import { hostsSchema, limitsSchema, startUrlSchema } from '../../crawl-keys.ts';
import { text } from '../../../schema.ts';

const MOST = 100_000;

const stageId = z.string().regex(/^[A-Za-z][\w-]*$/);
const fieldName = z.string().regex(/^[A-Za-z][\w.-]*$/);
const path = z
  .array(
    z.union([
      text.refine((step) => step !== '*', 'A path has no "*". A list gives one record for each item.'),
      z.int().min(0),
    ]),
  )
  .max(32);

const source = z.union([text, z.strictObject({ selector: text, attribute: text.optional() })]);
const kind = {
  namespace: text,
  type: text,
  key: text,
  fields: z.record(fieldName, source),
  path: path.optional(),
};

type Child = z.infer<z.ZodObject<typeof kind>> & { children?: Child[] };

const childSchema: z.ZodType<Child> = z
  .strictObject({ ...kind, children: z.array(z.lazy(() => childSchema)).optional() })
  .meta({ id: 'child' });

const recordsSchema = z.strictObject({
  ...kind,
  selector: text.optional(),
  jsonAttribute: text.optional().describe('The elements that carry JSON'),
  attribute: text.optional().describe('The attribute that holds it; data-json by default'),
  children: z.array(childSchema).optional(),
});

const stageSchema = z.strictObject({
  records: recordsSchema,
  render: z.enum(['http', 'browser']).optional(),
  follow: z.strictObject({ stage: text, field: text.optional(), template: text.optional() }).optional(),
  nextLink: text.optional(),
  pageParameter: z.strictObject({ name: text, last: z.int().min(1) }).optional(),
  repeat: z.strictObject({ click: text, items: text }).optional(),
  expectedCountPattern: text.optional(),
  operations: z.array(z.strictObject({ id: text, version: text })).optional(),
});

export const crawlSchema = z.strictObject({
  crawlVersion: z.literal(1),
  start: text,
  url: startUrlSchema,
  allowedHosts: hostsSchema.min(1),
  stages: z.record(stageId, stageSchema),
  limits: limitsSchema(MOST).optional(),
  coverageType: text.optional(),
  priorCount: z.int().min(0).optional(),
  priorThreshold: z.number().gt(0).max(1).optional(),
});

export type CrawlConfig = z.infer<typeof crawlSchema>;
export type CrawlStage = z.infer<typeof stageSchema>;
export type CrawlRecords = z.infer<typeof recordsSchema>;
