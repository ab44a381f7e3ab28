// Reads a batch or a run that was written earlier. Batches of schema 1 come back as schema 2.
import { RECOGNITIONS } from '../tree/snapshot.ts';
import { z } from 'zod';
import { check, isObject } from '../schema.ts';
import { mayBeToken } from '../token-values.ts';
import { Refusal } from '../refusal.ts';
import { isBlank } from '../tree/spaces.ts';
import type { Batch, Column, Evidence, Fact, FactBatch } from '../plan/batch.ts';
import { failureIdOf } from '../plan/resolution.ts';
import { countProblems, runOfBatch, type Run } from './run.ts';
import { decideVerdict, impliedVerdict } from './verdict.ts';
import type { IssueCode } from '../codes.ts';

const filled = z.string().min(1);
const nonBlank = z.string().refine((text) => !isBlank(text), 'This must not be blank.');
const time = z.iso.datetime({ offset: true });
const count = z.int().min(0);
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema
    .nullish()
    .transform((value) => value ?? undefined)
    .optional();

const location = z
  .object({
    nodePath: filled,
    offset: count,
    pointer: z.string(),
    row: count,
    column: count,
    originRow: count,
    originColumn: count,
    header: z.string(),
    page: z.int().min(1),
    box: z.object({ x0: z.number(), y0: z.number(), x1: z.number(), y1: z.number() }),
    recognition: z.enum(RECOGNITIONS),
  })
  .partial()
  .refine(
    ({ nodePath, page }) => nodePath !== undefined || page !== undefined,
    'A location needs a nodePath or a page.',
  );

const evidence = z.object({
  url: nonBlank,
  observedAt: time,
  wording: nonBlank,
  location: optional(location),
  sourceId: optional(nonBlank),
  applicability: optional(z.string()),
});

const factKeys = z.object({
  field: filled,
  value: filled,
  evidence,
  evidences: z.array(evidence).nullish(),
  rawInput: optional(z.string()),
  operations: optional(z.array(z.string())),
  groupKey: optional(filled),
  index: count.optional(),
  currency: filled.optional(),
  fallback: z.literal(true).optional(),
});

const fact = factKeys.transform((read) => ({
  ...read,
  evidences: read.evidences?.length ? read.evidences : [read.evidence],
}));

const resolution = z
  .object({
    field: filled,
    state: z.enum(['absent', 'not_applicable', 'error', 'conflict']),
    ruleId: filled,
    groupKey: filled.nullable().default(null),
    reason: z.string(),
    code: z.string().optional(),
    evidences: z.array(evidence).default([]),
  })
  .transform((read) => ({ ...read, failureId: failureIdOf(read) }));

const definition = z.object({
  engine: z.enum(['factpin', 'facts', 'rules', 'crawl', 'imprint']),
  parser_id: filled,
  version: filled,
  hash: z.string(),
});

const columns = z.array(
  z.object({
    id: filled,
    record: filled.nullable(),
    within: z.array(filled).optional(),
    type: z.enum(['string', 'number', 'integer', 'money', 'percent', 'date', 'datetime', 'url', 'boolean']),
    list: z.literal(true).optional(),
    key: z.literal(true).optional(),
    keyIsGuess: z.literal(true).optional(),
  }),
);

// Not z.record, which drops a group named __proto__. An empty map may have been written as a list.
const groups = z
  .custom<object>(
    (value) =>
      typeof value === 'object' && Object.values(value ?? {}).every((each) => typeof each === 'boolean'),
  )
  .optional()
  .transform((value): Record<string, boolean> => Object.fromEntries(Object.entries(value ?? {})));

/** Facts that have been checked one by one. Under the key `checkedFacts` they stand for a batch's `facts`. */
export class CheckedFacts {
  readonly facts: Fact[] = [];
}

export const readFact = (json: unknown): Fact => check(fact, json, 'bad_batch');

const factValue = factKeys
  .pick({ field: true, value: true, operations: true, groupKey: true, currency: true })
  .extend({ evidence: evidence.pick({ url: true, sourceId: true }) });

/** All of a fact that a comparison needs until it finds that the value has changed. */
export const readFactValue = (json: unknown, place: PropertyKey[]): z.output<typeof factValue> =>
  check(factValue, json, 'bad_batch', place);

