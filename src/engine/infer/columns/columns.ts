// From drafts to the fields of a record: their selectors and names.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { Unresolved } from '../../refusal.ts';
import { attributeOf, isElement, type ElementNode } from '../../tree/tree.ts';
import { readUrl } from '../../values/url.ts';
import { nameColumns } from './column-names.ts';
import { findColumnCandidates, columnCandidateOf, type ColumnCandidate } from './column-candidates.ts';
import { locate, type Scope } from '../selectors/field-selector.ts';
import { readValue } from '../selectors/trial.ts';
import { maxBy } from '../page-index/relations.ts';
import { withPriceParts } from './price-parts.ts';
import type { Member } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import type { Untyped } from './column-types.ts';
import { examine, type Typing } from './type-candidates.ts';

export interface Column extends Untyped {
  role: ColumnCandidate['role'];
  members: readonly Member[];
  /** How many rows have a value. */
  filled: number;
  /** The name is the page's own, or a common one for such a value. */
  named: boolean;
  typing?: Typing;
}

const MAX_COLUMNS = 14;
const FOR_SCREEN_READERS = /sr-only|visually-?hidden|clipped|screen-?reader|hide-text/i;

export function languageOf({ tree: { root } }: PageIndex): string | undefined {
  return (attributeOf(root, 'lang') ?? attributeOf(root, 'xml:lang'))?.trim().replace('_', '-') || undefined;
}

/** `12<sup>99</sup>` reads as 1299, which must not pass for a number. */
function hasRaisedCents(pageIndex: PageIndex, element: ElementNode): boolean {
  if (pageIndex.textNodeCount(element) < 2 || pageIndex.textLength(element) > 20) return false;
  const textNodes = pageIndex.tree.nodes
    .slice(element.index, element.end)
    .filter((node) => !isElement(node) && pageIndex.textLength(node));
  const cents = textNodes.map((piece) => pageIndex.text(piece)).findLast((text) => /\d/.test(text)) ?? '';
  return (
    /^\d\d(?!\d)/.test(cents) && new RegExp(`\\d ?${cents.slice(0, 2)}\\D*$`).test(pageIndex.text(element))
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
  };
  if (role === 'link' || role === 'image') {
    if (!typeAsAddress(pageIndex, field, values)) column.filled = 0;
  } else if (
    !draft.attribute &&
    !draft.ownText &&
    members.some(({ element }) => hasRaisedCents(pageIndex, element))
  ) {
    field.type = 'string';
  } else {
    column.machine = draft.attribute === 'content' || draft.attribute === 'datetime';
    column.typing = examine(values, column.machine ? 'en' : languageOf(pageIndex));
  }
  return column;
}

function worth({ pageIndex, items: { length: rows } }: Scope, column: Column): number {
  const { role, named, filled, typing, field } = column;
  if (role === 'link') return named ? 10 : 0;
  if (
    !typing?.type &&
    pageIndex.anchors(column.members[0]!.element).some(({ css }) => FOR_SCREEN_READERS.test(css))
  )
    return 0;
  return (
    filled / rows +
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

/** The useful columns of a list. Ids may still repeat. */
export function columnsOf(
  scope: Scope,
  drafts = findColumnCandidates(scope.pageIndex, scope.items),
): Column[] {
  const { pageIndex } = scope;
  const all = drafts.map((draft) =>
    columnOf(pageIndex, draft, {
      id: '',
      attribute: draft.attribute,
      cardinality: draft.repeats ? 'list' : undefined,
    }),
  );
  nameColumns(scope, all);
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
  for (const column of wanted.sort((a, b) => worth(scope, b) - worth(scope, a))) {
    if (columns.size >= MAX_COLUMNS) break;
    const draft = drafts[all.indexOf(column)]!;
    const located = locate(scope, draft);
    if (!located) continue;
    const field = { id: column.field.id, ...located.field };
    const grown = located.members.length !== draft.members.length;
    const found = grown
      ? {
          ...columnOf(
            pageIndex,
            columnCandidateOf(pageIndex, draft.role, { ...draft, members: located.members }),
            field,
          ),
          named: column.named,
        }
      : {
          ...column,
          field: Object.assign(
            field,
            column.field.type && { type: column.field.type },
            column.field.pattern && { pattern: column.field.pattern },
          ),
        };
    const mine = comparable(found);
    const same = (other: Column): boolean =>
      other.values.length === found.values.length &&
      comparable(other).length === mine.length &&
      comparable(other).every((value, at) => value === mine[at]);
    if (![...columns.values()].some(same)) columns.set(column, found);
  }
  // What the item is comes first, and addresses last.
  const rank = ({ role, field }: Column): number =>
    field.id === 'title' ? 0 : { text: 1, attribute: 1, link: 2, image: 3 }[role];
  return all
    .flatMap((column) => columns.get(column) ?? [])
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((column) => withPriceParts(column, languageOf(pageIndex)));
}
