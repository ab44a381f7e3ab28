// After a redesign: tries each part of a definition on the new page, and proposes places for those that are lost.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import type { Batch } from '../../plan/batch.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import type { Tree } from '../../tree/tree.ts';
import { repairControls } from './controls.ts';
import { findField, findRows, memoryOf, locatorKeys, type FieldLocator } from './relocate.ts';
import { rowsOfRecord, type Rows } from '../tables/rows.ts';
import { pageIndexOf } from '../page-index/page-index.ts';

export interface Repair {
  /** What has moved, for people: a column's name, "The pager". */
  part: string;
  /** The keys that say where it is, as they were and as they would be. */
  before: FieldLocator;
  after: FieldLocator;
  /** A sentence for people: why this is believed to be the place. */
  reason: string;
}

export interface Repairs {
  repairs: Repair[];
  /** With all the repairs made. Nothing is saved. */
  definition: FactpinDefinition;
}

const batchOn = (body: unknown, tree: Tree): Batch => extract(compileDefinition(body), tree, TRIAL);

function moved<Part extends FieldLocator>(part: Part, place: FieldLocator): Part {
  const copy = { ...part, ...place };
  for (const key of ['selector', 'column', 'table'] as const) if (!place[key]) delete copy[key];
  return copy;
}

/** Whether the first selector gives values, and for the most part without a problem. */
function works({ facts, resolutions }: Batch, id: string): boolean {
  const values = facts.filter(({ field, fallback }) => field === id && !fallback).length;
  return values > resolutions.filter(({ field, state }) => field === id && state !== 'not_applicable').length;
}

/** A definition that reads only this field, in the records of the chain, outermost first. */
function alone(
  { when: _when, requiredWhen: _requiredWhen, ...field }: FactpinField,
  chain: readonly Rows[],
): Pick<FactpinRecord, 'fields' | 'records'> {
  const [outer, ...inner] = chain;
  if (!outer) return { fields: [field] };
  return {
    fields: [],
    records: [{ name: outer.record.name, ...locatorKeys(outer.record), ...alone(field, inner) }],
  };
}

/** For one page of a definition in our own format. Undefined if there is nothing to propose. */
export function proposeRepairs(body: unknown, lastGoodTree: Tree, newTree: Tree): Repairs | undefined {
  if (compileDefinition(body).ref.engine !== 'factpin') return undefined;
  const given = body as FactpinDefinition;
  const { locale, namespaces } = given;
  const [old, pageIndex] = [pageIndexOf(lastGoodTree), pageIndexOf(newTree)];
  const good = batchOn(body, lastGoodTree);
  /** Those of the first record, wherever they now are. */
  let listRows: Rows | undefined;
  const repairs: Repair[] = [];

  const repairField = (field: FactpinField, chain: readonly Rows[]): FactpinField => {
    const rows = chain.at(-1);
    // Each field is tried alone, as a broken neighbour may not even compile in a repaired record.
    const worksAs = (each: FactpinField): boolean =>
      works(batchOn({ factpin: 1, locale, namespaces, ...alone(each, chain) }, newTree), field.id);
    if (field.json || !works(good, field.id) || (!(field.column && !rows?.tables) && worksAs(field)))
      return field;
    const found = findField(pageIndex, rows, field, memoryOf(old, good, field));
    if (!found || !worksAs(moved(field, found.after))) return field;
    repairs.push({ part: field.id, before: locatorKeys(field), ...found });
    return moved(field, found.after);
  };

  const repairPlace = (record: FactpinRecord, parent: Rows | undefined): Rows | undefined => {
    const parents = parent?.scope.items.map(([first]) => first);
    const rows = rowsOfRecord(pageIndex, record, namespaces, parents);
    if (rows || record.json) return rows;
    const countOf = ({ name }: FactpinRecord): number =>
      good.records.filter((each) => each.name === name).length;
    const memories = record.fields.map((field) => memoryOf(old, good, field));
    const after = findRows(
      pageIndex,
      memories,
      parent?.scope,
      parent ? countOf(record) / countOf(parent.record) : 0,
    );
    const found = after && rowsOfRecord(pageIndex, moved(record, after), namespaces, parents);
    const reason = 'Its rows hold values or labels that the last good run had.';
    if (found)
      repairs.push({ part: `The rows of ${record.name}`, before: locatorKeys(record), after, reason });
    return found;
  };

  const repairRecord = (record: FactpinRecord, above: readonly Rows[]): FactpinRecord => {
    const count = repairs.length;
    const rows = repairPlace(record, above.at(-1));
    if (!rows) return record;
    const chain = [...above, rows];
    const fields = record.fields.map((field) => repairField(field, chain));
    // A table that became cards is repaired whole or not at all: only a table has columns.
    if (!rows.record.table && fields.some(({ column }) => column)) {
      repairs.length = count;
      return record;
    }
    if (!above.length) listRows ??= rows;
    const records = record.records?.map((inner) => repairRecord(inner, chain));
    return { ...rows.record, fields, ...(records && { records }) };
  };

  const fields = given.fields?.map((field) => repairField(field, []));
  const records = given.records?.map((record) => repairRecord(record, []));
  const repaired = { ...given, ...(fields && { fields }), ...(records && { records }) };
  // With its rows lost, a page says nothing about its pager or about when it is ready.
  if (records && !listRows) return repairs.length ? { repairs, definition: repaired } : undefined;
  const place = listRows && (listRows.record.selector ?? listRows.record.table);
  const controls = repairControls(
    repaired,
    { old: lastGoodTree, now: newTree },
    listRows?.scope.items.map(([first]) => first!) ?? [],
    typeof place === 'string' ? place : undefined,
  );
  repairs.push(...controls.repairs);
  return repairs.length ? { repairs, definition: controls.definition } : undefined;
}
