// The fact config; see docs/reference/other-formats.md.
import { checkLimit } from '../../../limits.ts';
import type { Batch, FactBatch } from '../../../plan/batch.ts';
import type { FieldPlan, Locator, RecordPlan } from '../../../plan/plan.ts';
import { completenessOf } from '../../../plan/resolution.ts';
import { finderOf, readRaw, sourceOf, type Reader } from '../../../plan/sources/sources.ts';
import { at, Unresolved } from '../../../refusal.ts';
import { mapVisibleText } from '../../../tree/mapped-text.ts';
import { isLabel } from '../../../tree/tree.ts';
import { parseDecimal } from '../../../values/numbers/decimal.ts';
import { quoted } from '../../../wording.ts';
import { attachConditions, type Conditional } from '../../conditions.ts';
import { containerLocator, projectionLocator, type GroupScope } from './groups.ts';
import { factsSchema, type FactsField, type Projection } from './schema.ts';
import type { Extensions, Format } from '../../format.ts';
import { invalid, parseBody } from '../../../schema.ts';
import { compileCapture, each, transformsOf, viewOfBatch } from '../../steps.ts';

/** The column that shows each row's group key. No declared field can have this id. */
const GROUP_COLUMN = '_group';

const TYPE_TESTS = {
  number: (text: string) => parseDecimal(text) !== undefined,
  url: (text: string) => /^[!-~]+$/.test(text) && URL.canParse(text),
};

/** Types are checked here, and convert nothing. */
function typeCheck(type: keyof typeof TYPE_TESTS): FieldPlan['convert'] {
  return (inputs) =>
    inputs.map(({ text }) =>
      TYPE_TESTS[type](text)
        ? { value: text }
        : new Unresolved(`not_${type}`, `${quoted(text)} is not a ${type}. Add a transform.`),
    );
}

function groupRecord(locator: Locator, required: boolean, field: string, ruleId: string): RecordPlan {
  return {
    name: 'group',
    parent: null,
    locators: [locator],
    required,
    reportAs: { field, ruleId, label: ruleId },
  };
}

function recordOf({ id, scope, container, groupKey }: FactsField): RecordPlan | null {
  if (scope === 'document') return null;
  if (!container) throw invalid(`A field in ${scope} scope needs a container.`, 'container');
  if (!groupKey) throw invalid(`A field in ${scope} scope needs a groupKey.`, 'groupKey');
  return groupRecord(containerLocator(container, groupKey), false, id, id);
}

function compileField(spec: FactsField, extensions: Extensions): FieldPlan {
  const spacing = spec.normalizeWhitespace ? 'collapse' : 'keep';
  const visible = spec.sourceMode === 'visible';
  const readWhole = readRaw(spacing);
  const read: Reader = (page, target) =>
    visible && !isLabel(target.node)
      ? { words: mapVisibleText(target.node, spacing), target }
      : readWhole(page, target);
  return {
    id: spec.id,
    record: recordOf(spec),
    sources: [
      sourceOf(
        at('selector', () => finderOf(spec.selector)),
        read,
      ),
    ],
    capture: compileCapture(spec.pattern),
    unbroken: visible,
    transforms: transformsOf(spec.transforms, extensions),
    type: spec.type,
    convert: spec.type === 'string' ? undefined : typeCheck(spec.type),
    cardinality: ({ one: 'single', first: 'first', all: 'agree' } as const)[spec.cardinality],
    required: spec.required,
    needsRecord: true,
  };
}

function compileProjection(spec: Projection, extensions: Extensions): FieldPlan {
  if (spec.field === GROUP_COLUMN)
    throw invalid(`The id "${GROUP_COLUMN}" is reserved. Choose another.`, 'field');
  return {
    id: spec.field,
    ruleId: spec.name,
    record: groupRecord(projectionLocator(spec), spec.required, spec.field, spec.name),
    sources: [(_page, scope) => [(scope as GroupScope).cell!]],
    transforms: transformsOf(spec.transforms, extensions),
    type: 'string',
    cardinality: 'agree',
    required: false,
  };
}

function groupField(record: RecordPlan): FieldPlan {
  const sources: FieldPlan['sources'] = [(_page, scope) => [(scope as GroupScope).key!]];
  return {
    id: GROUP_COLUMN,
    record,
    sources,
    transforms: [],
    type: 'string',
    cardinality: 'agree',
    key: true,
    required: false,
    isDerived: true,
  };
}

function conditionalsOf(specs: readonly FactsField[], fields: readonly FieldPlan[]): Conditional[] {
  return specs.map((spec, index) => ({
    field: fields[index]!,
    place: `fields[${index}]`,
    when: spec.when,
    requiredWhen: spec.requiredWhen,
    otherwise: spec.onFalse ?? 'error',
    find(id) {
      const position = specs.findIndex((other) => other.id === id);
      const scope = specs[position]?.scope;
      if (!scope) throw invalid(`Unknown field "${id}". Name one that "fields" declares.`);
      if (scope !== 'document' && scope !== spec.scope) {
        throw invalid(`"${id}" is in ${scope} scope, which a field in ${spec.scope} scope cannot see.`);
      }
      return fields[position]!;
    },
  }));
}

/** The batch as schema 2 has it. The columns stay, so that a diff knows the number 1.10 from the version 1.10. */
function plainBatch(batch: Batch): FactBatch & Pick<Batch, 'columns'> {
  const { definition: _definition, url: _url, records: _records, unreadFrames: _frames, ...plain } = batch;
  const facts = batch.facts.filter((fact) => fact.field !== GROUP_COLUMN);
  const columns = batch.columns.filter(({ id }) => id !== GROUP_COLUMN);
  return { ...plain, columns, facts, ...completenessOf({ facts, resolutions: batch.resolutions }) };
}

export const factsFormat: Format = {
  engine: 'facts',
  marker: 'fields',
  schemaVersion: '1',
  schema: factsSchema,
  compile(body, extensions) {
    const spec = parseBody(factsSchema, body, { nullIsAbsent: true });
    if (!spec.fields.length && !spec.tables.length)
      throw invalid('Declare at least one field or table.', 'fields');
    checkLimit('definitionFields', spec.fields.length + spec.tables.length);
    const declared = each('fields', spec.fields, (field) => {
      if (spec.fields.find(({ id }) => id === field.id) !== field)
        throw invalid(`Duplicate id "${field.id}". Rename one.`, 'id');
      return compileField(field, extensions);
    });
    attachConditions(conditionalsOf(spec.fields, declared));
    const fields = [
      ...declared,
      ...each('tables', spec.tables, (table) => compileProjection(table, extensions)),
    ];
    const records = fields.flatMap(({ record }) => record ?? []);
    return {
      plan: {
        fields: [...records.map(groupField), ...fields],
        records,
        checks: [],
        parserVersion: 'declarative-facts/1',
        configSchemaVersion: 1,
      },
      outcome: viewOfBatch(plainBatch),
    };
  },
};
