// The one evaluator: a plan and a page give facts, resolutions and records.
import { checkLimit } from '../limits.ts';
import { unreadPages } from '../documents/pdf/unread.ts';
import type { Batch, BatchRecord, Fact, ResolutionState } from './batch.ts';
import { disagree, FieldResults, type Outcome } from './fields.ts';
import type { Observation } from './observe.ts';
import type { Page } from './page.ts';
import type { FieldPlan, ResolutionInput, Plan, RecordPlan } from './plan.ts';
import { inPageOrder, locateRecords, type Context, type Located } from './records.ts';
import { resolutionOf } from './resolution.ts';

export type Evaluation = Pick<Batch, 'facts' | 'resolutions' | 'records'>;

type Steps = Pick<Plan, 'fields' | 'records' | 'columns' | 'precondition' | 'checks'>;

const GRAVITY: readonly ResolutionState[] = ['not_applicable', 'absent', 'error', 'conflict'];

const identityOf = (field: string, group: string | null | undefined): string =>
  JSON.stringify([field, group ?? null]);

function factOf(field: FieldPlan, { group, fallback }: Outcome, observations: readonly Observation[]): Fact {
  const { text, rawInput, currency, evidences: own } = observations[0]!;
  const evidences = observations.length === 1 ? own : observations.flatMap((each) => each.evidences);
  const evidence = evidences[0]!;
  // Adding a property later would cost each fact a second allocation, so the usual one is set at once.
  const fact: Fact =
    group === null
      ? { field: field.id, value: text, evidence, evidences, rawInput }
      : { field: field.id, value: text, evidence, evidences, rawInput, groupKey: group };
  if (field.transforms.length) fact.operations = field.transforms.map((transform) => transform.label);
  if (currency !== undefined) fact.currency = currency;
  if (fallback) fact.fallback = true;
  return fact;
}

function conflictOf(field: FieldPlan, { group, observations }: Outcome): ResolutionInput {
  const values = [...new Set(observations.map(({ text }) => `"${text.slice(0, 60)}"`))];
  return {
    field: field.id,
    groupKey: group,
    state: 'conflict',
    code: 'conflict',
    reason: `The page gives different values: ${values.slice(0, 3).join(', ')}${values.length > 3 ? ' and more' : ''}.`,
    evidences: observations.flatMap((observation) => observation.evidences),
  };
}

/** Turns outcomes into facts and findings. Outcomes of one field in one named record are pooled first. */
function assemble(
  plan: Steps,
  page: Page,
  located: ReadonlyMap<RecordPlan, Located>,
): { facts: Fact[]; findings: ResolutionInput[] } {
  const results = new FieldResults(page, located, plan.fields);
  const unreported = new Map(located);
  const findings: ResolutionInput[] = [];
  const reportRecord = (record: RecordPlan): void => {
    for (const finding of unreported.get(record)?.findings ?? []) findings.push(finding);
    unreported.delete(record);
  };
  const pools = new Map<string, Outcome>();
  // Scopes of one name are one record, so only the most severe of their resolutions is kept.
  const troubled = new Map<string, ResolutionInput>();
  const superseded = new Set<ResolutionInput>();
  const report = (finding: ResolutionInput, named: boolean): void => {
    if (named) {
      const identity = identityOf(finding.field, finding.groupKey);
      const earlier = troubled.get(identity);
      if (earlier && GRAVITY.indexOf(earlier.state) >= GRAVITY.indexOf(finding.state)) return;
      if (earlier) superseded.add(earlier);
      troubled.set(identity, finding);
    }
    findings.push(finding);
  };
  const facts: Fact[] = [];
  const conflicts: ResolutionInput[] = [];
  // Fields that share an id fill one list between them.
  const pageListLengths = new Map<string, number>();
  const settle = (field: FieldPlan, outcome: Outcome): void => {
    if (field.cardinality === 'list') {
      let index = field.record ? 0 : (pageListLengths.get(field.id) ?? 0);
      for (const item of outcome.observations)
        facts.push(Object.assign(factOf(field, outcome, [item]), { index: index++ }));
      if (!field.record) pageListLengths.set(field.id, index);
    } else if (disagree(field, outcome.observations)) {
      conflicts.push(conflictOf(field, outcome));
    } else {
      facts.push(factOf(field, outcome, outcome.observations));
    }
  };
  // Once any outcome is pooled, later ones also wait until every field is read, which keeps their order.
  const waiting: [FieldPlan, Outcome][] = [];
  for (const field of plan.fields) {
    if (field.record && !field.isDerived) reportRecord(field.record);
    const named = !!field.record && located.get(field.record)!.contexts[0]?.scope.group !== undefined;
    for (const outcome of results.of(field)) {
      const { group, problem, observations } = outcome;
      if (problem && !field.isDerived)
        report({ ...problem, field: field.id, ruleId: field.ruleId, groupKey: group }, named);
      if (!observations.length) continue;
      const identity = named ? identityOf(field.id, group) : undefined;
      const pool = identity === undefined ? undefined : pools.get(identity);
      if (pool) {
        for (const observation of observations) pool.observations.push(observation);
        continue;
      }
      if (identity !== undefined) pools.set(identity, outcome);
      if (pools.size) waiting.push([field, outcome]);
      else settle(field, outcome);
    }
  }
  plan.records.forEach(reportRecord);
  for (const [field, outcome] of waiting) settle(field, outcome);
  for (const conflict of conflicts) report(conflict, troubled.size > 0 && conflict.groupKey !== null);
  return { facts, findings: findings.filter((finding) => !superseded.has(finding)) };
}

