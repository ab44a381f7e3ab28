// One field, or one record's locators, of our own format.
import { sourcesFillingDown, sourcesUnder, sourcesWithin, withoutHeadings } from '../../plan/groups.ts';
import { entriesAt, jsonAt, readJson, readScalars } from '../../plan/sources/json-source.ts';
import { readByLabel } from '../../plan/sources/label-source.ts';
import { SIDES } from '../../plan/sources/printed-labels.ts';
import { summaryRows } from '../../tables/line-items.ts';
import { completeDay } from '../../plan/periods.ts';
import type { Page } from '../../plan/page.ts';
import { isEmptyMark } from '../../values/classify.ts';
import { findLocale } from '../../values/locale.ts';
import { isNumeric } from '../../values/value.ts';
import type { AmountPlan, FieldPlan, Locator, RecordPlan, Scope, FieldSource } from '../../plan/plan.ts';
import {
  finderOf,
  findsNothing,
  locatorOf,
  readAttribute,
  readImage,
  readPart,
  readFlag,
  readStoredDate,
  readVisible,
  shownScopes,
  sourceOf,
  type Finder,
  type Reader,
} from '../../plan/sources/sources.ts';
import { columnSource, tableScopes } from '../../plan/sources/table-source.ts';
import { withNewColumns } from '../../plan/unread-columns.ts';
import { at, Unresolved } from '../../refusal.ts';
import { checkLocale, convertColumn } from '../../values/convert.ts';
import { inData, NO_DRAWN_ROWS } from './data.ts';
import { columnsRead } from './places.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord, FactpinSelector } from './schema.ts';
import type { Extensions } from '../format.ts';
import { invalid } from '../../schema.ts';
import { compileCapture, each, transformsOf } from '../steps.ts';

export type Settings = Extensions & Pick<FactpinDefinition, 'locale' | 'namespaces'>;

function findersOf(key: string, selector: FactpinSelector | undefined, { namespaces }: Settings): Finder[] {
  if (Array.isArray(selector)) return each(key, selector, (one) => finderOf(one, namespaces));
  return [at(key, () => finderOf(selector, namespaces))];
}

function labelReader(spec: FactpinField): Reader | undefined {
  const side = SIDES.find((key) => spec[key] !== undefined);
  if (!side) return undefined;
  const { rightOf, below, label, attribute, json, except } = spec;
  if ([rightOf, below, label, attribute, json, except].filter(Boolean).length > 1)
    throw invalid(
      'A field has only one of "rightOf", "below", "label", "attribute", "json" and "except".',
      side,
    );
  return readByLabel(side, spec[side]!, spec.line);
}

function partReader({ line, except, label, attribute }: FactpinField): Reader | undefined {
  if (except && line === undefined)
    throw invalid('"except" goes with "line". Add that, or remove this.', 'except');
  if (line === undefined && label === undefined) return undefined;
  if (attribute !== undefined || (line !== undefined && label !== undefined))
    throw invalid('A field has only one of "line", "label" and "attribute".', line ? 'line' : 'label');
  return readPart({ line, except, label });
}

/** The field's sources, moved to the card or heading above the record if it names one. */
function placedSources(
  spec: FactpinField,
  owner: FactpinRecord | undefined,
  isRequired: boolean,
  settings: Settings,
): Pick<FieldPlan, 'sources' | 'lastHeading'> {
  const { within, under, column } = spec;
  if (spec.fillDown) {
    if (!owner || within || under)
      throw invalid('"fillDown" is for a field that is read in the rows of a record.', 'fillDown');
    return sourcesFillingDown(sourcesOf(spec, owner, settings), isRequired);
  }
  if (!within && !under) return { sources: sourcesOf(spec, owner, settings) };
  const key = within ? 'within' : 'under';
  if (!owner) throw invalid('Only a field of a record has something above it. Move it into the record.', key);
  if ((within && under) || column !== undefined)
    throw invalid('A field has only one of "within", "under" and "column".', key);
  const [finders, sources] = [findersOf(key, spec[key], settings), sourcesOf(spec, undefined, settings)];
  return within ? { sources: sourcesWithin(finders, sources) } : sourcesUnder(finders, sources, isRequired);
}

