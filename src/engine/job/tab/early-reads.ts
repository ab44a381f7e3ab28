/**
 * Most of the time of a detail page is the wait that shows it to have settled. That wait is left out only if the
 * page's scripts have nothing left to do, every field is there, and waiting has changed nothing on other such pages.
 */
import type { Visit } from '../../run/crawl-plan.ts';
import type { Setback } from '../requests/retry.ts';
import { showsSame, type PageDriver } from './page-driver.ts';
import { isView, type View } from './view.ts';

/** So many pages of a type are read both ways before one is trusted. */
const PROOFS = 3;

export class EarlyReads {
  /** For each type of page, how often waiting changed nothing. It is -Infinity once it has changed something. */
  readonly #proofs = new Map<string, number>();

  async open(driver: PageDriver, { url, stage }: Visit): Promise<View | Setback> {
    const { isDetailPage, actions } = driver.pageType;
    const proofs = (): number => this.#proofs.get(stage) ?? 0;
    const isEarly = isDetailPage && !actions?.length && proofs() >= 0;
    const arrived = await driver.step({ type: 'load', url, ...(isEarly && { isEarly }) });
    if (arrived.state !== 'drawn') return driver.open(arrived, true);
    const early = await driver.judge(arrived);
    const isWhole = isView(early) && !early.result.missing.length && early.result.batch.complete;
    if (isWhole && proofs() >= PROOFS) return early;
    const settled = await driver.open({ type: 'wait', ms: 0 }, true);
    if (!isView(early)) return settled;
    if (!isView(settled) || !showsSame(early.result, settled.result)) this.#proofs.set(stage, -Infinity);
    else if (isWhole) this.#proofs.set(stage, proofs() + 1);
    return settled;
  }
}
