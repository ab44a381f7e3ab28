// What changed between two runs. Each record is compared by its own fields, so a change to an order is one
// change however many lines the order has.
import { groupBy } from '../grouping.ts';
import type { Column, Evidence, ResolutionState } from '../plan/batch.ts';
import type { ValueType } from '../values/value.ts';
import type { Cell } from '../run/rows.ts';
import type { Run } from '../run/run.ts';
import { Refusal } from '../refusal.ts';
import { cellSignature, Matcher, pageNodes, type RecordNode, recordNodes } from './records.ts';
import { runWithoutTokens, tokenRulesOf } from '../run/tokens.ts';

/** What one run had for a field. */
export interface FieldState {
  type: ValueType;
  value: string | string[] | null;
  currency?: string;
  /** Why there is no value. */
  problem?: { state: ResolutionState; reason: string };
  evidences: Evidence[];
  /** The position in its run of the batch, and so of the snapshot, that the evidence is in. */
  batch: number;
}

/** A side is null where that run does not have the record. */
export interface FieldChange {
  field: string;
  before: FieldState | null;
  after: FieldState | null;
}

export interface RecordName {
  /** Null for the fields of a whole page. */
  record: string | null;
  key: string | null;
}

export interface RecordChange extends RecordName {
  /** The records around it, outermost first. */
  parents: RecordName[];
  url: string;
  /** Of a record that both runs have, only the fields that differ. */
  fields: FieldChange[];
}

export interface Diff {
  added: RecordChange[];
  removed: RecordChange[];
  changed: RecordChange[];
  /** Missing from a later run that is incomplete, so perhaps still there. */
  notSeen: RecordChange[];
  /** What limits this comparison, in sentences. Absent if nothing does. */
  notes?: string[];
}

function stateOf({ facts, resolution, batch }: Cell, { type, list }: Column): FieldState {
  const values = facts.map(({ value }) => value);
  const currencies = [...new Set(facts.flatMap(({ currency }) => currency ?? []))];
  return {
    type,
    value: values.length > (list ? 0 : 1) ? values : (values[0] ?? null),
    ...(currencies.length > 0 && { currency: currencies.join('; ') }),
    ...(resolution && { problem: { state: resolution.state, reason: resolution.reason } }),
    evidences: [...facts.flatMap(({ evidences }) => evidences), ...(resolution?.evidences ?? [])],
    batch,
  };
}

const isEmpty = ({ facts, resolution }: Cell): boolean => facts.length === 0 && !resolution?.evidences.length;
const isBlank = (node: RecordNode): boolean => [...node.cells.values()].every(isEmpty);

function changeOf(
  { name, key, url }: RecordNode,
  parents: RecordName[],
  fields: FieldChange[],
): RecordChange {
  return { record: name, key, parents, url, fields };
}

class Comparison {
  readonly diff: Diff = { added: [], removed: [], changed: [], notSeen: [] };
  private readonly columns: Record<'before' | 'after', Map<string | null, Column[]>>;

  constructor(
    private readonly before: Run,
    private readonly after: Run,
    private readonly matcher: Matcher,
  ) {
    const byRecord = ({ columns }: Run): Map<string | null, Column[]> =>
      groupBy(columns, ({ record }) => record);
    this.columns = { before: byRecord(before), after: byRecord(after) };
  }

  /** Pages pair by their address, unless there is just one on each side. */
  comparePages(): void {
    if (!this.matcher.fields.has(null)) return;
    // A detail page has its own batch, which has none of these fields.
    const pagesOf = (run: Run): RecordNode[] =>
      pageNodes(run).filter((page) => page.batch === 0 || !isBlank(page));
    let [before, after] = [pagesOf(this.before), pagesOf(this.after)];
    if (this.after.columns.some(({ record }) => record !== null))
      [before, after] = [this.distinctPages(before, after), this.distinctPages(after, before)];
    if (before.length === 1 && after.length === 1) return this.compareFields(before[0]!, after[0]!, []);
    const keyed = (pages: RecordNode[]): RecordNode[] => pages.map((page) => ({ ...page, key: page.url }));
    this.compareRecords(keyed(before), keyed(after), []);
  }

  compareRecords(before: RecordNode[], after: RecordNode[], parents: RecordName[]): void {
    const pairs = this.matcher.pair(before, after);
    const partners = new Map(pairs.map(([earlier, later]) => [later, earlier]));
    for (const node of after) {
      const partner = partners.get(node);
      if (!partner) this.report(node, 'after', parents);
      else this.compareFields(partner, node, parents);
      if (partner && partner.children.length + node.children.length > 0)
        this.compareRecords(partner.children, node.children, [
          ...parents,
          { record: node.name, key: node.key },
        ]);
    }
    const paired = new Set(partners.values());
    for (const node of before) if (!paired.has(node)) this.report(node, 'before', parents);
  }

