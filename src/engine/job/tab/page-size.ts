// A clicked pager is read at its largest page size, which is put back afterwards.
import { DEFAULT_LIMITS, type PageResult } from '../../run/crawl-plan.ts';
import { findPageSize, type PageSize } from '../../signs/pager/page-size.ts';
import type { PageDriver } from './page-driver.ts';
import { isView, type JobContext, type Loaded, type View } from './view.ts';

/** Some lists of sizes do nothing until a button is pressed. */
const RESIZE_WAIT_MS = 1500;

const pageSizeOf = ({ source }: View): PageSize | undefined =>
  findPageSize(source!.page.tree, source!.page.rows);

/** Whether the larger page begins with the rows of the smaller. */
function beginsWith({ batch: larger }: PageResult, { batch: smaller }: PageResult): boolean {
  const ids = new Set(smaller.records.map(({ id }) => id));
  const valuesOf = ({ facts }: typeof larger): string =>
    JSON.stringify(facts.flatMap(({ groupKey, value }) => (ids.has(groupKey!) ? value : [])));
  return valuesOf(larger) === valuesOf(smaller);
}

export class PageSizer {
  /** The label of the size that the page had. */
  #found: string | undefined;

  constructor(
    private readonly context: JobContext,
    private readonly driver: PageDriver,
  ) {}

  /** For the list's first page. Pages that have addresses are left as they are, since those can be fetched. */
  async enlarge(view: Loaded): Promise<Loaded> {
    const { plan } = this.context;
    const { driver } = this;
    const isClicked =
      driver.pageType.control?.type === 'next' && plan.scope === 'list' && driver.tab.waitMs > 0;
    if (!isClicked || !isView(view) || plan.limits.maxClicks < DEFAULT_LIMITS.maxClicks) return view;
    const { control, next, batch } = view.result;
    const size = control === 'usable' && !next.length ? pageSizeOf(view) : undefined;
    const [chosen, largest] = [size?.sizes.find(({ label }) => label === size.chosen), size?.sizes.at(-1)];
    if (chosen?.rows !== batch.records.length || chosen === largest) return view;
    this.#found ??= chosen.label;
    const larger = await this.#choose(largest!.label);
    if (isView(larger) && beginsWith(larger.result, view.result)) return { ...view, ...larger };
    if (!driver.shown) return larger;
    await this.restore();
    return driver.shown ? { ...view, ...driver.shown } : { changed: true };
  }

  async restore(): Promise<void> {
    const [found, { shown }] = [this.#found, this.driver];
    this.#found = undefined;
    if (found !== undefined && shown && pageSizeOf(shown)?.chosen !== found) await this.#choose(found);
  }

  #choose(option: string): Promise<Loaded> {
    const positionIn = (): number | undefined => pageSizeOf(this.driver.shown!)?.position;
    return this.driver.click(positionIn, RESIZE_WAIT_MS, option);
  }
}
