// From drafts to the fields of a record: their selectors and names.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { isElement, type ElementNode } from '../../tree/tree.ts';
import { looksLikeDate } from '../../values/classify.ts';
import { readUrl } from '../../values/url.ts';
import { nameColumns } from './column-names.ts';
import { findColumnCandidates, columnCandidateOf, type ColumnCandidate } from './column-candidates.ts';
import { locate, type Located, type Scope } from '../selectors/field-selector.ts';
import { readValue } from '../selectors/trial.ts';
import { leadingLabel } from '../page-index/affixes.ts';
import { maxBy } from '../page-index/relations.ts';
import { isFigure } from './copies.ts';
import { withPriceParts, withSalePrices } from './price-parts.ts';
import type { Member } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import type { Untyped } from './column-types.ts';
import { examineColumn, languageOf } from './printed-values.ts';
import type { Typing } from './type-candidates.ts';
import { COLUMNS } from '../weights.ts';

export { languageOf };

export interface Column extends Untyped {
  role: ColumnCandidate['role'];
  members: readonly Member[];
  /** How many rows have a value. */
  filled: number;
  /** The name is the page's own, or a common one for such a value. */
  named: boolean;
  /** The name is the page's own. */
  isOwnName?: boolean;
  /** A row without it is no sign of a fault, even if all rows of this page have it. */
  isOptional?: boolean;
  typing?: Typing;
}

const FOR_SCREEN_READERS = /sr-only|visually-?hidden|clipped|screen-?reader|hide-text/i;

/** `12<span>99</span>` reads as 1299 where nothing shows that the cents are raised, and must not pass for a number. */
function mayHaveRaisedCents(pageIndex: PageIndex, element: ElementNode): boolean {
  if (pageIndex.textNodeCount(element) < 2 || pageIndex.textLength(element) > 20) return false;
  const textNodes = pageIndex.tree.nodes
    .slice(element.index, element.end)
    .filter((node) => !isElement(node) && pageIndex.textLength(node));
  const cents = textNodes.map((piece) => pageIndex.text(piece)).findLast((text) => /\d/.test(text)) ?? '';
  return (
    /^\d\d(?!\d)/.test(cents) &&
    !/\p{No}/u.test(pageIndex.text(element)) &&
    new RegExp(`\\d ?${cents.slice(0, 2)}\\D*$`).test(pageIndex.text(element))
  );
}

/** Makes the field read addresses, passing over placeholders such as `data:` and `javascript:`. */
function typeAsAddress(pageIndex: PageIndex, field: FactpinField, values: readonly string[]): boolean {
  const isGood = (text: string): boolean =>
    !(readUrl(text, pageIndex.tree.snapshot.url) instanceof Unresolved);
  if (field.attribute?.endsWith('srcset')) field.pattern = '/^[^\\s]*[^\\s,]/';
  else if (values.some((text) => /^(?!https?:|mailto:|tel:)[a-z][a-z\d+.-]*:/i.test(text)))
    field.pattern = '/^(?:https?:|mailto:|tel:|(?![a-z][a-z\\d+.-]*:)).+/is';
  // A saved page without its address cannot resolve relative links.
  const hasBase = pageIndex.tree.snapshot.url.startsWith('http');
  const resolves = field.pattern
    ? hasBase
    : values.every(
        (text) => /^https?:\/\/[a-z][\w.-]*\//.test(text) || (/^\/\w/.test(text) ? hasBase : isGood(text)),
      );
  field.type = resolves ? 'url' : 'string';
  return !field.pattern || field.pattern.length < 20;
}

/** Keeps as text what would be read as a number without its words, such as "Week 12". */
export function withWholeWords(column: Column): Column {
  const { type, shaping } = column.typing ?? {};
  if (type !== 'number' || !shaping?.pattern || leadingLabel(column.values)) return column;
  return { ...column, typing: { shaping: {}, texts: [], byLocale: new Map() } };
}

export function columnOf(pageIndex: PageIndex, draft: ColumnCandidate, field: FactpinField): Column {
  const { role, members } = draft;
  const values = members.map(({ element }) => readValue(pageIndex, element, draft));
  const column: Column = {
    field,
    values,
    role,
    members,
    filled: draft.values.filter(Boolean).length,
    named: true,
    isOptional: draft.isExtra ?? (!!draft.line && draft.line !== 1),
  };
  if (role === 'link' || role === 'image') {
    if (!typeAsAddress(pageIndex, field, values)) column.filled = 0;
  } else if (
    !draft.attribute &&
    !draft.ownText &&
    !draft.line &&
    !draft.label &&
    members.some(({ element }) => mayHaveRaisedCents(pageIndex, element))
  ) {
    field.type = 'string';
  } else {
    column.machine = draft.attribute === 'content' || draft.attribute === 'datetime';
    column.typing = examineColumn(
      pageIndex,
      column,
      !draft.attribute && !draft.ownText && !draft.line && !draft.label,
    );
  }
  // Only a number that varies shows which words stand around it, and a day is not the number before its month.
  const [first = ''] = values;
  const isEqual = values.length > 1 && values.every((value) => value === first);
  const endsInDay = /\d{4}/.test(first) && looksLikeDate(first.replace(/^\D+/, ''));
  return isEqual || endsInDay ? withWholeWords(column) : column;
}

