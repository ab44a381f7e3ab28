// The crawl config; see docs/reference/other-formats.md.
import { linkTarget } from '../../../addresses.ts';
import { compileControl } from '../../../signs/controls.ts';
import type { CrawlLimits, PageLinks, DetailLink, RawRecord, PageType } from '../../../run/crawl-plan.ts';
import { canonicalJson, sha256 } from '../../../hash.ts';
import { checkLimit } from '../../../limits.ts';
import type { Column } from '../../../plan/batch.ts';
import type { Page } from '../../../plan/page.ts';
import { at } from '../../../refusal.ts';
import { compileCss } from '../../../select/css.ts';
import { attributeOf } from '../../../tree/tree.ts';
import { compilePattern } from '../../../values/patterns/pattern.ts';
import { KeyMerger, PARENT_FIELD } from './key-merger.ts';
import { crawlOutcome } from './outcome.ts';
import { KEY_FIELD, StageRecords } from './records.ts';
import { crawlSchema, type CrawlConfig, type CrawlStage } from './schema.ts';
import type { Extensions, Format } from '../../format.ts';
import { invalid, parseBody } from '../../../schema.ts';
import { each } from '../../steps.ts';

const DEFAULT_LIMITS: CrawlLimits = {
  maxPages: 500,
  maxClicks: 50,
  maxItems: 20_000,
  maxDurationSeconds: 3600,
  maxRetries: 2,
};
const MAX_STAGES = 32;
const PLACEHOLDER = /\{([^{}]*)\}/g;
// Groups of three, or the Indian groups of two before the last, with one mark throughout.
const LEADING_COUNT = /^\s*\+?(\d{1,3}([,.'’\p{Zs}])(?:\d{2,3}\2)*\d{3}(?!\d)|\d+)/u;

const encode = (value: string): string =>
  encodeURIComponent(value.replace(/\p{Cs}/gu, '\ufffd')).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

const isAllowed = (url: URL | null, { allowedHosts }: CrawlConfig): boolean =>
  !!url && allowedHosts.some((host) => host.toLowerCase() === url.hostname);

function fill(template: string, { fields, key }: RawRecord): { url: string } | { fault: string } {
  let unusable: string | undefined;
  const address = template.replace(PLACEHOLDER, (_, name: string) => {
    const value = Object.hasOwn(fields, name) ? String(fields[name] ?? '') : '';
    // A browser would read "." and ".." as steps in the path.
    if (/^\.{0,2}$/.test(value)) unusable = name;
    return encode(value);
  });
  return unusable === undefined
    ? { url: linkTarget(address)! }
    : { fault: `The template needs "${unusable}", which is empty in ${key}.` };
}

function followOf(
  { follow, records }: CrawlStage,
  config: CrawlConfig,
): (page: Page, sighting: RawRecord) => DetailLink[] {
  if (!follow) return () => [];
  const { stage, field, template } = follow;
  if (!Object.hasOwn(config.stages, stage)) throw invalid(`There is no stage "${stage}".`, 'follow.stage');
  const names =
    template === undefined ? [field] : Array.from(template.matchAll(PLACEHOLDER), (match) => match[1]);
  for (const name of names) {
    if (name === undefined) throw invalid('Give a "field" or a "template" to follow.', 'follow');
    if (!Object.hasOwn(records.fields, name))
      throw invalid(
        `The stage has no field "${name}".`,
        template === undefined ? 'follow.field' : 'follow.template',
      );
  }
  if (template !== undefined) {
    if (!/^https?:\/\/[^/?#{}@\\]+[/?]/i.test(template) || !isAllowed(URL.parse(template), config))
      throw invalid('A template must begin with http or https and an allowed host.', 'follow.template');
    return (_page, sighting) => [{ record: sighting.id, stage, ...fill(template, sighting) }];
  }
  return (page, { id, fields }) => {
    const href = fields[field!];
    const url = typeof href === 'string' ? linkTarget(href, page.baseUrlAt(page.tree.root)) : undefined;
    return url === undefined ? [] : [{ record: id, stage, url }];
  };
}

function counterOf(source: string): (markup: string) => PageLinks['count'] {
  const pattern = compilePattern(source);
  return (markup) => {
    const [capture] = pattern.captures(markup, 1);
    if (!capture || !pattern.hasGroup(1)) return pattern.test(markup) ? 'invalid' : undefined;
    const text = markup.slice(capture.start, capture.end).replaceAll('&nbsp;', ' ');
    const count = Number(LEADING_COUNT.exec(text)?.[1]!.replace(/\D/g, ''));
    return Number.isSafeInteger(count) ? count : 'invalid';
  };
}

function compileStage(
  id: string,
  spec: CrawlStage,
  config: CrawlConfig,
  { operations }: Extensions,
): PageType {
  const { render = 'http', repeat, nextLink, pageParameter, expectedCountPattern } = spec;
  if (repeat && render !== 'browser') throw invalid('"repeat" needs "render": "browser".', 'repeat');
  const { maxPages = DEFAULT_LIMITS.maxPages } = config.limits ?? {};
  if (pageParameter && pageParameter.last > maxPages)
    throw invalid(
      `The last page is beyond the limit of ${maxPages}. Raise limits.maxPages.`,
      'pageParameter.last',
    );
  each('operations', spec.operations, (wanted) => {
    if (!operations.some((known) => known.id === wanted.id && known.version === wanted.version))
      throw invalid(
        `The operation "${wanted.id}" version ${wanted.version} is not registered. Remove it: it would never run.`,
      );
  });
  const records = at('records', () => new StageRecords(spec.records));
  const linksOf = followOf(spec, config);
  const next = nextLink === undefined ? undefined : at('nextLink', () => compileCss(nextLink));
  const controlOf = repeat && at('repeat.click', () => compileControl('more', repeat.click));
  const items = repeat && at('repeat.items', () => compileCss(repeat.items));
  const countOf =
    expectedCountPattern === undefined
      ? undefined
      : at('expectedCountPattern', () => counterOf(expectedCountPattern));
  return {
    id,
    plan: { fields: records.fields, records: records.records, checks: [] },
    render,
    control: repeat && { type: 'more', selector: repeat.click },
    numbering: pageParameter && { ...pageParameter, first: 1, step: 1 },
    findLinks(page, result, source) {
      const sightings = records.sightings(page, result);
      const { control, target } = controlOf?.(page) ?? {};
      return {
        sightings,
        links: sightings.flatMap((sighting) => linksOf(page, sighting)),
        next: (next?.all(page.tree) ?? []).flatMap(
          (link) => linkTarget(attributeOf(link, 'href') ?? '', page.baseUrlAt(link)) ?? [],
        ),
        control,
        target,
        size: items?.all(page.tree).length,
        count: countOf?.(source()),
      };
    },
  };
}

/** Each type is a table, with the fields of every stage that gives it. */
function columnsOfTypes(stages: readonly PageType[]): Column[] {
  const types = new Map<string, Set<string>>();
  for (const { id, record } of stages.flatMap(({ plan }) => plan.fields))
    types.set(record!.name, (types.get(record!.name) ?? new Set([KEY_FIELD, PARENT_FIELD])).add(id));
  return [...types].flatMap(([record, ids]) =>
    [...ids].map((id): Column => ({ id, record, type: 'string', ...(id === KEY_FIELD && { key: true }) })),
  );
}

export const crawlFormat: Format = {
  engine: 'crawl',
  marker: 'crawlVersion',
  schemaVersion: '1',
  schema: crawlSchema,
  compile(body, extensions) {
    const config = parseBody(crawlSchema, body, { nullIsAbsent: true });
    const { start, url, coverageType } = config;
    const specs = Object.entries(config.stages);
    if (specs.length > MAX_STAGES) throw invalid(`There can be at most ${MAX_STAGES} stages.`, 'stages');
    if (!Object.hasOwn(config.stages, start)) throw invalid(`There is no stage "${start}".`, 'start');
    if (!isAllowed(new URL(url), config))
      throw invalid('Its host is not allowed. Add it to "allowedHosts".', 'url');
    if (coverageType !== undefined && !specs.some(([, stage]) => stage.records.type === coverageType))
      throw invalid(`No stage has records of type "${coverageType}".`, 'coverageType');
    if (config.priorCount !== undefined && config.priorThreshold === undefined)
      throw invalid('"priorCount" needs a "priorThreshold".', 'priorThreshold');
    const stages = specs.map(([id, spec]) =>
      at(`stages.${id}`, () => compileStage(id, spec, config, extensions)),
    );
    checkLimit('definitionFields', stages.flatMap(({ plan }) => plan.fields).length);
    const first = stages.find(({ id }) => id === start)!;
    const limits = { ...DEFAULT_LIMITS, ...config.limits };
    const fingerprint = sha256(
      canonicalJson(Object.fromEntries(extensions.operations.map(({ id, version }) => [id, version]))),
    );
    return {
      plan: { ...first.plan, parserVersion: 'crawl/1', configSchemaVersion: 1 },
      crawlPlan: {
        url,
        allowedHosts: config.allowedHosts.map((host) => host.toLowerCase()),
        start,
        pageTypes: new Map(stages.map((stage) => [stage.id, stage])),
        columns: columnsOfTypes(stages),
        limits,
        follows: specs.flatMap(([id, { follow, nextLink }]) => [
          ...(follow ? [follow.template ?? `"${follow.field}" of "${id}"`] : []),
          ...(nextLink ? [nextLink] : []),
        ]),
        newMerger: () => new KeyMerger(config, limits.maxItems),
      },
      outcome: (run) => crawlOutcome(run, coverageType, fingerprint),
    };
  },
};
