/**
 * After a redesign: finds where a broken record or field has gone, through the values that the last good snapshot
 * gave and the labels that they had. Where two places fit, it proposes nothing.
 */
import { compileDefinition } from '../formats/definition.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../formats/factpin-schema.ts';
import type { Batch } from '../plan/batch.ts';
import { extract } from '../plan/extract.ts';
import { resolvePath } from '../tree/path.ts';
import { isElement, type ElementNode, type Tree } from '../tree/tree.ts';
import { generalise } from './generalise.ts';
import { groupBy, sampleOf, shareOf } from './kin.ts';
import { rankLists } from './lists.ts';
import { labelOf } from './names.ts';
import { rowsOfItems, rowsOfRecord, type Rows } from './rows.ts';
import { alignItems, everySlot } from './slots.ts';
import { surveyOf, type Survey } from './survey.ts';

export interface Repair {
  /** The record's name, or null for a field of the whole page. */
  record: string | null;
  /** The field's id, or null where the record itself was lost. */
  field: string | null;
  /** The keys that say where it is, as they were and as they would be. */
  before: Place;
  after: Place;
  /** A sentence for people: why this is believed to be the place. */
  reason: string;
}

export interface Repairs {
  repairs: Repair[];
  /** With all the repairs made. Nothing is saved. */
  definition: FactpinDefinition;
}

type Place = Pick<FactpinField, 'selector' | 'column'> & Pick<FactpinRecord, 'table'>;

/** A place holds at least this share of the old values, and this many times as much as the next best. */
const LEAST_SHARE = 0.4;
const LEAST_LEAD = 2;

interface Memory {
  values: Set<string>;
  label: string | undefined;
}

const batchOn = (body: unknown, tree: Tree): Batch =>
  extract(compileDefinition(body), tree, { sourceId: 'repair', sourceVersion: '', observedAt: new Date(0) });

function placeOf({ selector, column, table }: Place): Place {
  return { ...(selector && { selector }), ...(column && { column }), ...(table && { table }) };
}

function moved<Part extends Place>(part: Part, place: Place): Part {
  const copy = { ...part, ...place };
  for (const key of ['selector', 'column', 'table'] as const) if (!place[key]) delete copy[key];
  return copy;
}

function memoryOf(survey: Survey, good: Batch, { id, attribute }: FactpinField): Memory {
  const elements = good.facts.flatMap(({ field, evidence }) => {
    const node = field === id ? resolvePath(survey.tree, evidence.location?.nodePath ?? '')?.node : undefined;
    return node ? (isElement(node) ? node : node.parent) : [];
  });
  const label = elements.length ? labelOf(survey, sampleOf(elements, 5)) : undefined;
  return {
    values: new Set(elements.map((element) => survey.read(element, attribute))),
    label: label || undefined,
  };
}

/** The one candidate that stands out by a share from 0 to 1. */
function clearWinner<Candidate>(
  candidates: readonly Candidate[],
  shareFor: (candidate: Candidate) => number,
): Candidate | undefined {
  const [best, next] = candidates
    .map((candidate) => ({ candidate, share: shareFor(candidate) }))
    .sort((a, b) => b.share - a.share);
  return best && best.share >= LEAST_SHARE && best.share >= (next?.share ?? 0) * LEAST_LEAD
    ? best.candidate
    : undefined;
}

function findRows(survey: Survey, memories: Memory[]): Rows | undefined {
  const known = new Set(
    memories.flatMap(({ values }) => (values.size > 1 ? [...values].filter(({ length }) => length > 3) : [])),
  );
  const labels = new Set(memories.flatMap(({ label }) => label ?? []));
  const isFamiliar = (part: ElementNode): boolean => {
    const texts = [...survey.shown(part)]
      .filter((each) => survey.letters(each) < 200)
      .map((each) => survey.text(each));
    return (
      texts.some((text) => known.has(text)) || new Set(texts.filter((text) => labels.has(text))).size > 1
    );
  };
  const list = clearWinner(rankLists(survey), ({ items }) =>
    shareOf(sampleOf(items, 40), (item) => item.some(isFamiliar)),
  );
  return list && rowsOfItems(survey, list.items);
}

