// From drafts to the fields of a record: their selectors and names.
import type { FactpinField } from '../formats/factpin-schema.ts';
import { Failure } from '../refusal.ts';
import { attributeOf, closest, contains, isElement, type ElementNode } from '../tree/tree.ts';
import { readUrl } from '../values/url.ts';
import { draftColumns, draftOf, type Draft } from './drafts.ts';
import { locate, type Scope } from './field-selector.ts';
import { valueOf } from './trial.ts';
import { maxBy, sampleOf, shareOf, siblingElement } from './kin.ts';
import { isInHeading, nameOf, nameOfLabel } from './names.ts';
import type { Member } from './slots.ts';
import type { Survey } from './survey.ts';
import { examine, type Typing, type Untyped } from './types.ts';

export interface Column extends Untyped {
  role: Draft['role'];
  members: readonly Member[];
  /** How many rows have a value. */
  filled: number;
  /** The name is the page's own, or a common one for such a value. */
  named: boolean;
  typing?: Typing;
}

const MOST_COLUMNS = 14;
const NAME_BY_TYPE: Record<string, string> = {
  money: 'price',
  date: 'date',
  datetime: 'date',
  percent: 'percent',
};
const NAME_BY_LOOK: [RegExp, string][] = [
  [/^#\d+$|^\d+\.$/, 'rank'],
  [/\p{Sc} ?\d|\d ?\p{Sc}/u, 'price'],
  [/\b(19|20)\d\d\b.*\d:\d\d|\d,? (19|20)\d\d\b|\bago$|^vor \d|^il y a|^hace \d/, 'date'],
  [/^\S+@\S+\.\w+$/, 'email'],
  [/^(https?:\/\/)?([\w-]+\.)+[a-z]{2,}(\/\S*)?$/, 'site'],
];
const FOR_SCREEN_READERS = /sr-only|visually-?hidden|clipped|screen-?reader|hide-text/i;

export function languageOf({ tree: { root } }: Survey): string | undefined {
  return (attributeOf(root, 'lang') ?? attributeOf(root, 'xml:lang'))?.trim().replace('_', '-') || undefined;
}

/** `12<sup>99</sup>` reads as 1299, which must not pass for a number. */
function hasRaisedCents(survey: Survey, element: ElementNode): boolean {
  if (survey.pieces(element) < 2 || survey.letters(element) > 20) return false;
  const pieces = survey.tree.nodes
    .slice(element.index, element.end)
    .filter((node) => !isElement(node) && survey.letters(node));
  const cents = pieces.map((piece) => survey.text(piece)).findLast((text) => /\d/.test(text)) ?? '';
  return /^\d\d(?!\d)/.test(cents) && new RegExp(`\\d ?${cents.slice(0, 2)}\\D*$`).test(survey.text(element));
}

/** Makes the field read addresses, passing over placeholders such as `data:` and `javascript:`. */
function typeAsAddress(survey: Survey, field: FactpinField, values: readonly string[]): boolean {
  const isGood = (text: string): boolean => !(readUrl(text, survey.tree.snapshot.url) instanceof Failure);
  if (field.attribute?.endsWith('srcset')) field.pattern = '/^[^\\s]*[^\\s,]/';
  else if (values.some((text) => /^(?!https?:|mailto:|tel:)[a-z][a-z\d+.-]*:/i.test(text)))
    field.pattern = '/^(?:https?:|mailto:|tel:|(?![a-z][a-z\\d+.-]*:)).+/is';
  // A saved page without its address cannot resolve relative links.
  const hasBase = survey.tree.snapshot.url.startsWith('http');
  const resolves = field.pattern
    ? hasBase
    : values.every(
        (text) => /^https?:\/\/[a-z][\w.-]*\//.test(text) || (/^\/\w/.test(text) ? hasBase : isGood(text)),
      );
  field.type = resolves ? 'url' : 'string';
  return !field.pattern || field.pattern.length < 20;
}

export function columnOf(survey: Survey, draft: Draft, field: FactpinField): Column {
  const { role, members } = draft;
  const values = members.map(({ element }) => valueOf(survey, element, draft));
  const column: Column = {
    field,
    values,
    role,
    members,
    filled: draft.values.filter(Boolean).length,
    named: true,
  };
  if (role === 'link' || role === 'image') {
    if (!typeAsAddress(survey, field, values)) column.filled = 0;
  } else if (
    !draft.attribute &&
    !draft.ownText &&
    members.some(({ element }) => hasRaisedCents(survey, element))
  ) {
    field.type = 'string';
  } else {
    column.machine = draft.attribute === 'content' || draft.attribute === 'datetime';
    column.typing = examine(values, column.machine ? 'en' : languageOf(survey));
  }
  return column;
}

/** The text above a column in a list that is laid out as a table without being marked as one. */
function headerAbove({ survey, items }: Scope, { row, element }: Member): string {
  const item = items[row]![0]!;
  const [first] = items[0]!;
  const cells = item.children.filter(isElement);
  let header = siblingElement(first!, -1) ?? (first!.parent && siblingElement(first!.parent, -1));
  while (header && header.children.filter(isElement).length === 1) header = header.children.find(isElement);
  const names = header?.children.filter(isElement) ?? [];
  if (
    cells.length < 3 ||
    names.length !== cells.length ||
    names.some(
      (name, at) =>
        survey.pieces(name) > 1 ||
        name.name.replace('th', 'td') !== cells[at]!.name.replace('th', 'td') ||
        survey.letters(name) > 30 ||
        /\d\d/.test(survey.text(name)),
    )
  )
    return '';
  const name = names[cells.findIndex((cell) => contains(cell, element))];
  return name ? nameOfLabel(survey.text(name)) : '';
}

const meanLength = ({ values }: Column): number =>
  sampleOf(values, 10).join('').length / Math.min(values.length, 10);

/** What people call a column of such values. */
function commonName({ typing, values }: Column): string | undefined {
  const sample = sampleOf(values, 10);
  const looks = NAME_BY_LOOK.find(
    ([pattern]) => shareOf(sample, (text) => text.length < 50 && pattern.test(text)) >= 0.7,
  );
  return NAME_BY_TYPE[typing?.type ?? ''] ?? looks?.[1];
}

/** Gives each column the page's name for it, or else one from what it holds. Ids may still repeat. */
export function nameColumns(scope: Scope, columns: readonly Column[]): void {
  const { survey, items } = scope;
  const itemOf = ({ members: [first] }: Column): ElementNode =>
    items[first!.row]!.find((part) => contains(part, first!.element))!;
  const links = columns.filter(({ role }) => role === 'link');
  const anchorOf = ({ members: [first] }: Column): ElementNode | undefined =>
    closest(first!.element, ({ name }) => name === 'a');
  const inLink = (column: Column): Column | undefined => {
    const [anchor, { row }] = [anchorOf(column), column.members[0]!];
    return (
      anchor &&
      links.find(
        ({ members, values }) =>
          values[members.findIndex((each) => each.row === row)] === survey.read(anchor, 'href'),
      )
    );
  };
  const texts = columns.filter(
    (column) =>
      column.role === 'text' &&
      !column.typing?.type &&
      column.filled >= items.length * 0.8 &&
      column.field.cardinality !== 'list',
  );
  const heading = (column: Column): boolean => isInHeading(column.members[0]!.element, itemOf(column));
  const titleMerit = (column: Column): number =>
    ((heading(column) ? 30 : 0) + Math.min(meanLength(column), 30) - (meanLength(column) > 150 ? 20 : 0)) *
      (new Set(column.values).size / column.values.length) ** 0.5 -
    texts.indexOf(column) * 2;
  const headers = new Set<string>();
  const title = maxBy(
    texts.filter((column) => heading(column) || anchorOf(column)),
    titleMerit,
  );
  for (const column of columns) {
    const { field, role, members, typing } = column;
    if (role === 'link' || role === 'image') continue;
    const above = headerAbove(scope, members[0]!);
    const header = headers.has(above) ? '' : above;
    headers.add(above);
    const naming = header
      ? { name: header, sure: true }
      : nameOf(
          survey,
          members.map(({ element }) => element),
          itemOf(column),
        );
    const common = column === title ? 'title' : commonName(column);
    const plain = typing?.type
      ? 'value'
      : meanLength(column) > 70
        ? 'description'
        : field.cardinality === 'list'
          ? meanLength(column) < 16
            ? 'tags'
            : 'items'
          : 'text';
    const struck =
      typing?.type === 'money' &&
      survey.hooks(members[0]!.element).some(({ css }) => /^(del|s)$|strike|line-through/i.test(css));
    const own = naming?.sure && (column !== title || !!header || !/desc|headline|title/.test(naming.name));
    field.id = struck ? 'old_price' : own ? naming.name : (common ?? naming?.name ?? plain);
    if (field.id === 'title' && title && column !== title) field.id = 'subtitle';
    column.named = !!(naming?.sure || common || field.id === 'description');
  }
  const mainLink = title && anchorOf(title) ? inLink(title) : maxBy(links, ({ filled }) => filled);
  for (const column of columns) {
    if (column.role === 'image') column.field.id = 'image';
    if (column.role !== 'link') continue;
    const text = columns.find((each) => each.role === 'text' && inLink(each) === column);
    column.field.id = column === mainLink || !text ? 'link' : `${text.field.id}_link`;
    column.named = column === mainLink;
  }
}

function worth({ survey, items: { length: rows } }: Scope, column: Column): number {
  const { role, named, filled, typing, field } = column;
  if (role === 'link') return named ? 10 : 0;
  if (
    !typing?.type &&
    survey.hooks(column.members[0]!.element).some(({ css }) => FOR_SCREEN_READERS.test(css))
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
  (typing?.texts.some((text) => /\d[.,€]\d/.test(text)) ? [...typing.byLocale.values()][0] : undefined) ??
  values;

/** The useful columns of a list. Ids may still repeat. */
export function columnsOf(scope: Scope, drafts = draftColumns(scope.survey, scope.items)): Column[] {
  const { survey } = scope;
  const all = drafts.map((draft) =>
    columnOf(survey, draft, {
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
  const wanted = all.filter((column) =>
    column.role === 'image'
      ? column === image && new Set(column.values).size * 4 >= column.values.length
      : worth(scope, column) > 0,
  );
  const columns = new Map<Column, Column>();
  for (const column of wanted.sort((a, b) => worth(scope, b) - worth(scope, a))) {
    if (columns.size >= MOST_COLUMNS) break;
    const draft = drafts[all.indexOf(column)]!;
    const located = locate(scope, draft);
    if (!located) continue;
    const field = { id: column.field.id, ...located.field };
    const grown = located.members.length !== draft.members.length;
    const found = grown
      ? {
          ...columnOf(survey, draftOf(survey, draft.role, { ...draft, members: located.members }), field),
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
  return all.flatMap((column) => columns.get(column) ?? []).sort((a, b) => rank(a) - rank(b));
}
