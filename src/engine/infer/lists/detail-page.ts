// A page about one thing: what it declares for programs, and its label and value pairs.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import { Unresolved } from '../../refusal.ts';
import { compileCss } from '../../select/css.ts';
import {
  attributeOf,
  closest,
  isElement,
  textContent,
  type ElementNode,
  type TextNode,
} from '../../tree/tree.ts';
import { parseJson, scalarText, walkJson, type JsonNode } from '../../values/json.ts';
import { leadingLabel } from '../page-index/affixes.ts';
import { wordsOf } from '../page-index/class-names.ts';
import { columnOf } from '../columns/columns.ts';
import { columnCandidateOf } from '../columns/column-candidates.ts';
import { locate } from '../selectors/field-selector.ts';
import { cssString } from '../page-index/anchors.ts';
import { shareOf, siblingElement } from '../page-index/relations.ts';
import type { List } from './list-score.ts';
import { nameOfLabel } from '../columns/names.ts';
import { COLUMNS, SUBJECT } from '../weights.ts';
import { regionsOf } from '../page-index/regions.ts';
import { cellBefore, labelBefore } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import type { Untyped } from '../columns/column-types.ts';

export interface DetailPage {
  /** On the scale of a list's score. */
  score: number;
  columns(): Untyped[];
}

const THING = new RegExp(
  String.raw`^(Product\w*|JobPosting|\w*Event|Recipe|Book|Movie|Course|Vehicle|Car|RealEstateListing|` +
    'House|Apartment|Hotel|Restaurant|SoftwareApplication)$',
);
const ARTICLE = /^(\w*Article|BlogPosting)$/;
const UNWANTED_KEY = new RegExp(
  '^(@.*|reviews?|potentialAction|mainEntityOfPage|publisher|isPartOf|breadcrumb|logo|width|' +
    'height|isRelatedTo|isSimilarTo|hasVariant|bestRating|worstRating)$',
);
const JSON_LD = 'script[type="application/ld+json"]';
const MAX_PAIRS = 40;
const MAX_DECLARED = 24;

interface Entity {
  type: string;
  node: JsonNode;
  path: string[];
  script: ElementNode;
}

function entitiesOf(pageIndex: PageIndex): Entity[] {
  const scripts = pageIndex
    .tagged('script')
    .filter((script) => attributeOf(script, 'type') === 'application/ld+json');
  return scripts.flatMap((script) => {
    const root = parseJson(textContent(script));
    if (root instanceof Unresolved) return [];
    return [[], ['*'], ['@graph', '*'], ['mainEntity']].flatMap((where) =>
      walkJson(root, where).flatMap(({ node, pointer }) => {
        const declared =
          node.kind === 'object' &&
          (where.length !== 1 || where[0] !== '*' || root.kind === 'array') &&
          node.members.get('@type');
        const type = declared
          ? (
              scalarText(declared.kind === 'array' ? (declared.items[0] ?? declared) : declared) ?? ''
            ).replace(/.*\//, '')
          : '';
        return THING.test(type) || ARTICLE.test(type)
          ? { type, node, path: pointer.split('/').slice(1), script }
          : [];
      }),
    );
  });
}

function nameOfPath(keys: readonly string[]): string {
  const [last, before] = keys.filter((key) => !/^(\*|\d+|offers|aggregateRating)$/.test(key)).toReversed();
  const name =
    before && /^(name|url|value)$/.test(last!)
      ? last === 'url'
        ? `${before} url`
        : before
      : (last ?? 'value');
  return name === 'priceCurrency' ? 'currency' : wordsOf(name).join('_');
}

function declaredColumn(field: FactpinField, values: string[]): Untyped {
  if (values.every((value) => /^(https?:\/\/)?schema\.org\/\w+$/.test(value))) field.pattern = '/\\w+$/';
  if (values.every((value) => /^https?:\/\/\S+$/.test(value) && URL.canParse(value))) field.type = 'url';
  if (field.pattern || /^(name|title|description|brand)$/.test(field.id)) field.type = 'string';
  if (new Set(values).size > 1) field.cardinality = 'list';
  return { field, values, machine: true };
}

function jsonColumns(pageIndex: PageIndex, { type, node, path, script }: Entity): Untyped[] {
  const selector = [JSON_LD, `${JSON_LD}:contains(${cssString(`${type}"`)})`].find((css) => {
    const found = compileCss(css).all(pageIndex.tree);
    return found.length === 1 && found[0] === script;
  });
  const leaves = new Map<string, { keys: string[]; values: string[] }>();
  const visit = (each: JsonNode, keys: string[]): void => {
    const value = scalarText(each)?.trim();
    if (value)
      (
        leaves.get(keys.join()) ?? leaves.set(keys.join(), { keys, values: [] }).get(keys.join())!
      ).values.push(value);
    if (keys.length > 3) return;
    if (each.kind === 'array') for (const item of each.items) visit(item, [...keys, '*']);
    if (each.kind === 'object')
      for (const [key, member] of each.members) if (!UNWANTED_KEY.test(key)) visit(member, [...keys, key]);
  };
  if (selector) visit(node, []);
  return [...leaves.values()]
    .slice(0, MAX_DECLARED)
    .map(({ keys, values }) =>
      declaredColumn({ id: nameOfPath(keys), selector, json: [...path, ...keys] }, values),
    );
}

