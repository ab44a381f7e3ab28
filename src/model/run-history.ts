// How stored runs relate: which belong to one definition, which came before, and which was the last good one.
import { withoutTokens } from '../engine/address-tokens.ts';
import { listIdOf, relationOf, type ListId } from '../engine/diff/same-list.ts';
import { findDrift } from '../engine/history/drift.ts';
import type { Identity } from '../engine/plan/batch.ts';
import type { Drift } from '../engine/run/run.ts';
import type { DefinitionRecord } from './registry.ts';
import type { RunHeader } from './run-header.ts';
import { isDraft } from './versions.ts';

/** A definition, whatever its version. */
export type DefinitionId = Pick<Identity, 'engine' | 'parser_id'>;

export type RunContext = Pick<RunHeader, 'definition' | 'url' | 'startedAt' | 'join'>;

export const definitionKey = ({ engine, parser_id }: DefinitionId): string =>
  JSON.stringify([engine, parser_id]);

/** A re-extracted run keeps the date of its capture, and sorts ahead of the run that it was made from. */
export const latestFirst = (a: RunHeader, b: RunHeader): number =>
  b.startedAt.localeCompare(a.startedAt) || b.updatedAt.localeCompare(a.updatedAt);

export function runsOf(runs: readonly RunHeader[], family: DefinitionId): RunHeader[] {
  const key = definitionKey(family);
  return runs.filter(({ definition }) => definitionKey(definition) === key).sort(latestFirst);
}

/** Begins the id under which a definition's table of all rows is stored among the runs. */
export const ALL_ROWS_ID = 'all-rows:';

export const isAllRows = (id: string): boolean => id.startsWith(ALL_ROWS_ID);

/** With the runs that it made as a suggestion, before it was saved: those of the same page and columns as its first. */
export function runsWithDrafts(runs: readonly RunHeader[], family: DefinitionId): RunHeader[] {
  const own = runsOf(runs, family);
  const first = own.at(-1);
  if (!first || isDraft(family)) return own;
  const columnsOf = ({ columns }: RunHeader): string =>
    JSON.stringify(columns.map(({ record, id }) => [record, id]));
  const isEarlier = (run: RunHeader): boolean =>
    isDraft(run.definition) &&
    run.startedAt <= first.startedAt &&
    listOf(run).page === listOf(first).page &&
    columnsOf(run) === columnsOf(first);
  return [...own, ...runs.filter(isEarlier).sort(latestFirst)];
}

/** The id of the run that first read these pages. */
export const sourceRunId = ({ id, againOf }: RunHeader): string => againOf ?? id;

/** The latest extraction of each capture, from runs that have the latest first. */
export function captures(runs: readonly RunHeader[]): RunHeader[] {
  const seen = new Set<string>();
  return runs.filter((run) => !seen.has(sourceRunId(run)) && seen.add(sourceRunId(run)));
}

