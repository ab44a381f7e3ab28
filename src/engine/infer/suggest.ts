// The definitions that a page most likely wants, best first.
import type { FactpinDefinition, FactpinField } from '../formats/factpin/schema.ts';
import { dataTables } from '../tables/data-tables.ts';
import type { ElementNode, Tree } from '../tree/tree.ts';
import { definitionName } from './definition-name.ts';
import { urlPatterns } from './url-patterns.ts';
import { languageOf } from './columns/columns.ts';
import { settleIds } from './columns/record.ts';
import { feedColumns, findFeeds, Prefixes } from './lists/feed.ts';
import { proposeGroups } from './lists/groups.ts';
import { withAllRows } from './lists/marked-rows.ts';
import { innerItems } from './structure/inner-items.ts';
import { levelsOf, recordOf, type Level } from './structure/layout.ts';
import { countIn, holdsAny } from './page-index/relations.ts';
import type { List } from './lists/list-score.ts';
import { rankLists } from './lists/lists.ts';
import { rowsOfItems, rowsOfTables, type Rows } from './tables/rows.ts';
import { findPaging, listSignsOf, type PagingOffer } from './paging/paging.ts';
import { describeDetailPage, type DetailPage } from './lists/detail-page.ts';
import { pageIndexOf, type PageIndex } from './page-index/page-index.ts';
import { describeInvoice } from './printed/invoice.ts';
import { asProvisional } from './settle/provisional.ts';
import { listGuesses } from './tables/measured.ts';
import { groupTables, headedTableOf, tablesIn } from './tables/table-records.ts';
import { typeColumns, type Question } from './columns/column-types.ts';
import { RANKING } from './weights.ts';

export type { Question };

/** `paging` and `expectedCount` are those of the definition. */
export interface Suggestion extends PagingOffer {
  definition: FactpinDefinition;
  /** Such as "24 rows: title, price, rating". */
  label: string;
  rowCount: number;
  /** The positions of the records' elements, to outline them. */
  rows: number[];
  questions: Question[];
}

const MAX_SUGGESTIONS = 4;

/** A definition with a name and `match`, and nothing to read yet. `otherPages` are addresses from the list's pager. */
export function blankDefinition(
  tree: Tree,
  aboutOneThing = false,
  rows: readonly ElementNode[] = [],
  otherPages: readonly string[] = [],
): FactpinDefinition {
  const urls = urlPatterns(tree.snapshot.url, aboutOneThing, otherPages);
  return {
    factpin: 1,
    name: definitionName(pageIndexOf(tree), rows),
    ...(urls.length > 0 && { match: { urls } }),
  };
}

function labelOf(what: string, fields: readonly FactpinField[]): string {
  return `${what}: ${fields
    .slice(0, 3)
    .map(({ id }) => id)
    .join(', ')}${fields.length > 3 ? '…' : ''}`;
}

function recordSuggestion(
  pageIndex: PageIndex,
  levels: readonly Level[],
  more: Pick<FactpinDefinition, 'namespaces'> = {},
): Suggestion | undefined {
  if (!levels.at(-1)!.columns.length) return undefined;
  const { record, fields, locale, questions } = recordOf(levels, languageOf(pageIndex));
  const rows = levels[0]!.elements;
  const items = levels.at(-1)!.elements;
  // A card without items is a row too.
  const rowCount = items.length + (rows === items ? 0 : rows.filter((card) => !holdsAny(card, items)).length);
  const { tree } = pageIndex;
  const signs = listSignsOf(tree, [...rows]);
  const offer = findPaging(tree, [...rows], signs);
  // The site may count its orders or their items, and the verdict takes either where the definition names neither.
  if (rows !== items) delete offer.expectedCount;
  const otherPages = [signs.pager?.first, signs.pager?.next].flatMap((control) => control?.url ?? []);
  const blank = blankDefinition(tree, false, rows, otherPages);
  return {
    definition: asProvisional(tree, {
      ...blank,
      ...(locale && { locale }),
      ...more,
      records: [record],
      ...offer,
    }),
    label: labelOf(rowCount === 1 ? '1 row' : `${rowCount} rows`, fields),
    rowCount,
    rows: rows.map(({ index }) => index),
    questions,
    ...offer,
  };
}

const rowsSuggestion = (rows: Rows): Suggestion | undefined =>
  recordSuggestion(rows.scope.pageIndex, levelsOf(rows));

