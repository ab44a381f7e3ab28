// Scrolls through a grid in both directions, until every row has been seen with every column.
import type { SweepEnd } from '../../engine/tree/snapshot.ts';
import * as dom from '../dom.ts';
import { LEAST_COLUMN } from '../grids/columns.ts';
import type { Piece } from '../grids/drawing.ts';
import type { Measured } from '../grids/measure.ts';
import { isPage, viewportOf } from '../grids/scrollers.ts';
import { statedCount } from '../grids/undrawn.ts';
import { isRefusedBy } from '../http-status.ts';
import { watch } from '../watch.ts';
import { Gathered, saysLoading, type Numbered } from './gathered.ts';
import { Viewer } from './viewer.ts';

export interface SweepOptions {
  /** The longest wait for rows that the page is still asking for. */
  waitMs: number;
  /** Without a pager, the list may load more when its end is reached. */
  mayGrow: boolean;
  /** The registrable domain of the tab's page. */
  site?: string;
  /** The share of the way down at which to begin. */
  from?: number;
}

/** How long a grid that has nothing under way is given to draw. */
export const DRAW_MS = 2000;
/** For what may rightly never come: further columns, or anything in rows that have been blank before. */
const GLANCE_MS = 400;
/** At the end of a list that has grown before. */
const GROWTH_MS = 5000;
/** Pinned columns hide a part of the box, so a step across is well short of its width. */
const WIDTHS_A_STEP = 0.6;
/** A header that sticks to the top of the box is no taller than this. */
const TALLEST_HEADER = 160;
const MAX_ATTEMPTS = 6;

/** `past`: the scroll went too far. `stuck`: the rows did not come. `end`: there are no more. */
type Miss = 'past' | 'stuck' | 'end';

const isNamed = ({ drawing, node }: Piece): boolean => drawing.hasContent(node);
const keysOf = ({ rows }: Measured): Set<string> => new Set(rows.flatMap(({ cells }) => [...cells.keys()]));

export class Sweep {
  readonly viewer: Viewer;
  readonly gathered: Gathered;
  /** Some columns were drawn in no view. */
  lacksColumns = false;
  readonly #down: Element | undefined;
  readonly #across: Element | undefined;
  /** The places across at which the rows are read, with the columns that each must show. */
  #stops = new Map<number, string[]>();
  #grid: Measured;
  /** How far above the box the grid begins to draw. The next step is longer by that much. */
  #lead = 0;
  #mayLead = true;
  #top = 0;
  /** How much of the way past the drawn rows a step may go without losing them. */
  #share = 1;
  #hasGrown = false;
  #blankMs = DRAW_MS;
  #end: SweepEnd | undefined;

