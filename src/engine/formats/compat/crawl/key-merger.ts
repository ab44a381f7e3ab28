// The ledger of a crawl config. The run's rows are the merged view, one for each key and parent, and each batch
// also keeps every record as its page gave it.
import type {
  AddResult,
  PageIssue,
  RecordMerger,
  PageResult,
  RawRecord,
  CoverageCheck,
  Visit,
} from '../../../run/crawl-plan.ts';
import type { Batch, BatchRecord, Fact, Resolution } from '../../../plan/batch.ts';
import { digestOf, DigestSet } from '../../../run/join/digests.ts';
import { completenessOf, resolutionOf } from '../../../plan/resolution.ts';
import type { Issue } from '../../../run/run.ts';
import { quoted } from '../../../wording.ts';
import { KEY_FIELD } from './records.ts';
import type { CrawlConfig } from './schema.ts';

/** The column of each record's parent key. */
export const PARENT_FIELD = '_parent';

export interface BatchWithRawRecords extends Batch {
  sightings?: Omit<RawRecord, 'id'>[];
}

/** The records of one type on the pages that one record led to, or on those that none did. */
interface Count {
  owner: string | null;
  type: string;
  observed: number;
  expected?: number;
  stage?: string;
}

interface Change {
  known: string[];
  items: number;
  distinct: number;
  counts: Count[];
}

export class KeyMerger implements RecordMerger {
  readonly #known = new DigestSet();
  readonly #counts = new Map<string, Count>();
  readonly #countedTypes: Set<string>;
  #change: Change = { known: [], items: 0, distinct: 0, counts: [] };

