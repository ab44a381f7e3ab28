// Imprint 2.0; see docs/reference/other-formats.md. Collections become records. A region only narrows where its fields
// look, so the fields of a top-level region are those of the page and stand in every row.
import { checkLimit } from '../../../limits.ts';
import type { Page } from '../../../plan/page.ts';
import type { FieldPlan, Locator, Plan, NoValue, RecordPlan, Scope } from '../../../plan/plan.ts';
import { elementsOf } from '../../../plan/sources/sources.ts';
import { Unresolved } from '../../../refusal.ts';
import type { ElementNode } from '../../../tree/tree.ts';
import type { Format } from '../../format.ts';
import { imprintOutcome, schemaCheck, type Layout } from './outcome.ts';
import { filterFor, finderFor, sourceFor, transformsFor } from './parts.ts';
import { imprintSchema, type ImprintField, type ImprintRegion } from './schema.ts';
import { matchesUrl } from '../../match.ts';
import { invalid, parseBody } from '../../../schema.ts';
import { checkUrlPatterns, each, requireSelectors, viewOfBatch } from '../../steps.ts';

/** Where the parts that are being compiled stand. */
interface Site {
  record: RecordPlan | null;
  /** The names from the root of `data`, and from the collection's item. */
  names: string[];
  path: string[];
  level: number;
  /** The scope that the regions on the way lead to, or null if one of them is not on the page. */
  narrow(page: Page, scope: Scope | undefined): Scope | undefined | null;
}

const NO_REGION: NoValue = {
  state: 'not_applicable',
  code: 'no_region',
  reason: 'Its region is not on the page.',
};

function elementFinder(spec: ImprintRegion): (page: Page, from: Scope | undefined) => ElementNode[] {
  const find = finderFor(spec);
  const filters = each('filters', spec.filters, filterFor);
  return (page, from) =>
    (elementsOf(find(page.tree, from?.node)) ?? []).filter((node) =>
      filters.every((keeps) => keeps(page, node)),
    );
}

class Builder {
  readonly fields: FieldPlan[] = [];
  readonly records: RecordPlan[] = [];
  readonly layout: Layout = new Map();
  readonly #taken = new Set<string>();

  /** `named` is false for a top-level region, whose parts stand at the root of `data`. */
  addRegion(spec: ImprintRegion, outer: Site, named: boolean): void {
    const site = named ? this.#enter(spec.name, outer) : outer;
    const find = elementFinder(spec);
    const narrow: Site['narrow'] = (page, scope) => {
      const from = outer.narrow(page, scope);
      const node = from === null ? undefined : find(page, from)[0];
      return node ? { node } : null;
    };
    if (spec.required ?? true) {
      // It finds no records: it is there to say that the region is missing.
      const name = [...outer.names, spec.name].join('.');
      const missing = new Unresolved('region_missing', `The region "${name}" is not on the page.`);
      const locator: Locator = (page, scope) =>
        outer.narrow(page, scope) !== null && narrow(page, scope) === null ? [missing] : [];
      this.records.push({ name, parent: outer.record, locators: [locator], required: false });
    }
    this.#addParts(spec, { ...site, narrow });
  }

  #addParts(spec: ImprintRegion, site: Site): void {
    each('fields', spec.fields, (field) => this.#addField(field, site));
    each('regions', spec.regions, (region) => this.addRegion(region, site, true));
    each('collections', spec.collections, (collection) => this.#addCollection(collection, site));
  }

  #addCollection(spec: ImprintRegion, outer: Site): void {
    if (spec.selector === undefined && spec.xpath === undefined)
      throw invalid('A collection needs a "selector" or an "xpath".');
    const site = this.#enter(spec.name, outer);
    const name = site.names.join('.');
    const find = elementFinder(spec);
    const locator: Locator = (page, scope) => {
      const from = outer.narrow(page, scope);
      if (from === null) return [];
      const items = find(page, from).filter((node) => node !== from?.node);
      if (items.length || !(spec.required ?? !outer.record)) return items.map((node) => ({ node }));
      return [
        new Unresolved(
          'no_records',
          `The collection "${name}" has no items. If it may be empty, say "required": false.`,
        ),
      ];
    };
    const record: RecordPlan = { name, parent: outer.record, locators: [locator], required: false };
    this.records.push(record);
    this.layout.set(record, site.path);
    this.#addParts(spec, { ...site, record, path: [], narrow: (_page, scope) => scope });
  }

