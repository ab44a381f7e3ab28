// A run, or a table that was stored, as records and pages that the table can take in.
import {
  followedFields,
  inputFields,
  inputsOfBatches,
  isEmpty,
  pageNodes,
  recordNodes,
  type RecordNode,
} from '../../diff/records.ts';
import { isUnread, lostFields } from '../../diff/unread.ts';
import type { Batch, Column } from '../../plan/batch.ts';
import type { Cell } from '../../run/rows.ts';
import type { Run } from '../../run/run.ts';
import { runWithoutTokens } from '../../run/tokens.ts';
import type { Memory, Page, SeenList, SeenRecord, SeenTable } from './model.ts';

/** Its positions of pages, lists and shapes are its own. */
export interface Source extends Memory {
  pages: Page[];
  records: SeenRecord[];
}

/** What a definition without records reads is one row, which needs a record to stand in a table of many. */
const PAGE_RECORD = 'Rows';

function withoutRecords(batch: Batch, keepsPage = true): Batch {
  const isOfPage = ({ groupKey }: { groupKey?: string | null }): boolean => keepsPage && !groupKey;
  const [facts, resolutions] = [batch.facts.filter(isOfPage), batch.resolutions.filter(isOfPage)];
  return { ...batch, records: [], facts, resolutions, groupCompleteness: {} };
}

const hasContent = ({ facts, resolution }: Cell): boolean => facts.length > 0 || !!resolution;

export function sourceOfRun(whole: Run, list: SeenList['id'], known: readonly string[]): Source {
  // A token that changes makes no other row.
  const run = runWithoutTokens(whole);
  const hasRecords = run.columns.some(({ record }) => record !== null);
  const nodes = hasRecords
    ? recordNodes(run)
    : pageNodes(run).map((page) => ({ ...page, name: PAGE_RECORD }));
  const followed = followedFields(nodes, new Set(known));
  const lost = lostFields(run);
  const params = inputFields(run);
  const isRow = ({ cells, children }: RecordNode): boolean =>
    children.some(isRow) || [...cells].some(([id, cell]) => !isEmpty(cell) && !params.includes(id));
  const recordOf = (node: RecordNode, place: number): SeenRecord => {
    const unread = run.complete
      ? []
      : [...node.cells.keys()].filter((id) => isUnread(id, node, lost, followed.has(id)));
    return {
      ...node,
      cells: new Map([...node.cells].filter(([, cell]) => hasContent(cell))),
      children: node.children.filter(isRow).map(recordOf),
      shape: 0,
      firstSeen: list.at,
      isNew: true,
      place,
      turn: 0,
      ...(unread.length > 0 && { unread: new Set(unread) }),
    };
  };
  const records = nodes.filter(isRow).map(recordOf);
  const columns = run.columns.map((column): Column =>
    hasRecords ? column : { ...column, record: PAGE_RECORD },
  );
  const inputs = inputsOfBatches(run, params);
  return {
    columns,
    // A column that the run lost says nothing about which row is which.
    shapes: [columns.filter(({ id }) => !lost.has(id))],
    // One page and the next week's need have nothing in common.
    lists: [{ id: list, result: run.verdict.result, hasRows: hasRecords && records.length > 0 }],
    followed: [...followed],
    gaps: [],
    pages: run.batches.map((batch, at) => ({
      batch: withoutRecords(batch, hasRecords),
      list: 0,
      shape: 0,
      input: inputs[at]!,
      at: list.at,
    })),
    records,
  };
}

export function sourceOfTable({ run, state }: SeenTable): Source {
  const { seenVersion: _version, sightings, firstSeen, isNew, shapeOf, ...memory } = state;
  // The columns of the times are made anew.
  const own = new Set(memory.columns.map(({ id }) => id));
  let number = 0;
  const recordOf = (node: RecordNode, place: number): SeenRecord => {
    const id = number++;
    return {
      ...node,
      cells: new Map([...node.cells].filter(([field, cell]) => own.has(field) && hasContent(cell))),
      shape: shapeOf[id]!,
      firstSeen: firstSeen[id]!,
      isNew: isNew[id]!,
      place,
      turn: 0,
      children: node.children.map(recordOf),
    };
  };
  const pages = run.batches.map((batch, at) => ({ ...sightings[at]!, batch: withoutRecords(batch) }));
  return { ...memory, pages, records: recordNodes(run).map(recordOf) };
}
