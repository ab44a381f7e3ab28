// The records of one stage of a crawl config, as a plan and as the config's own outcome spells them.
import type { RawRecord } from '../../../run/crawl-plan.ts';
import type { Batch } from '../../../plan/batch.ts';
import {
  entriesAt,
  jsonAt,
  readScalars,
  type JsonEntry,
  type JsonPath,
} from '../../../plan/sources/json-source.ts';
import type { Page } from '../../../plan/page.ts';
import type { FieldPlan, Locator, TextMatch, RecordPlan, Scope } from '../../../plan/plan.ts';
import { inPageOrder, locateRecords } from '../../../plan/records.ts';
import { computed, readAll, readAttribute, readRaw } from '../../../plan/sources/sources.ts';
import { at, Unresolved } from '../../../refusal.ts';
import { compileCss } from '../../../select/css.ts';
import { pathOf } from '../../../tree/path.ts';
import { trim } from '../../../tree/spaces.ts';
import { attributeOf } from '../../../tree/tree.ts';
import { canonicalDecimal, parseDecimal } from '../../../values/numbers/decimal.ts';
import { compileTransform } from '../../../values/transforms.ts';
import type { CrawlRecords } from './schema.ts';
import { invalid } from '../../../schema.ts';

/** The column of each record's key value. No declared field can have this id. */
export const KEY_FIELD = '_key';

const MAX_LEVELS = 8;

type Read = (page: Page, scope: Scope) => TextMatch[];
type FieldSource = CrawlRecords['fields'][string];

const readText = readRaw('keep');
const readings = (found: ReturnType<typeof readAll>): TextMatch[] => (Array.isArray(found) ? found : []);

function domRead(source: FieldSource): Read {
  if (typeof source === 'string')
    throw invalid('With "selector", a field is {"selector": …}, not the name of a property.');
  const css = at('selector', () => compileCss(source.selector));
  const read = source.attribute === undefined ? readText : readAttribute(source.attribute);
  return (page, scope) => {
    const node = css.first(page.tree, scope.node);
    if (!node) return [];
    const found = readings(readAll(page, [{ node }], read));
    return found.length ? found : [computed('', { node })];
  };
}

function jsonRead(source: FieldSource): Read {
  if (typeof source !== 'string') throw invalid('With "jsonAttribute", a field is the name of a property.');
  return (_page, { json }) =>
    json!.node.kind === 'object' && json!.node.members.has(source) && source !== '*'
      ? readings(readScalars(json!, [source]))
      : [];
}

function entriesOf(node: Scope['node'], entry: JsonEntry, path: JsonPath): Scope[] {
  return entriesAt(entry, path)
    .flatMap((found) =>
      found.node.kind === 'array' ? entriesAt(found, ['*']) : found.node.kind === 'object' ? [found] : [],
    )
    .map((json) => ({ node, json }));
}

function topLocator({
  selector,
  jsonAttribute,
  attribute = 'data-json',
  path = [],
  children,
}: CrawlRecords): Locator {
  if (jsonAttribute === undefined) {
    if (selector === undefined) throw invalid('Records need a "selector" or a "jsonAttribute".');
    if (children?.length) throw invalid('Only records from "jsonAttribute" can have children.', 'children');
    const css = at('selector', () => compileCss(selector));
    return ({ tree }) => css.all(tree).map((node) => ({ node }));
  }
  const css = at('jsonAttribute', () => compileCss(jsonAttribute));
  return (page) =>
    css.all(page.tree).flatMap((node): (Scope | Unresolved)[] => {
      const entry = jsonAt(page, {
        node,
        attribute: attributeOf(node, attribute) === undefined ? attribute.toLowerCase() : attribute,
      });
      return entry instanceof Unresolved ? [entry] : entry ? entriesOf(node, entry, path) : [];
    });
}

/** A JSON scalar keeps its type, unless a number would lose digits by that. */
function typed(text: string, source: FieldSource, { json }: Scope): RawRecord['fields'][string] {
  const kind = json?.node.kind === 'object' ? json.node.members.get(source as string)?.kind : undefined;
  if (kind === 'boolean') return text === 'true';
  if (kind !== 'number') return text;
  const [written, held] = [parseDecimal(text), parseDecimal(String(Number(text)))];
  const exact =
    written === undefined || held === undefined
      ? text.length < 16
      : canonicalDecimal(written) === canonicalDecimal(held);
  return exact && Number.isFinite(Number(text)) ? Number(text) : text;
}