function sourcesOf(spec: FactpinField, owner: FactpinRecord | undefined, settings: Settings): FieldSource[] {
  const { selector, attribute, json, column } = spec;
  if (column !== undefined && !owner?.table)
    throw invalid('Only a field of a "table" record can name a column.', 'column');
  if (owner?.json && selector === undefined && attribute === undefined) {
    return [(_page, scope) => readScalars(scope!.json!, json ?? [])];
  }
  const isWholeDate = spec.type?.startsWith('date') && !spec.pattern && !spec.transforms;
  const readText = isWholeDate ? readStoredDate : spec.type === 'boolean' ? readFlag : readVisible;
  const reader = labelReader(spec) ?? (json ? readJson(json) : partReader(spec));
  const read =
    attribute === undefined ? (reader ?? readText) : spec.lazy ? readImage : readAttribute(attribute, reader);
  const sources = findersOf('selector', selector, settings).map((find) => sourceOf(find, read));
  return column === undefined
    ? sources
    : sources.map((source) => columnSource(column, source, spec.optionalColumn));
}

/** The keys that only some fields can have. */
function checkValueKeys(spec: FactpinField): void {
  const { type = 'string' } = spec;
  if ((spec.minus || spec.plus) && !isNumeric(type))
    throw invalid('Only numbers can be added up. Give the field a "type" such as "money".', 'type');
  if (spec.lazy && spec.attribute !== 'src') throw invalid('"lazy" goes with "attribute": "src".', 'lazy');
}

function amountOf(spec: FactpinField, owner: FactpinRecord | undefined, settings: Settings): AmountPlan {
  const sourcesAt = (key: 'sign' | 'minus' | 'plus'): FieldSource[] | undefined =>
    spec[key] && at(key, () => sourcesOf({ id: spec.id, ...spec[key] }, owner, settings));
  const signs = sourcesAt('sign');
  return {
    sign:
      signs &&
      ((page, scope) => {
        const found = signs.map((source) => source(page, scope));
        return found.find((each) => !Array.isArray(each) || each.length > 0) ?? [];
      }),
    // A pattern may be written for the words of both prices.
    struck: spec.struck ?? (spec.pattern ? true : undefined),
    terms: (['plus', 'minus'] as const).flatMap((key) => {
      const sources = sourcesAt(key);
      return sources ? { sources, isSubtracted: key === 'minus' } : [];
    }),
  };
}

const yearSeen = (page: Page): number => Number(page.observedAt.slice(0, 4));

const yearFromPeriod =
  (locale: string | undefined): FieldPlan['complete'] =>
  (page, { target }, text) => {
    const found = completeDay(
      page.tree,
      target.node,
      text,
      findLocale(locale ?? page.lang ?? ''),
      yearSeen(page),
    );
    if (!found || found instanceof Unresolved) return found;
    const { match, start, end } = found.period;
    return { text: found.text, evidences: page.cite(match, start, end) };
  };

export function compileField(
  spec: FactpinField,
  owner: { spec: FactpinRecord; plan: RecordPlan } | undefined,
  settings: Settings,
): FieldPlan {
  const { id, type = 'string', cardinality = 'one', locale = settings.locale } = spec;
  if (spec.locale !== undefined) at('locale', () => checkLocale(spec.locale!));
  checkValueKeys(spec);
  const empty = new Set(spec.empty);
  const key = [owner?.spec.key].flat().includes(id);
  if (key && cardinality === 'list')
    throw invalid('A key holds one value, so it cannot be a list.', 'cardinality');
  // Without its key a record could not be recognised next time.
  const required = spec.required ?? (owner?.spec.key === id && !owner.spec.keyIsGuess);
  return {
    id,
    record: owner?.plan ?? null,
    ...placedSources(spec, owner?.spec, required, settings),
    ...inData(spec, !!owner, locale),
    capture: compileCapture(spec.pattern),
    transforms: transformsOf(spec.transforms, settings),
    type,
    isEmpty: (text) => empty.has(text) || (type !== 'string' && isEmptyMark(text)),
    amount: isNumeric(type) ? amountOf(spec, owner?.spec, settings) : undefined,
    complete: type.startsWith('date') ? yearFromPeriod(locale) : undefined,
    convert:
      type === 'string'
        ? undefined
        : (inputs, page) =>
            convertColumn(type, inputs, {
              written: locale,
              page: page.lang,
              machine: page.machineLocale,
              year: yearSeen(page),
              century: spec.century,
              negative: spec.negative,
              isVersion1: page.isVersion1,
            }),
    cardinality: cardinality === 'one' ? 'agree' : cardinality,
    key,
    keyIsGuess: key && owner?.spec.keyIsGuess,
    required,
  };
}

