import type { Page } from 'playwright-core';
import type { Batch } from '../../src/engine/plan/batch.ts';
import { captureCommand, OUTPUT_KEY } from '../../src/protocol/command.ts';
import { pause } from '../../src/protocol/rpc.ts';
import type { Benchmark, Comparison } from '../benchmark.ts';
import { openPages } from '../browser.ts';
import { grantTab, valueOf } from '../extension.ts';
import type { BenchPage } from '../pages.ts';
import { median, race, timed, type Contender } from '../race.ts';
import { cheerioRows, definitionOf, describeRows } from '../rows.ts';
import { againstTarget, type Targets } from '../targets.ts';

/** What happens before the click. The panel reads ahead when the pointer comes to the button. */
const CASES = {
  same: 'read ahead, page the same',
  changed: 'read ahead, page changed',
  cold: 'not read ahead',
};
type Case = keyof typeof CASES;
type Times = Record<'painted' | 'stored', number>;

const TARGETS: Record<keyof Times, Targets> = {
  painted: { generated: 0.2, saved: 0.5 },
  stored: { generated: 0.5, saved: 0.8 },
};
/** Lets the browser finish what the last step left. */
const REST_MS = 60;

let marks = 0;

/** Writes a new word into the first row, so that no round finds its snapshot stored or takes old rows for its own. */
function markPage(tab: Page, { item, fields }: BenchPage): Promise<string> {
  return tab.evaluate(
    ([rows, field, word]) => {
      document.getElementById('round')?.remove();
      const row = [...document.querySelectorAll(rows!)].find((each) => each.checkVisibility())!;
      const mark = Object.assign(document.createElement('span'), { id: 'round', textContent: word });
      (field ? row.querySelector(field)! : row).prepend(mark);
      // The page is laid out and drawn before either side is timed.
      return new Promise<string>((done) => requestAnimationFrame(() => setTimeout(() => done(word!))));
    },
    [item, fields[0]!.selector, `round${marks++}x`],
  );
}

const captureButton = (panel: Page) => panel.getByRole('button', { name: 'Capture', exact: true });

function pointAtCapture(panel: Page): Promise<unknown> {
  return captureButton(panel).evaluate((button) => {
    const rows = new BroadcastChannel('factpin-early-rows');
    button.dispatchEvent(new PointerEvent('pointerenter'));
    return new Promise((done) => (rows.onmessage = () => done(rows.close())));
  });
}

/** From the click to the end of the first frame with the page's present rows, and to the news of their commit. */
function clickCapture(panel: Page, mark: string): Promise<Times> {
  return captureButton(panel).evaluate(async (button: HTMLElement, word) => {
    const drawn = async (cells: string): Promise<number> => {
      do await new Promise(requestAnimationFrame);
      while (![...document.querySelectorAll(cells)].some((cell) => cell.textContent.includes(word)));
      await scheduler.postTask(() => {}, { priority: 'user-blocking' });
      return performance.now() - start;
    };
    const events = new BroadcastChannel('factpin-changes');
    const committed = new Promise<number>((done) => {
      events.onmessage = ({ data }) => data.topic === 'runs' && done(performance.now() - start);
    });
    const start = performance.now();
    button.click();
    const [painted, stored] = await Promise.all([drawn('[aria-rowindex="2"] [role=gridcell]'), committed]);
    events.close();
    await drawn('[role=grid]:not([inert]) [aria-rowindex="2"] [role=gridcell]');
    return { painted, stored };
  }, mark);
}

export default {
  title: 'a click on Capture in the panel, to rows painted and to rows stored with evidence',
  sides: ['Factpin', 'cheerio'],
  async *run({ pages, rounds }) {
    const results: (Comparison & { step: keyof Times; kind: Case })[] = [];
    for await (const { page, tab, extension } of openPages(pages)) {
      // All the pages are on one site.
      const tabId = await (results.length ? extension.tabIdOf(tab) : grantTab(extension, tab));
      const match = { urls: [tab.url()] };
      const text = JSON.stringify({ ...definitionOf(page), id: `page-${tabId}`, name: page.name, match });
      const { ref } = await valueOf(extension.call('importDefinition', { text }));
      const command = { ...captureCommand(tabId, ref), outcomes: true };
      const first = (await valueOf(extension.call('runCommand', command)))._capture[OUTPUT_KEY]!;
      if (!first.ok) throw new Error(first.problem.message);
      const scrape = async (): Promise<unknown[]> => cheerioRows(await tab.content(), page);
      const note = describeRows(first.outcome as Batch, await scrape());
      const panel = await extension.clickToolbar(tab);
      await panel.getByRole('heading', { name: page.name }).waitFor();
      await panel.getByRole('gridcell').first().waitFor();

      const times: Record<Case, Times[]> = { same: [], changed: [], cold: [] };
      const side =
        (kind: Case): Contender =>
        async () => {
          if (kind === 'changed') await pointAtCapture(panel);
          const mark = await markPage(tab, page);
          if (kind === 'same') await pointAtCapture(panel);
          await pause(REST_MS);
          times[kind].push(await clickCapture(panel, mark));
          await pause(REST_MS);
          return 0;
        };
      const sides = { cold: side('cold'), changed: side('changed'), same: side('same') };
      const { cheerio: against } = await race({ ...sides, cheerio: timed(scrape) }, rounds);
      const own = (['painted', 'stored'] as const).flatMap((step) =>
        (Object.keys(CASES) as Case[]).map((kind) => {
          const measured = median(times[kind].slice(-rounds).map((each) => each[step]));
          return { subject: page.name, step, kind, measured, against };
        }),
      );
      results.push(...own);
      const figures = own.map(({ measured }) => measured.toFixed(0));
      const all = `painted ${figures.slice(0, 3).join('/')}, stored ${figures.slice(3).join('/')}`;
      yield { ...own[3]!, note: `${all} (same/changed/not ahead); ${note}` };
    }
    for (const step of ['painted', 'stored'] as const)
      for (const kind of Object.keys(CASES) as Case[]) {
        const ofPages = results.filter((each) => each.step === step && each.kind === kind);
        yield againstTarget(
          `${step}: ${CASES[kind]}`,
          pages,
          ofPages,
          kind === 'same' ? TARGETS[step] : undefined,
        );
      }
  },
} satisfies Benchmark;
