// Our own format; see docs/reference/definitions.md.
import { checkLimit } from '../../limits.ts';
import type { FieldPlan, RecordPlan } from '../../plan/plan.ts';

import { isNumeric } from '../../values/value.ts';
import { at } from '../../refusal.ts';
import { compileCss } from '../../select/css.ts';
import { checkLocale } from '../../values/convert.ts';
import { attachConditions, type Conditional } from '../conditions.ts';
import { blankColumnTest } from './data.ts';
import { compileCrawlPlan, type PageContent, type Total } from './paging.ts';
import { compileField, locatorsOf, type Settings } from './parts.ts';
import { factpinSchema, type FactpinDefinition, type FactpinField, type FactpinRecord } from './schema.ts';
import type { Format } from '../format.ts';
import { invalid, parseBody } from '../../schema.ts';
import { checkActions, checkUrlPatterns, each, judgedBatch, requireSelectors } from '../steps.ts';

interface Owner {
  spec: FactpinRecord;
  plan: RecordPlan;
}

/** Whether `outer` is the page, the record itself or one around it. */
function encloses(outer: RecordPlan | null, inner: RecordPlan | null): boolean {
  return outer === null || (inner !== null && (outer === inner || encloses(outer, inner.parent)));
}

const outermost = (record: RecordPlan): RecordPlan => (record.parent ? outermost(record.parent) : record);

/** Gathers the fields and records of a definition in the order of their columns. */
class Collector {
  readonly conditionals: Conditional[] = [];
  readonly records: RecordPlan[] = [];
  readonly followed: PageContent['followed'] = [];

  constructor(private readonly settings: Settings) {}

  get fields(): FieldPlan[] {
    return this.conditionals.map(({ field }) => field);
  }

  addFields(specs: readonly FactpinField[] = [], owner: Owner | undefined, prefix: string): void {
    for (const [index, spec] of specs.entries()) {
      const place = `${prefix}fields[${index}]`;
      const field = at(place, () => compileField(spec, owner, this.settings));
      const inSameRow = ({ record }: FieldPlan): boolean =>
        !record || !owner || outermost(record) === outermost(owner.plan);
      if (this.fields.some((other) => other.id === spec.id && inSameRow(other))) {
        throw invalid(`Duplicate column "${spec.id}". Give each field of a row its own id.`, `${place}.id`);
      }
      const find = (id: string): FieldPlan => {
        const found = this.fields.find((other) => other.id === id && encloses(other.record, field.record));
        if (!found)
          throw invalid(
            `There is no field "${id}" in scope: name one of this record, of one around it or of the page.`,
          );
        return found;
      };
      const { when, requiredWhen } = spec;
      checkLimit(
        'definitionFields',
        this.conditionals.push({ field, place, when, requiredWhen, otherwise: 'not_applicable', find }),
      );
    }
  }

  addRecords(
    specs: readonly FactpinRecord[] = [],
    parent: Owner | undefined,
    prefix: string,
    level: number,
  ): void {
    for (const [index, spec] of specs.entries())
      this.addRecord(spec, parent, `${prefix}records[${index}]`, level);
  }

  addRecord(spec: FactpinRecord, parent: Owner | undefined, place: string, level: number): void {
    const plan = at(place, () => this.#compileRecord(spec, parent, level));
    this.records.push(plan);
    if (spec.follow) this.followed.push({ spec, place, level });
    this.addFields(spec.fields, { spec, plan }, `${place}.`);
    this.addRecords(spec.records, { spec, plan }, `${place}.`, level + 1);
  }

  #compileRecord(spec: FactpinRecord, parent: Owner | undefined, level: number): RecordPlan {
    checkLimit('definitionLevels', level);
    if (this.records.some(({ name }) => name === spec.name))
      throw invalid(`Duplicate record "${spec.name}". Rename one.`, 'name');
    if (!spec.fields.length && !spec.records?.length)
      throw invalid('A record needs at least one field.', 'fields');
    const unknownKey = [spec.key ?? []].flat().find((key) => !spec.fields.some(({ id }) => id === key));
    if (unknownKey) throw invalid(`The record has no field "${unknownKey}".`, 'key');
    const locators = locatorsOf(spec, parent?.spec, this.settings);
    const hasBlankColumn = blankColumnTest(spec, locators);
    return {
      name: spec.name,
      parent: parent?.plan ?? null,
      locators,
      required: spec.required ?? !parent,
      hasBlankColumn,
    };
  }
}

function totalsOf(totals: FactpinDefinition['totals'], fields: readonly FieldPlan[]): Total[] {
  return each('totals', totals, ({ sum, equals }) => {
    const numeric = fields.filter((field) => isNumeric(field.type));
    const [column, twin] = numeric.filter(({ id }) => id === sum);
    if (!column || twin) throw invalid(`Exactly one numeric field must have the id "${sum}".`, 'sum');
    const total = numeric.find(
      (field) => field.id === equals && field !== column && encloses(field.record, column.record),
    );
    if (!total || total.cardinality === 'list') {
      throw invalid(
        `"${equals}" must be one number of the page, or of a record around "${sum}" on the same page.`,
        'equals',
      );
    }
    return { column, total };
  });
}

export const factpinFormat: Format = {
  engine: 'factpin',
  marker: 'factpin',
  schemaVersion: '1',
  schema: factpinSchema,
  compile(body, extensions) {
    const spec = parseBody(factpinSchema, body);
    const { id, version, name, match, actions, ready, locale, namespaces } = spec;
    if (!spec.fields?.length && !spec.records?.length)
      throw invalid('A definition needs "fields" or "records".');
    if (locale !== undefined) at('locale', () => checkLocale(locale));
    if (ready !== undefined) at('ready', () => compileCss(ready));
    checkActions(actions);
    checkUrlPatterns('match.urls', match?.urls);
    const settings = { ...extensions, locale, namespaces };
    const collector = new Collector(settings);
    collector.addFields(spec.fields, undefined, '');
    collector.addRecords(spec.records, undefined, '', 1);
    attachConditions(collector.conditionals);
    const { fields, records } = collector;
    const precondition = requireSelectors('match.selectors', match?.selectors);
    const { crawlPlan, checks } = compileCrawlPlan({
      spec,
      settings,
      list: collector,
      precondition,
      partOf(record, place, level) {
        const detail = new Collector(settings);
        detail.addRecord(record, undefined, place, level);
        attachConditions(detail.conditionals);
        return detail;
      },
      totalsAmong: (all) => totalsOf(spec.totals, all),
    });
    return {
      plan: {
        fields,
        records,
        precondition,
        checks,
        parserVersion: 'factpin/1',
        configSchemaVersion: 1,
      },
      id,
      version: version?.toString(),
      name,
      match: { urls: match?.urls ?? [], selectors: match?.selectors ?? [] },
      actions,
      ready,
      crawlPlan,
      outcome: (run) =>
        run.batches.length === 1 && run.traversal.complete && !run.traversal.report ? judgedBatch(run) : run,
    };
  },
};
