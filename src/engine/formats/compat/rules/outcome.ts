// The outcome of a rules config, as a view of the batch, and its way back to a plain fact batch.
import type { Batch, Evidence, FactBatch, Location, Resolution } from '../../../plan/batch.ts';
import { Refusal } from '../../../refusal.ts';
import type { GridOutcome } from './grids.ts';

export interface RulesFailure {
  field: string;
  reason: string;
  code: string;
  /** A sentence on the cause. */
  detail: string;
  value?: string;
  count?: number;
  location?: Location;
}

export interface RulesOutcome {
  values: { field: string; value: string; raw: string | null; location: Location }[];
  failures: RulesFailure[];
  tables: GridOutcome[];
  origin: { url: string; observedAt: string } | null;
}

/** What `strict` makes of any failure. */
export class SourceDrift extends Refusal {
  constructor(readonly failures: RulesFailure[]) {
    const fields = [...new Set(failures.map(({ field, detail }) => `${field}: ${detail}`))];
    super(
      'source_drift',
      `Source drift: the document no longer fits the strict config.\n  ${fields.slice(0, 100).join('\n  ')}`,
    );
  }
}

const FIXED = new Map([
  ['required', { code: 'no_values', reason: 'No values found.' }],
  ['count', { code: 'count', reason: 'Unexpected value count.' }],
  ['value_check', { code: 'value_check', reason: 'Value failed field check.' }],
  ['no_records', { code: 'no_tables', reason: 'No tables found.' }],
]);

function locationOf({ location = {} }: Evidence): Location {
  const { nodePath, pointer, page } = location;
  if (page !== undefined) return { page };
  return pointer === undefined ? { nodePath } : { nodePath, pointer };
}

/** Rules, then checks, then tables, each in the order of the config. A rule id reads like `checks[2]`. */
function rankOf({ ruleId }: Resolution): number {
  const [, list = '', index = 0] = /^(\w+)\[(\d+)\]$/.exec(ruleId) ?? [];
  return ['rules', 'checks', 'tables'].indexOf(list) * 1e6 + Number(index);
}

export function failuresOf({ facts, resolutions }: Pick<Batch, 'facts' | 'resolutions'>): RulesFailure[] {
  const values = facts.filter((fact) => !fact.groupKey);
  const valueAt = new Map(
    resolutions.length ? values.map((fact) => [JSON.stringify([fact.field, fact.evidence]), fact.value]) : [],
  );
  const broken = new Set(resolutions.filter(({ state }) => state === 'error').map(({ ruleId }) => ruleId));
  return resolutions
    .filter(({ state, ruleId }) => state !== 'absent' || !broken.has(ruleId))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map(({ field, code = 'error', reason, evidences: [evidence] }) => ({
      field,
      ...(FIXED.get(code) ?? { code, reason }),
      detail: reason,
      ...(code === 'count' && { count: values.filter((fact) => fact.field === field).length }),
      ...(evidence && {
        value: valueAt.get(JSON.stringify([field, evidence])),
        location: locationOf(evidence),
      }),
    }));
}

export function rulesOutcome(batch: Batch, tables: GridOutcome[]): RulesOutcome {
  const values = batch.facts
    .filter((fact) => !fact.groupKey)
    .map(({ field, value, rawInput, evidence }) => ({
      field,
      value,
      raw: rawInput ?? null,
      location: locationOf(evidence),
    }));
  const origin = /^https?:/.test(batch.url) ? { url: batch.url, observedAt: batch.observedAt } : null;
  return { values, failures: failuresOf(batch), tables, origin };
}

/** One fact a value. Nothing is merged or grouped, and failures and grids are left out. */
export function rulesToBatch(
  { values, origin }: RulesOutcome,
  about: { sourceId: string; sourceVersion: string; parserVersion: string; complete?: boolean },
): FactBatch {
  if (!origin)
    throw new Refusal(
      'no_origin',
      'Evidence needs an address. Run the config again with the url of its document.',
    );
  const facts = values.map(({ field, value, raw, location }) => {
    const evidence = { ...origin, wording: raw ?? value, location };
    return { field, value, evidence, evidences: [evidence] };
  });
  return {
    schemaVersion: 2,
    ...about,
    observedAt: origin.observedAt,
    complete: about.complete ?? false,
    facts,
    resolutions: [],
    groupCompleteness: {},
    configHash: null,
    registryFingerprint: null,
    configSchemaVersion: null,
  };
}