function subjectSuggestion(pageIndex: PageIndex, subject: DetailPage): Suggestion | undefined {
  const columns = subject.columns();
  if (!columns.length) return undefined;
  settleIds(columns.map(({ field }) => ({ field, filled: 1 })));
  const { locale, questions } = typeColumns(columns, languageOf(pageIndex));
  const fields = columns.map(({ field }) => field);
  // One page cannot show which details its siblings have too.
  for (const field of fields) {
    if (field === fields[0] || field.id === 'price') field.required = true;
    if (field.type === 'string') delete field.type;
  }
  const definition = { ...blankDefinition(pageIndex.tree, true), ...(locale && { locale }), fields };
  return { definition, label: labelOf('This page', fields), rowCount: 1, rows: [], questions };
}

type Guess = () => Suggestion | undefined;

function pageGuesses(pageIndex: PageIndex): Guess[] {
  const groups = proposeGroups(pageIndex);
  const lists = rankLists(pageIndex, groups);
  const subject = describeDetailPage(pageIndex, lists[0]);
  const rowsOfList = ({ items }: List): Rows =>
    rowsOfItems(pageIndex, withAllRows(pageIndex, innerItems(pageIndex, items, groups) ?? items));
  const scored = listGuesses(pageIndex, lists, rowsOfList).map(({ score, rows }) => ({
    score,
    guess: () => rowsSuggestion(rows()),
  }));
  scored.push({ score: subject.score, guess: () => subjectSuggestion(pageIndex, subject) });
  // A table with one row is no list yet, but will be.
  for (const table of pageIndex
    .tagged('table')
    .filter((each) => each.end - each.index < 200 && countIn(each, pageIndex.tagged('tr')) < 6)) {
    const row = [...pageIndex.shown(table)].find(({ name }) => name === 'tr');
    const data = row && headedTableOf(pageIndex, row);
    if (data?.dataRows.length === 1)
      scored.push({
        score: data.columns!.length * 2,
        guess: () => rowsSuggestion(rowsOfTables(pageIndex, [data])),
      });
  }
  scored.sort((one, other) => other.score - one.score);
  return scored
    .filter(({ score }) => score > (lists[0]?.score ?? 0) * RANKING.offeredShare)
    .map(({ guess }) => guess);
}

function feedGuesses(pageIndex: PageIndex): Guess[] {
  const prefixes = new Prefixes(pageIndex);
  return findFeeds(pageIndex, prefixes).map((feed) => () => {
    const columns = feedColumns(pageIndex, feed, prefixes);
    const more = prefixes.namespaces.size ? { namespaces: Object.fromEntries(prefixes.namespaces) } : {};
    const start = { name: feed.name, selector: { xpath: feed.xpath } };
    return recordSuggestion(pageIndex, [{ start, columns, elements: feed.elements }], more);
  });
}

function invoiceSuggestion(tree: Tree): Suggestion | undefined {
  const invoice = describeInvoice(tree);
  if (!invoice) return undefined;
  const { parts, totals, questions, rows } = invoice;
  return {
    definition: { ...blankDefinition(tree), ...parts, ...(totals && { totals }) },
    label: labelOf('Invoice', parts.fields!),
    rowCount: Math.max(rows.length, 1),
    rows: rows.map(({ index }) => index),
    questions,
  };
}

function guessesFor(pageIndex: PageIndex): Guess[] {
  const { kind } = pageIndex.tree.snapshot;
  if (kind === 'html') return pageGuesses(pageIndex);
  if (kind === 'xml') return feedGuesses(pageIndex);
  const tables = groupTables(tablesIn(pageIndex)).map(
    (parts) => () => rowsSuggestion(rowsOfTables(pageIndex, parts)),
  );
  return kind === 'pdf' ? [() => invoiceSuggestion(pageIndex.tree), ...tables] : tables;
}

/** Empty where the page has no list, table or labelled value. */
export function suggest(tree: Tree, most = MAX_SUGGESTIONS): Suggestion[] {
  const suggestions: Suggestion[] = [];
  for (const guess of guessesFor(pageIndexOf(tree))) {
    const suggestion = guess();
    const isNew = suggestion && !suggestions.some(({ rows }) => rows[0] === suggestion.rows[0]);
    if (isNew && suggestions.push(suggestion) === most) break;
  }
  // A table past the limit is no list either, but the limit is the cause to give.
  if (!suggestions.length) dataTables(tree);
  return suggestions;
}
