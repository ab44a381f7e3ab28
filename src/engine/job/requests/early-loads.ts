// The pages behind the one in hand are loaded ahead of their turn, and a detail page is kept for other rows that link to it.
import type { RunPlan, Visit } from '../../run/crawl-plan.ts';
import type { Loaded } from '../tab/view.ts';
import type { Loader } from './loader.ts';

/** How many detail pages are remembered. */
const REMEMBERED_PAGES = 128;

export const STOPPED = 'The run was stopped before its end.';
const ASKED = { pause: { reason: 'asked', message: STOPPED } } as const;

const unlessStopped = <Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result | typeof ASKED> =>
  work.catch((error: unknown) => (signal.aborted ? ASKED : Promise.reject(error)));

export class EarlyLoads {
  readonly #loads = new Map<string, Promise<Loaded>>();

  constructor(
    private readonly plan: RunPlan,
    private readonly loader: Loader,
    private readonly concurrency: number,
  ) {}

  /** Other rows may link to the same page. */
  isShared({ owner, stage }: Visit): boolean {
    return owner !== null && !this.plan.pageTypes.get(stage)!.control;
  }

  /** The next view of the visit. Those `behind` it are begun meanwhile. */
  async load(visit: Visit, behind: readonly Visit[], signal: AbortSignal): Promise<Loaded> {
    const unchosen = await unlessStopped(signal, this.loader.chooseAgain(visit, signal));
    if (unchosen) return unchosen;
    const loading = this.#begin(visit, signal);
    for (const each of behind) if (!this.loader.isSequential(each)) void this.#begin(each, signal);
    const loaded = await loading;
    if (!this.isShared(visit)) this.#loads.delete(this.#keyOf(visit));
    return loaded;
  }

  async drop(): Promise<void> {
    await Promise.allSettled(this.#loads.values());
    this.#loads.clear();
  }

  #keyOf(visit: Visit): string {
    return this.isShared(visit) ? `${visit.stage} ${visit.url}` : String(visit.id);
  }

  #begin(visit: Visit, signal: AbortSignal): Promise<Loaded> {
    if (signal.aborted) return Promise.resolve(ASKED);
    const key = this.#keyOf(visit);
    const loading = this.#loads.get(key) ?? unlessStopped(signal, this.loader.load(visit, signal));
    this.#loads.delete(key);
    this.#loads.set(key, loading);
    if (this.#loads.size > REMEMBERED_PAGES + this.concurrency)
      this.#loads.delete(this.#loads.keys().next().value!);
    return loading;
  }
}
