// The checks of a run against its pages, one page at a time. Making a bundle and verifying one both go through here.
import type { Definition } from '../run/definition.ts';
import type { Batch } from '../plan/batch.ts';
import type { BuilderState } from '../run/builder.ts';
import { digestOf } from '../run/join/digests.ts';
import {
  checkCoverage,
  checkVerdict,
  lowerOf,
  outcomesOf,
  overclaims,
  type Objections,
  type Outcomes,
} from './claims.ts';
import { placeEvidence } from '../plan/spans.ts';
import type { Tree } from '../tree/tree.ts';
import { differences, isSame, namerOf, quoted } from './compare.ts';
import { FILES, type BundleDifferences, type BundleHeader, type RunHead } from './format.ts';
import { GOES_ON, SavedViews, type SavedView } from '../job/saved-views.ts';
import type { PageResult } from '../run/crawl-plan.ts';
import { UnsavedViews, withoutRunProblems } from './version-1.ts';
import { reportOf } from './report/report.ts';
import { Sample } from './report/sample.ts';
import { impliedVerdict, RESULT_WORDS } from '../run/verdict.ts';
import { renameRecords } from '../run/join/join.ts';

export interface Counts {
  pages: number;
  records: number;
  values: number;
  quotes: number;
}

export class Audit {
  readonly counts: Counts = { pages: 0, records: 0, values: 0, quotes: 0 };
  /** What the run claims, and its pages can neither bear out nor refute. */
  readonly notes: string[] = [];
  readonly #saved: SavedViews;
  readonly #views: Generator<SavedView, undefined>;
  readonly #unsaved: UnsavedViews;
  /** The next view that the definition leads to. */
  #view: SavedView | undefined;
  readonly #sample: Sample;
  readonly #ids = new Set<string>();
  #batchesComplete = true;
  #signsDigest = '';
  #state: BuilderState | undefined;
  #outcomes: Outcomes | undefined;

  constructor(
    definition: Definition,
    private readonly subject: BundleHeader,
    private readonly faults: BundleDifferences,
  ) {
    const { run, join, batchCount } = subject;
    this.#saved = new SavedViews(definition, { ...run, join, batchCount });
    this.#unsaved = new UnsavedViews(this.#saved.builder);
    this.#views = this.#saved.views();
    this.#view = this.#views.next().value;
    this.#sample = new Sample(run.columns);
  }

  /** Reads the page of the next batch. It changes nothing, so a page can be tried in several forms. */
  read({ sourceId, sourceVersion, observedAt }: Batch, tree: Tree): PageResult {
    const origin = {
      sourceId,
      sourceVersion,
      observedAt: new Date(observedAt),
      isVersion1: this.subject.bundleVersion === 1,
    };
    return this.#saved.read(this.#viewAt(this.counts.pages), tree, origin);
  }

