// Drives a definition over the saved views of an earlier run, one input after another, to read it again or to verify it.
import { groupBy } from '../grouping.ts';
import type { Origin } from '../plan/extract.ts';
import { RunBuilder, type Added } from '../run/builder.ts';
import type { PageResult, RunPlan } from '../run/crawl-plan.ts';
import type { Definition } from '../run/definition.ts';
import { Repeats } from '../run/join/repeats.ts';
import { readPage } from '../run/read-page.ts';
import { runPlanOf } from '../run/run-plan.ts';
import type { Issue } from '../run/run.ts';
import type { Tree } from '../tree/tree.ts';
import { joinOutcomes, type JobOutcome } from './inputs/outcome.ts';
import { pagesOf, SavedInput, type SavedRun, type SavedView } from './inputs/saved-input.ts';

export { GOES_ON, type SavedRun, type SavedView } from './inputs/saved-input.ts';

const byInput = <Item extends { input?: number }>(
  items: readonly Item[] = [],
): Map<number | undefined, Item[]> => groupBy(items, ({ input }) => input);

export class SavedViews {
  readonly plan: RunPlan;
  /** One for each of the run's inputs. One that was not read has none. */
  readonly #inputs: (SavedInput | undefined)[];
  /** For each input, the numbers of its batches among all that `add` has returned. */
  readonly #numbers = new Map<SavedInput, number[]>();
  #current: SavedInput | undefined;
  #batches = 0;

  constructor(
    definition: Definition,
    private readonly run: SavedRun,
  ) {
    const { report, inputs } = run.traversal;
    const scope = report ? 'list' : run.join ? 'recording' : 'page';
    const params = inputs?.find(({ batch }) => batch !== undefined)?.params ?? inputs?.[0]?.params;
    this.plan = runPlanOf(definition, scope, { saved: params ?? {} });
    this.#inputs = inputs ? this.#split() : [new SavedInput(new RunBuilder(this.plan), run, pagesOf(run))];
    this.#current = this.#inputs.find(Boolean);
  }

  /** That of the input in hand. */
  get builder(): RunBuilder {
    return this.#current?.builder ?? new RunBuilder(this.plan);
  }

  /** The views that the definition leads to. Each must be given to `add` before the next is taken. */
  *views(): Generator<SavedView, undefined> {
    for (const input of this.#inputs)
      for (const view of input?.views() ?? []) {
        this.#current = input;
        yield view;
      }
  }

  /** It changes nothing, so a page can be tried in several forms. Without a view, it is read as a first page. */
  read(view: SavedView | undefined, tree: Tree, origin: Origin): PageResult {
    const { result } = readPage(this.plan, view?.visit.stage ?? this.plan.start, tree, origin);
    if (view?.page.isFirstPage)
      Object.assign(result.signs?.pager ?? {}, { first: undefined, previous: undefined });
    return result;
  }

  add(view: SavedView, result: PageResult): Added {
    const input = this.#current!;
    const added = input.add(view, result);
    if (added.batch)
      (this.#numbers.get(input) ?? this.#numbers.set(input, []).get(input)!).push(this.#batches++);
    return added;
  }

  /** Once every view has been added. */
  outcome(): JobOutcome {
    const { inputs, stop, failures, report } = this.run.traversal;
    if (!inputs) return this.#inputs[0]!.outcome();
    const parts = inputs.map((about, position) => {
      const input = this.#inputs[position];
      const outcome = input?.outcome();
      if (outcome) outcome.batchOrder = outcome.batchOrder.map((turn) => this.#numbers.get(input!)![turn]!);
      return { ...about, outcome };
    });
    return joinOutcomes(parts, { stop, failures: byInput(failures).get(undefined) ?? [], isCrawl: !!report });
  }

  #split(): (SavedInput | undefined)[] {
    const { run, plan } = this;
    const { inputs, report, stop } = run.traversal;
    const [failures, doubts] = [byInput(run.traversal.failures), byInput(run.traversal.doubts)];
    const repeats = plan.isJoined ? new Repeats() : undefined;
    const allPages = pagesOf(run);
    const pages = byInput(allPages);
    const own = (issues?: Issue[]): Issue[] | undefined =>
      issues?.map((issue) => ({ ...issue, input: undefined }));
    return inputs!.map(({ params, batch, id = String(batch) }, position) => {
      const saved = report ? pages.get(position) : batch === undefined ? undefined : [allPages[batch]!];
      if (!saved && !failures.has(position)) return undefined;
      const traversal = {
        complete: !failures.has(position),
        stop,
        failures: own(failures.get(position)) ?? [],
        doubts: own(doubts.get(position)),
        report: report && { ...report, ...(position > 0 && { emptyPages: [], warnings: [] }) },
      };
      return new SavedInput(
        new RunBuilder(plan, { params, id }, repeats),
        { ...run, traversal },
        saved ?? [],
      );
    });
  }
}
