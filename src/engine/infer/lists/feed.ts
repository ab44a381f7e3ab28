// The repeated elements of an XML document: the items of a feed, the addresses of a sitemap.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import { elementNamespace, withoutPrefix } from '../../select/names.ts';
import { attributeOf, isElement, type ElementNode } from '../../tree/tree.ts';
import type { Column } from '../columns/columns.ts';
import { xpathString } from '../page-index/anchors.ts';
import type { Member } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { LIST, RANKING } from '../weights.ts';

export interface Feed {
  name: string;
  xpath: string;
  elements: ElementNode[];
}

const ENTRY = /^(item|entry|url|sitemap)$/;
/** Attributes of RSS and Atom that say how a value is written, or that its column's name has already. */
const TECHNICAL = /^(rel|type|isPermaLink)$/;
const MAX_COLUMNS = 40;
const MAX_LEVELS = 4;

/** Gives each namespace that a selector needs a prefix: the document's own, where it has one. */
export class Prefixes {
  readonly namespaces = new Map<string, string>();
  readonly #pageIndex: PageIndex;

  constructor(pageIndex: PageIndex) {
    this.#pageIndex = pageIndex;
  }

  nameOf(element: ElementNode): string {
    const namespace = elementNamespace(this.#pageIndex.tree, element);
    const local = withoutPrefix(element.name);
    if (!namespace) return local === element.name ? local : `*[name()=${xpathString(element.name)}]`;
    const wanted = local === element.name ? 'x' : element.name.slice(0, -local.length - 1);
    let prefix = wanted;
    for (let number = 2; (this.namespaces.get(prefix) ?? namespace) !== namespace; number++)
      prefix = wanted + number;
    this.namespaces.set(prefix, namespace);
    return `${prefix}:${local}`;
  }
}

/** The lines of orders, or the rates of days: one kind of child that repeats, has several values, and that all have. */
function itemsIn(elements: readonly ElementNode[]): ElementNode[] | undefined {
  if (ENTRY.test(withoutPrefix(elements[0]!.name))) return undefined;
  const valuesIn = ({ children, attributes }: ElementNode): number =>
    new Set(children.filter(isElement).map(({ name }) => name)).size + attributes.length / 2;
  const search = (parents: readonly ElementNode[], level: number): ElementNode[][] =>
    [
      ...groupBy(
        parents.flatMap(({ children }) => children.filter(isElement)),
        ({ name }) => name,
      ).values(),
    ].flatMap((kind) => {
      if (new Set(kind.map(({ parent }) => parent)).size < parents.length) return [];
      if (kind.length > parents.length) return kind.every((each) => valuesIn(each) > 1) ? [kind] : [];
      return level ? [] : search(kind, 1);
    });
  const kinds = search(elements, 0);
  return kinds.length === 1 ? kinds[0] : undefined;
}

/** Best first. */
export function findFeeds(pageIndex: PageIndex, prefixes: Prefixes): Feed[] {
  const found: { elements: ElementNode[]; score: number }[] = [];
  const descend = (elements: ElementNode[], inList: boolean): void => {
    const first = elements[0]!;
    const isEntry = ENTRY.test(withoutPrefix(first.name)) && first.children.some(isElement);
    const repeats = new Set(elements.map(({ parent }) => parent)).size < elements.length;
    const kinds = groupBy(
      elements.flatMap(({ children }) => children.filter(isElement)),
      ({ name }) => name,
    );
    const parts = Math.min(kinds.size + first.attributes.length / 2, 8);
    if (repeats || isEntry)
      found.push({
        elements,
        score:
          Math.min(elements.length, 500) ** LIST.countPower *
          (parts + 0.2) *
          (isEntry ? RANKING.feedEntry : 1) *
          (inList ? RANKING.feedInList : 1),
      });
    for (const children of kinds.values())
      descend(children, inList || ((repeats || isEntry) && kinds.size > 2));
  };
  descend([pageIndex.tree.root], false);
  const pathTo = (element: ElementNode | null): string =>
    element ? `${pathTo(element.parent)}/${prefixes.nameOf(element)}` : '';
  return found
    .sort((one, other) => other.score - one.score)
    .slice(0, 2)
    .map(({ elements }) => itemsIn(elements) ?? elements)
    .map((elements) => ({
      name: withoutPrefix(elements[0]!.name),
      xpath: pathTo(elements[0]!),
      elements,
    }));
}

/** The values of the elements around the rows, the outermost first, and then the rows' own. */
export function feedColumns(pageIndex: PageIndex, { elements, name }: Feed, prefixes: Prefixes): Column[] {
  let columns = ownColumns(pageIndex, elements, name, prefixes);
  let [above, steps] = [elements, '..'];
  for (; above[0]!.parent?.parent; steps += '/..') {
    const inner = above[0]!.name;
    above = above.map(({ parent }) => parent!);
    const groups = [...new Set(above)];
    const positions = new Map(groups.map((group, at) => [group, at]));
    // The title and the address of a whole feed belong to no entry, but the one day of a list of rates does.
    const isOwn = (child: ElementNode): boolean => groups.length > 1 && child.name !== inner;
    const own = ownColumns(pageIndex, groups, withoutPrefix(groups[0]!.name), prefixes, isOwn).map(
      (column) => {
        const byGroup = groupBy(column.members.entries(), ([, { row }]) => row);
        const found = above.flatMap((group, row) =>
          (byGroup.get(positions.get(group)!) ?? []).map(([at, { element }]) => ({
            row,
            element,
            value: column.values[at]!,
          })),
        );
        const { id, selector, ...rest } = column.field;
        const xpath = [steps, ...(selector ? [(selector as { xpath: string }).xpath] : [])].join('/');
        const isTaken = columns.some(({ field }) => field.id === id);
        const field = {
          id: isTaken ? `${withoutPrefix(groups[0]!.name)}_${id}` : id,
          selector: { xpath },
          ...rest,
        };
        return {
          ...column,
          field,
          members: found,
          values: found.map(({ value }) => value),
          filled: new Set(found.map(({ row }) => row)).size,
        };
      },
    );
    columns = [...own, ...columns];
  }
  return columns;
}

function ownColumns(
  pageIndex: PageIndex,
  elements: readonly ElementNode[],
  record: string,
  prefixes: Prefixes,
  isOwn: (child: ElementNode) => boolean = () => true,
): Column[] {
  const columns: Column[] = [];
  const add = (all: Member[], names: string[], steps: string[], attribute?: string): void => {
    const members = all.filter(({ element }) => pageIndex.read(element, attribute));
    const values = members.map(({ element }) => pageIndex.read(element, attribute));
    const filled = new Set(members.map(({ row }) => row)).size;
    const isEqual = elements.length > 2 && filled > 1 && new Set(values).size === 1;
    if (!filled || (isEqual && attribute && TECHNICAL.test(attribute))) return;
    const isAddress = values.every((value) => /^https?:\/\/\S+$/.test(value) && URL.canParse(value));
    const parts = attribute && !(isAddress && names.length) ? [...names, withoutPrefix(attribute)] : names;
    const plain = parts.slice(attribute ? -2 : -1).join('_') || record;
    const id =
      columns.some(({ field }) => field.id === plain) || plain === 'name' ? parts.slice(-2).join('_') : plain;
    const field: FactpinField = { id };
    if (steps.length) field.selector = { xpath: steps.join('/') };
    if (attribute) field.attribute = attribute;
    if (isAddress) field.type = 'url';
    if (members.length > filled) field.cardinality = 'list';
    columns.push({
      field,
      values,
      members,
      filled,
      role: isAddress ? 'link' : 'text',
      named: true,
      isOptional: isEqual,
    });
  };
  const descend = (members: Member[], names: string[], steps: string[]): void => {
    const below = members.flatMap(({ row, element }) =>
      element.children
        .filter(isElement)
        .filter((child) => steps.length || isOwn(child))
        .map((child) => ({ row, element: child })),
    );
    const mixed = members.some(({ element }) =>
      element.children.some((child) => !isElement(child) && pageIndex.textLength(child)),
    );
    if (
      mixed &&
      (steps.length || members.every(({ element }) => element.children.filter(isElement).every(isOwn)))
    )
      add(members, names, steps);
    const attributes = new Set(
      members.flatMap(({ element }) => element.attributes.filter((_, at) => at % 2 === 0)),
    );
    for (const attribute of attributes)
      if (!attribute.startsWith('xml')) add(members, names, steps, attribute);
    if (mixed || steps.length >= MAX_LEVELS) return;
    // Atom tells its links apart by `rel`.
    for (const alike of groupBy(
      below,
      ({ element }) => `${element.name} ${attributeOf(element, 'rel') ?? ''}`,
    ).values()) {
      const { element } = alike[0]!;
      const rel = attributeOf(element, 'rel');
      const test = rel
        ? `[@rel=${xpathString(rel)}]`
        : below.some((other) => other.element.name === element.name && attributeOf(other.element, 'rel'))
          ? '[not(@rel)]'
          : '';
      const name = withoutPrefix(element.name) + (rel && rel !== 'alternate' ? `_${rel}` : '');
      if (columns.length < MAX_COLUMNS)
        descend(alike, [...names, name], [...steps, prefixes.nameOf(element) + test]);
    }
  };
  descend(
    elements.map((element, row) => ({ row, element })),
    [],
    [],
  );
  // Feeds give an entry's address twice. Other values may be equal by chance.
  const seen = new Set<string>();
  return columns.filter(
    ({ values, role }) =>
      role !== 'link' || elements.length < 2 || seen.size < seen.add(values.join('\n')).size,
  );
}
