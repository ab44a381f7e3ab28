/**
 * The pure half of pointing and clicking. Positions are those of a snapshot's nodes. A pick keeps no state:
 * after each further click, the caller asks again with all the examples and the definition as it was before them.
 */
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { closest, contains, isElement, type ElementNode, type Tree } from '../../tree/tree.ts';
import { compilePattern } from '../../values/pattern.ts';
import { nameColumns } from '../columns/column-names.ts';
import { columnOf, languageOf, type Column } from '../columns/columns.ts';
import { finishRecord } from '../columns/record.ts';
import { columnCandidateOf } from '../columns/column-candidates.ts';
import { generalise, type Examples, type Generalised } from './generalise.ts';
import { proposeGroups } from '../lists/groups.ts';
import { commonAncestor, firstFrom } from '../page-index/relations.ts';
import { rankLists } from '../lists/lists.ts';
import { freeName } from '../columns/names.ts';
import { patternForPart } from './part-pattern.ts';
import { rowOf, rowsOfItems, rowsOfRecord, type Rows } from '../tables/rows.ts';
import { describeDetailPage } from '../lists/detail-page.ts';
import { labelBefore } from '../page-index/slots.ts';
import { idsIn } from '../structure/unread.ts';
import { blankDefinition } from '../suggest.ts';
import { pageIndexOf, type PageIndex } from '../page-index/page-index.ts';
import { typeColumns, type Question } from '../columns/column-types.ts';
import { examine } from '../columns/type-candidates.ts';

export interface PickRequest {
  /** The definition to add the field to. Without one, a new one is begun. */
  definition?: FactpinDefinition;
  /** What was clicked, in order. */
  examples: number[];
  /** Matches that are not wanted. In a record that this pick begins, their whole rows are left out. */
  rejected?: number[];
  /** The words that are selected in the first example, and how much of its text stands before them. */
  part?: { text: string; near?: number };
  /** Reads this attribute of the examples, or of the nearest element around them that has it. */
  attribute?: string;
  /** Makes a field of the whole page, also inside a list. */
  pageLevel?: boolean;
}

export interface Picked {
  /** With the field added, and the record if it is new. */
  definition: FactpinDefinition;
  field: FactpinField;
  /** As it stands in `definition`, or null for a field of the whole page. */
  record: FactpinRecord | null;
  /** The positions of the elements that the field reads, and of the record's elements. */
  matches: number[];
  rows: number[];
  questions: Question[];
  /** Only its place tells the value from its neighbours, so a redesign could go unnoticed. */
  positional: boolean;
}

/** With one example, a weaker list than this is taken for the page's layout. */
const MIN_SCORE = 0.5;

type Found = { rows?: Rows; found: Generalised };

function inNewRecord(pageIndex: PageIndex, examples: Examples): Found | undefined {
  const { elements, rejected = [] } = examples;
  const holder = (group: ElementNode[], element: ElementNode): ElementNode | undefined => {
    const before = group[firstFrom(group, element.index + 1) - 1];
    return before && contains(before.parent!, element) ? before : undefined;
  };
  const holding = proposeGroups(pageIndex).filter((group) =>
    elements.every((element) => holder(group, element)),
  );
  const apart = holding.filter(
    (group) => new Set(elements.map((element) => holder(group, element))).size === elements.length,
  );
  const lists = [apart, holding].flatMap((groups) =>
    rankLists(pageIndex, groups, (items) => elements.every((element) => rowOf(items, element) >= 0)),
  );
  if (elements.length > 1) {
    // The user may know better than the ranking: the examples' own branches are then the rows.
    const ancestor = commonAncestor(elements.toSorted((a, b) => a.index - b.index));
    const branches = ancestor.children
      .filter(isElement)
      .filter((child) => elements.some((element) => contains(child, element)));
    if (branches.length > 1) lists.push({ score: 0, items: branches.map((branch) => [branch]) });
  }
  for (const { items, score } of lists) {
    if (
      elements.length === 1 &&
      (score < MIN_SCORE ||
        (labelBefore(pageIndex, elements[0]!) && describeDetailPage(pageIndex).score > score))
    )
      break;
    const out = new Set(rejected.map((element) => rowOf(items, element)));
    const rows = rowsOfItems(
      pageIndex,
      items.filter((_, row) => !out.has(row)),
      !rejected.length,
    );
    const found = generalise(rows, examples);
    if (found && (found.members.length > 1 || items.length > 3)) return { rows, found };
  }
  return undefined;
}

