// Turns a Web Scraper sitemap into our format; see docs/reference/other-formats.md. Nothing is fetched or clicked.
import { Unresolved, Refusal } from '../../../refusal.ts';
import { compileDefinition } from '../../compile.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../factpin/schema.ts';
import { fieldsOf, isList, tableFieldsOf, VALUE_TYPES } from './fields.ts';
import { translateQuery } from './query.ts';
import {
  badSitemap,
  readSitemap,
  ROOT,
  textAt,
  WRAPPERS,
  type ImportNote,
  type SitemapNode,
} from './read.ts';
import { startOf } from './start.ts';

export type { ImportNote };

export interface Imported {
  definition: FactpinDefinition;
  /** At least one for each selector. */
  notes: ImportNote[];
}

/** What the selectors under one parent come to. */
interface Content extends Pick<FactpinRecord, 'follow'> {
  fields: FactpinField[];
  records: FactpinRecord[];
}

interface SitemapScope {
  /** Inside a wrapper, not on the page as a whole. */
  nested: boolean;
  /** On a page that a link led to. */
  followed: boolean;
  level: number;
}

const MAX_LEVELS = 7;

const CARRIED_KEYS = new Set(
  `selector multiple regex extractAttribute multipleType linkType paginationType scroll clickElementSelector clickType version
  clickElementUniquenessType clickActionType discardInitialElements columns textmanipulation scrollElementSelector columnCount
  tableHeaderRowSelector tableDataRowSelector`.split(/\s+/),
);

class Importer {
  readonly notes: ImportNote[] = [];
  paging: FactpinDefinition['paging'];
  readonly #met = new Set<SitemapNode>();
  readonly #columns = new Set<string>();

  constructor(private readonly nodes: readonly SitemapNode[]) {}

