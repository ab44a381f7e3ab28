// The checks of a run against its pages, one page at a time. Making a bundle and verifying one both go through here.
import type { Definition } from '../run/definition.ts';
import type { Batch } from '../plan/batch.ts';
import { type Coverage } from '../run/run.ts';
import { placeEvidence } from '../plan/spans.ts';
import type { Tree } from '../tree/tree.ts';
import { differences, isSame, namerOf, quoted } from './compare.ts';
import { FILES, type BundleDifferences, type BundleHeader } from './format.ts';
import { GOES_ON, SavedViews, type SavedView } from '../job/saved-views.ts';
import type { PageResult } from '../run/crawl-plan.ts';
import { UnsavedViews, withoutRunProblems } from './version-1.ts';
import { reportOf } from './report/report.ts';
import { Sample } from './report/sample.ts';
import { impliedVerdict } from '../run/verdict.ts';
import { renameRecords } from '../run/join.ts';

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
    const origin = { sourceId, sourceVersion, observedAt: new Date(observedAt) };
    return this.#saved.read(this.#viewAt(this.counts.pages), tree, origin);
  }

  /** `result` is what `read` gave for this tree. */
  add(batch: Batch, tree: Tree, result: PageResult): void {
    const position = this.counts.pages++;
    const file = FILES.batch(position);
    for (const difference of this.#join(position, batch, result)) this.faults.add('values', file, difference);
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

  /** Checks what the run says of itself, and gives the report. */
  end(): Iterable<string> {
    const { run } = this.subject;
    const fault = (message: string): void => this.faults.add('values', FILES.run, message);
    for (; this.#view; this.#view = this.#views.next().value)
      fault(`The page ${this.#view.page.url} is not in the bundle.`);
    const { coverage, traversal } = this.#saved.outcome();
    if (!isSame(run.columns, this.#saved.plan.columns)) fault('The columns are not those of the definition.');
    if (run.complete && !impliedVerdict(run, Number(!this.#batchesComplete), '').complete)
      fault('The run is marked as complete, but it has problems.');
    if (run.traversal.complete !== !run.traversal.failures.length)
      fault('The verdict on the traversal does not agree with its failures.');
    for (const { url, message } of run.traversal.complete ? traversal.failures : [])
      if (message !== GOES_ON.message) fault(`The linked page ${url} is not in the bundle.`);
    this.#checkCoverage(coverage, fault);
    return reportOf(this.subject, this.#sample, this.counts, this.faults);
  }

  #viewAt(position: number): SavedView | undefined {
    return this.#view?.position === position ? this.#view : undefined;
  }

  /** Adds the page to the run, and says how the batch that comes of it differs from the bundle's. */
  #join(position: number, held: Batch, result: PageResult): Iterable<string> {
    const view = this.#viewAt(position);
    if (!view) return ['The definition does not lead to this page.'];
    const leftOut = this.#unsaved.fillBefore(view.visit, held, result);
    const { batch } = this.#saved.add(view, result);
    this.#view = this.#views.next().value;
    if (leftOut) return ['It leaves out records that no earlier page has.'];
    // A view without new rows may or may not have kept the values of its page.
    const isIdle = !batch || (!batch.records.length && !batch.facts.length && !batch.resolutions.length);
    const hasValues = held.facts.length + held.resolutions.length > 0 && view.visit.owner === null;
    const given = isIdle && hasValues ? renameRecords(result.batch, () => undefined) : batch;
    return given ? differences(withoutRunProblems(held, given), given) : ['It repeats the page before it.'];
  }

  #checkCoverage(given: Coverage, fault: (message: string) => void): void {
    const held = this.subject.run.coverage;
    const said = ({ verdict, observed, expected }: Coverage): string =>
      `${observed} records of ${expected ?? 'an unknown number'} (${verdict})`;
    if (said(held) === said(given)) return;
    if (
      !this.subject.run.traversal.report &&
      held.verdict === 'unconfirmed' &&
      held.observed === this.counts.records
    )
      return;
    // The count may have stood in a comment, or in a last view that added no rows. Snapshots have neither.
    const uncounted = given.expected === null && held.expected !== null && given.verdict !== 'failed';
    if (uncounted && held.observed <= given.observed)
      this.notes.push(`The site's count of ${held.expected} is not in the saved pages, and was not checked.`);
    else fault(`The run says ${said(held)}, but its pages give ${said(given)}.`);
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