const batchSchema = z
  .object({
    schemaVersion: z.literal([1, 2]).transform(() => 2 as const),
    sourceId: nonBlank,
    sourceVersion: nonBlank,
    parserVersion: nonBlank,
    observedAt: time,
    complete: z.boolean(),
    definition: definition.optional(),
    url: nonBlank.optional(),
    columns: columns.optional(),
    records: z
      .array(z.object({ id: filled, name: filled, key: z.string().nullable(), parent: filled.nullable() }))
      .optional(),
    facts: z.array(fact),
    checkedFacts: z.instanceof(CheckedFacts).optional(),
    resolutions: z.array(resolution).default([]),
    groupCompleteness: groups,
    unreadFrames: z.array(z.string()).optional(),
    tokens: z.array(z.string().refine(mayBeToken)).optional(),
    configHash: z.string().nullable().default(null),
    registryFingerprint: z.string().nullable().default(null),
    configSchemaVersion: z.int().nullable().default(null),
  })
  .transform(({ checkedFacts, ...batch }) => ({ ...batch, facts: checkedFacts?.facts ?? batch.facts }))
  .superRefine(({ facts, sourceId }, context) => {
    const isForeign = (cited: Evidence): boolean => (cited.sourceId ?? sourceId) !== sourceId;
    const index = facts.findIndex(
      ({ evidence, evidences }) => isForeign(evidence) || evidences.some(isForeign),
    );
    if (index >= 0)
      context.addIssue({
        code: 'custom',
        path: ['facts', index],
        message: "Its evidence has another sourceId than the batch's.",
      });
  });

const issues = z.array(
  z.looseObject({
    code: filled.transform((code) => code as IssueCode),
    message: z.string(),
    url: z.string(),
  }),
);
const verdictSchema = z.object({
  checks: z.array(z.object({ code: filled, message: z.string() })),
  doubts: issues,
  issues,
});

const filters = z.record(z.string(), z.string()).optional();

// Loose, so that the details of a crawl's report are kept.
const runSchema = z.object({
  runVersion: z.literal([1, 2]),
  definition,
  columns,
  batches: z.array(batchSchema),
  traversal: z.looseObject({
    complete: z.boolean(),
    stop: z.string(),
    failures: issues,
    filters,
    inputs: z.array(z.looseObject({ params: z.record(z.string(), z.string()), url: z.string() })).optional(),
  }),
  coverage: z.looseObject({
    verdict: z.enum(['confirmed', 'unconfirmed', 'failed']),
    expected: count.nullable(),
    observed: count,
  }),
  verdict: verdictSchema.optional(),
  complete: z.boolean(),
});

export function readBatch(json: unknown): FactBatch & Partial<Batch> {
  return check(batchSchema, json, 'bad_batch');
}

/** A batch without our additions has one row a group, named by its group key. */
function withRows(batch: FactBatch & Partial<Batch>): Batch {
  const entries = batch.columns && batch.records ? [] : [...batch.facts, ...batch.resolutions];
  const implied = new Map<string, Column>();
  // Such a batch names no types. Digits alone make no number: the version 1.10 is not 1.1.
  const numbers = new Set(
    batch.facts.flatMap(({ field, operations }) => (operations?.includes('number@1') ? field : [])),
  );
  for (const { field, groupKey } of entries) {
    const type = numbers.has(field) ? 'number' : 'string';
    implied.set(`${!groupKey} ${field}`, { id: field, record: groupKey ? 'group' : null, type });
  }
  const hash = batch.configHash ?? '';
  return {
    ...batch,
    definition: batch.definition ?? {
      engine: 'facts',
      parser_id: batch.sourceId,
      version: batch.parserVersion,
      hash,
    },
    url: batch.url ?? batch.facts[0]?.evidence.url ?? batch.sourceId,
    columns: batch.columns ?? [...implied.values()],
    records:
      batch.records ??
      [...new Set(entries.flatMap(({ groupKey }) => groupKey ?? []))].map((id) => ({
        id,
        name: 'group',
        key: id,
        parent: null,
      })),
  };
}

/** Takes a run, or a batch as the run of its one page. */
export function readRun(json: unknown): Run {
  if (isObject(json) && 'schemaVersion' in json) {
    const { verdict, ...found } = check(
      runSchema.pick({ verdict: true }).extend({ filters }),
      json,
      'bad_batch',
    );
    const run = runOfBatch(withRows(readBatch(json)));
    return { ...run, traversal: { ...run.traversal, ...found }, ...(verdict && decideVerdict(verdict)) };
  }
  if (!isObject(json) || !('runVersion' in json)) {
    throw new Refusal(
      'bad_batch',
      'This is neither a run nor a fact batch. Give the JSON that extract, crawl or the panel wrote.',
    );
  }
  const run = check(runSchema, json, 'bad_batch');
  const batches = run.batches.map(withRows);
  const problemCount = batches.reduce((sum, batch) => sum + countProblems(batch), 0);
  const judged = run.verdict
    ? decideVerdict(run.verdict)
    : impliedVerdict(run, problemCount, batches[0]?.url ?? '');
  return { ...run, runVersion: 2, batches, ...judged };
}