  /** The start page, and the further pages of its list, whose selectors are the same. */
  importRoot(): Content {
    const isPager = ({ id, type, parents }: SitemapNode): boolean =>
      parents.includes(ROOT) &&
      (type === 'SelectorPagination' || (type === 'SelectorLink' && parents.includes(id)));
    const pagers = this.nodes.filter(isPager);
    for (const pager of pagers) {
      this.#meet(pager);
      const kind = textAt(pager, 'paginationType');
      if (kind === 'clickOnce' || pager.keys.has('multiple'))
        this.#note(
          pager,
          'approximated',
          'Only its first usable match is followed, so it must name Next, not the page numbers.',
        );
      this.#page(pager, kind === 'clickMore' ? 'more' : 'next', 'selector');
    }
    return this.#contentUnder([ROOT, ...pagers.map(({ id }) => id)], {
      nested: false,
      followed: false,
      level: 0,
    });
  }

  /** Gives every selector its note. */
  finish(): void {
    const noted = new Set(this.notes.map(({ subject }) => subject));
    for (const node of this.nodes) {
      if (!this.#met.has(node)) this.#skip(node, 'Nothing that was imported leads to it.');
      else if (!noted.has(node.id)) this.#note(node, 'imported', '');
    }
  }

  #note({ id }: SitemapNode, outcome: ImportNote['outcome'], detail: string): void {
    this.notes.push({ subject: id, outcome, detail });
  }

  #skip(node: SitemapNode, detail: string): undefined {
    this.#note(node, 'skipped', detail);
  }

  #meet(node: SitemapNode): void {
    this.#met.add(node);
    const others = [...node.keys.keys()].filter((key) => !CARRIED_KEYS.has(key));
    if (others.length && node.type !== 'SelectorInputValue')
      this.#note(node, 'approximated', `Not carried over: ${others.join(', ')}.`);
  }

  #query(node: SitemapNode, key: string, nested: boolean): string[] | undefined {
    const query = translateQuery(textAt(node, key) ?? '', nested);
    if (query instanceof Unresolved) return this.#skip(node, query.reason);
    for (const caveat of query.caveats) this.#note(node, 'approximated', caveat);
    return query.parts;
  }

  #page(node: SitemapNode, type: 'next' | 'more' | 'scroll', key: string): void {
    if (this.paging) return this.#skip(node, 'Its paging is left out, since a definition has one kind only.');
    const selector =
      type === 'scroll' && !node.keys.has(key) ? undefined : this.#query(node, key, false)?.join(', ');
    if (selector !== undefined) this.paging = { type, selector };
    else if (type === 'scroll') this.paging = { type };
  }

  #contentUnder(parents: readonly string[], place: SitemapScope): Content {
    const content: Content = { fields: [], records: [] };
    const repeating: SitemapNode[] = [];
    for (const node of this.nodes) {
      if (!node.parents.some((parent) => parents.includes(parent))) continue;
      if (this.#met.has(node)) {
        if (place.level)
          this.#note(
            node,
            'approximated',
            `It is not read again under "${parents[0]}": a selector has one place only.`,
          );
        continue;
      }
      this.#meet(node);
      if (place.level > MAX_LEVELS) this.#skip(node, 'It is nested too deeply.');
      else this.#add(node, content, place);
      if (VALUE_TYPES.includes(node.type) && node.keys.has('multiple') && !this.#hasChildren(node))
        repeating.push(node);
    }
    for (const node of repeating.length > 1 ? repeating : [])
      this.#note(
        node,
        'approximated',
        'It repeats beside other values that repeat, so they are not paired. Put them in one record.',
      );
    return content;
  }

  #hasChildren({ id }: SitemapNode): boolean {
    return this.nodes.some(({ parents }) => parents.includes(id));
  }

  #add(node: SitemapNode, content: Content, place: SitemapScope): void {
    const { id, type } = node;
    const isPager = type === 'SelectorPagination' || (type === 'SelectorLink' && node.parents.includes(id));
    if (isPager) {
      this.#skip(node, 'Only the start page can have paging, so one page is read here.');
      const inner = this.#contentUnder([id], { ...place, nested: false, level: place.level + 1 });
      content.fields.push(...inner.fields);
      content.records.push(...inner.records);
      content.follow ??= inner.follow;
      return;
    }
    if (![...WRAPPERS, ...VALUE_TYPES, 'SelectorTable'].includes(type))
      return this.#skip(node, `The type ${type} has no counterpart.`);
    const parts = this.#query(node, 'selector', place.nested);
    if (!parts) return;
    if (VALUE_TYPES.includes(type)) return this.#addValue(node, parts, content, place);
    if (!node.keys.has('multiple'))
      this.#note(node, 'approximated', 'Every match gives a record, not only the first.');
    const record = type === 'SelectorTable' ? this.#table(node, parts) : this.#wrapper(node, parts, place);
    if (record) content.records.push(record);
  }

  #table(node: SitemapNode, parts: string[]): FactpinRecord | undefined {
    const fields = this.#claim(node, tableFieldsOf(node));
    if (!fields.length) return this.#skip(node, 'It has no column to read.');
    if (node.keys.has('tableHeaderRowSelector') || node.keys.has('tableDataRowSelector'))
      this.#note(
        node,
        'approximated',
        'Header and data rows are found by the layout of the table, not by its row queries.',
      );
    return { name: node.id, table: parts.join(', '), fields };
  }

  #wrapper(node: SitemapNode, parts: string[], place: SitemapScope): FactpinRecord | undefined {
    const clicks = node.type === 'SelectorElementClick';
    if (clicks || node.type === 'SelectorElementScroll' || node.keys.has('scroll')) {
      const once = textAt(node, 'clickType') === 'clickOnce';
      if (place.followed)
        this.#note(
          node,
          'approximated',
          'A linked page is not clicked or scrolled, so only what it shows at first is read.',
        );
      else if (clicks) this.#page(node, once ? 'next' : 'more', 'clickElementSelector');
      else this.#page(node, 'scroll', 'scrollElementSelector');
      if (once)
        this.#note(
          node,
          'approximated',
          'Only the first usable button is clicked, so it must name Next, not tabs or page numbers.',
        );
      if (
        node.keys.has('discardInitialElements') &&
        textAt(node, 'discardInitialElements') !== 'do-not-discard'
      )
        this.#note(node, 'approximated', 'The rows that show before the first click are kept.');
    }
    const isParent = parts.includes(':scope');
    if (isParent && place.nested)
      return this.#skip(node, 'A record cannot stand on the element of its parent.');
    const content = this.#contentUnder([node.id], { ...place, nested: true, level: place.level + 1 });
    if (!content.fields.length && !content.records.length)
      return this.#skip(node, 'Nothing inside it gives a value.');
    return { name: node.id, selector: parts.join(', '), ...tidy(content) };
  }

  #addValue(node: SitemapNode, parts: string[], content: Content, place: SitemapScope): void {
    const repeats = node.keys.has('multiple') && !isList(node);
    const isSelf = parts.length === 1 && parts[0] === ':scope';
    const ownRecord = repeats && !isSelf;
    const selector = isList(node) || parts.length === 1 ? parts.join(', ') : parts;
    const base = {
      ...(!ownRecord && !isSelf && { selector }),
      cardinality: isList(node) ? 'list' : 'first',
    } as const;
    const made = fieldsOf(node, base, (detail) => this.#note(node, 'approximated', detail));
    if (made instanceof Unresolved) return this.#skip(node, made.reason);
    if (!ownRecord && Array.isArray(selector))
      this.#note(
        node,
        'approximated',
        'A later part of its query is used only if the earlier ones find nothing on the whole page.',
      );
    const fields = this.#claim(node, made);
    const follow =
      node.type === 'SelectorLink' && !isList(node) ? this.#follow(node, fields[1]!.id, place) : undefined;
    if (ownRecord) {
      content.records.push({ name: node.id, selector: parts.join(', '), fields, ...(follow && { follow }) });
    } else if (follow && (content.follow || !place.level)) {
      // A record follows one link, and a page none, so this link gets a record of its own.
      const own = fields.map(({ selector: _selector, ...field }) => field);
      content.records.push({ name: node.id, selector: parts.join(', '), fields: own, follow });
      this.#note(node, 'approximated', 'Its page gives rows of their own, one for each match.');
    } else {
      content.fields.push(...fields);
      content.follow ??= follow;
    }
  }

  #follow(node: SitemapNode, field: string, place: SitemapScope): FactpinRecord['follow'] {
    const content = this.#contentUnder([node.id], { nested: false, followed: true, level: place.level + 1 });
    return content.fields.length || content.records.length ? { field, ...tidy(content) } : undefined;
  }

  /** Ids are unique, but the columns made from them and from tables need not be. */
  #claim(node: SitemapNode, fields: FactpinField[]): FactpinField[] {
    return fields.map((field) => {
      let { id } = field;
      for (let copy = 2; this.#columns.has(id); copy++) id = `${field.id} ${copy}`;
      this.#columns.add(id);
      if (id !== field.id)
        this.#note(
          node,
          'approximated',
          `The column "${field.id}" is named "${id}", since that name is taken.`,
        );
      return { ...field, id };
    });
  }
}

