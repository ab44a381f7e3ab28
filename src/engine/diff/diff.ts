// What changed between two runs. Each record is compared by its own fields, so a change to an order is one
// change however many lines the order has.
import { dataWithoutTokens } from '../address-tokens.ts';
import { groupBy } from '../grouping.ts';
import type { Column, Evidence, Fact, ResolutionState } from '../plan/batch.ts';
import type { ValueType } from '../values/value.ts';
import type { Cell } from '../run/rows.ts';
import type { Run } from '../run/run.ts';
import { Refusal } from '../refusal.ts';
import { goneRange, reachOf, type Extent } from './extent.ts';
import {
  cellSignature,
  followedFields,
  inputFields,
  inputsOfBatches,
  isEmpty,
  Matcher,
  pageNodes,
  type RecordNode,
  recordNodes,
} from './records.ts';
import { hasDetails, isUnread, lostFields } from './unread.ts';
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
  /** In runs of several inputs, the name of the one that has it. */
  input?: string;
  /** Of a record that both runs have, only the fields that differ. */
  fields: FieldChange[];
}

export interface Diff {
  added: RecordChange[];
  removed: RecordChange[];
  changed: RecordChange[];
  /** Missing from a part of the list that the later run may not have read, so perhaps still there. */
  notSeen: RecordChange[];
  /** What limits this comparison, in sentences. Absent if nothing does. */
  notes?: string[];
}

export interface ComparedRun extends Run {
  /** For a run whose facts were read without their evidence. It is asked about those that have changed. */
  evidencesOf?: (fact: Fact) => Evidence[];
}

function stateOf({ facts, resolution, batch }: Cell, { type, list }: Column, run: ComparedRun): FieldState {
  const values = facts.map(({ value }) => value);
  const currencies = [...new Set(facts.flatMap(({ currency }) => currency ?? []))];
  return {
    type,
    value: values.length > (list ? 0 : 1) ? values : (values[0] ?? null),
    ...(currencies.length > 0 && { currency: currencies.join('; ') }),
    ...(resolution && { problem: { state: resolution.state, reason: resolution.reason } }),
    evidences: [
      ...facts.flatMap((fact) => run.evidencesOf?.(fact) ?? fact.evidences),
      ...(resolution?.evidences ?? []),
    ],
    batch,
  };
}

function changeOf(
  { name, key, url }: RecordNode,
  parents: RecordName[],
  fields: FieldChange[],
  input: string,
): RecordChange {
  return { record: name, key, parents, url, ...(input && { input }), fields };
}

type Side = 'before' | 'after';
type Sides<T> = Record<Side, T>;

/** What one run has of one input, or of its only list. */
interface Part {
  pages: RecordNode[];
  records: RecordNode[];
}

class Comparison {
  readonly diff: Diff = { added: [], removed: [], changed: [], notSeen: [] };
  private readonly columns: Sides<Map<string | null, Column[]>>;
  private readonly lost: Sides<Set<string>>;
  /** The input in hand, and how much of it the later run has read. */
  private input = '';
  private extent: Extent = 'whole';

  constructor(
    private readonly runs: Sides<Run>,
    private readonly matcher: Matcher,
  ) {
    const byRecord = ({ columns }: Run): Map<string | null, Column[]> =>
      groupBy(columns, ({ record }) => record);
    this.columns = { before: byRecord(runs.before), after: byRecord(runs.after) };
    this.lost = { before: lostFields(runs.before), after: lostFields(runs.after) };
  }

  compare(before: Part | undefined, after: Part | undefined, input: string, extent: Extent): void {
    [this.input, this.extent] = [input, extent];
    // An input that only one run has is told by its rows, if it has any.
    if ((before && after) || !this.hasRecords) this.comparePages(before?.pages ?? [], after?.pages ?? []);
    this.compareRecords(before?.records ?? [], after?.records ?? [], [], extent);
  }

  private get hasRecords(): boolean {
    return this.runs.after.columns.some(({ record }) => record !== null);
  }

  /** Pages pair by their address, unless there is just one on each side. */
  private comparePages(before: RecordNode[], after: RecordNode[]): void {
    if (!this.matcher.fields.has(null)) return;
    if (this.hasRecords)
      [before, after] = [this.distinctPages(before, after), this.distinctPages(after, before)];
    if (before.length === 1 && after.length === 1) return this.compareFields(before[0]!, after[0]!, []);
    const keyed = (pages: RecordNode[]): RecordNode[] => pages.map((page) => ({ ...page, key: page.url }));
    this.compareRecords(keyed(before), keyed(after), [], this.extent);
  }

