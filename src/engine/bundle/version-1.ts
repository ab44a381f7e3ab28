// Runs of version 1 were stored a little otherwise. They stand in old bundles, and in new bundles of old runs.
import { groupBy } from '../grouping.ts';
import type { Batch, BatchRecord, Resolution } from '../plan/batch.ts';
import { completenessOf } from '../plan/resolution.ts';
import type { RunBuilder } from '../run/builder.ts';
import type { PageResult, Visit } from '../run/crawl-plan.ts';
import { renameRecords } from '../run/join/join.ts';

/** What is now an issue of the verdict was a problem of the page. `required` is for a total that the page lacks. */
const RUN_PROBLEMS = /^(unread_pages|unread_details|count_mismatch|total_mismatch|required)$/;
/** More than a run can have left out. */
const MAX_UNSAVED_VIEWS = 100_000;

const isKeyless = ({ key, parent }: BatchRecord): boolean => key === null && parent === null;

/** `held` without the problems that a batch no longer has. They can only make a run look worse. */
export function withoutRunProblems(held: Batch, given: Batch): Batch {
  const ids = new Set(given.resolutions.map(({ failureId }) => failureId));
  const isOfRun = ({ groupKey, code = '', failureId }: Resolution): boolean =>
    !groupKey && RUN_PROBLEMS.test(code) && !ids.has(failureId);
  if (!held.resolutions.some(isOfRun)) return held;
  const resolutions = held.resolutions.filter((each) => !isOfRun(each));
  return { ...held, resolutions, ...completenessOf({ facts: held.facts, resolutions }) };
}

/** Views that added no row were not saved, but they are counted in the ids of later records. This stands in for them. */
export class UnsavedViews {
  #views = 0;
  #unsaved = 0;

  constructor(private readonly builder: RunBuilder) {}

  /** Call it ahead of each view. It returns how many rows `held` leaves out as seen before, although they were not. */
  fillBefore(visit: Visit, held: Batch, result: PageResult): number {
    if (visit.owner !== null || this.builder.plan.definition.ref.engine === 'crawl') return 0;
    const place = Number(/^(\d+)\//.exec(held.records[0]?.id ?? '')?.[1] ?? 0);
    const missing = Math.min(Math.max(place - this.#views, 0), MAX_UNSAVED_VIEWS - this.#unsaved);
    [this.#views, this.#unsaved] = [this.#views + missing + 1, this.#unsaved + missing];
    if (!missing) return 0;
    const empty = renameRecords(result.batch, () => undefined, false);
    const add = (batch: Batch, digest: string): Batch | undefined =>
      this.builder.add(visit, { ...result, batch, digest }).batch;
    for (let left = missing; left > 1; left--) add(empty, String(left));
    const last = add(visit.join === 'visit' ? revisited(held, result.batch) : empty, '');
    return new Set(last?.facts.flatMap(({ groupKey }) => groupKey ?? [])).size;
  }
}

/** The list that the user went back to before `page`, which may have grown from it: the rows that `held` leaves out. */
function revisited(held: Batch, page: Batch): Batch {
  const kept = groupBy(held.records.filter(isKeyless), ({ name }) => name);
  const omitted = new Set<string | null>();
  const unknown: BatchRecord[] = [];
  for (const [name, records] of groupBy(page.records.filter(isKeyless), (record) => record.name)) {
    const count = records.length - (kept.get(name)?.length ?? 0);
    for (const { id } of records.slice(0, count)) omitted.add(id);
    // A row without values stands for a list that the page has not grown from.
    if (count <= 0) unknown.push(records[0]!);
  }
  for (const { id, parent } of page.records) if (omitted.has(parent)) omitted.add(id);
  const earlier = renameRecords(page, (id) => (omitted.has(id) ? id : undefined), false);
  return { ...earlier, records: earlier.records.concat(unknown) };
}
