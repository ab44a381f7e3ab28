/**
 * The pure half of pointing and clicking. Positions are those of a snapshot's nodes. A pick keeps no state:
 * after each further click, the caller asks again with all the examples and the definition as it was before them.
 */
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { closest, type ElementNode, type Tree } from '../../tree/tree.ts';
import { compilePattern } from '../../values/patterns/pattern.ts';
import { nameColumns } from '../columns/column-names.ts';
import { columnOf, languageOf, type Column } from '../columns/columns.ts';
import { finishRecord } from '../columns/record.ts';
import { columnCandidateOf } from '../columns/column-candidates.ts';
import { freeName } from '../columns/names.ts';
import { patternForPart } from './part-pattern.ts';
import type { Generalised } from './generalise.ts';
import { iconAt, iconText } from './icons.ts';
import { place } from './place.ts';
import { mapRecords } from '../../formats/factpin/records.ts';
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
  /** Matches that are not wanted. Their whole rows are left out, unless a class sets the values apart. */
  rejected?: number[];
  /** The words that are selected in the first example, and how much of its text stands before them. */
  part?: { text: string; near?: number };
  /** Reads this attribute of the examples, or of the nearest element around them that has it. */
  attribute?: string;
  /** Makes a field of the whole page, also inside a list. */
  pageLevel?: boolean;
  /** The id of a field that the new one takes the place and the name of. */
  replaces?: string;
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

function iconColumn(pageIndex: PageIndex, { field, members }: Generalised): Column {
  const values = members.map(({ element }) => iconText(pageIndex, element));
  return {
    field: { id: '', ...field },
    values,
    role: 'attribute',
    members,
    filled: members.length,
    named: true,
  };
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
  const icon = elements[0] && !request.attribute ? iconAt(pageIndex, elements[0]) : undefined;
  if (icon) elements[0] = icon;
  const [first] = elements;
  const isBareLink = first?.name === 'a' && !pageIndex.textLength(first);
  const attribute = icon
    ? undefined
    : (request.attribute ?? (first?.name === 'img' ? 'src' : isBareLink ? 'href' : undefined));
  if (!first || !(icon || pageIndex.read(first, attribute)))
    return new Unresolved(
      'nothing_to_read',
      'There is no text, link, image or labelled icon here. Pick an element that shows a value.',
    );
  const start = request.definition ?? blankDefinition(tree);
  const placed = place(
    pageIndex,
    start,
    { elements, rejected, attribute, isIcon: !!icon },
    request.pageLevel,
  );
  if (!placed)
    return new Unresolved(
      'no_selector',
      'Nothing on the page sets these elements apart from the others. Undo the last click, or pick the element around them.',
    );

  const { rows } = placed;
  const before = rows || request.definition ? placed.definition : blankDefinition(tree, true);
  const scope = rows?.scope ?? { pageIndex, items: [[tree.root]] };
  const isImage = first.name === 'img' && !request.attribute;
  const role = isImage ? 'image' : attribute === 'href' ? 'link' : attribute ? 'attribute' : 'text';
  const column =
    'above' in placed
      ? placed.above.column
      : icon
        ? iconColumn(pageIndex, placed.found)
        : columnOf(
            pageIndex,
            columnCandidateOf(pageIndex, role, { members: placed.found.members, attribute }),
            {
              id: '',
              ...placed.found.field,
            },
          );
  const { field } = column;
  if (request.part)
    keepPart(column, pageIndex.read(first, attribute), request.part, before.locale ?? languageOf(pageIndex));
  if ('found' in placed) nameColumns(scope, [column]);
  if (field.type === 'boolean' && field.id === 'text') field.id = 'checked';
  const saysMore = field.selector && ![String(field.column).toLowerCase(), 'text'].includes(field.id);
  const header =
    typeof field.column === 'string' && (saysMore ? `${field.column} ${field.id}` : field.column);
  const siblings = (rows?.record ?? before).fields ?? [];
  const replaced = siblings.find(({ id }) => id === request.replaces);
  const taken = new Set(idsIn(before));
  // A column labelled "Order" has more need of that name than the record, which can be "orders".
  const name =
    rows && rows.record.name === field.id && !header && !replaced && !before.expectedCount?.record
      ? freeName(`${field.id}s`, taken)
      : rows?.record.name;
  if (rows && name !== rows.record.name) taken.delete(rows.record.name);
  field.id = replaced?.id ?? freeName(header || field.id, taken);
  // Columns that are already there must keep their reading, so a new locale goes on the field.
  const { locale, questions } = typeColumns([column], languageOf(pageIndex), before.locale);
  if (locale && locale !== before.locale) field.locale ??= locale;
  const { key } = finishRecord(rows?.record ?? { name: '' }, [column], scope.items.length);
  const fields = replaced ? siblings.map((each) => (each === replaced ? field : each)) : [...siblings, field];
  // One order may well have the same product on two lines, and the same number on all of them.
  const takesKey =
    key &&
    !rows?.record.key &&
    'found' in placed &&
    before.records?.some((each) => each.name === rows?.record.name);
  const record = rows
    ? { ...rows.record, name: name!, ...(takesKey && { key, keyIsGuess: true }), fields }
    : null;
  return {
    definition: record
      ? mapRecords(before, (each) => (each.name === rows!.record.name ? record : each))
      : { ...before, fields },
    field,
    record,
    matches: [...new Set(column.members.map(({ element }) => element.index))],
    rows: rows ? scope.items.map(([element]) => element!.index) : [],
    questions,
    positional: ('above' in placed ? placed.above : placed.found).positional,
  };
}