function tidy({ fields, records, follow }: Content): Pick<FactpinRecord, 'fields' | 'records' | 'follow'> {
  return { fields, ...(records.length > 0 && { records }), ...(follow && { follow }) };
}

export function importSitemap(json: unknown): Imported {
  const { name, starts, nodes, otherKeys, hasSignIn } = readSitemap(json);
  const notes: ImportNote[] = otherKeys.map((subject) => ({
    subject,
    outcome: 'skipped',
    detail: 'This key is not carried over.',
  }));
  if (hasSignIn) {
    const detail =
      'The sign-in steps were discarded, with any password in them. Sign in yourself; a run pauses when that is needed.';
    notes.push({ subject: 'websiteStateSetup', outcome: 'skipped', detail });
  }
  const start = startOf(starts, (outcome, detail) => notes.push({ subject: 'startUrl', outcome, detail }));
  const importer = new Importer(nodes);
  importer.paging = start.paging;
  const { fields, records } = importer.importRoot();
  importer.finish();
  notes.push(...importer.notes);
  if (!fields.length && !records.length) {
    const reasons = notes
      .filter(({ outcome }) => outcome === 'skipped')
      .map(({ subject, detail }) => ` ${subject}: ${detail}`);
    throw badSitemap(`No selector could be imported.${reasons.slice(0, 5).join('')}`);
  }
  const definition: FactpinDefinition = {
    factpin: 1,
    ...(name && { name }),
    ...(start.url && { url: start.url }),
    ...(start.forEach && { forEach: start.forEach }),
    ...(fields.length > 0 && { fields }),
    ...(records.length > 0 && { records }),
    ...(importer.paging && { paging: importer.paging }),
    ...(start.limits && { limits: start.limits }),
  };
  try {
    compileDefinition(definition);
  } catch (error) {
    throw error instanceof Refusal
      ? badSitemap(`The sitemap gives no valid definition. ${error.message}`)
      : error;
  }
  return { definition, notes };
}