function findField(
  survey: Survey,
  rows: Rows | undefined,
  field: FactpinField,
  memory: Memory,
): Pick<Repair, 'after' | 'reason'> | undefined {
  const read = (element: ElementNode): string =>
    field.attribute || survey.letters(element) < 2000 ? survey.read(element, field.attribute) : '';
  const slots = rows
    ? everySlot(alignItems(survey, rows.scope.items)).map(({ members }) =>
        members.map(({ element }) => element),
      )
    : [...survey.shown(survey.tree.root)].map((element) => [element]);
  const filled = slots.map((elements) => elements.filter(read)).filter(({ length }) => length);
  // A wrapper and what it wraps are one candidate; in a list, so are two copies of a column.
  const identity = (elements: ElementNode[]): string =>
    rows
      ? elements.map(read).join('\n')
      : `${survey.lettersBetween(survey.tree.root, elements[0]!)} ${read(elements[0]!)}`;
  const candidates = [...groupBy(filled, identity).values()];
  const labelled = candidates.filter(
    (same) =>
      memory.label && same.some((elements) => labelOf(survey, sampleOf(elements, 5)) === memory.label),
  );
  const overlap = ([elements]: ElementNode[][]): number => {
    const values = new Set(elements!.map(read));
    return (
      [...values].filter((value) => memory.values.has(value)).length /
      Math.max(values.size, memory.values.size)
    );
  };
  // A few short values, such as "1" or "No", turn up anywhere.
  const byValues = [...memory.values].join('').length > 3 ? clearWinner(candidates, overlap) : undefined;
  const byLabel = labelled.length === 1 ? labelled[0] : undefined;
  const same = byValues && byLabel && byValues !== byLabel ? undefined : (byValues ?? byLabel);
  const scope = rows ?? { scope: { survey, items: [[survey.tree.root]] } };
  for (const elements of same?.toReversed() ?? []) {
    const found = generalise(scope, { elements: elements.slice(0, 1), attribute: field.attribute });
    const reason = byValues
      ? 'It holds values that the last good run had.'
      : `It has the same label, "${memory.label}".`;
    if (found && !found.positional) return { after: placeOf(found.field), reason };
  }
  return undefined;
}

/** Whether the first selector gives values, and for the most part without a problem. */
function works({ facts, resolutions }: Batch, id: string): boolean {
  const values = facts.filter(({ field, fallback }) => field === id && !fallback).length;
  return values > resolutions.filter(({ field, state }) => field === id && state !== 'not_applicable').length;
}

/** For a definition in our own format, its page fields and its top-level records. Undefined if there is nothing to propose. */
export function proposeRepairs(body: unknown, lastGoodTree: Tree, newTree: Tree): Repairs | undefined {
  if (compileDefinition(body).ref.engine !== 'factpin') return undefined;
  let definition = body as FactpinDefinition;
  const [old, survey] = [surveyOf(lastGoodTree), surveyOf(newTree)];
  const good = batchOn(body, lastGoodTree);
  const repairs: Repair[] = [];

  const repairFields = (
    fields: FactpinField[],
    rows: Rows | undefined,
    put: (fields: FactpinField[]) => FactpinDefinition,
  ): void => {
    for (const [at, field] of fields.entries()) {
      // Each field is tried alone, as a broken neighbour may not even compile in a repaired record.
      const worksAs = (each: FactpinField): boolean => works(batchAlone(each, rows), field.id);
      if (field.json || !works(good, field.id) || (!(field.column && !rows?.tables) && worksAs(field)))
        continue;
      const found = findField(survey, rows, field, memoryOf(old, good, field));
      if (!found || !worksAs(moved(field, found.after))) continue;
      repairs.push({ record: rows?.record.name ?? null, field: field.id, before: placeOf(field), ...found });
      fields = fields.with(at, moved(field, found.after));
    }
    definition = put(fields);
  };
  const batchAlone = (
    { when: _when, requiredWhen: _requiredWhen, ...field }: FactpinField,
    rows: Rows | undefined,
  ): Batch => {
    const { locale, namespaces } = definition;
    const parts = rows
      ? { records: [{ name: rows.record.name, ...placeOf(rows.record), fields: [field] }] }
      : { fields: [field] };
    return batchOn({ factpin: 1, locale, namespaces, ...parts }, newTree);
  };

  if (definition.fields) repairFields(definition.fields, undefined, (fields) => ({ ...definition, fields }));
  for (const [at, record] of (definition.records ?? []).entries()) {
    const [before, count] = [definition, repairs.length];
    let rows = rowsOfRecord(survey, record, definition.namespaces);
    const found =
      rows || record.json
        ? undefined
        : findRows(
            survey,
            record.fields.map((field) => memoryOf(old, good, field)),
          );
    if (found) {
      const after = placeOf(found.record);
      rows = { ...found, record: moved(record, after) };
      repairs.push({
        record: record.name,
        field: null,
        before: placeOf(record),
        after,
        reason: 'Its rows hold values or labels that the last good run had.',
      });
    }
    if (!rows) continue;
    const placed = rows.record;
    repairFields(record.fields, rows, (fields) => ({
      ...definition,
      records: definition.records!.with(at, { ...placed, fields }),
    }));
    // A table that became cards is repaired whole or not at all: only a table has columns.
    if (!placed.table && definition.records![at]!.fields.some(({ column }) => column))
      [definition, repairs.length] = [before, count];
  }
  return repairs.length ? { repairs, definition } : undefined;
}
