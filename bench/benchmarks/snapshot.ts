import type { CDPSession } from 'playwright-core';
import type { Benchmark, Comparison } from '../benchmark.ts';
import { bundle, openPages } from '../browser.ts';
import { grantTab, valueOf } from '../extension.ts';
import { race, type Contender } from '../race.ts';
import { againstTarget } from '../targets.ts';

/** Every task that the page's main thread runs meanwhile counts, so splitting the work up would gain nothing. */
function mainThreadTime(session: CDPSession, work: () => Promise<unknown>): Contender {
  const busyMs = async (): Promise<number> => {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000;
  };
  return async () => {
    const before = await busyMs();
    await work();
    return (await busyMs()) - before;
  };
}

export default {
  title: 'time that a snapshot blocks the page, through the built extension',
  sides: ['Factpin', 'rrweb'],
  async *run({ pages, rounds }) {
    const script = await bundle('rrweb');
    const results: Comparison[] = [];
    for await (const { page, tab, extension } of openPages(pages)) {
      const tabId = await grantTab(extension, tab);
      await tab.evaluate(script);
      const session = await extension.context.newCDPSession(tab);
      await session.send('Performance.enable', { timeDomain: 'threadTicks' });
      const factpin = mainThreadTime(session, () => valueOf(extension.call('takeSnapshot', { tabId })));
      const rrweb = mainThreadTime(session, () => tab.evaluate('inPage.serialize()'));
      const times = await race({ factpin, rrweb }, rounds);
      const elements = await tab.evaluate(() => document.querySelectorAll('*').length);
      results.push({
        subject: page.name,
        measured: times.factpin,
        against: times.rrweb,
        note: `${elements} elements`,
      });
      yield results.at(-1)!;
    }
    yield againstTarget('against the target', pages, results, { generated: 1 / 6, saved: 1 / 4 });
  },
} satisfies Benchmark;
