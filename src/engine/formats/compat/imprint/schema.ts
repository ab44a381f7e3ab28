import { z } from 'zod';
import { text } from '../../../schema.ts';

const locator = { selector: text.optional().describe('CSS'), xpath: text.optional() };

const extractSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['text', 'visible_text', 'html', 'count', 'exists']) }),
  z.strictObject({ type: z.literal('attribute'), name: text }),
]);

const stepSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['trim', 'normalize_whitespace', 'lowercase', 'uppercase', 'title_case']) }),
  z.strictObject({
    type: z.literal('number'),
    decimal: z.enum(['.', ',']).optional(),
    unit: text.optional(),
  }),
  z.strictObject({
    type: z.literal('regex'),
    pattern: text,
    group: z.union([text, z.int().min(0)]).optional(),
    replacement: z.string().optional(),
  }),
  z.strictObject({ type: z.literal('template'), template: text }),
  z.strictObject({
    type: z.enum(['add_prefix', 'add_suffix', 'remove_prefix', 'remove_suffix']),
    value: text,
  }),
]);

const leafSchema = z.strictObject({
  name: text,
  ...locator,
  extract: extractSchema.optional(),
  transform: z.union([stepSchema, z.array(stepSchema)]).optional(),
  required: z.boolean().optional(),
  multiple: z.boolean().optional().describe('Give a list of every match, not the first'),
});

export type ImprintField = z.infer<typeof leafSchema> & { fields?: ImprintField[] };

const fieldSchema: z.ZodType<ImprintField> = leafSchema
  .extend({ fields: z.lazy(() => z.array(fieldSchema).min(1)).optional() })
  .meta({ id: 'imprintField' });

const filterSchema = z.strictObject({
  ...locator,
  extract: extractSchema.optional(),
  equals: z.string().optional(),
  contains: text.optional(),
  matches: text.optional(),
  not: z.boolean().optional(),
});

const flatRegionSchema = z.strictObject({
  name: text,
  ...locator,
  required: z.boolean().optional(),
  fields: z.array(fieldSchema).optional(),
  filters: z.array(filterSchema).optional(),
});

/** A region, or a collection: the two have the same keys, and a collection repeats. */
export type ImprintRegion = z.infer<typeof flatRegionSchema> & {
  collections?: ImprintRegion[];
  regions?: ImprintRegion[];
};

const nested = z.lazy(() => z.array(regionSchema)).optional();
const regionSchema: z.ZodType<ImprintRegion> = flatRegionSchema
  .extend({ collections: nested, regions: nested })
  .meta({ id: 'region' });

export const imprintSchema = z.strictObject({
  schema_version: z.literal('2.0'),
  parser_id: text,
  page_matcher: z.strictObject({
    url_patterns: z.array(text).optional(),
    required_selectors: z.array(text).optional(),
  }),
  regions: z.array(regionSchema).min(1, 'At least one region is needed.'),
  output_schema: z.record(z.string(), z.unknown()),
});

export type ImprintFilter = z.infer<typeof filterSchema>;
export type ImprintStep = z.infer<typeof stepSchema>;
