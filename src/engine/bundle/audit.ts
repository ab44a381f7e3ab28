// The checks of a run against its pages, one page at a time. Making a bundle and verifying one both go through here.
import type { Definition } from '../run/definition.ts';
import type { Batch } from '../plan/batch.ts';
import { type Coverage } from '../run/run.ts';
import { placeEvidence } from '../plan/spans.ts';
import type { Tree } from '../tree/tree.ts';
import { differences, isSame, namerOf, quoted } from './compare.ts';
import { FILES, type BundleDifferences, type BundleHeader } from './format.ts';
import { replayOf, type Reading, type Replay } from './replay.ts';
import { reportOf } from './report/report.ts';
import { Sample } from './report/sample.ts';
import { impliedVerdict } from '../run/verdict.ts';
import { runPlanOf } from '../run/run-plan.ts';

export interface Counts {
  pages: number;
  records: number;
  values: number;
  quotes: number;
}

export class Audit {
  readonly replay: Replay;
  readonly counts: Counts = { pages: 0, records: 0, values: 0, quotes: 0 };
  /** What the run claims, and its pages can neither bear out nor refute. */
  readonly notes: string[] = [];
  readonly #sample: Sample;
  readonly #ids = new Set<string>();
  #batchesComplete = true;

  constructor(
    private readonly definition: Definition,
    private readonly subject: BundleHeader,
    private readonly faults: BundleDifferences,
  ) {
    this.replay = replayOf(definition, subject);
    this.#sample = new Sample(subject.run.columns);
  }

  /** `reading` is what `replay.read` gave for this tree. */
  add(batch: Batch, tree: Tree, reading: Reading): void {
    const position = this.counts.pages++;
    const file = FILES.batch(position);
    for (const difference of differences(batch, this.replay.join(position, batch, reading)))
      this.faults.add('values', file, difference);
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
    const { coverage, unread } = this.replay.end();
    const { columns } = run.traversal.report ? runPlanOf(this.definition) : this.definition.plan;
    if (!isSame(run.columns, columns)) fault('The columns are not those of the definition.');
    if (run.complete && !impliedVerdict(run, Number(!this.#batchesComplete), '').complete)
      fault('The run is marked as complete, but it has problems.');
    if (run.traversal.complete !== !run.traversal.failures.length)
      fault('The verdict on the traversal does not agree with its failures.');
    for (const url of run.traversal.complete ? unread : [])
      fault(`The linked page ${url} is not in the bundle.`);
    for (const { batch, url } of run.traversal.report?.pages ?? [])
      if (batch !== undefined && batch >= this.counts.pages) fault(`The page ${url} is not in the bundle.`);
    this.#checkCoverage(coverage, fault);
    return reportOf(this.subject, this.#sample, this.counts, this.faults);
  }

  #checkCoverage(given: Coverage, fault: (message: string) => void): void {
    const held = this.subject.run.coverage;
    const said = ({ verdict, observed, expected }: Coverage): string =>
      `${observed} records of ${expected ?? 'an unknown number'} (${verdict})`;
    if (said(held) === said(given)) return;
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