function place(
  pageIndex: PageIndex,
  { definition, pageLevel }: PickRequest,
  examples: Examples,
): Found | undefined {
  const records = pageLevel ? [] : (definition?.records ?? []);
  for (const record of records) {
    const rows = rowsOfRecord(pageIndex, record, definition!.namespaces);
    if (!rows || rowOf(rows.scope.items, examples.elements[0]!) < 0) continue;
    const found = generalise(rows, examples);
    return found && { rows, found };
  }
  // Beside a list, one click means a detail of the page; two mean another list.
  const inList =
    pageLevel || (records.length && examples.elements.length < 2)
      ? undefined
      : inNewRecord(pageIndex, examples);
  const found = inList
    ? undefined
    : generalise({ scope: { pageIndex, items: [[pageIndex.tree.root]] } }, examples);
  return inList ?? (found && { found });
}

function keepPart(
  column: Column,
  text: string,
  { text: words, near = 0 }: NonNullable<PickRequest['part']>,
  lang: string | undefined,
): void {
  const part = words.replace(/\s+/g, ' ').trim();
  const starts = Array.from({ length: text.length }, (_, at) => at).filter((at) => text.startsWith(part, at));
  const [start] = starts.sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
  const source =
    start === undefined ? undefined : patternForPart(text, start, start + part.length, column.values);
  if (!source) return;
  const pattern = compilePattern(source);
  const values = column.values.flatMap((value) =>
    [...pattern.captures(value)].slice(0, 1).map(({ start: from, end }) => value.slice(from, end)),
  );
  const typing = examine(values, lang);
  const plain = !typing.shaping.pattern;
  column.filled -= column.values.length - values.length;
  column.values = values;
  column.typing = {
    ...typing,
    type: plain ? typing.type : undefined,
    shaping: { ...(plain && typing.shaping), pattern: source },
  };
  column.field.pattern = source;
}

export function pick(tree: Tree, request: PickRequest): Picked | Unresolved {
  const pageIndex = pageIndexOf(tree);
  const elementsAt = (positions: readonly number[]): ElementNode[] =>
    positions.flatMap((position) => {
      const node = tree.nodes[position];
      const has = (element: ElementNode): boolean =>
        !request.attribute || !!pageIndex.read(element, request.attribute);
      return (node && closest(node, has)) ?? [];
    });
  const [elements, rejected] = [elementsAt(request.examples), elementsAt(request.rejected ?? [])];
  const [first] = elements;
  const isBareLink = first?.name === 'a' && !pageIndex.textLength(first);
  const attribute = request.attribute ?? (first?.name === 'img' ? 'src' : isBareLink ? 'href' : undefined);
  if (!first || !pageIndex.read(first, attribute))
    return new Unresolved(
      'nothing_to_read',
      'There is no text, link or image here. Pick an element that shows a value.',
    );
  const placed = place(pageIndex, request, { elements, rejected, attribute });
  if (!placed)
    return new Unresolved(
      'no_selector',
      'Nothing on the page sets these elements apart from the others. Undo the last click, or pick the element around them.',
    );

  const { rows, found } = placed;
  const before = request.definition ?? blankDefinition(tree, !rows);
  const scope = rows?.scope ?? { pageIndex, items: [[tree.root]] };
  const role =
    first.name === 'img' && !request.attribute
      ? 'image'
      : attribute === 'href'
        ? 'link'
        : attribute
          ? 'attribute'
          : 'text';
  const column = columnOf(
    pageIndex,
    columnCandidateOf(pageIndex, role, { members: found.members, attribute }),
    {
      id: '',
      ...found.field,
    },
  );
  const { field } = column;
  if (request.part)
    keepPart(column, pageIndex.read(first, attribute), request.part, before.locale ?? languageOf(pageIndex));
  nameColumns(scope, [column]);
  const taken = new Set(idsIn(before));
  const isNew = rows && !before.records?.includes(rows.record);
  const start = rows && {
    ...rows.record,
    name: isNew ? freeName(rows.record.name, taken) : rows.record.name,
  };
  const saysMore = field.selector && ![String(field.column).toLowerCase(), 'text'].includes(field.id);
  const header =
    typeof field.column === 'string' && (saysMore ? `${field.column} ${field.id}` : field.column);
  field.id = freeName(header || field.id, taken);
  // Columns that are already there must keep their reading, so a new locale goes on the field.
  const { locale, questions } = typeColumns([column], languageOf(pageIndex), before.locale);
  if (locale && locale !== before.locale) field.locale ??= locale;
  const { key } = finishRecord(start ?? { name: '' }, [column], scope.items.length);
  const record = start
    ? { ...start, ...(!start.key && key && { key, keyIsGuess: true }), fields: [...start.fields, field] }
    : null;
  const records =
    record &&
    (isNew
      ? [...(before.records ?? []), record]
      : before.records!.map((each) => (each === rows!.record ? record : each)));
  return {
    definition: records ? { ...before, records } : { ...before, fields: [...(before.fields ?? []), field] },
    field,
    record,
    matches: [...new Set(found.members.map(({ element }) => element.index))],
    rows: rows ? scope.items.map(([element]) => element!.index) : [],
    questions,
    positional: found.positional,
  };
}