  constructor(
    private readonly config: CrawlConfig,
    private readonly maxItems: number,
  ) {
    this.#countedTypes = new Set(
      Object.values(config.stages).flatMap((stage) => (stage.expectedCountPattern ? stage.records.type : [])),
    );
  }

  apply(change: unknown): void {
    this.#change = change as Change;
    for (const digest of this.#change.known) this.#known.add(digest);
    for (const count of this.#change.counts)
      this.#counts.set(JSON.stringify([count.owner, count.type]), { ...count });
  }

  add(visit: Visit, { batch: page, sightings: all = [], count }: PageResult): AddResult {
    const change = (this.#change = { ...this.#change, known: [], counts: [] as Count[] });
    const faults = page.resolutions.map(({ reason }): PageIssue => ({
      code: 'source_error',
      message: reason,
    }));
    if (count === 'invalid')
      faults.push({
        code: 'invalid_expected_count',
        message: 'The count pattern gave no whole number in its group 1.',
      });
    const repeats = this.config.stages[visit.stage]!.repeat !== undefined;
    const fresh = all.filter(
      ({ key, parentKey }) => !visit.step || !this.#known.has(digestOf([visit.id, key, parentKey])),
    );
    const taken = fresh.slice(0, this.maxItems - change.items);
    change.items += taken.length;
    const factsOf = new Map<string | undefined, Fact[]>(taken.map(({ id }) => [id, []]));
    for (const fact of page.facts) factsOf.get(fact.groupKey)?.push(fact);
    const merged = { records: [] as BatchRecord[], facts: [] as Fact[], resolutions: [] as Resolution[] };
    const touched = new Set<Count>();
    const sightings = taken.map(({ id, ...own }) => {
      if (repeats) this.#learn(visit.id, own.key, own.parentKey);
      const sighting = { ...own, parentKey: own.parentKey ?? visit.owner };
      this.#merge(sighting, factsOf.get(id)!, merged, faults);
      if (this.#countedTypes.has(own.type) && this.#learn('counted', visit.owner, own.key)) {
        touched.add(this.#countOf(visit.owner, own.type));
        this.#countOf(visit.owner, own.type).observed++;
      }
      return sighting;
    });
    if (typeof count === 'number') {
      const { type } = this.config.stages[visit.stage]!.records;
      touched.add(Object.assign(this.#countOf(visit.owner, type), { expected: count, stage: visit.stage }));
    }
    change.counts = [...touched].map((each) => ({ ...each }));
    const batch: BatchWithRawRecords = { ...page, ...merged, ...completenessOf(merged), sightings };
    const keys = new Map(taken.map(({ id, key }) => [id, key]));
    return {
      batch,
      change,
      rows: taken.length,
      ownerOf: (id) => keys.get(id),
      faults,
      full: taken.length < fresh.length,
    };
  }

  checkCoverage(url: string): CoverageCheck {
    const { start, stages, priorCount, priorThreshold } = this.config;
    const { distinct } = this.#change;
    const counts = [...this.#counts.values()].filter(({ expected }) => expected !== undefined);
    const failures = counts
      .filter(({ expected, observed }) => expected !== observed)
      .map(({ owner, stage, expected, observed }): Issue => ({
        code: 'count_mismatch',
        message: `expected ${expected}, observed ${observed}`,
        url,
        stage: owner === null ? start : stage,
        branch: owner ?? url,
      }));
    // Divided, because 100 × 0.07 is more than 7 as a float.
    if (priorCount !== undefined && distinct / priorCount < priorThreshold!) {
      const message = `${distinct} records were read, against ${priorCount} in the earlier run.`;
      failures.push({ code: 'prior_count_threshold', message, url, stage: start, branch: url });
    }
    const checked = counts.length > 0 || priorCount !== undefined;
    const silent = Object.keys(stages).filter(
      (id) =>
        stages[id]!.expectedCountPattern && !counts.some(({ type }) => type === stages[id]!.records.type),
    );
    return {
      coverage: {
        verdict: failures.length ? 'failed' : checked ? 'confirmed' : 'unconfirmed',
        expected: counts.length ? counts.reduce((sum, { expected }) => sum + expected!, 0) : null,
        observed: counts.length ? counts.reduce((sum, { observed }) => sum + observed, 0) : distinct,
        failures,
      },
      warnings: [
        ...silent.map((id) => `The expectedCountPattern of stage "${id}" matched on no page.`),
        ...(this.#change.items ? [] : ['No page gave a record. Check the selectors.']),
      ],
      countConfirmed: false,
    };
  }

  /** Notes something, and says whether it is new. */
  #learn(...content: unknown[]): boolean {
    const digest = digestOf(content);
    return this.#known.add(digest) && this.#change.known.push(digest) > 0;
  }

  #countOf(owner: string | null, type: string): Count {
    const id = JSON.stringify([owner, type]);
    return this.#counts.get(id) ?? this.#counts.set(id, { owner, type, observed: 0 }).get(id)!;
  }

  #merge(
    { key, type, parentKey }: Omit<RawRecord, 'id'>,
    facts: Fact[],
    merged: Pick<Batch, 'records' | 'facts' | 'resolutions'>,
    faults: PageIssue[],
  ): void {
    const isNew = this.#learn('key', key);
    if (isNew) this.#learn('first', key, parentKey);
    if (isNew && type === (this.config.coverageType ?? type)) this.#change.distinct++;
    const isSame = isNew || parentKey === key || this.#known.has(digestOf(['first', key, parentKey]));
    const groupKey = isSame ? key : `${key} < ${parentKey}`;
    if (isNew || (!isSame && this.#learn('other', key, parentKey))) {
      const { value, evidence } = facts.find(({ field }) => field === KEY_FIELD)!;
      merged.records.push({ id: groupKey, name: type, key: value, parent: null });
      if (!isSame)
        faults.push({
          code: 'identity_conflict',
          message: `"${key}" stands under two parents.`,
          branch: key,
        });
      if (parentKey !== null) {
        // No words of the page spell the parent, so its evidence names the page and no place on it.
        const cited = { ...evidence, wording: parentKey, location: undefined };
        merged.facts.push({
          field: PARENT_FIELD,
          value: parentKey,
          evidence: cited,
          evidences: [cited],
          groupKey,
        });
      }
    }
    for (const fact of facts) {
      const { field, value, evidences } = fact;
      if (!this.#learn('value', groupKey, field, value)) continue;
      if (this.#learn('field', groupKey, field)) {
        merged.facts.push({ ...fact, groupKey });
        continue;
      }
      const reason = `It is ${quoted(value)} here, but was different earlier in the run.`;
      merged.resolutions.push(
        resolutionOf({ field, groupKey, state: 'conflict', code: 'changed_in_run', reason, evidences }),
      );
    }
  }
}
