import { z } from 'zod';
import { factsTransformSchema } from '../../../values/transforms.ts';
import { conditionSchema } from '../../conditions.ts';
import { text } from '../../../schema.ts';

const fieldSchema = z.strictObject({
  id: z
    .string()
    .regex(/^[A-Za-z][\w.-]{0,99}$/, 'An id is a letter, then up to 99 letters, digits, "_", "." or "-".'),
  selector: text,
  type: z.enum(['string', 'number', 'url']).default('string'),
  required: z.boolean().default(false),
  pattern: text.optional(),
  normalizeWhitespace: z.boolean().default(false),
  cardinality: z.enum(['one', 'first', 'all']).default('one'),
  sourceMode: z.enum(['raw', 'visible']).default('raw'),
  transforms: z.array(factsTransformSchema).default([]),
  scope: z.enum(['document', 'table', 'row', 'variant']).default('document'),
  container: text.optional(),
  groupKey: text.optional(),
  when: conditionSchema.optional(),
  requiredWhen: conditionSchema.optional(),
  onFalse: z.literal('not_applicable').optional(),
});

const projectionSchema = z.strictObject({
  name: text,
  selector: text,
  field: text,
  headerRow: z.int().min(0),
  keyColumn: z.int().min(0),
  transforms: z.array(factsTransformSchema).default([]),
  skip: z.string().optional(),
  required: z.boolean().default(true),
});

export const factsSchema = z.strictObject({
  version: z.literal(1),
  fields: z.array(fieldSchema),
  tables: z.array(projectionSchema).default([]),
});

export type FactsField = z.infer<typeof fieldSchema>;
export type Projection = z.infer<typeof projectionSchema>;
