// A rules config's grids. Each is a record with one nested record a slot, so that it has rows and evidence.
import { checkLimit } from '../../../limits.ts';
import type { Batch, Fact } from '../../../plan/batch.ts';
import type { FieldPlan, Locator, TextMatch, RecordPlan, Scope } from '../../../plan/plan.ts';
import { computed, finderOf, locatorOf } from '../../../plan/sources/sources.ts';
import { notATable } from '../../../plan/sources/table-source.ts';
import { at } from '../../../refusal.ts';
import { isTable, slotCount, type Grid } from '../../../tables/grid.ts';
import { MappedText } from '../../../tree/mapped-text.ts';
import { textContent } from '../../../tree/tree.ts';
import { compileTransform } from '../../../values/transforms.ts';
import type { RulesConfig } from './schema.ts';

export interface GridSlot {
  row: number;
  column: number;
  text: string;
  /** Null for a gap that no cell covers. */
  nodePath: string | null;
  originRow: number;
  originColumn: number;
}

export interface GridOutcome {
  name: string;
  nodePath: string;
  rows: GridSlot[][];
}

interface GridScope extends Scope {
  grid: Grid;
}

interface SlotScope extends Scope {
  slot: Omit<GridSlot, 'text' | 'nodePath'>;
}

const slotsOf: Locator = (_page, parent) => {
  const { grid } = parent as GridScope;
  // Each slot gives its row, its column and its text.
  checkLimit('batchValues', 3 * slotCount(grid));
  return grid.slots.flatMap((cells, row) =>
    cells.flatMap((cell, column): SlotScope | [] =>
      cell ? { node: cell.node, slot: { row, column, originRow: cell.row, originColumn: cell.column } } : [],
    ),
  );
};

export interface GridPlan {
  records: RecordPlan[];
  fields: FieldPlan[];
  view(batch: Batch): GridOutcome[];
}

/** `name` is unique among the config's grids, which `spec.name` need not be. */
export function compileGrid(spec: RulesConfig['tables'][number], name: string, ruleId: string): GridPlan {
  const find = at('selector', () =>
    finderOf(spec.syntax === 'css' ? spec.selector : { xpath: spec.selector }),
  );
  const grids = locatorOf(find, (page, found) =>
    found.map((node) => (isTable(node) ? { node, grid: page.gridOf(node) } : notATable(node))),
  );
  const table: RecordPlan = {
    name,
    parent: null,
    locators: [grids],
    required: spec.required,
    reportAs: { field: spec.name, ruleId, label: spec.name },
  };
  const slot: RecordPlan = { name: `${name} slot`, parent: table, locators: [slotsOf], required: false };
  const field = (
    record: RecordPlan,
    id: string,
    read: (scope: GridScope & SlotScope) => TextMatch,
  ): FieldPlan => ({
    id: `${name}.${id}`,
    record,
    sources: [(_page, scope) => [read(scope as GridScope & SlotScope)]],
    transforms: id === 'text' ? [compileTransform({ op: 'normalizeWhitespace' }, [])] : [],
    type: id === 'text' ? 'string' : 'integer',
    cardinality: 'first',
    required: false,
  });
  return {
    records: [table, slot],
    fields: [
      field(table, 'rows', ({ node, grid }) => computed(String(grid.slots.length), { node })),
      field(slot, 'row', ({ node, slot: location }) => ({
        ...computed(String(location.row), { node }),
        location,
      })),
      field(slot, 'column', ({ node, slot: location }) => ({
        ...computed(String(location.column), { node }),
        location,
      })),
      field(slot, 'text', ({ node, slot: location }) => ({
        words: new MappedText(textContent(node)),
        target: { node },
        location,
      })),
    ],
    view: (batch) => gridsOf(batch, spec.name, name),
  };
}

function gridsOf({ facts, records }: Batch, shownName: string, name: string): GridOutcome[] {
  const column = (id: string): Map<string | undefined, Fact> =>
    new Map(
      facts
        .filter((fact) => fact.groupKey && fact.field === `${name}.${id}`)
        .map((fact) => [fact.groupKey, fact]),
    );
  const [places, texts] = [column('row'), column('text')];
  const grids = new Map<string | null | undefined, GridOutcome>();
  for (const [id, { value, evidence }] of column('rows')) {
    grids.set(id, {
      name: shownName,
      nodePath: evidence.location!.nodePath!,
      rows: Array.from({ length: Number(value) }, () => []),
    });
  }
  for (const { id, parent } of records) {
    const place = places.get(id)?.evidence.location as GridSlot | undefined;
    if (!place) continue;
    const { row, column: last, nodePath, originRow, originColumn } = place;
    const slots = grids.get(parent)!.rows[row]!;
    for (let gap = slots.length; gap < last; gap++) {
      slots[gap] = { row, column: gap, text: '', nodePath: null, originRow: row, originColumn: gap };
    }
    slots[last] = { row, column: last, text: texts.get(id)?.value ?? '', nodePath, originRow, originColumn };
  }
  return [...grids.values()];
}