function jsonLocators(
  { selector, attribute, json = [] }: FactpinRecord,
  parent: FactpinRecord | undefined,
  settings: Settings,
): Locator[] {
  if (selector === undefined && attribute === undefined && parent?.json) {
    return [
      (_page, scope) => entriesAt(scope!.json!, json).map((entry) => ({ node: scope!.node, json: entry })),
    ];
  }
  if (selector === undefined && !parent) throw invalid('Say with "selector" which element holds the JSON.');
  return findersOf('selector', selector, settings).map((find): Locator => (page, scope) => {
    const found = find(page.tree, scope?.node);
    return (typeof found === 'string' ? [] : found).flatMap((target): (Scope | Unresolved)[] => {
      const entry = jsonAt(page, { ...target, attribute: attribute ?? target.attribute });
      if (entry instanceof Unresolved) return [entry];
      const node = target.node.kind === 'element' ? target.node : target.node.parent;
      return entry ? entriesAt(entry, json).map((item) => ({ node, json: item })) : [];
    });
  });
}

export function locatorsOf(
  spec: FactpinRecord,
  parent: FactpinRecord | undefined,
  settings: Settings,
): Locator[] {
  const locators = allRowLocators(spec, parent, settings);
  if (!spec.skippedRows) return locators;
  const finders = findersOf('skippedRows', spec.skippedRows, settings);
  return locators.map(
    (locate) => (page, scope) =>
      locate(page, scope).filter((row) => {
        if (row instanceof Unresolved || findsNothing(finders, page.tree, row.node)) return true;
        page.skippedRows.add(row.node);
        return false;
      }),
  );
}

function allRowLocators(
  spec: FactpinRecord,
  parent: FactpinRecord | undefined,
  settings: Settings,
): Locator[] {
  if (spec.table && (spec.selector || spec.json))
    throw invalid('A record has "table" or "selector", not both.');
  if (spec.json) return jsonLocators(spec, parent, settings);
  if (spec.attribute)
    throw invalid('On a record, "attribute" says where its "json" is. Move it to a field.', 'attribute');
  if (spec.selector)
    return findersOf('selector', spec.selector, settings).map((find) => locatorOf(find, shownScopes));
  if (!spec.table && spec.fields.every(({ member }) => member !== undefined)) return [NO_DRAWN_ROWS];
  if (!spec.table) throw invalid('A record needs a "selector" or a "table".');
  const headers = spec.fields.flatMap(({ column }) => (typeof column === 'string' ? column : []));
  const known = spec.skippedColumns && [...spec.skippedColumns, ...spec.fields.flatMap(columnsRead)];
  const locators = findersOf('table', spec.table, settings).map((find) =>
    locatorOf(find, (page, tables) => {
      const scopes = tableScopes(page, tables, headers).filter(
        (row) => !spec.lineItems || row instanceof Unresolved || !summaryRows(page.tree).has(row.node),
      );
      return known ? withNewColumns(scopes, known) : scopes;
    }),
  );
  const headings = spec.fields.flatMap(({ under }, index) =>
    under ? [findersOf(`fields[${index}].under`, under, settings)] : [],
  );
  return headings.length ? locators.map((locate) => withoutHeadings(locate, headings)) : locators;
}