  #addField(spec: ImprintField, outer: Site): void {
    if (spec.fields) {
      if (spec.extract || spec.transform || spec.multiple)
        throw invalid('A field with "fields" only groups them. Move the other keys to those.');
      return this.addRegion({ ...spec, required: spec.required ?? false }, outer, true);
    }
    const { names, path } = this.#enter(spec.name, outer);
    const source = sourceFor(spec);
    const steps = [spec.transform ?? []].flat();
    const counted = { count: 'integer', exists: 'boolean' } as const;
    const extracted =
      spec.extract?.type === 'count' || spec.extract?.type === 'exists'
        ? counted[spec.extract.type]
        : 'string';
    const field: FieldPlan = {
      id: names.join('.'),
      record: outer.record,
      sources: [
        (page, scope) => {
          const within = outer.narrow(page, scope);
          return within === null ? NO_REGION : source(page, within);
        },
      ],
      transforms: transformsFor(steps),
      type: !steps.length ? extracted : steps.at(-1)!.type === 'number' ? 'number' : 'string',
      cardinality: spec.multiple ? 'list' : 'first',
      required: spec.required ?? false,
    };
    checkLimit('definitionFields', this.fields.push(field));
    this.layout.set(field, path);
  }

  #enter(name: string, outer: Site): Site {
    const names = [...outer.names, name];
    const id = names.join('.');
    if (this.#taken.has(id))
      throw invalid(`Duplicate name "${id}". Each needs its own place in the output.`, 'name');
    this.#taken.add(id);
    checkLimit('definitionLevels', outer.level + 1);
    return { ...outer, names, path: [...outer.path, name], level: outer.level + 1 };
  }
}

function pageMatcher(urls: string[], selectors: string[]): Plan['precondition'] {
  checkUrlPatterns('page_matcher.url_patterns', urls);
  const hasSelectors = requireSelectors('page_matcher.required_selectors', selectors);
  return (page) => {
    if (matchesUrl(urls, page.url)) return hasSelectors?.(page);
    const reason = `The address ${page.url} fits none of ${urls.join(', ')}. For a saved file, give the address that it came from.`;
    return { field: 'page', state: 'absent', code: 'page_mismatch', reason };
  };
}

export const imprintFormat: Format = {
  engine: 'imprint',
  marker: 'schema_version',
  schemaVersion: '2.0',
  schema: imprintSchema,
  compile(body) {
    const spec = parseBody(imprintSchema, body);
    const { url_patterns: urls = [], required_selectors: selectors = [] } = spec.page_matcher;
    const builder = new Builder();
    const root: Site = { record: null, names: [], path: [], level: 0, narrow: (_page, scope) => scope };
    each('regions', spec.regions, (region) => builder.addRegion(region, root, false));
    const { fields, records, layout } = builder;
    if (!fields.length) throw invalid('No region has a field. Add one.', 'regions');
    // From the body as written: a JSON Schema may have keys that are only notes elsewhere.
    const checks = [schemaCheck(layout, (body as typeof spec).output_schema)];
    return {
      plan: {
        fields,
        records,
        precondition: pageMatcher(urls, selectors),
        checks,
        parserVersion: 'imprint/2.0',
        configSchemaVersion: 2,
      },
      id: spec.parser_id,
      match: { urls, selectors },
      outcome: viewOfBatch((batch) => imprintOutcome(layout, batch)),
    };
  },
};
