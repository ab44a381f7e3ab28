import type { CDPSession } from 'playwright-core';
import type { Benchmark } from '../benchmark.ts';
import { startRig } from '../crawling.ts';

const [EARLY, LATE, ROWS] = [200, 2000, 25];

const fields = [
  { id: 'number', selector: 'b' },
  { id: 'price', selector: 'i', type: 'number' },
];
const DEFINITION = {
  factpin: 1,
  locale: 'en-US',
  records: [{ name: 'row', selector: 'li', key: 'number', fields }],
  paging: { type: 'next', selector: 'a' },
};

/** Playwright has no session for a Worker, so messages go to each target by way of the browser's. */
async function heapOf(browser: CDPSession, targetId: string): Promise<number> {
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: false });
  const ask = (method: string): Promise<{ usedSize: number; backingStorageSize: number }> =>
    new Promise((resolve) => {
      const listen = ({ message }: { message: string }): void => {
        const { id, result } = JSON.parse(message);
        if (id === undefined) return;
        browser.off('Target.receivedMessageFromTarget', listen);
        resolve(result);
      };
      browser.on('Target.receivedMessageFromTarget', listen);
      void browser.send('Target.sendMessageToTarget', {
        sessionId,
        message: JSON.stringify({ id: 1, method }),
      });
    });
  // The second collection waits for the first to free its array buffers, in which the digests of rows live.
  await ask('HeapProfiler.collectGarbage');
  await ask('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await ask('Runtime.getHeapUsage');
  await browser.send('Target.detachFromTarget', { sessionId });
  return (usedSize + backingStorageSize) / 1e6;
}

const PARTS = {
  'offscreen document': /offscreen\.html/,
  Workers: /assets\/(job-)?worker/,
  'service worker': /service-worker/,
};

async function heaps(browser: CDPSession): Promise<number[]> {
  const { targetInfos } = await browser.send('Target.getTargets');
  const sizes: number[] = [];
  for (const pattern of Object.values(PARTS)) {
    const targets = targetInfos.filter(({ url }) => pattern.test(url));
    if (!targets.length) throw new Error(`No target matches ${pattern}.`);
    let size = 0;
    for (const { targetId } of targets) size += await heapOf(browser, targetId);
    sizes.push(size);
  }
  return sizes;
}

export default {
  title: `the extension's heap during a crawl of pages with ${ROWS} keyed rows each (one round)`,
  sides: [`page ${LATE}`, `page ${EARLY}`],
  async *run() {
    const measured: number[][] = [];
    const rig = await startRig({
      async '/list'({ url }) {
        const page = Number(url.searchParams.get('page'));
        // The page before is stored by now, and the crawl still holds all that it remembers.
        if (page === EARLY + 1 || page === LATE + 1) measured.push(await heaps(browser));
        const rows = Array.from(
          { length: ROWS },
          (_, row) => `<li><b>${page}-${row}</b> <i>${page * row}.50</i>`,
        );
        return {
          body: `<ul>${rows.join('')}</ul>${page > LATE ? '' : `<a href="?page=${page + 1}">Next</a>`}`,
        };
      },
    });
    const browser: CDPSession = await rig.extension.context.browser()!.newBrowserCDPSession();
    try {
      await rig.crawl(DEFINITION, '/list?page=1', (LATE + 1) * ROWS);
    } finally {
      await rig.close();
    }
    const [early, late] = measured as [number[], number[]];
    const sum = (sizes: number[]): number => sizes.reduce((total, size) => total + size);
    for (const [index, subject] of Object.keys(PARTS).entries())
      yield { subject, measured: late[index]!, against: early[index]!, unit: 'MB' };
    yield { subject: 'together', measured: sum(late), against: sum(early), unit: 'MB', target: 1.25 };
  },
} satisfies Benchmark;
