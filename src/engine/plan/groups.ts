// Values that stand above their rows: in the card around them, or in the heading that they follow.
import { perTree } from '../select/per-tree.ts';
import { groupBy } from '../grouping.ts';
import { countBelow } from '../sorted.ts';
import { isBlank } from '../tree/spaces.ts';
import { closest, isHidden, type ElementNode, type Tree } from '../tree/tree.ts';
import type { Fact } from './batch.ts';
import { observeColumn } from './observe.ts';
import type { Page } from './page.ts';
import type { FieldPlan, FieldSource, Locator, NoValue } from './plan.ts';
import { elementsOf, type Finder } from './sources/sources.ts';

/** The code of a resolution for a row that no heading stands before. An earlier page may have its heading. */
export const NO_HEADING = 'no_heading';

/** Headings, each of which opens a run of siblings that ends at the next one or with their parent. */
export class Headings {
  readonly #byParent: Map<ElementNode | null, { elements: ElementNode[]; positions: number[] }>;

  constructor(headings: readonly ElementNode[]) {
    this.#byParent = new Map(
      [...groupBy(headings, ({ parent }) => parent)].map(([parent, elements]) => [
        parent,
        { elements, positions: elements.map(({ index }) => index) },
      ]),
    );
  }

  /** The heading of the innermost run that holds the element. */
  over(element: ElementNode): ElementNode | undefined {
    for (let { parent } = element; parent; parent = parent.parent) {
      const run = this.#byParent.get(parent);
      const heading = run?.elements[countBelow(run.positions, element.index + 1) - 1];
      if (heading) return heading;
    }
    return undefined;
  }

  /** The heading that is open where the list ends. It may stand below the last row, with its own on the next page. */
  last(lastRow: ElementNode): ElementNode | undefined {
    const parent = this.over(lastRow)?.parent ?? lastRow.parent;
    return this.#byParent.get(parent)?.elements.at(-1);
  }
}

/** The shown matches of the first selector that has any. */
function shownMatches(tree: Tree, finders: readonly Finder[]): ElementNode[] {
  for (const find of finders) {
    const shown = elementsOf(find(tree, undefined))?.filter((element) => !isHidden(element));
    if (shown?.length) return shown;
  }
  return [];
}

/** Makes the sources read in the nearest match around each record. */
export function sourcesWithin(finders: readonly Finder[], sources: readonly FieldSource[]): FieldSource[] {
  const cardsIn = perTree((tree) => new Set(shownMatches(tree, finders)));
  return readingIn(sources, [], (tree, row) => closest(row, (each) => cardsIn(tree).has(each)));
}

const noHeading = (isRequired: boolean): NoValue => ({
  state: isRequired ? 'absent' : 'not_applicable',
  code: NO_HEADING,
  reason: 'No heading stands above this row, so its value is not known. Start on the first page of the list.',
});

/** Makes the sources read in the heading that each record follows. */
export function sourcesUnder(
  finders: readonly Finder[],
  sources: readonly FieldSource[],
  isRequired: boolean,
): Pick<FieldPlan, 'sources' | 'lastHeading'> {
  const headingsIn = perTree((tree) => new Headings(shownMatches(tree, finders)));
  return {
    sources: readingIn(sources, noHeading(isRequired), (tree, row) => headingsIn(tree).over(row)),
    lastHeading: (tree, lastRow) => headingsIn(tree).last(lastRow),
  };
}

/** Makes a row without a value take that of the row above, as where a statement prints each day once. */
export function sourcesFillingDown(
  sources: readonly FieldSource[],
  isRequired: boolean,
): Pick<FieldPlan, 'sources' | 'lastHeading'> {
  const filling = (source: FieldSource): FieldSource => {
    // Rows are read in page order, and may be asked for again.
    const readOn = new WeakMap<
      Page,
      { last: ReturnType<FieldSource>; rows: Map<ElementNode, ReturnType<FieldSource>> }
    >();
    return (page, scope) => {
      const read =
        readOn.get(page) ?? readOn.set(page, { last: noHeading(isRequired), rows: new Map() }).get(page)!;
      const known = read.rows.get(scope!.node);
      if (known) return known;
      const own = source(page, scope);
      if (!Array.isArray(own) || own.some(({ words }) => !isBlank(words.text))) read.last = own;
      read.rows.set(scope!.node, read.last);
      return read.last;
    };
  };
  return { sources: sources.map(filling), lastHeading: (_tree, lastRow) => lastRow };
}

/** A heading that stands among the rows of a table is none of them. */
export function withoutHeadings(locate: Locator, headings: readonly (readonly Finder[])[]): Locator {
  const headingsIn = perTree((tree) => new Set(headings.flatMap((finders) => shownMatches(tree, finders))));
  return (page, parent) =>
    locate(page, parent).filter((scope) => !('node' in scope && headingsIn(page.tree).has(scope.node)));
}

function readingIn(
  sources: readonly FieldSource[],
  otherwise: ReturnType<FieldSource>,
  groupOf: (tree: Tree, row: ElementNode) => ElementNode | undefined,
): FieldSource[] {
  return sources.map((source) => {
    // Searching a card once for each of its rows would take time that grows with the square of their number.
    const known = new WeakMap<ElementNode, ReturnType<FieldSource>>();
    return (page, scope) => {
      const node = groupOf(page.tree, scope!.node);
      if (!node) return otherwise;
      return known.get(node) ?? known.set(node, source(page, { node })).get(node)!;
    };
  });
}

/** What each field with `under` reads in the heading that is open at the page's end. Null where that gives nothing. */
export function openHeadings(fields: readonly FieldPlan[], page: Page): [string, Fact | null][] {
  return fields.flatMap((field): [string, Fact | null][] => {
    const rows = field.lastHeading && field.record ? (page.scopes.get(field.record) ?? []) : [];
    const lastRow = rows.at(-1)?.node;
    const heading = lastRow && field.lastHeading?.(page.tree, lastRow);
    if (!heading) return [];
    // The other rows show how the heading's date or number is written.
    const scopes = [...rows, heading === lastRow ? rows.at(-1)! : { node: heading }];
    const observed = observeColumn(page, field, scopes).column.at(-1)!;
    if (!Array.isArray(observed) || new Set(observed.map(({ text }) => text)).size !== 1)
      return [[field.id, null]];
    const { text: value, evidences, rawInput, currency } = observed[0]!;
    const fact = { field: field.id, value, evidence: evidences[0]!, evidences, rawInput };
    return [[field.id, currency === undefined ? fact : { ...fact, currency }]];
  });
}