export class StageRecords {
  readonly fields: FieldPlan[] = [];
  readonly records: RecordPlan[] = [];
  readonly #kinds = new Map<RecordPlan, { spec: CrawlRecords; reads: Map<string, Read> }>();
  readonly #isJson: boolean;

  constructor(spec: CrawlRecords) {
    this.#isJson = spec.jsonAttribute !== undefined;
    this.#add(spec, null, topLocator(spec), 0);
  }

  /** The records that have a key, each with every declared field. The children of one without go with it. */
  sightings(page: Page, { facts }: Pick<Batch, 'facts'>): RawRecord[] {
    const values = new Map(facts.map(({ groupKey, field, value }) => [`${groupKey} ${field}`, value]));
    const keys = new Map<string, string>();
    return inPageOrder(locateRecords(page, this.records)).flatMap(({ id, record, scope, parent }) => {
      const { spec, reads } = this.#kinds.get(record)!;
      const value = values.get(`${id} ${KEY_FIELD}`);
      const parentKey = parent ? keys.get(parent.id) : null;
      if (value === undefined || parentKey === undefined) return [];
      const key = `${spec.namespace}:${spec.type}:${value}`;
      keys.set(id, key);
      const fields = Object.entries(spec.fields).map(([name, source]) => {
        const fact = values.get(`${id} ${name}`);
        if (fact !== undefined) return [name, typed(fact, source, scope)] as const;
        // Blank text is no fact, but the outcome tells it from a field that is not there.
        const blank = reads.get(name)!(page, scope)[0]?.words.text;
        return [name, blank === undefined ? null : isText(source) ? trim(blank) : blank] as const;
      });
      return {
        id,
        key,
        type: spec.type,
        parentKey,
        fields: Object.fromEntries(fields),
        location: pathOf(page.tree, scope.node),
      };
    });
  }

  #add(spec: CrawlRecords, parent: RecordPlan | null, locator: Locator, level: number): void {
    if (level > MAX_LEVELS) throw invalid(`Children nest at most ${MAX_LEVELS} levels deep.`);
    if (!Object.hasOwn(spec.fields, spec.key))
      throw invalid(`The key "${spec.key}" is not among the fields.`, 'key');
    const record: RecordPlan = { name: spec.type, parent, locators: [locator], required: false };
    const compile = this.#isJson ? jsonRead : domRead;
    const reads = new Map(
      Object.entries(spec.fields).map(([name, source]) => [
        name,
        at(`fields.${name}`, () => compile(source)),
      ]),
    );
    const fallback: Read = this.#isJson
      ? jsonRead(spec.key)
      : (page, { node }) => readings(readAll(page, [{ node }], readAttribute(spec.key)));
    const keyRead: Read = (page, scope) => {
      const found = reads.get(spec.key)!(page, scope);
      return found.length ? found : fallback(page, scope);
    };
    const fieldOf = (id: string, read: Read, source: FieldSource): FieldPlan => ({
      id,
      record,
      sources: [(page, scope) => read(page, scope!)],
      transforms: isText(source) ? [compileTransform({ op: 'trim' }, [])] : [],
      type: 'string',
      cardinality: 'first',
      required: false,
    });
    this.records.push(record);
    this.#kinds.set(record, { spec, reads });
    const explainAbsence = (): string =>
      `A record of type "${spec.type}" has no value for its key "${spec.key}".`;
    this.fields.push({
      ...fieldOf(KEY_FIELD, keyRead, spec.fields[spec.key]!),
      required: true,
      explainAbsence,
    });
    for (const [name, read] of reads) this.fields.push(fieldOf(name, read, spec.fields[name]!));
    for (const [index, child] of (spec.children ?? []).entries()) {
      const below: Locator = (_page, scope) => entriesOf(scope!.node, scope!.json!, child.path ?? []);
      at(`children[${index}]`, () => this.#add(child, record, below, level + 1));
    }
  }
}

function isText(source: FieldSource): boolean {
  return typeof source !== 'string' && source.attribute === undefined;
}
