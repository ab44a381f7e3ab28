// Reads a Web Scraper sitemap of any dialect into one graph. Whatever might hold a password is left behind here.
import { z } from 'zod';
import { Refusal } from '../../../refusal.ts';
import { check, isObject } from '../../../schema.ts';

export const ROOT = '_root';

export interface SitemapNode {
  id: string;
  type: string;
  /** Ids, with `ROOT` for the start page. */
  parents: string[];
  /** As it is written, with an absent key for each that is null, empty or false. */
  keys: ReadonlyMap<string, unknown>;
}

export interface Sitemap {
  name: string | undefined;
  starts: string[];
  nodes: SitemapNode[];
  /** Top-level keys that have no meaning for us. */
  otherKeys: string[];
  hasSignIn: boolean;
}

export interface ImportNote {
  /** A selector's id, or a top-level key. */
  subject: string;
  outcome: 'imported' | 'approximated' | 'skipped';
  detail: string;
}

const MAX_SELECTORS = 1000;
const KNOWN_KEYS = [
  '_id',
  '_rev',
  'startUrl',
  'startUrls',
  'selectors',
  'websiteStateSetup',
  'rootSelector',
  'sitemapSpecificationVersion',
];

export const WRAPPERS = ['SelectorElement', 'SelectorElementScroll', 'SelectorElementClick'];

const starts = z.union([z.string(), z.array(z.string())]).nullish();
const sitemapSchema = z.looseObject({
  _id: z.string().nullish(),
  startUrl: starts,
  startUrls: starts,
  selectors: z
    .array(
      z.looseObject({
        id: z.string().min(1),
        type: z.string(),
        parentSelectors: z.array(z.string()),
        uuid: z.string().nullish(),
      }),
    )
    .max(MAX_SELECTORS),
});

export const badSitemap = (reason: string, place?: string): Refusal =>
  new Refusal('bad_sitemap', reason, place);

/** The vendor's cloud hands a sitemap over as JSON text inside JSON. */
function unwrapped(json: unknown): unknown {
  const inner = isObject(json) && isObject(json.data) ? json.data.sitemap : undefined;
  try {
    return typeof inner === 'string' ? JSON.parse(inner) : json;
  } catch {
    throw badSitemap('This is not valid JSON. Export the sitemap again.', 'data.sitemap');
  }
}

function checkCycles(nodes: readonly SitemapNode[]): void {
  const wrappers = new Map(
    nodes.filter(({ type }) => WRAPPERS.includes(type)).map((node) => [node.id, node]),
  );
  const done = new Set<string>();
  const visit = (node: SitemapNode, path: Set<string>): void => {
    if (path.has(node.id))
      throw badSitemap(
        'It stands inside itself, with no link in between. Change its parents.',
        `selector "${node.id}"`,
      );
    if (done.has(node.id)) return;
    path.add(node.id);
    for (const parent of node.parents) if (wrappers.has(parent)) visit(wrappers.get(parent)!, path);
    path.delete(node.id);
    done.add(node.id);
  };
  for (const node of wrappers.values()) visit(node, new Set());
}

export function readSitemap(json: unknown): Sitemap {
  const body = unwrapped(json);
  if (!isObject(body) || !('selectors' in body))
    throw badSitemap(
      'This is not a Web Scraper sitemap: it has no "selectors". Give the JSON of Export Sitemap.',
    );
  const sitemap = check(sitemapSchema, body, 'bad_sitemap');
  const byUuid = 'startUrls' in body && sitemap.selectors.some(({ uuid }) => uuid);
  const ids = new Map([[byUuid ? '0' : ROOT, ROOT]]);
  const taken = new Set([ROOT]);
  for (const { id, uuid } of sitemap.selectors) {
    if (taken.has(id)) throw badSitemap('Two selectors have this id. Rename one.', `selector "${id}"`);
    taken.add(id);
    ids.set(byUuid ? (uuid ?? id) : id, id);
  }
  const nodes = sitemap.selectors.map(({ id, type, parentSelectors, uuid: _uuid, ...keys }): SitemapNode => {
    const missing = parentSelectors.find((parent) => !ids.has(parent));
    if (missing !== undefined)
      throw badSitemap(`Its parent "${missing}" is not there. Change its parents.`, `selector "${id}"`);
    const parents = [...new Set(parentSelectors.map((parent) => ids.get(parent)!))];
    return {
      id,
      type,
      parents,
      keys: new Map(Object.entries(keys).filter(([, value]) => value && value !== '0')),
    };
  });
  checkCycles(nodes);
  return {
    name: sitemap._id || undefined,
    starts: [sitemap.startUrls ?? sitemap.startUrl ?? []].flat(),
    nodes,
    otherKeys: Object.keys(body).filter((key) => !KNOWN_KEYS.includes(key)),
    hasSignIn: isObject(body.websiteStateSetup),
  };
}

export function textAt({ keys }: SitemapNode, key: string): string | undefined {
  const value = keys.get(key);
  return typeof value === 'string' ? value : undefined;
}