/** A sign-in token does not count, and a fragment only where it is a route of the page's scripts. */
export const pageOf = (url: string): string => withoutTokens(url).replace(/#(?![/!]).*/, '');

function earlier(runs: readonly RunHeader[], run: RunContext): RunHeader[] {
  return runsOf(runs, run.definition).filter(({ startedAt }) => startedAt < run.startedAt);
}

/** The same page, read in the same way: a recording has as many rows as its user chose to open. */
const isAlike = (a: RunContext, b: RunContext): boolean =>
  pageOf(a.url) === pageOf(b.url) && a.join === b.join;

export const listOf = (run: RunHeader): ListId => listIdOf(run, run.url, run.startedAt);

/** A list that shows no end is Unverified every time, which says nothing against a run. Drift does. */
export const isDoubtful = ({ complete, verdict }: RunHeader): boolean =>
  !complete || verdict.doubts.some(({ code }) => code.startsWith('drift_'));

/** The earlier captures of the same list with the same inputs, whatever their verdict. The latest first. */
export function sameListBefore(runs: readonly RunHeader[], run: RunHeader): RunHeader[] {
  const list = listOf(run);
  const ids = new Set(run.columns.map(({ record, id }) => JSON.stringify([record, id])));
  return captures(runsWithDrafts([run, ...runs], run.definition)).filter(
    (each) =>
      each.startedAt < run.startedAt &&
      each.join === run.join &&
      each.columns.some(({ record, id }) => ids.has(JSON.stringify([record, id]))) &&
      relationOf(listOf(each), list).kind !== 'other',
  );
}

/**
 * What a run is compared with unless the user chooses another: the last Complete run of its list. A list that has
 * never been Complete, or has grown too long to be so, has its last Unverified run instead.
 */
export function previousRun(runs: readonly RunHeader[], run: RunHeader): RunHeader | undefined {
  const sound = sameListBefore(runs, run).filter((each) => !isDoubtful(each) && !isCutOff(each));
  const { inputs } = listOf(run);
  // A run of a few chosen inputs would make all the others look new. A menu may also have gained an option since.
  const sharedBy = (each: RunHeader): number => {
    const names = new Set(listOf(each).inputs);
    return inputs?.filter((name) => names.has(name)).length ?? 0;
  };
  const shared = sound.map(sharedBy);
  const most = shared.reduce((a, b) => Math.max(a, b), 0);
  const closest = sound.filter((_, at) => shared[at] === most);
  const isUnproven = run.verdict.result === 'unverified' && !isDoubtful(run);
  return closest.find(({ verdict }) => isUnproven || verdict.result === 'complete') ?? closest[0];
}

/** Whether it is a crawl that may still grow. */
export const isOpen = (run?: RunHeader | null): boolean =>
  run?.crawl?.state === 'running' || run?.crawl?.state === 'paused';

/** Whether its rows may yet change, because its definition is to be settled over them. One with pages to retry waits for those. */
export const awaitsSettling = ({ crawl }: RunHeader): boolean =>
  crawl?.settings.settling === 'due' && crawl.state === 'ended' && !crawl.canRetry;

/** The runs whose rows belong in a definition's table of all rows, the latest first. */
export const settledRunsOf = (runs: readonly RunHeader[], family: DefinitionId): RunHeader[] =>
  runsWithDrafts(runs, family).filter((run) => run.batchCount > 0 && !isOpen(run) && !awaitsSettling(run));

/** One run is its own table. Suggestions have none, since any page may give one of the same name. */
export const hasAllRows = (
  family: DefinitionId,
  runs: readonly RunHeader[],
  tables: readonly RunHeader[],
): boolean => tables.length > 0 || (!isDraft(family) && runsWithDrafts(runs, family).length > 1);

/** Changes whenever a run's rows or verdict do. */
export const readingOf = ({ definition, updatedAt, batchCount, verdict }: RunHeader): string =>
  [definition.version, updatedAt, batchCount, verdict.result].join(' ');

/** What a crawl has yet to read, or was stopped from reading, says nothing about the site. */
const isCutOff = ({ crawl }: Pick<RunHeader, 'crawl'>): boolean => !!crawl && crawl.state !== 'ended';

/** The baseline is chosen by address as a run begins. Only its first page shows that a posted filter is another. */
function isBaselineOfList(run: RunHeader): boolean {
  const { baseline, traversal, url } = run;
  if (!baseline?.filters) return true;
  const then = { ...run, traversal: { ...traversal, filters: baseline.filters } };
  return relationOf(listIdOf(then, url, baseline.startedAt), listOf(run)).kind !== 'other';
}

export function driftOf(run: RunHeader): Drift[] {
  const { profile, baseline, coverage, driftAccepted } = run;
  if (driftAccepted || isCutOff(run)) return [];
  return findDrift(profile, isBaselineOfList(run) ? baseline?.profile : undefined, coverage.verdict);
}

export const isWhole = ({ traversal, driftAccepted }: RunHeader): boolean =>
  traversal.complete || !!driftAccepted;

/** The earlier runs that a run may be measured against, the latest first. A run that was cut short is never the baseline. */
export function goodRunsBefore(runs: readonly RunHeader[], run: RunContext): RunHeader[] {
  const isGood = (each: RunHeader): boolean =>
    !isCutOff(each) &&
    each.profile.fields.some(({ filled }) => filled) &&
    driftOf(each).every(({ kind }) => kind === 'fallback');
  const good = earlier(runs, run).filter((each) => isAlike(each, run) && isGood(each));
  const whole = good.filter(isWhole);
  return whole.length ? whole : good;
}

/** The version in use, from records that have the latest first. */
export function latestOf(
  records: readonly DefinitionRecord[],
  family: DefinitionId,
): DefinitionRecord | undefined {
  return records.find(
    ({ status, ref }) => status === 'active' && definitionKey(ref) === definitionKey(family),
  );
}

/** The captures among a definition's runs that this version of it has not read. */
export function unreadBy({ version }: Identity, runs: readonly RunHeader[]): RunHeader[] {
  const read = new Set(runs.filter(({ definition }) => definition.version === version).map(sourceRunId));
  return captures(runs).filter((run) => !read.has(sourceRunId(run)));
}