/** Gives each record its key. Two records of one key under one parent are both kept, with a conflict unless the key is a guess. */
function listRecords(
  plan: Steps,
  contexts: readonly Context[],
  facts: readonly Fact[],
  findings: ResolutionInput[],
): BatchRecord[] {
  const keyFields = new Map(
    plan.records.map((record) => [
      record,
      plan.fields.filter((field) => field.key && field.record === record),
    ]),
  );
  const keyFacts = new Map(
    [...keyFields.values()].flat().map((field) => [field.id, new Map<string | undefined, Fact>()]),
  );
  for (const fact of facts) keyFacts.get(fact.field)?.set(fact.groupKey, fact);
  const records = new Map<string, BatchRecord>();
  const holders = new Map<string, Fact[]>();
  for (const { id, record, scope, parent } of contexts) {
    if (records.has(id)) continue;
    const parts = keyFields.get(record)!.map((field) => keyFacts.get(field.id)!.get(id));
    const first = parts.find((part) => part !== undefined);
    const key =
      first && (parts.length === 1 ? first.value : JSON.stringify(parts.map((part) => part?.value ?? null)));
    records.set(id, { id, name: record.name, key: scope.group ?? key ?? null, parent: parent?.id ?? null });
    if (!first || scope.group !== undefined || keyFields.get(record)![0]!.keyIsGuess) continue;
    const place = `${parent?.id}\0${record.name}\0${key}`;
    (holders.get(place) ?? holders.set(place, []).get(place)!).push(first);
  }
  for (const sharing of holders.values()) {
    if (sharing.length < 2) continue;
    for (const { field, groupKey, value, evidences } of sharing) {
      const reason = `${sharing.length} records on the page have the key "${value}". All are kept.`;
      findings.push({ field, groupKey, state: 'conflict', code: 'duplicate_key', reason, evidences });
    }
  }
  return [...records.values()];
}

export function evaluate(plan: Steps, page: Page): Evaluation {
  const mismatch = plan.precondition?.(page);
  if (mismatch) return { facts: [], resolutions: [resolutionOf(mismatch)], records: [] };
  const located = locateRecords(page, plan.records);
  const values = plan.fields.reduce(
    (sum, { record }) => sum + (record ? located.get(record)!.contexts.length : 1),
    0,
  );
  checkLimit('batchValues', values);
  for (const { record, lastHeading } of plan.fields)
    if (record && lastHeading)
      page.scopes.set(
        record,
        located.get(record)!.contexts.map(({ scope }) => scope),
      );
  const { facts, findings } = assemble(plan, page, located);
  const contexts = inPageOrder(located);
  const records = listRecords(plan, contexts, facts, findings);
  if (plan.records.length) page.rows = contexts.flatMap(({ parent, scope }) => (parent ? [] : scope.node));
  if (page.rows.length === 1)
    page.innerRows = contexts.flatMap(({ parent, scope }) => (parent && !parent.parent ? scope.node : []));
  const unread = unreadPages(page.tree);
  if (unread) findings.push({ field: 'page', state: 'error', code: 'no_text', reason: unread });
  let resolutions = findings.map(resolutionOf);
  for (const check of plan.checks) {
    resolutions = resolutions.concat(
      check({ facts, resolutions, records, columns: plan.columns }, page).map(resolutionOf),
    );
  }
  return { facts, resolutions, records };
}
