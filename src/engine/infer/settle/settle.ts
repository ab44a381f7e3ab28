// Page one decides nothing for good: the columns, types and key of a guess, held against all the pages of a run.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import { addTo } from '../../grouping.ts';
import { unwatched, type Watchdog } from '../../limits.ts';
import type { Batch } from '../../plan/batch.ts';
import { extract, extractPage, pageAt, TRIAL } from '../../plan/extract.ts';
import type { Run } from '../../run/run.ts';
import { findSimilarRows } from '../../signs/similar-rows.ts';
import type { Tree } from '../../tree/tree.ts';
import { languageOf } from '../columns/columns.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { mapRecords, recordsIn } from '../../formats/factpin/records.ts';
import { columnKey, textsDefinition } from './fields.ts';
import { MISFIT_CODES } from './misfits.ts';
import { notePlaces, withNewColumns } from './new-columns.ts';
import { withNewRows } from './new-rows.ts';
import { retype } from './retype.ts';

export interface SavedPages {
  /** What the definition made of them. */
  run: Pick<Run, 'batches' | 'traversal'>;
  treeOf(batch: Batch): Promise<Tree>;
  guard?: Watchdog;
}

/** Inference runs on this many pages that show something new, and then on one page in `LATER_SHARE` at most. */
const INFERRED_PAGES = 20;
const LATER_SHARE = 50;
const SURVEYED_DATA_VIEWS = 2;

interface Survey {
  /** With the new columns. */
  definition: FactpinDefinition;
  texts: Map<string, string[]>;
  onFirstPage: Map<string, number>;
  /** The columns whose header some page lacks. */
  headerless: Set<string>;
  language?: string;
}

const recordNames = (batches: readonly Batch[]): Map<string | null | undefined, string> =>
  new Map(batches.flatMap(({ records }) => records.map(({ id, name }) => [id, name] as const)));

function listPages({ batches, traversal: { report } }: SavedPages['run']): Batch[] {
  if (!report) return batches;
  const { stage } = report.pages[0]!;
  return report.pages.flatMap((page) => (page.stage === stage && batches[page.batch ?? -1]) || []);
}

/** One pass over the pages, which holds only the first and the present one. */
async function survey(start: FactpinDefinition, pages: SavedPages): Promise<Survey> {
  const { run, guard = unwatched } = pages;
  const found: Survey = {
    definition: start,
    texts: new Map(),
    onFirstPage: new Map(),
    headerless: new Set(),
  };
  const places = new Set<string>();
  let reader = compileDefinition(textsDefinition(start));
  let first: Tree | undefined;
  let inferred = 0;
  let mayWiden = false;
  const noteHeaders = (batch: Batch): void => {
    for (const [key, codes] of problemsOf({ batches: [batch] }))
      if (codes.has('no_column')) found.headerless.add(key);
  };
  for (const [number, saved] of listPages(run).entries()) {
    const tree = await pages.treeOf(saved);
    // The columns of the page's own data were proved on all its records.
    if (tree.snapshot.data && number >= SURVEYED_DATA_VIEWS) break;
    first ??= tree;
    let page = pageAt(tree, TRIAL);
    let batch = guard(() => extractPage(reader, page, TRIAL));
    // Where the first page has such rows too, they were left out on purpose.
    if (!number) mayWiden = !!start.provisional && !findSimilarRows(page).length;
    const widened = mayWiden ? withNewRows(found.definition, page) : found.definition;
    if (widened !== found.definition) {
      [found.definition, page] = [widened, pageAt(tree, TRIAL)];
      reader = compileDefinition(textsDefinition(widened));
      batch = guard(() => extractPage(reader, page, TRIAL));
    }
    const mayInfer = inferred < INFERRED_PAGES + number / LATER_SHARE;
    const hasNewPlace = mayInfer && notePlaces(page.rows, places) && number > 0;
    const hasNewHeader = saved.resolutions.some(
      ({ code, reason }) => code === 'new_column' && !places.has(reason) && places.add(reason),
    );
    if (hasNewPlace || hasNewHeader) {
      inferred++;
      found.definition = guard(() => withNewColumns(found.definition, tree, first!));
      reader = compileDefinition(textsDefinition(found.definition));
      batch = guard(() => extract(reader, tree, TRIAL));
      noteHeaders(guard(() => extract(reader, first!, TRIAL)));
    }
    noteHeaders(batch);
    const names = recordNames([batch]);
    for (const { groupKey, field, value } of batch.facts)
      addTo(found.texts, columnKey(names.get(groupKey), field), value);
    if (number) continue;
    for (const [key, { length }] of found.texts) found.onFirstPage.set(key, length);
    found.language = languageOf(pageIndexOf(tree));
  }
  return found;
}

