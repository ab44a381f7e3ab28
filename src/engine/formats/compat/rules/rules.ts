// The rules config; see docs/reference/other-formats.md.
import { checkLimit } from '../../../limits.ts';
import type { Check, FieldPlan, ResolutionInput, Plan, FieldSource } from '../../../plan/plan.ts';
import { finderOf, type Selector } from '../../../plan/sources/sources.ts';
import { at, Refusal } from '../../../refusal.ts';
import { compileCss } from '../../../select/css.ts';
import { likeness } from '../../../tree/spaces.ts';
import { compilePattern } from '../../../values/patterns/pattern.ts';
import { compileTransform } from '../../../values/transforms.ts';
import type { Extensions, Format } from '../../format.ts';
import type { Compiled } from '../../../run/definition.ts';
import { compileGrid } from './grids.ts';
import { failuresOf, rulesOutcome, SourceDrift } from './outcome.ts';
import {
  rulesSchema,
  rulesSchemaWith,
  type BuiltInRule,
  type CustomRule,
  type RulesConfig,
} from './schema.ts';
import {
  customSource,
  matchSource,
  pageSource,
  PARSERS_OF,
  rowSource,
  scriptReader,
  textSource,
} from './sources.ts';
import { invalid, parseBody } from '../../../schema.ts';
import { checkActions, each, viewOfBatch } from '../../steps.ts';

interface RuleParts {
  source: FieldSource;
  tidy?: 'normalizeWhitespace' | 'trim';
  selector?: Selector;
  check?: Check;
}

function builtInParts(rule: BuiltInRule, ruleId: string, { namespaces }: RulesConfig['parser']): RuleParts {
  switch (rule.type) {
    case 'css':
    case 'xpath': {
      const selector = rule.type === 'css' ? rule.selector : { xpath: rule.selector };
      const find = at('selector', () => finderOf(selector, namespaces));
      return { source: textSource(find, rule.textMode), tidy: 'normalizeWhitespace', selector };
    }
    case 'table':
      return { source: rowSource(rule), selector: { xpath: rule.rows } };
    case 'jsonScript': {
      const read = scriptReader(rule);
      return {
        source: (page) => read(page).filter((found) => 'words' in found),
        check: (_result, page) =>
          read(page).flatMap((found) => ('words' in found ? [] : { ...found, field: rule.field, ruleId })),
      };
    }
    case 'pdfText':
      return { source: pageSource, tidy: 'trim' };
    case 'pdfRegex':
      return { source: matchSource(rule), tidy: 'trim' };
  }
}

/** Selectors written for older parsers go straight from `table` to `tr`, where a browser has a `tbody`. */
function explainTbody(selector: Selector | undefined): FieldPlan['explainAbsence'] {
  const written = typeof selector === 'object' ? selector.xpath : selector;
  const mended = written?.replace(
    /(?<!t(?:body|head|foot)|\/)(\/|>\s*)tr\b/g,
    (_step, joint: string) => `${joint}tbody${joint}tr`,
  );
  return ({ tree }) => {
    const found =
      mended !== written &&
      finderOf(typeof selector === 'object' ? { xpath: mended! } : mended)(tree, undefined);
    return Array.isArray(found) && found.length
      ? `A tbody is in the way. Write the selector as ${mended}`
      : undefined;
  };
}

function compileRule(
  rule: BuiltInRule | CustomRule,
  ruleId: string,
  config: RulesConfig,
  { ruleTypes }: Extensions,
): { field: FieldPlan; check?: Check } {
  const custom = ruleTypes.find(({ type }) => type === rule.type);
  const parsers = custom?.parsers ?? PARSERS_OF[rule.type as BuiltInRule['type']];
  if (!parsers.includes(config.parser.type)) {
    throw invalid(
      `A ${rule.type} rule needs the parser ${parsers.join(' or ')}, and this config has ${config.parser.type}.`,
      'type',
    );
  }
  const { source, tidy, selector, check }: RuleParts = custom
    ? { source: customSource(rule as CustomRule, custom) }
    : builtInParts(rule as BuiltInRule, ruleId, config.parser);
  const field: FieldPlan = {
    id: rule.field,
    ruleId,
    record: null,
    sources: [source],
    transforms: tidy ? [compileTransform({ op: tidy }, [])] : [],
    type: 'string',
    cardinality: 'list',
    required: rule.required,
    explainAbsence: config.parser.type === 'HTML' ? explainTbody(selector) : undefined,
  };
  return { field, check };
}

