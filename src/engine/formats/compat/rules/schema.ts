import { z } from 'zod';
import { boundedText, jsonPathSchema, namespacesSchema, text } from '../../../schema.ts';
import { sourceSchema } from '../../../run/document-source.ts';

const selector = boundedText(1000);
const index = z.int().min(0);
const textMode = z.enum(['all', 'visible', 'own']).default('all');
const common = { field: boundedText(100), required: z.boolean() };

const BUILT_IN_RULES = [
  z.strictObject({ type: z.literal('css'), ...common, selector, textMode }),
  z.strictObject({ type: z.literal('xpath'), ...common, selector, textMode }),
  z.strictObject({
    type: z.literal('table'),
    ...common,
    rows: selector,
    label: z.string(),
    labelColumn: index,
    valueColumns: z.array(index).min(1),
  }),
  z.strictObject({ type: z.literal('jsonScript'), ...common, selector, path: jsonPathSchema.min(1) }),
  z.strictObject({ type: z.literal('pdfText'), ...common }),
  z.strictObject({ type: z.literal('pdfRegex'), ...common, pattern: selector }),
] as const;

export const rulesSchema = z.strictObject({
  version: z.literal(1).default(1),
  parser: z.strictObject({ type: z.enum(['HTML', 'XML', 'PDF']), namespaces: namespacesSchema.optional() }),
  rules: z.array(z.discriminatedUnion('type', BUILT_IN_RULES)).default([]),
  tables: z
    .array(
      z.strictObject({
        name: boundedText(100),
        selector,
        syntax: z.enum(['css', 'xpath']).default('css'),
        required: z.boolean().default(true),
      }),
    )
    .default([]),
  checks: z
    .array(
      z.strictObject({
        field: text,
        minCount: index.default(0),
        maxCount: index.optional(),
        pattern: text.optional(),
        equals: z.string().optional(),
      }),
    )
    .default([]),
  strict: z.boolean().default(false),
  source: sourceSchema.optional(),
});

export type BuiltInRule = z.infer<(typeof BUILT_IN_RULES)[number]>;
export interface CustomRule {
  type: string;
  field: string;
  required: boolean;
  [key: string]: unknown;
}
export type RulesConfig = Omit<z.infer<typeof rulesSchema>, 'rules'> & {
  rules: (BuiltInRule | CustomRule)[];
};
/** The schema with the rule types that the host program has registered. Their own keys are theirs to check. */
export function rulesSchemaWith(types: readonly string[]): z.ZodType<RulesConfig> {
  const custom = types.map((type) => z.looseObject({ type: z.literal(type), ...common }));
  return rulesSchema.extend({
    rules: z.array(z.discriminatedUnion('type', [...BUILT_IN_RULES, ...custom])).default([]),
  });
}
