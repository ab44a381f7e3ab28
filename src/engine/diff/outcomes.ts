// The outcomes of crawl configs, rules configs and Imprint as runs, for comparing. They hold values without quotes.
import { z } from 'zod';
import { check, isObject } from '../schema.ts';
import type { Batch, BatchRecord, Column, Engine, Fact } from '../plan/batch.ts';
import { readRun } from '../run/read.ts';
import { runOfBatch, type Run } from '../run/run.ts';

const scalar = z.union([z.string(), z.number(), z.boolean()]).nullable();
const failures = z.array(z.unknown());

const crawlSchema = z.object({
  merged: z.array(z.object({ key: z.string(), type: z.string(), fields: z.record(z.string(), scalar) })),
  failures,
  conflicts: failures,
});

const rulesSchema = z.object({
  values: z.array(z.object({ field: z.string(), value: z.string() })),
  tables: z.array(z.object({ name: z.string(), rows: z.array(z.array(z.object({ text: z.string() }))) })),
  failures,
});

const imprintSchema = z.object({ data: z.custom<object>(isObject), failures });

class RunBuilder {
  readonly #facts: Fact[] = [];
  readonly #records: BatchRecord[] = [];
  readonly #columns = new Map<string, Column>();

  addRecord(name: string, key: string | null, parent?: BatchRecord): BatchRecord {
    const record = { id: `r${this.#records.length}`, name, key, parent: parent?.id ?? null };
    this.#records.push(record);
    return record;
  }

  addValue(field: string, value: unknown, record?: BatchRecord, within: string[] = []): void {
    const column: Column = { id: field, record: record?.name ?? null, within, type: 'string' };
    this.#columns.set(JSON.stringify([field, column.record]), column);
    if (value === null || value === '') return;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const evidence = { url: '', observedAt: '', wording: text };
    this.#facts.push({ field, value: text, evidence, evidences: [], groupKey: record?.id });
  }

  /** Objects give dotted names, and lists of objects give records without a key. */
  addData(value: unknown, path: string, record?: BatchRecord, within: string[] = []): void {
    if (Array.isArray(value)) {
      const inner = record ? [...within, record.name] : [];
      for (const item of value) {
        if (isObject(item)) this.addData(item, path, this.addRecord(path, null, record), inner);
        else this.addValue(path, item, record, within);
      }
    } else if (isObject(value)) {
      for (const [name, member] of Object.entries(value))
        this.addData(member, path ? `${path}.${name}` : name, record, within);
    } else {
      this.addValue(path, value, record, within);
    }
  }

  finish(engine: Engine, complete: boolean): Run {
    const batch: Batch = {
      schemaVersion: 2,
      sourceId: engine,
      sourceVersion: '',
      parserVersion: engine,
      observedAt: '',
      complete,
      // An outcome shows only the fields that had values, so two of one format count as of one definition.
      definition: { engine, parser_id: engine, version: '', hash: '' },
      url: '',
      columns: [...this.#columns.values()],
      records: this.#records,
      facts: this.#facts,
      resolutions: [],
      groupCompleteness: {},
      configHash: null,
      registryFingerprint: null,
      configSchemaVersion: null,
    };
    return runOfBatch(batch);
  }
}

/** Takes whatever JSON `extract` or `crawl` printed, for a definition of any format. */
export function readOutcome(json: unknown): Run {
  if (!isObject(json) || !('failures' in json)) return readRun(json);
  const run = new RunBuilder();
  if ('traversalComplete' in json) {
    const outcome = check(crawlSchema, json, 'bad_batch');
    for (const { key, type, fields } of outcome.merged) {
      const record = run.addRecord(type, key);
      for (const [field, value] of Object.entries(fields)) run.addValue(field, value, record);
    }
    return run.finish('crawl', outcome.failures.length + outcome.conflicts.length === 0);
  }
  if ('data' in json) {
    const outcome = check(imprintSchema, json, 'bad_batch');
    run.addData(outcome.data, '');
    return run.finish('imprint', !outcome.failures.length);
  }
  const outcome = check(rulesSchema, json, 'bad_batch');
  for (const { field, value } of outcome.values) run.addValue(field, value);
  for (const { name, rows } of outcome.tables) {
    for (const row of rows) {
      const record = run.addRecord(name, null);
      for (const [column, { text }] of row.entries()) run.addValue(`column ${column}`, text, record);
    }
  }
  return run.finish('rules', !outcome.failures.length);
}