function compileCheck(spec: RulesConfig['checks'][number], ruleId: string, { rules }: RulesConfig): Check {
  const { field, minCount, maxCount = Infinity, equals } = spec;
  if (!rules.some((rule) => rule.field === field))
    throw invalid(`No rule has the field "${field}" that this check names.`, 'field');
  if (maxCount < minCount) throw invalid('maxCount is below minCount.', 'maxCount');
  const pattern = spec.pattern === undefined ? undefined : at('pattern', () => compilePattern(spec.pattern!));
  return ({ facts }) => {
    const values = facts.filter((fact) => fact.field === field && !fact.groupKey);
    const findings: ResolutionInput[] = [];
    if (values.length < minCount || values.length > maxCount) {
      const wanted = values.length < minCount ? `at least ${minCount}` : `at most ${maxCount}`;
      findings.push({
        field,
        ruleId,
        state: 'error',
        code: 'count',
        reason: `Found ${values.length} values, where ${wanted} are expected.`,
      });
    }
    for (const { value, evidences } of values) {
      const fault =
        pattern && !pattern.test(value)
          ? `does not match ${pattern.source}`
          : equals !== undefined && likeness(value) !== likeness(equals) && `is not "${equals}"`;
      if (fault)
        findings.push({
          field,
          ruleId,
          state: 'error',
          code: 'value_check',
          reason: `"${value.slice(0, 80)}" ${fault}.`,
          evidences,
        });
    }
    return findings;
  };
}

const refuseDrift: Check = (result) => {
  if (result.resolutions.length) throw new SourceDrift(failuresOf(result));
  return [];
};

/** What a web source says about the live page. */
function livePageOf({ source, parser }: RulesConfig): Pick<Compiled, 'match' | 'actions' | 'ready'> {
  if (source?.type !== 'web') return {};
  const { url, render, actions, ready } = source;
  if (new URL(url).username || new URL(url).password)
    throw invalid('Take the user name and password out of the address.', 'url');
  if (render === 'http' && (actions.length || ready))
    throw invalid('"actions" and "ready" need "render": "browser".', 'render');
  if (render === 'browser' && parser.type !== 'HTML')
    throw invalid('"render": "browser" needs the HTML parser.', 'render');
  checkActions(actions);
  if (ready) at('ready.selector', () => compileCss(ready.selector));
  return { match: { urls: [new URL(url).href], selectors: [] }, actions, ready: ready?.selector };
}

function parserCheck(type: string): Plan['precondition'] {
  return ({ tree: { snapshot } }) => {
    if (snapshot.kind === type.toLowerCase()) return undefined;
    throw new Refusal(
      'wrong_kind',
      `The config's parser is ${type}, but the document is ${snapshot.kind.toUpperCase()}.`,
    );
  };
}

function parseConfig(body: unknown, ruleTypes: Extensions['ruleTypes']): RulesConfig {
  return parseBody(rulesSchemaWith(ruleTypes.map(({ type }) => type)), body, { nullIsAbsent: true });
}

/** The config with its defaults spelt out, and without top-level options that are empty or false. */
export function writeRulesConfig(body: unknown, ruleTypes: Extensions['ruleTypes'] = []): object {
  const { tables, checks, strict, ...always } = parseConfig(body, ruleTypes);
  return {
    ...always,
    ...(tables.length > 0 && { tables }),
    ...(checks.length > 0 && { checks }),
    ...(strict && { strict }),
  };
}

export const rulesFormat: Format = {
  engine: 'rules',
  marker: 'parser',
  schemaVersion: '1',
  schema: rulesSchema,
  compile(body, extensions) {
    const config = parseConfig(body, extensions.ruleTypes);
    const { parser, tables } = config;
    if (!config.rules.length && !tables.length) throw invalid('Declare at least one rule or table.', 'rules');
    if (tables.length && parser.type !== 'HTML') throw invalid('Tables need the HTML parser.', 'tables');
    if (Object.keys(parser.namespaces ?? {}).length && parser.type !== 'XML')
      throw invalid('Namespaces need the XML parser.', 'parser.namespaces');
    checkLimit('definitionFields', config.rules.length + tables.length);
    const rules = each('rules', config.rules, (rule, place) => compileRule(rule, place, config, extensions));
    const checks = each('checks', config.checks, (check, place) => compileCheck(check, place, config));
    const grids = each('tables', tables, (table, place) => {
      const first = tables.find(({ name }) => name === table.name) === table;
      return compileGrid(table, first ? table.name : `${table.name} (${place})`, place);
    });
    return {
      plan: {
        fields: [...rules.map(({ field }) => field), ...grids.flatMap(({ fields }) => fields)],
        records: grids.flatMap(({ records }) => records),
        precondition: parserCheck(parser.type),
        checks: [
          ...rules.flatMap(({ check }) => check ?? []),
          ...checks,
          ...(config.strict ? [refuseDrift] : []),
        ],
        parserVersion: 'rules/1',
        configSchemaVersion: 1,
      },
      ...at('source', () => livePageOf(config)),
      source: config.source,
      documentKind: ({ HTML: 'html', XML: 'xml', PDF: 'pdf' } as const)[parser.type],
      outcome: viewOfBatch((batch) =>
        rulesOutcome(
          batch,
          grids.flatMap((grid) => grid.view(batch)),
        ),
      ),
    };
  },
};
