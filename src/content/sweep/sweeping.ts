// A sweep as a step of a job: it is done once however often it is asked for, and leaves a snapshot with all its rows.
import type { SweepEnd } from '../../engine/tree/snapshot.ts';
import type { FrameSnapshot, SweepRequest, Swept } from '../../protocol/page.ts';
import { pause } from '../../protocol/rpc.ts';
import { asDrawn, type GridContent } from '../grids/compose.ts';
import { findGrids, type Row } from '../grids/measure.ts';
import { setSweeping } from '../snapshot/live-nodes.ts';
import { drawPage, snapshotOf } from '../snapshot/take-snapshot.ts';
import { noteReading } from '../watch.ts';
import { DRAW_MS, Sweep } from './sweep.ts';
import { Interrupted, measureIn } from './viewer.ts';

let latest:
  { step: string; outcome: Promise<Swept>; snapshot?: FrameSnapshot; wasHidden?: boolean } | undefined;
/** A sweep that has more rows to give, and the number of the first of them. */
let open: { sweep: Sweep; first: number } | undefined;

/** The grid that begins nearest to the position, since the page may have changed a little since it was read. */
function begin(request: SweepRequest): Sweep | undefined {
  const distance = ({ root }: { root: { index: number } }): number => Math.abs(root.index - request.position);
  const [grid] = findGrids(drawPage().drawing).sort((a, b) => distance(a) - distance(b));
  return grid && new Sweep(grid, request);
}

function snapshotWith(sweep: Sweep, rows: Row[], end: SweepEnd | undefined, isLater: boolean): FrameSnapshot {
  const page = drawPage();
  const measured = measureIn(page.drawing, sweep.viewer.container, sweep.viewer.area);
  if (!measured || !rows.length) throw new Interrupted('lost');
  const own = new Map(measured.columns.map((column) => [column.key, column]));
  const isWhole = end && end !== 'stopped';
  const unread = end ? 1 : measured.rows.filter(({ band }) => !band.isBlank).length - rows.length;
  const content: GridContent = {
    measured,
    rows,
    // The headers that the page shows now stay where they are.
    columns: sweep.gathered.columns.map((column) => own.get(column.key) ?? column),
    undrawnRows: isWhole ? undefined : measured.track?.undrawnRows || Math.max(unread, 0) || undefined,
    undrawnColumns: sweep.lacksColumns || undefined,
    ...(end && { sweep: { end, ...(isLater && { isLater }) } }),
  };
  const others = findGrids(page.drawing).filter(
    ({ root }) => root.end <= measured.root.index || root.index >= measured.root.end,
  );
  return snapshotOf(page, [content, ...others.map(asDrawn)], false);
}

async function gather(sweep: Sweep, first: number, { rows: most }: SweepRequest): Promise<FrameSnapshot> {
  const { gathered } = sweep;
  if (!most) {
    await sweep.readAcross();
    return snapshotWith(sweep, gathered.take(0, gathered.next), undefined, false);
  }
  // One row more shows whether the list goes on, and a part that always has as many rows can be found again.
  const ended = await sweep.readDown(first + most + 1);
  const goesOn = gathered.next > first + most;
  const rows = gathered.take(first, Math.min(gathered.next, first + most));
  const snapshot = snapshotWith(sweep, rows, goesOn ? 'goes_on' : ended, first > 0);
  open = goesOn ? { sweep, first: first + most } : undefined;
  return snapshot;
}

async function run(request: SweepRequest, keep: (snapshot: FrameSnapshot) => void): Promise<Swept> {
  if (document.hidden) return 'hidden';
  const sweep = request.goOn ? open?.sweep : begin(request);
  if (!sweep) return 'lost';
  setSweeping(true);
  try {
    keep(await gather(sweep, request.goOn ? open!.first : 0, request));
    await sweep.viewer.putBack(DRAW_MS);
    noteReading();
    return 'done';
  } catch (error) {
    if (error instanceof Interrupted) return error.reason;
    throw error;
  } finally {
    sweep.viewer.restore();
    setSweeping(false);
  }
}

export function sweepGrid(request: SweepRequest): Promise<Swept> {
  if (latest?.step !== request.step || latest.wasHidden) {
    const own: typeof latest = {
      step: request.step,
      // Two sweeps at once would scroll the grid from under each other.
      outcome: Promise.allSettled([latest?.outcome]).then(() =>
        run(request, (taken) => (own!.snapshot = taken)),
      ),
    };
    latest = own;
    void own.outcome.then((swept) => (own.wasHidden = swept === 'hidden'), Boolean);
  }
  return Promise.race([latest.outcome, pause(request.timeoutMs).then(() => 'working' as const)]);
}

/** The page with all the rows that the step has gathered, if it was taken in this document. */
export const sweptSnapshot = (step: string | undefined): FrameSnapshot | undefined =>
  step !== undefined && latest?.step === step ? latest.snapshot : undefined;
