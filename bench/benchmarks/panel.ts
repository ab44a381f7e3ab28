import type { Page } from 'playwright-core';
import type { Benchmark } from '../benchmark.ts';
import { startRig } from '../crawling.ts';
import { race } from '../race.ts';

const [SMALL, LARGE, PAGE_ROWS] = [1000, 100_000, 1000];
/** From here on, browsers call a task long, and people notice it. */
const LONG_TASK_MS = 50;
const JUMPS = [0.5, 0.9, 0.3, 0.7];

const fields = [
  { id: 'number', selector: 'b' },
  { id: 'item', selector: 'span' },
  { id: 'price', selector: 'i', type: 'money' },
];
const definitionOf = (rows: number): object => ({
  factpin: 1,
  id: `rows-${rows}`,
  name: `Table ${rows}`,
  locale: 'en-US',
  records: [{ name: 'row', selector: 'li', key: 'number', fields }],
  paging: { type: 'next', selector: 'a' },
});

/** Opens a run from History, then jumps about in it. Each step ends in the frame that has its rows. */
async function openAndScroll(panel: Page, rows: number): Promise<{ open: number; scroll: number }> {
  const item = panel.getByRole('list', { name: `Runs of Table ${rows}`, exact: true }).getByRole('button');
  const times = await item.evaluate(
    async (button: HTMLElement, { count, jumps }) => {
      const drawn = async (row: number): Promise<number> => {
        do await new Promise(requestAnimationFrame);
        while (!document.querySelector(`[aria-rowindex="${row + 2}"] [role=gridcell]`));
        return performance.now();
      };
      const start = performance.now();
      button.click();
      const opened = await drawn(0);
      const table = document.querySelector('[role=grid]')!;
      for (const share of jumps) {
        table.scrollTop = table.scrollHeight * share;
        await drawn(Math.floor(count * share) + 2);
      }
      return { open: opened - start, scroll: (performance.now() - opened) / jumps.length };
    },
    { count: rows, jumps: JUMPS },
  );
  await panel.getByRole('button', { name: 'Back' }).click();
  return times;
}

/** The longest that a timer which is always due was kept waiting, from the click to the download. */
async function longestTask(panel: Page, item: string): Promise<number> {
  await panel.getByRole('button', { name: 'More ways to export' }).click();
  const menuItem = panel.getByRole('menuitem').filter({ has: panel.getByText(item, { exact: true }) });
  const downloaded = panel.waitForEvent('download', { timeout: 600_000 });
  const watch = await menuItem.evaluateHandle((element: HTMLElement) => {
    let last = performance.now();
    const state = {
      longest: 0,
      timer: setInterval(() => {
        state.longest = Math.max(state.longest, performance.now() - last);
        last = performance.now();
      }),
    };
    element.click();
    return state;
  });
  await (await downloaded).delete();
  return watch.evaluate(({ longest, timer }) => (clearInterval(timer), longest));
}

export default {
  title: 'a stored run in the side panel',
  sides: ['100,000 rows', '1,000 rows'],
  async *run({ rounds }) {
    const rig = await startRig({
      '/list'({ url }) {
        const left = Number(url.searchParams.get('left'));
        const rows = Array.from(
          { length: PAGE_ROWS },
          (_, row) => `<li><b>A${left - row}</b> <span>Item ${row}</span> <i>USD ${row}.50</i>`,
        );
        const next = left > PAGE_ROWS ? `<a href="?left=${left - PAGE_ROWS}">Next</a>` : '';
        return { body: `<ul>${rows.join('')}</ul>${next}` };
      },
    });
    try {
      for (const rows of [SMALL, LARGE]) await rig.crawl(definitionOf(rows), `/list?left=${rows}`, rows);
      const panel = await rig.extension.clickToolbar(rig.extension.context.pages()[0]!);
      await panel.getByRole('button', { name: 'History' }).click();
      for (const [step, subject] of [
        ['open', 'opening it'],
        ['scroll', 'a jump of the scroll bar'],
      ] as const) {
        const side = (rows: number) => async () => (await openAndScroll(panel, rows))[step];
        const { large, small } = await race({ large: side(LARGE), small: side(SMALL) }, rounds);
        yield { subject, measured: large, against: small, target: 2 };
      }
      await panel
        .getByRole('list', { name: `Runs of Table ${LARGE}` })
        .getByRole('button')
        .click();
      for (const item of ['Excel workbook', 'CSV'])
        yield {
          subject: `longest task in export: ${item}`,
          measured: await longestTask(panel, item),
          against: LONG_TASK_MS,
          target: 1,
          note: 'against a long task; one round',
        };
    } finally {
      await rig.close();
    }
  },
} satisfies Benchmark;
