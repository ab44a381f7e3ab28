// What the rows show and a definition does not read, each with the field that would.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import { isText, placeEvidence, textSpans } from '../../plan/spans.ts';
import { partsNamed } from '../../tree/text-parts.ts';
import { isElement, type ElementNode, type Tree, type TreeNode } from '../../tree/tree.ts';
import { allColumnCandidates } from '../columns/column-candidates.ts';
import { typeColumns, type Question } from '../columns/column-types.ts';
import { everyColumnOf, languageOf, type Column } from '../columns/columns.ts';
import { freeName } from '../columns/names.ts';
import { pageIndexOf, type PageIndex } from '../page-index/page-index.ts';
import { rowsOfRecord, type Rows } from '../tables/rows.ts';
import { everyTableColumn } from '../tables/table-records.ts';
import { columnsOfGroups, forEachRow } from './above.ts';
import { findGroupings } from './groupings.ts';

export interface Unread {
  /** The name of the record that the field belongs in. */
  record: string;
  /** Typed, and with an id that the definition does not have yet. */
  field: FactpinField;
  /** The first value, as the page has it. */
  example: string;
  /** How many rows have a value. */
  filled: number;
  /** The positions of the elements that the field reads. */
  matches: number[];
  questions: Question[];
}

/** The texts that the definition's values quote, and the elements whose attributes or form values they do. */
function citedNodes(tree: Tree, definition: FactpinDefinition): Set<TreeNode> {
  const { facts, resolutions } = extract(compileDefinition(definition), tree, TRIAL);
  const cited = new Set<TreeNode>();
  for (const evidence of [...facts, ...resolutions].flatMap(({ evidences }) => evidences)) {
    const { target, span } = placeEvidence(tree, evidence) ?? {};
    if (target && span && isText(target))
      for (const [text] of textSpans(tree, target.node, span)) cited.add(text);
    else if (target) cited.add(target.node);
  }
  return cited;
}

function isRead(pageIndex: PageIndex, { field, members }: Column, cited: ReadonlySet<TreeNode>): boolean {
  const nodesOf = (element: ElementNode): readonly TreeNode[] => {
    if (field.attribute) return [element];
    if (field.line || field.label) return partsNamed(element, field).flatMap(({ nodes }) => nodes);
    const isOwnText = JSON.stringify(field.selector ?? '').includes('/text()');
    return isOwnText
      ? element.children.filter((child) => !isElement(child))
      : pageIndex.tree.nodes.slice(element.index, element.end);
  };
  return members.some(({ element }) => nodesOf(element).some((node) => cited.has(node)));
}

function columnsShown({ scope, tables }: Rows, isNested: boolean): Column[] {
  const own = tables
    ? everyTableColumn(scope.pageIndex, tables)
    : everyColumnOf(scope, allColumnCandidates(scope.pageIndex, scope.items));
  // What stands above a nested record's rows is listed with the record around it.
  const above = (isNested ? [] : findGroupings(scope)).flatMap((grouping, at, all) =>
    columnsOfGroups(scope, grouping, all.slice(0, at)).map((column) => forEachRow(column, grouping)),
  );
  return [...above, ...own];
}

export function idsIn({
  fields = [],
  records = [],
}: Pick<FactpinDefinition, 'fields' | 'records'>): string[] {
  return [...fields.map(({ id }) => id), ...records.flatMap((record) => [record.name, ...idsIn(record)])];
}

/** In page order. Labels, and copies of a value that is read, are not listed. */
export function findUnread(tree: Tree, definition: FactpinDefinition): Unread[] {
  if (tree.snapshot.kind === 'xml') return [];
  const pageIndex = pageIndexOf(tree);
  const cited = citedNodes(tree, definition);
  const taken = new Set(idsIn(definition));
  const inRecord = (record: FactpinRecord, parents?: ElementNode[]): Unread[] => {
    const rows = rowsOfRecord(pageIndex, record, definition.namespaces, parents);
    if (!rows) return [];
    const elements = rows.scope.items.map(([first]) => first!);
    const nested = record.records ?? [];
    const inner = nested.flatMap(
      (each) => rowsOfRecord(pageIndex, each, definition.namespaces, elements)?.scope.items.flat() ?? [],
    );
    const columns = inner.length
      ? everyColumnOf(
          rows.scope,
          allColumnCandidates(pageIndex, rows.scope.items, new Set([...inner, ...pageIndex.tagged('thead')])),
        )
      : columnsShown(rows, !!parents);
    const own = columns
      .filter((column) => column.members.length && !isRead(pageIndex, column, cited))
      .map((column): Unread => {
        const { field, values, filled, members } = column;
        field.id = freeName(field.id, taken);
        const { locale, questions } = typeColumns([column], languageOf(pageIndex), definition.locale);
        if (locale && locale !== definition.locale) field.locale ??= locale;
        if (field.type === 'string') delete field.type;
        const matches = [...new Set(members.map(({ element }) => element.index))];
        return { record: record.name, field, example: values[0] ?? '', filled, matches, questions };
      });
    return [...own, ...nested.flatMap((each) => inRecord(each, elements))];
  };
  return (definition.records ?? []).flatMap((record) => inRecord(record));
}