  /** `result` is what `read` gave for this tree. */
  add(batch: Batch, tree: Tree, result: PageResult): void {
    const position = this.counts.pages++;
    const file = FILES.batch(position);
    for (const difference of this.#join(position, batch, result)) this.faults.add('values', file, difference);
    this.#signsDigest = digestOf([this.#signsDigest, result.signs]);
    this.#checkQuotes(file, batch, tree);
    for (const { id, parent } of batch.records) {
      if (this.#ids.has(id)) this.faults.add('values', file, `Two records have the id ${quoted(id)}.`);
      this.#ids.add(id);
      if (parent === null) this.counts.records++;
    }
    this.counts.values += batch.facts.length;
    this.#batchesComplete &&= batch.complete;
    this.#sample.add(batch, tree);
  }

  /** A digest of the signs of more rows in the pages so far. */
  get signsDigest(): string {
    return this.#signsDigest;
  }

  /** For a bundle that is being made. Its pages may show more than the run knew of, or less once they are redacted. */
  lowerVerdict(): RunHead {
    const [{ run }, { verdict }] = [this.subject, this.#end().withSigns];
    const reasons = overclaims(run.verdict, verdict);
    const lowered = { ...run, ...lowerOf(run.verdict, verdict) };
    if (lowered.verdict.result !== run.verdict.result)
      this.notes.push(
        `By its pages, the bundle calls the run ${RESULT_WORDS[lowered.verdict.result]}. ${reasons.join(' ')}`,
      );
    return lowered;
  }

  /** Checks what the run says of itself. `signsDigest` is that of the bundle's maker. */
  checkRun(run: RunHead, signsDigest: string | undefined): void {
    const fault = (message: string): void => this.faults.add('values', FILES.run, message);
    const outcomes = this.#end();
    if (!isSame(run.columns, this.#saved.plan.columns)) fault('The columns are not those of the definition.');
    if (run.complete && !impliedVerdict(run, Number(!this.#batchesComplete), '').complete)
      fault('The run is marked as complete, but it has problems.');
    if (run.traversal.complete !== !run.traversal.failures.length)
      fault('The verdict on the traversal does not agree with its failures.');
    for (const { code, message, url } of run.traversal.complete ? outcomes.withSigns.traversal.failures : [])
      if (code === 'not_saved' && message !== GOES_ON.message)
        fault(`The linked page ${url} is not in the bundle.`);
    const take = ({ faults, notes }: Objections): void => {
      faults.forEach(fault);
      this.notes.push(...notes);
    };
    take(checkCoverage(run, outcomes, this.counts.records));
    const makersSigns =
      signsDigest === undefined ? 'none' : signsDigest === this.#signsDigest ? 'same' : 'other';
    // The verdict of a run that is at fault differs as a matter of course.
    if (!this.faults.count) take(checkVerdict(run.verdict, outcomes, this.#saved, makersSigns));
  }

  report(run: RunHead): Iterable<string> {
    return reportOf({ ...this.subject, run }, this.#sample, this.counts, this.faults);
  }

  #end(): Outcomes {
    for (; this.#view; this.#view = this.#views.next().value)
      this.faults.add('values', FILES.run, `The page ${this.#view.page.url} is not in the bundle.`);
    return (this.#outcomes ??= outcomesOf(this.#saved, this.#state));
  }

  #viewAt(position: number): SavedView | undefined {
    return this.#view?.position === position ? this.#view : undefined;
  }

  /** Adds the page to the run, and says how the batch that comes of it differs from the bundle's. */
  #join(position: number, held: Batch, result: PageResult): Iterable<string> {
    const view = this.#viewAt(position);
    if (!view) return ['The definition does not lead to this page.'];
    const leftOut = this.#unsaved.fillBefore(view.visit, held, result);
    const { batch, state } = this.#saved.add(view, result);
    this.#state = state;
    this.#view = this.#views.next().value;
    if (leftOut) return ['It leaves out records that no earlier page has.'];
    // A view without new rows may or may not have kept the values of its page.
    const isIdle = !batch || (!batch.records.length && !batch.facts.length && !batch.resolutions.length);
    const hasValues = held.facts.length + held.resolutions.length > 0 && view.visit.owner === null;
    const given = isIdle && hasValues ? renameRecords(result.batch, () => undefined) : batch;
    return given ? differences(withoutRunProblems(held, given), given) : ['It repeats the page before it.'];
  }

  /** Evidence without an offset is a value that was computed, which only the definition can bear out. */
  #checkQuotes(file: string, batch: Batch, tree: Tree): void {
    const name = namerOf(batch);
    for (const { groupKey, field, evidences } of [...batch.facts, ...batch.resolutions]) {
      for (const evidence of evidences) {
        const { nodePath, offset } = evidence.location ?? {};
        if (offset === undefined) continue;
        this.counts.quotes++;
        if (placeEvidence(tree, evidence)?.span) continue;
        const place = `${nodePath}, offset ${offset}, in ${FILES.snapshot(batch.sourceVersion)}`;
        this.faults.add(
          'quotes',
          file,
          `${name(groupKey, field)}: ${quoted(evidence.wording)} does not stand at ${place}.`,
        );
      }
    }
  }
}