const typeOf = (element: ElementNode): string => attributeOf(element, 'itemtype')?.replace(/.*\//, '') ?? '';

function shownColumn(pageIndex: PageIndex, id: string, element: ElementNode, attribute?: string): Untyped[] {
  const draft = columnCandidateOf(pageIndex, attribute ? 'attribute' : 'text', {
    members: [{ row: 0, element }],
    attribute,
  });
  const located = draft.members.length
    ? locate({ pageIndex, items: [[pageIndex.tree.root]] }, draft)
    : undefined;
  if (!located || located.positional) return [];
  const field = { id, ...located.field };
  return [attribute ? declaredColumn(field, [draft.values[0]!]) : columnOf(pageIndex, draft, field)];
}

function microdataColumns(pageIndex: PageIndex, scope: ElementNode): Untyped[] {
  const properties = pageIndex.tree.nodes
    .slice(scope.index + 1, scope.end)
    .filter(isElement)
    .flatMap((element) => {
      if (!attributeOf(element, 'itemprop') || attributeOf(element, 'itemscope') !== undefined) return [];
      const keys: string[] = [];
      for (
        let each: ElementNode | undefined = element;
        each && each.index > scope.index;
        each = closest(each.parent!, (above) => attributeOf(above, 'itemscope') !== undefined)
      )
        keys.unshift(attributeOf(each, 'itemprop') ?? '@other');
      return keys.some((key) => UNWANTED_KEY.test(key) || key === 'itemListElement')
        ? []
        : { id: nameOfPath(keys), element };
    });
  return [...groupBy(properties, ({ id }) => id)].slice(0, MAX_DECLARED).flatMap(([id, [first]]) => {
    const { element } = first!;
    const attribute = ['content', 'datetime', ...(pageIndex.textLength(element) ? [] : ['href', 'src'])].find(
      (name) => pageIndex.read(element, name),
    );
    return shownColumn(pageIndex, id, element, attribute);
  });
}

/** Open Graph, as shops write it. */
function metaColumns(pageIndex: PageIndex): Untyped[] {
  const metas = pageIndex
    .tagged('meta')
    .filter((meta) =>
      /^(product|og):(price:\w+|brand|availability|retailer_item_id)$/.test(
        attributeOf(meta, 'property') ?? '',
      ),
    );
  return metas.flatMap((meta) => {
    const name = attributeOf(meta, 'property')!.replace(':amount', '').replace('retailer_item_id', 'sku');
    return shownColumn(pageIndex, name.split(':').at(-1)!, meta, 'content');
  });
}

/** The element that reads "Brand: Acme" from this text on, where the value has no element of its own. */
function lineLedBy(pageIndex: PageIndex, node: TextNode): ElementNode | undefined {
  const label = /[:：]/.test(node.text) && leadingLabel([pageIndex.text(node)]);
  if (!label || label.split(' ').length > COLUMNS.labelWords) return undefined;
  const line =
    label === pageIndex.text(node) && pageIndex.textNodeCount(node.parent) === 1
      ? node.parent.parent
      : node.parent;
  const hasOwnValue = line?.children.some(
    (child) =>
      !isElement(child) && pageIndex.textLength(child) && (child !== node || label !== pageIndex.text(node)),
  );
  return hasOwnValue &&
    pageIndex.textNodeCount(line!) < 3 &&
    pageIndex.textLength(line!) < 100 &&
    pageIndex.text(line!).startsWith(label) &&
    !/^h\d$/.test(line!.name)
    ? line!
    : undefined;
}

function hasColumnHeaders(pageIndex: PageIndex, row: ElementNode): boolean {
  let first: ElementNode | undefined = closest(row, ({ name }) => name === 'table');
  while (first && first.name !== 'tr')
    first = first.children.find(
      (child): child is ElementNode => isElement(child) && /^t(head|body|r)$/.test(child.name),
    );
  if (first && pageIndex.headerAbove(first)) return true;
  return first?.children.filter((cell) => isElement(cell) && cell.name === 'th').length === 2;
}

/** Each value whose label stands once on the page. A label that repeats belongs to a list. */
function pairsOf(pageIndex: PageIndex): [name: string, value: ElementNode][] {
  const regions = regionsOf(pageIndex.tree);
  const pairs: [string, ElementNode][] = [];
  for (const node of pageIndex.tree.nodes) {
    if (
      isElement(node) ||
      !pageIndex.textLength(node) ||
      pageIndex.textLength(node) > COLUMNS.markedLabelLength * 2
    )
      continue;
    const line = lineLedBy(pageIndex, node);
    // Words for screen readers repeat what is shown.
    if (
      line &&
      regions.isContent(line) &&
      !/sr-only|screen-?reader|visually-?hidden/i.test(attributeOf(line, 'class') ?? '')
    )
      pairs.push([leadingLabel([pageIndex.text(line)]), line]);
    if (line || pageIndex.textLength(node) > COLUMNS.markedLabelLength) continue;
    let label = node.parent;
    while (label.parent && pageIndex.textNodeCount(label.parent) === 1) label = label.parent;
    const value = pageIndex.textNodeCount(label) === 1 ? siblingElement(label, 1) : undefined;
    const isCellPair = value && cellBefore(value) && !hasColumnHeaders(pageIndex, label.parent!);
    if (
      !value ||
      !pageIndex.textLength(value) ||
      pageIndex.textLength(value) > 300 ||
      (value.name === label.name && label.name === 'th')
    )
      continue;
    if (label.name === 'label' || !(isCellPair || labelBefore(pageIndex, value)) || !regions.isContent(label))
      continue;
    pairs.push([pageIndex.text(label), value]);
  }
  const single = [...groupBy(pairs, ([label]) => nameOfLabel(label, Infinity))].flatMap(([name, same]) =>
    name && same.length === 1 ? same : [],
  );
  // Long labels may differ only in their last words.
  const byName = groupBy(single, ([label]) => nameOfLabel(label));
  return single.map(([label, value]) => [
    nameOfLabel(label, byName.get(nameOfLabel(label))!.length > 1 ? Infinity : undefined),
    value,
  ]);
}

/** A list also declares a thing: its first item, or its whole range as one product with a range of prices. */
function isThePage(pageIndex: PageIndex, { node }: Entity): boolean {
  const textAt = (...path: string[]): string =>
    walkJson(node, path)
      .map((each) => scalarText(each.node) ?? '')
      .join(' ');
  const identified = ['sku', 'mpn', 'gtin', 'gtin13', 'productID'].some((key) => textAt(key));
  if (textAt('offers', '@type') === 'AggregateOffer' && !identified) return false;
  const [title] = pageIndex.tagged('title');
  const said = wordsOf(
    `${pageIndex.heading ? pageIndex.text(pageIndex.heading) : ''} ${title ? textContent(title) : ''}`,
  );
  const name = wordsOf(textAt('name') || textAt('title'));
  return !name.length || shareOf(name, (word) => said.includes(word)) >= 0.5;
}

export function describeDetailPage(pageIndex: PageIndex, list?: List): DetailPage {
  const entities = entitiesOf(pageIndex);
  const things = entities.filter(({ type }) => THING.test(type));
  const scopes = [...pageIndex.index.all()]
    .filter(({ css }) => css.startsWith('[itemtype'))
    .flatMap(({ elements }) => elements)
    .filter((each) => THING.test(typeOf(each)));
  // Related products are often declared too, but they do not hold the page's heading.
  const { heading } = pageIndex;
  const scope =
    scopes.length === 1
      ? scopes[0]
      : scopes.find((each) => heading && heading.index > each.index && heading.index < each.end);
  const entity = things.length === 1 ? things[0] : things.length ? undefined : entities[0];
  const isProduct = pageIndex
    .tagged('meta')
    .some(
      (meta) =>
        attributeOf(meta, 'property') === 'og:type' && pageIndex.read(meta, 'content').endsWith('product'),
    );

  const declared =
    (things.length === 1 && isThePage(pageIndex, things[0]!)) ||
    scope ||
    (isProduct && things.length + scopes.length === 0)
      ? SUBJECT.thing
      : entity
        ? SUBJECT[things.length ? 'thingInList' : 'article']
        : 0;
  // Beside a strong list, a few labels are the list's filters.
  const pairs = declared || (list?.score ?? 0) < SUBJECT.mostForPairs * 3 ? pairsOf(pageIndex) : [];
  const paired =
    pairs.length > MAX_PAIRS ? 1 : Math.min(pairs.length * SUBJECT.eachPair, SUBJECT.mostForPairs);
  const columns = (): Untyped[] => {
    const all = [
      ...(heading ? shownColumn(pageIndex, 'title', heading) : []),
      ...(entity ? jsonColumns(pageIndex, entity) : []),
      ...(scope ? microdataColumns(pageIndex, scope) : []),
      ...metaColumns(pageIndex),
      ...pairs.slice(0, MAX_PAIRS).flatMap(([name, value]) => shownColumn(pageIndex, name, value)),
    ];
    const repeatsTitle = ({ field, values }: Untyped): boolean =>
      field.id === 'name' && all[0]!.field.id === 'title' && values[0] === all[0]!.values[0];
    return [...groupBy(all, ({ field }) => field.id).values()]
      .map(([first]) => first!)
      .filter((column) => !repeatsTitle(column));
  };
  return { score: declared + paired || (heading ? SUBJECT.headingOnly : 0), columns };
}