/** The codes of each column's problems. A row without any value is no row of the list, and says nothing of its columns. */
function problemsOf({ batches }: Pick<Run, 'batches'>): Map<string, Set<string>> {
  const names = recordNames(batches);
  const problems = new Map<string, Set<string>>();
  for (const { facts, resolutions } of batches) {
    const filled = new Set(resolutions.length ? facts.map(({ groupKey }) => groupKey) : []);
    for (const { groupKey, field, code = '' } of resolutions) {
      if (code === 'required' && !filled.has(groupKey ?? undefined)) continue;
      const key = columnKey(names.get(groupKey), field);
      problems.set(key, (problems.get(key) ?? new Set<string>()).add(code));
    }
  }
  return problems;
}

/** The definition with the columns and types that the run's pages call for. The repair of a later run, too. */
export async function fitToPages(
  definition: FactpinDefinition,
  pages: SavedPages,
): Promise<FactpinDefinition> {
  const { definition: grown, texts, onFirstPage, headerless, language } = await survey(definition, pages);
  const problems = problemsOf(pages.run);
  const known = new Set(
    recordsIn(definition).flatMap(({ name, fields }) => fields.map(({ id }) => columnKey(name, id))),
  );
  // A column that is added up must stay a number, or the check would go with it.
  const summed = new Set(definition.totals?.flatMap(({ sum, equals }) => [sum, equals]));
  return mapRecords(grown, (record) => {
    const columns = record.fields.map((field) => {
      const key = columnKey(record.name, field.id);
      const staysNumber = summed.has(field.id) || !!(field.sign ?? field.minus ?? field.plus);
      return {
        // Some sites leave a column out of the pages on which it would be empty.
        field:
          headerless.has(key) && texts.has(key)
            ? { ...field, optionalColumn: true, required: undefined }
            : field,
        texts: staysNumber ? [] : (texts.get(key) ?? []),
        onFirstPage: onFirstPage.get(key) ?? 0,
        isNew: !known.has(key),
        hasMisfits: !staysNumber && MISFIT_CODES.some((code) => problems.get(key)?.has(code)),
      };
    });
    return { ...record, fields: retype(columns, { page: language, written: definition.locale }) };
  });
}

function isKeyUnique({ name }: FactpinRecord, { batches }: SavedPages['run']): boolean {
  const own = batches.flatMap(({ records }) => records.filter((record) => record.name === name));
  return (
    new Set(own.flatMap(({ key, parent }) => (key === null ? [] : `${parent}\0${key}`))).size === own.length
  );
}

/**
 * A provisional definition after its first whole run. Only then is a missing or repeated value taken for a trait of
 * the list: later, it is a sign that the site has changed. Returns an equal definition if the guess has held.
 */
export async function settle(definition: FactpinDefinition, pages: SavedPages): Promise<FactpinDefinition> {
  const problems = problemsOf(pages.run);
  // A column that no row has is a sign of a redesign since the guess was made.
  const filled = new Set<string>();
  for (const { facts } of pages.run.batches) for (const { field } of facts) filled.add(field);
  return mapRecords(await fitToPages(definition, pages), (record) => {
    const losesKey = record.keyIsGuess && !isKeyUnique(record, pages.run);
    const single = [losesKey ? [] : record.key, record.follow?.field].flat();
    const fields = record.fields.map((field): FactpinField => {
      const codes = problems.get(columnKey(record.name, field.id));
      const { required: _required, ...optional } = field;
      const fitted = codes?.has('required') && filled.has(field.id) ? optional : field;
      return codes?.has('conflict') && !single.includes(field.id)
        ? { ...fitted, cardinality: 'list' }
        : fitted;
    });
    const { key: _key, keyIsGuess: _keyIsGuess, ...keyless } = record;
    return { ...(losesKey ? keyless : record), fields };
  });
}