  private compareRecords(
    before: RecordNode[],
    after: RecordNode[],
    parents: RecordName[],
    extent: Extent,
  ): void {
    const partners = new Map(this.matcher.pair(before, after).map(([earlier, later]) => [later, earlier]));
    const places = new Map<RecordNode, number>();
    for (const [place, node] of after.entries()) {
      const partner = partners.get(node);
      if (!partner) {
        this.report(node, 'added', parents);
        continue;
      }
      places.set(partner, place);
      this.compareFields(partner, node, parents);
      if (partner.children.length + node.children.length === 0) continue;
      // What stands on a page that the earlier run never reached is not new.
      const wasUnread = !this.runs.before.complete && !hasDetails(partner);
      const children = wasUnread ? node.children.filter(({ batch }) => batch === node.batch) : node.children;
      // Only the first and the last record may have been cut by where the run began and ended.
      const isInner = extent !== 'part' && place > 0 && place < after.length - 1;
      const lineage = [...parents, { record: node.name, key: node.key }];
      this.compareRecords(partner.children, children, lineage, isInner ? 'whole' : extent);
    }
    const [start, end] = goneRange(
      extent,
      before.map((node) => places.get(node)),
    );
    for (const [at, node] of before.entries())
      if (!places.has(node)) this.report(node, at >= start && at < end ? 'removed' : 'notSeen', parents);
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
      if (this.isUnread('before', id, before, after)) continue;
      const change = {
        field: id,
        before: stateOf(earlier, field.before, this.runs.before),
        after: stateOf(later, field.after, this.runs.after),
      };
      fields[this.isUnread('after', id, after, before) ? 'notSeen' : 'changed'].push(change);
    }
    for (const kind of ['changed', 'notSeen'] as const)
      if (fields[kind].length > 0) this.diff[kind].push(changeOf(after, parents, fields[kind], this.input));
  }

  private isUnread(side: Side, id: string, node: RecordNode, other: RecordNode): boolean {
    return (
      !this.runs[side].complete &&
      isUnread(id, node, this.lost[side], other.cells.get(id)!.batch !== other.batch)
    );
  }

  /** Reports a record that only one run has, and all that it holds. */
  private report(node: RecordNode, kind: 'added' | 'removed' | 'notSeen', parents: RecordName[]): void {
    if (!this.matcher.fields.has(node.name)) return;
    const side = kind === 'added' ? 'after' : 'before';
    const fields = (this.columns[side].get(node.name) ?? []).flatMap((column): FieldChange[] => {
      const cell = node.cells.get(column.id);
      return cell
        ? [{ field: column.id, before: null, after: null, [side]: stateOf(cell, column, this.runs[side]) }]
        : [];
    });
    this.diff[kind].push(changeOf(node, parents, fields, this.input));
    const lineage = [...parents, { record: node.name, key: node.key }];
    for (const child of node.children) this.report(child, kind, lineage);
  }
}

/** By the name of the input, or '' where the runs are compared as one list. */
function partsOf(run: Run, records: RecordNode[], fields: readonly string[]): Map<string, Part> {
  const inputs = inputsOfBatches(run, fields);
  const parts = new Map<string, Part>(fields.length ? [] : [['', { pages: [], records: [] }]]);
  const partOf = ({ batch }: RecordNode): Part =>
    parts.get(inputs[batch]!) ?? parts.set(inputs[batch]!, { pages: [], records: [] }).get(inputs[batch]!)!;
  for (const page of pageNodes(run)) {
    const { pages } = partOf(page);
    // A detail page has its own batch, which has none of the page's fields.
    const hasValues = [...page.cells].some(([id, cell]) => !fields.includes(id) && !isEmpty(cell));
    if (hasValues || !pages.length) pages.push(page);
  }
  for (const record of records) partOf(record).records.push(record);
  return parts;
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

export function diffRuns(...runs: [earlier: ComparedRun, later: ComparedRun]): Diff {
  // A token that changes is no change.
  const rules = tokenRulesOf(...runs);
  const [earlier, later] = runs.map(({ evidencesOf, ...run }): ComparedRun => ({
    ...runWithoutTokens(run, rules),
    evidencesOf: evidencesOf && ((fact) => dataWithoutTokens(evidencesOf(fact), rules)),
  })) as typeof runs;
  const [before, after] = [withColumnsOf(earlier, later), withColumnsOf(later, earlier)];
  const records = { before: recordNodes(before), after: recordNodes(after) };
  const followed = followedFields(records.before, followedFields(records.after));
  const matcher = new Matcher(before.columns, after.columns, followed);
  if ([...matcher.fields.values()].every((fields) => fields.length === 0))
    throw new Refusal(
      'nothing_to_compare',
      'The runs have no field in common. Compare two runs of one definition.',
    );
  const fields = inputFields(after).join() === inputFields(before).join() ? inputFields(after) : [];
  const reach = reachOf(before, after, fields);
  const [was, is] = [partsOf(before, records.before, fields), partsOf(after, records.after, fields)];
  const comparison = new Comparison({ before, after }, matcher);
  for (const input of new Set([...is.keys(), ...was.keys()]))
    comparison.compare(was.get(input), is.get(input), input, reach.extentOf(input));
  const notes = [...notesOn(before, after, matcher), ...reach.notes];
  return notes.length > 0 ? { ...comparison.diff, notes } : comparison.diff;
}