function worth({ pageIndex, items: { length: rows } }: Scope, column: Column): number {
  const { role, named, filled, typing, field, members } = column;
  if (role === 'link') return named ? 10 : 0;
  if (!typing?.type && pageIndex.anchors(members[0]!.element).some(({ css }) => FOR_SCREEN_READERS.test(css)))
    return 0;
  return (
    (column.values.every((value) => value === column.values[0]) && rows > 1 ? 0.1 : filled / rows) +
    (named ? 1 : 0) +
    (typing?.type ? 0.5 : 0) +
    (/^(title|name|price)$/.test(field.id) ? 5 : 0)
  );
}

/** A price may stand twice, written in two ways. */
const comparable = ({ typing, values }: Column): readonly string[] =>
  (/^(money|number)$/.test(typing?.type ?? '') && typing?.texts.some((text) => /\d[.,€]\d/.test(text))
    ? [...typing.byLocale.values()][0]?.map((value) => String(Number.parseFloat(value)))
    : undefined) ?? values;

/** The page calls them by different names, so they only happen to be equal. */
const areNamedApart = (one: Column, other: Column): boolean =>
  (!!one.field.label || isFigure(one.values[0])) &&
  [one, other].every(({ isOwnName }) => isOwnName) &&
  !one.field.id.includes(other.field.id) &&
  !other.field.id.includes(one.field.id);

function namedColumns(scope: Scope, drafts: readonly ColumnCandidate[]): Column[] {
  const all = drafts.map((draft) =>
    columnOf(scope.pageIndex, draft, {
      id: '',
      attribute: draft.attribute,
      label: draft.label,
      line: draft.line,
      cardinality: draft.repeats ? 'list' : undefined,
    }),
  );
  nameColumns(scope, all);
  return all;
}

/** The column with its selector, and with any further values that this finds. */
function withSelector(
  pageIndex: PageIndex,
  column: Column,
  draft: ColumnCandidate,
  located: Located,
): Column {
  const { id, type, pattern } = column.field;
  const field = { id, ...located.field };
  if (located.members.length === draft.members.length)
    return { ...column, field: { ...field, ...(type && { type }), ...(pattern && { pattern }) } };
  const grown = columnCandidateOf(pageIndex, draft.role, { ...draft, members: located.members });
  return { ...columnOf(pageIndex, grown, field), named: column.named, isOwnName: column.isOwnName };
}

/** A column for each candidate that a selector can be written for. Ids may still repeat. */
export function everyColumnOf(scope: Scope, drafts: readonly ColumnCandidate[]): Column[] {
  return namedColumns(scope, drafts).flatMap((column, at) => {
    const located = locate(scope, drafts[at]!);
    return located ? withSelector(scope.pageIndex, column, drafts[at]!, located) : [];
  });
}

/** The useful columns of a list. Ids may still repeat. */
export function columnsOf(
  scope: Scope,
  drafts = findColumnCandidates(scope.pageIndex, scope.items),
): Column[] {
  const { pageIndex } = scope;
  const all = namedColumns(scope, drafts);
  const image = maxBy(
    all.filter(({ role }) => role === 'image'),
    ({ values }) => new Set(values).size,
  );
  // Such as the day of the month, printed large beside the date.
  const isExcerpt = (column: Column): boolean =>
    column.field.id === 'value' &&
    column.values.length > 4 &&
    all.some(
      (other) =>
        other !== column &&
        other.role === 'text' &&
        other.values.length === column.values.length &&
        column.values.every((value, at) => other.values[at]!.split(/[\s,]+/).includes(value)),
    );
  const wanted = all.filter((column) =>
    column.role === 'image'
      ? column === image && new Set(column.values).size * 4 >= column.values.length
      : worth(scope, column) > 0 && !isExcerpt(column),
  );
  const columns = new Map<Column, Column>();
  let [extras, unnamed] = [0, 0];
  for (const column of wanted.sort((a, b) => worth(scope, b) - worth(scope, a))) {
    if (columns.size >= COLUMNS.most) break;
    const draft = drafts[all.indexOf(column)]!;
    if (draft.isExtra && ++extras > COLUMNS.mostExtras) continue;
    if (draft.isExtra && /^(text|value)$/.test(column.field.id) && ++unnamed > COLUMNS.mostUnnamed) continue;
    // Where nothing but its place tells a rare or unvarying value, other pages may have something else there.
    const isPlaced = /^t[dh]$/.test(draft.members[0]!.element.name) || column.typing?.type === 'money';
    const located = locate(scope, draft, draft.isExtra && !isPlaced);
    if (!located || (draft.isExtra && located.positional && !isPlaced)) continue;
    const found = withSelector(pageIndex, column, draft, located);
    const mine = comparable(found);
    const same = (other: Column): boolean =>
      !areNamedApart(found, other) &&
      other.values.length === found.values.length &&
      comparable(other).length === mine.length &&
      comparable(other).every((value, at) => value === mine[at]);
    if (![...columns.values()].some(same)) columns.set(column, found);
  }
  // What the item is comes first, and addresses last.
  const rank = ({ role, field }: Column): number =>
    field.id === 'title' ? 0 : { text: 1, attribute: 1, link: 2, image: 3 }[role];
  const inOrder = all.flatMap((column) => columns.get(column) ?? []).sort((a, b) => rank(a) - rank(b));
  return withSalePrices(inOrder, languageOf(pageIndex)).flatMap((column) =>
    withPriceParts(column, languageOf(pageIndex)),
  );
}