  /** The pages of a list repeat their heading, so one more page is no change. Only new values are. */
  private distinctPages(pages: RecordNode[], others: RecordNode[]): RecordNode[] {
    const seen = new Set(others.map((page) => this.matcher.values(page)));
    return pages.filter((page) => {
      const values = this.matcher.values(page);
      return !seen.has(values) && seen.add(values);
    });
  }

  private compareFields(before: RecordNode, after: RecordNode, parents: RecordName[]): void {
    const fields = { changed: [] as FieldChange[], notSeen: [] as FieldChange[] };
    for (const field of this.matcher.fields.get(after.name) ?? []) {
      const { id } = field.after;
      const [earlier, later] = [before.cells.get(id), after.cells.get(id)];
      if (!earlier || !later || cellSignature(earlier, field) === cellSignature(later, field)) continue;
      // The later run may never have reached the followed page with this value, or have met a login form.
      const isUnread =
        !this.after.complete && isEmpty(later) && (earlier.batch !== before.batch || isBlank(after));
      const change = {
        field: id,
        before: stateOf(earlier, field.before),
        after: stateOf(later, field.after),
      };
      fields[isUnread ? 'notSeen' : 'changed'].push(change);
    }
    for (const kind of ['changed', 'notSeen'] as const)
      if (fields[kind].length > 0) this.diff[kind].push(changeOf(after, parents, fields[kind]));
  }

  /** Reports a record that only one run has, and all that it holds. */
  private report(node: RecordNode, side: 'before' | 'after', parents: RecordName[]): void {
    if (!this.matcher.fields.has(node.name)) return;
    const fields = (this.columns[side].get(node.name) ?? []).flatMap((column): FieldChange[] => {
      const cell = node.cells.get(column.id);
      return cell ? [{ field: column.id, before: null, after: null, [side]: stateOf(cell, column) }] : [];
    });
    const kind = side === 'after' ? 'added' : this.after.complete ? 'removed' : 'notSeen';
    this.diff[kind].push(changeOf(node, parents, fields));
    const lineage = [...parents, { record: node.name, key: node.key }];
    for (const child of node.children) this.report(child, side, lineage);
  }
}

const labelOf = ({ record, id }: Column): string => JSON.stringify(record === null ? id : `${record}.${id}`);

function notesOn(before: Run, after: Run, { fields, rekeyed }: Matcher): string[] {
  const shared = [...fields.values()].flat();
  const compared = new Set(shared.flatMap((field) => [field.before, field.after]));
  const notes = Object.entries({ earlier: before, later: after }).flatMap(([which, { columns }]) => {
    const labels = columns.filter((column) => !compared.has(column)).map(labelOf);
    return labels.length > 0
      ? `Not compared, because only the ${which} run has them: ${labels.join(', ')}.`
      : [];
  });
  for (const field of shared)
    if (field.before.type !== field.after.type)
      notes.push(
        `The type of ${labelOf(field.after)} went from ${field.before.type} to ${field.after.type}.`,
      );
  for (const name of rekeyed)
    notes.push(
      `The runs give ${JSON.stringify(name)} different keys, so its records were matched by their values.`,
    );
  if (!before.complete)
    notes.push('The earlier run is incomplete, so an added record may have been there already.');
  if (!after.complete)
    notes.push('The later run is incomplete, so what it lacks is not seen rather than removed.');
  return notes;
}

/** A stored fact batch shows only the fields that had something to say. Under one definition, the rest were empty. */
function withColumnsOf(run: Run, other: Run): Run {
  if (
    run.definition.hash !== other.definition.hash ||
    run.definition.parser_id !== other.definition.parser_id
  )
    return run;
  const own = new Set(run.columns.map(labelOf));
  return { ...run, columns: run.columns.concat(other.columns.filter((column) => !own.has(labelOf(column)))) };
}

export function diffRuns(...runs: [earlier: Run, later: Run]): Diff {
  // A token that changes is no change.
  const rules = tokenRulesOf(...runs);
  const [earlier, later] = runs.map((run) => runWithoutTokens(run, rules)) as typeof runs;
  const [before, after] = [withColumnsOf(earlier, later), withColumnsOf(later, earlier)];
  const matcher = new Matcher(before.columns, after.columns);
  if ([...matcher.fields.values()].every((fields) => fields.length === 0))
    throw new Refusal(
      'nothing_to_compare',
      'The runs have no field in common. Compare two runs of one definition.',
    );
  const comparison = new Comparison(before, after, matcher);
  comparison.comparePages();
  comparison.compareRecords(recordNodes(before), recordNodes(after), []);
  const notes = notesOn(before, after, matcher);
  return notes.length > 0 ? { ...comparison.diff, notes } : comparison.diff;
}
