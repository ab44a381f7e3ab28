// Gives the columns of a list their names, each with an eye on the others.
import { closest, contains, type ElementNode } from '../../tree/tree.ts';
import type { Column } from './columns.ts';
import type { Scope } from '../selectors/field-selector.ts';
import { headerCellOf } from '../selectors/header-cell.ts';
import { maxBy, sampleOf, shareOf } from '../page-index/relations.ts';
import { isInHeading, nameOf, nameOfLabel } from './names.ts';
import { COLUMNS } from '../weights.ts';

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
  [/^› /, 'path'],
  [/^\p{Lu}[^\d,]{1,30}, (\p{Lu}[^\d,]{1,30}, \p{Lu}[^\d,]{1,30}|[A-Z]{2}( \d{5})?)$/u, 'location'],
];

const meanLength = ({ values }: Column): number =>
  sampleOf(values, 10).join('').length / Math.min(values.length, 10);

/** What people call a column of such values. */
function commonName({ typing, values }: Column): string | undefined {
  const sample = sampleOf(values, 10);
  const looks = NAME_BY_LOOK.find(
    ([pattern, name]) =>
      shareOf(sample, (text) => (text.length < 50 || name === 'path') && pattern.test(text)) >=
      COLUMNS.lookShare,
  );
  return NAME_BY_TYPE[typing?.type ?? ''] ?? looks?.[1];
}

/** A bare number after a rating counts its reviews, and the words after a site's address name that site. */
function nameByNeighbours(columns: readonly Column[]): void {
  const shown = columns.filter(({ role }) => role === 'text' || role === 'attribute');
  for (const [at, column] of shown.entries()) {
    const before = shown[at - 1]?.field.id ?? '';
    const name = { value: /rating|stars/.test(before) && 'reviews', text: before === 'site' && 'site_name' }[
      column.field.id
    ];
    if (!column.named && name) [column.field.id, column.named] = [name, true];
  }
}

/** Gives each column the page's name for it, or else one from what it holds. Ids may still repeat. */
export function nameColumns(scope: Scope, columns: readonly Column[]): void {
  const { pageIndex, items } = scope;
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
          values[members.findIndex((each) => each.row === row)] === pageIndex.read(anchor, 'href'),
      )
    );
  };
  const texts = columns.filter(
    (column) =>
      column.role === 'text' &&
      !column.typing?.type &&
      column.filled >= items.length * COLUMNS.titleShare &&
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
    const cell = headerCellOf(scope, members[0]!);
    const above = cell ? nameOfLabel(pageIndex.text(cell)) : '';
    const header = headers.has(above) ? '' : above;
    headers.add(above);
    const written = nameOfLabel(field.label ?? '') || header;
    // An element's name is that of its first line.
    const isLaterLine = !!field.line && Number.parseInt(String(field.line), 10) > 1;
    const naming = written
      ? { name: written, sure: true }
      : isLaterLine
        ? undefined
        : nameOf(
            pageIndex,
            members.map(({ element }) => element),
            itemOf(column),
          );
    const common = column === title ? 'title' : commonName(column);
    const plain = typing?.type
      ? 'value'
      : meanLength(column) > COLUMNS.descriptionLength
        ? 'description'
        : field.cardinality === 'list'
          ? meanLength(column) < COLUMNS.tagLength
            ? 'tags'
            : 'items'
          : 'text';
    const struck =
      typing?.type === 'money' &&
      pageIndex.anchors(members[0]!.element).some(({ css }) => /^(del|s)$|strike|line-through/i.test(css));
    const own =
      naming?.sure &&
      common !== 'path' &&
      (column !== title || !!written || !/desc|headline|title/.test(naming.name));
    field.id = struck ? 'old_price' : own ? naming.name : (common ?? naming?.name ?? plain);
    if (field.id === 'title' && title && column !== title) field.id = 'subtitle';
    column.isOwnName = !!own;
    column.named = !!(naming?.sure || common || field.id === 'description');
  }
  nameByNeighbours(columns);
  const mainLink = title && anchorOf(title) ? inLink(title) : maxBy(links, ({ filled }) => filled);
  for (const column of columns) {
    if (column.role === 'image') column.field.id = 'image';
    if (column.role !== 'link') continue;
    const text = columns.find((each) => each.role === 'text' && inLink(each) === column);
    column.field.id = column === mainLink || !text ? 'link' : `${text.field.id}_link`;
    column.named = column === mainLink;
  }
}