  constructor(
    grid: Measured,
    private readonly options: SweepOptions,
  ) {
    this.#grid = grid;
    this.viewer = new Viewer(grid);
    this.#down = grid.track?.undrawnRows ? grid.track.box : undefined;
    this.#across = grid.across;
    this.gathered = new Gathered(this.#down);
  }

  /** Reads the rows that are drawn now, with all their columns. */
  async readAcross(): Promise<void> {
    await this.#findStops();
  }

  /** Reads on until `wanted` rows are known. Returns how the list has ended, if it has. */
  async readDown(wanted: number): Promise<SweepEnd | undefined> {
    if (!this.#stops.size) {
      await this.#goToHead();
      if (!(await this.#findStops())) this.#end = 'stopped';
    }
    while (!this.#end && this.gathered.next < wanted) {
      let miss = await this.#step();
      if (miss === 'end' && (await this.#grows())) miss = undefined;
      // Rows that stayed blank may have been empty, or very slow.
      const isDoubtful = (this.#hasGrown && !this.#isCounted()) || this.#blankMs < DRAW_MS;
      if (miss) this.#end = miss !== 'end' ? 'stopped' : isDoubtful ? 'unproven' : 'whole';
    }
    return this.#end;
  }

  #isCounted(): boolean {
    return this.gathered.reaches(statedCount(this.#grid.container, 'aria-rowcount'));
  }

  async #goToHead(): Promise<void> {
    const { track, rows } = this.#grid;
    if (!track?.undrawnRows) return;
    const { box, node } = track;
    const list = rows[0]!.units[0]!.drawing.element(node);
    const offset =
      dom.contains(box, list) && list !== box ? dom.boxOf(list).top - viewportOf(box).top : -Infinity;
    const before = this.viewer.text;
    const head = Math.max(0, box.scrollTop + offset);
    const depth = (track.bottom - viewportOf(box).top + box.scrollTop - head) * (this.options.from ?? 0);
    if (!this.viewer.scroll(box, { top: head + depth })) return;
    for (const start = performance.now(); ;) {
      const { grid, text } = await this.viewer.look();
      const isAtHead = !!grid && grid.rows[0]!.band.top < viewportOf(box).top + TALLEST_HEADER;
      // A grid that draws ahead may have had its first rows all along.
      if (isAtHead && (text !== before || performance.now() - start > GLANCE_MS)) return;
      if (this.#hasWaited(start, DRAW_MS)) return void (this.#end = 'stopped');
    }
  }

  /** Goes across once, and keeps the fewest places that together show every column. */
  async #findStops(): Promise<boolean> {
    const box = this.#across;
    const seen = new Map<number, Set<string>>();
    const all = new Set<string>();
    const sign = box && getComputedStyle(box).direction === 'rtl' ? -1 : 1;
    this.#top = this.#down?.scrollTop ?? 0;
    for (let left = 0; ; left += box!.clientWidth * WIDTHS_A_STEP) {
      const from = this.viewer.text;
      const hasMoved = this.viewer.scroll(box, { left: left * sign });
      if (left && !hasMoved) break;
      const stop = box?.scrollLeft ?? 0;
      const start = performance.now();
      const isDrawn = (grid: Measured, text: string): boolean =>
        !hasMoved ||
        performance.now() - start > GLANCE_MS ||
        (left ? [...keysOf(grid)].some((key) => !all.has(key)) : text !== from);
      if (await this.#read(stop, isDrawn)) return false;
      seen.set(stop, keysOf(this.#grid));
      for (const key of seen.get(stop)!) all.add(key);
      if (!box || all.size === statedCount(this.#grid.container, 'aria-colcount')) break;
    }
    const others = (stop: number): Set<string>[] =>
      [...seen].flatMap(([each, keys]) => (each === stop ? [] : keys));
    const onlyAt = (stop: number): string[] =>
      [...seen.get(stop)!].filter((key) => !others(stop).some((keys) => keys.has(key)));
    for (const stop of [...seen.keys()].reverse())
      if (seen.size > 1 && !onlyAt(stop).length) seen.delete(stop);
    this.#stops = new Map(
      [...seen.keys()].reverse().map((stop) => [stop, seen.size > 1 ? onlyAt(stop) : []]),
    );
    this.gathered.advance([...seen.keys()]);
    const drawn = this.gathered.columns.filter(({ key, headers }) => all.has(key) || !headers.some(isNamed));
    const width = drawn.reduce((sum, column) => sum + column.width, 0);
    const stated = statedCount(this.#grid.container, 'aria-colcount');
    // Where scrolling brings nothing new and nothing is stated, the room is only blank.
    const mayHaveMore = stated === undefined ? seen.size > 1 || !drawn.length : all.size < stated;
    this.lacksColumns = !!box && mayHaveMore && width < box.scrollWidth - LEAST_COLUMN;
    return true;
  }

  /** Scrolls past the known rows, and reads the next ones at every stop. */
  async #step(): Promise<Miss | undefined> {
    const { gathered } = this;
    const { next } = gathered;
    const box = this.#down;
    if (!box) {
      const miss = await this.#readAtEveryStop();
      gathered.advance([...this.#stops.keys()]);
      return gathered.next > next ? undefined : (miss ?? 'stuck');
    }
    for (let attempt = 0, share = this.#share; attempt < MAX_ATTEMPTS; attempt++) {
      const target = gathered.last!.top + this.#lead - this.#grid.pitch / 2;
      this.viewer.scroll(box, {
        top: this.#top + (target - this.#top) * share - (attempt * this.#grid.pitch) / 2,
      });
      const miss = await this.#readAtEveryStop();
      gathered.advance([...this.#stops.keys()]);
      if (gathered.next > next) {
        [this.#top, this.#share] = [box.scrollTop, Math.min(1, share * 1.1)];
        return undefined;
      }
      if (miss === 'end' || (miss === 'stuck' && attempt > 0)) return miss;
      if (this.#lead <= 0) share /= 2;
      [this.#lead, this.#mayLead] = [Math.min(this.#lead, 0), false];
    }
    return 'stuck';
  }

  async #readAtEveryStop(): Promise<Miss | undefined> {
    const stops = [...this.#stops];
    // The next rows are begun where these end.
    this.#stops = new Map(stops.toReversed());
    for (const [stop, keys] of stops) {
      this.viewer.scroll(this.#across, { left: stop });
      const miss = await this.#read(stop, (grid) => {
        const drawn = keysOf(grid);
        return keys.every((key) => drawn.has(key));
      });
      if (miss) return miss;
    }
    return undefined;
  }

  #hasWaited(start: number, ms: number): boolean {
    const waited = performance.now() - start;
    return waited > ms && (waited > this.options.waitMs || !watch().isBusy());
  }

  /** Waits for the next rows to be drawn, and keeps those that are. */
  async #read(
    stop: number,
    hasColumns: (grid: Measured, text: string) => boolean,
  ): Promise<Miss | undefined> {
    const { gathered } = this;
    for (const start = performance.now(); ;) {
      const { grid, text } = await this.viewer.look();
      const isLate = this.#hasWaited(start, DRAW_MS);
      const isUsable = grid && (grid.columns.length > 0 || !gathered.columns.length);
      const run = isUsable ? gathered.number(grid, isLate) : 'unsure';
      if (run === 'past') return run;
      if (run === 'moved' || (run === 'unsure' && isLate)) return 'stuck';
      if (run === 'unsure' || !grid) continue;
      const wanted = run.get(gathered.next);
      if (!wanted) {
        const room = (grid.track?.bottom ?? 0) - run.get(gathered.next - 1)!.band.bottom;
        const isLast = run.get(gathered.next - 1) === grid.rows.at(-1);
        if (isLast && (room < grid.pitch * 0.7 || this.#isCounted() || !grid.track || !this.#down))
          return 'end';
        const isAtFoot = isLast && grid.track!.bottom < viewportOf(grid.track!.box).bottom + grid.pitch;
        if (isAtFoot && !grid.track!.undrawnRows && this.#hasWaited(start, GLANCE_MS)) return 'end';
        if (isLate) return isAtFoot && room < TALLEST_HEADER ? 'end' : 'stuck';
        continue;
      }
      if (grid.hasStrays && performance.now() - start < GLANCE_MS) continue;
      // Only in rows of plain elements may an empty cell have no element.
      if (!hasColumns(grid, text)) {
        if (!isLate) continue;
        if (grid.isMarked) return 'stuck';
      }
      const ready = this.#readyRows(grid, run, start);
      if (ready === 'stuck') return ready;
      if (!ready.has(gathered.next)) continue;
      this.#keep(grid, ready, stop);
      return undefined;
    }
  }

  /** The rows up to the first that looks unfinished. One that stays so is taken as it is, unless it says otherwise. */
  #readyRows(grid: Measured, run: Numbered, start: number): Numbered | 'stuck' {
    const { gathered } = this;
    const wanted = run.get(gathered.next)!;
    const isLate = this.#hasWaited(start, wanted.band.isBlank ? this.#blankMs : DRAW_MS);
    if (saysLoading(wanted) && performance.now() - start > this.options.waitMs) return 'stuck';
    if (isLate && !saysLoading(wanted) && gathered.looksUnfinished(wanted, grid)) {
      if (isRefusedBy(this.options.site)) return 'stuck';
      if (wanted.band.isBlank) this.#blankMs = GLANCE_MS;
      gathered.acceptShapeOf(wanted);
    }
    const ready: Numbered = new Map();
    for (const [number, row] of run) {
      const staysBlank = isLate && wanted.band.isBlank && row.band.isBlank;
      if (number >= gathered.next && !staysBlank && gathered.looksUnfinished(row, grid)) break;
      ready.set(number, row);
    }
    return ready;
  }

  #keep(grid: Measured, rows: Numbered, stop: number): void {
    const roomBelow = ({ track, rows: drawn }: Measured): number =>
      (track?.bottom ?? 0) - drawn.at(-1)!.band.bottom;
    const screen = this.#down?.clientHeight ?? 0;
    const room = roomBelow(this.#grid);
    this.#hasGrown ||= this.gathered.next > 0 && room < screen * 2 && roomBelow(grid) > room + grid.pitch * 5;
    this.#grid = grid;
    this.gathered.keep(grid, rows, stop);
    if (!this.#down) return;
    const lead = Math.max(-TALLEST_HEADER, viewportOf(this.#down).top - grid.rows[0]!.band.top);
    // A row far above the box is one that stays drawn because it has the focus.
    const isSteady = grid.rows[0]!.band.bottom > (grid.rows[1]?.band.top ?? 0) - grid.pitch;
    if (isSteady && (this.#mayLead || lead < this.#lead)) this.#lead = lead;
  }

  /** At the end of the list: whether the page adds to it. */
  async #grows(): Promise<boolean> {
    const box = this.#down;
    if (!box || !this.options.mayGrow || !this.#grid.track?.undrawnRows) return false;
    // What loads more is often watched against the window, which the foot of a box may be outside of.
    const page = dom.ownerDocument(box)!.scrollingElement;
    const beyond = page && !isPage(box) ? viewportOf(box).bottom - page.clientHeight : 0;
    if (beyond > 0) this.viewer.scroll(page!, { top: page!.scrollTop + beyond });
    const extent = box.scrollHeight;
    const patience = this.#hasGrown && !this.#isCounted() ? GROWTH_MS : 0;
    for (const start = performance.now(); ;) {
      await this.viewer.look();
      if (box.scrollHeight > extent + this.#grid.pitch * 0.7) return (this.#hasGrown = true);
      // Even a stated count may be only that of the rows loaded so far, so open requests are always waited for.
      if (this.#hasWaited(start, patience)) break;
    }
    this.#hasGrown ||= isRefusedBy(this.options.site);
    return false;
  }
}
