import { z } from 'zod';

const text = z.string().min(1);

const anyObject = z.record(z.string(), z.unknown());
const aliasLists = z.array(z.array(z.string())).min(1);

/** Checks the map without copying it, since zod's copy would drop a name such as `__proto__`. */
const enumMap = z
  .unknown()
  .refine(
    (map) => anyObject.safeParse(map).success && aliasLists.safeParse(Object.values(map as object)).success,
    'Expected at least one name, each with a list of aliases',
  )
  .meta({
    type: 'object',
    minProperties: 1,
    additionalProperties: { type: 'array', items: { type: 'string' } },
  }) as z.ZodType<Record<string, string[]>>;

const FACTS_TRANSFORMS = [
  z.strictObject({ op: z.literal('trim') }),
  z.strictObject({
    op: z.literal('number'),
    decimal: z.enum(['.', ',']).nullish(),
    unit: z.string().nullish(),
  }),
  z.strictObject({ op: z.literal('enum'), map: enumMap }),
  z.strictObject({ op: z.literal('url'), base: z.string().nullish() }),
  z.strictObject({ op: z.literal('registered'), id: text, version: text }),
] as const;

/** The transforms of a fact config. */
export const factsTransformSchema = z.discriminatedUnion('op', FACTS_TRANSFORMS);

export const transformSchema = z.discriminatedUnion('op', [
  ...FACTS_TRANSFORMS,
  z.strictObject({ op: z.literal('normalizeWhitespace') }),
  z.strictObject({ op: z.literal('case'), to: z.enum(['lower', 'upper', 'title']) }),
  z.strictObject({
    op: z.literal('extract'),
    pattern: text,
    group: z.union([text, z.int().min(0)]).nullish(),
  }),
  z.strictObject({ op: z.literal('replacePattern'), pattern: text, with: z.string() }),
  z.strictObject({ op: z.literal('replace'), text, with: z.string() }),
  z.strictObject({ op: z.literal('template'), template: text }),
  z.strictObject({ op: z.literal('addPrefix'), text }),
  z.strictObject({ op: z.literal('addSuffix'), text }),
  z.strictObject({ op: z.literal('removePrefix'), text }),
  z.strictObject({ op: z.literal('removeSuffix'), text }),
]);

export type TransformSpec = z.infer<typeof transformSchema>;
