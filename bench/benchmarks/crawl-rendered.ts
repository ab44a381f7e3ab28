import { Configuration, log, LogLevel, PlaywrightCrawler } from '@crawlee/playwright';
import { storedRun } from '../../e2e/crawling.ts';
import { OFFLINE } from '../../e2e/harness.ts';
import { findChrome } from '../../src/node/browser/find.ts';
import { WITHOUT_TOOLBAR } from '../../src/node/browser/launch.ts';
import type { Benchmark } from '../benchmark.ts';
import { startRig } from '../crawling.ts';
import { median } from '../race.ts';

const [PAGES, CONCURRENCY, MAX_ROUNDS] = [60, 4, 3];
const PRICES = Array.from({ length: PAGES }, (_, index) => `${index}.50`);

const DEFINITION = {
  factpin: 1,
  records: [
    {
      name: 'item',
      selector: 'li',
      fields: [{ id: 'link', selector: 'a', attribute: 'href' }],
      follow: {
        field: 'link',
        ready: '.price',
        fields: [{ id: 'price', selector: '.price', required: true }],
      },
    },
  ],
};

/** Its content comes from a request of its script, so only a browser shows it. */
const ITEM = `<!doctype html><main></main><script>
  fetch('/price' + location.search).then((reply) => reply.text()).then((price) => {
    document.querySelector('main').innerHTML = '<p class="price">' + price + '</p>';
  });
</script>`;

async function crawlee(start: string): Promise<string[]> {
  const prices: string[] = [];
  const crawler = new PlaywrightCrawler(
    {
      // Left to itself it would start with one page at a time, and spend time on disguises.
      minConcurrency: CONCURRENCY,
      maxConcurrency: CONCURRENCY,
      browserPoolOptions: { useFingerprints: false },
      launchContext: { launchOptions: { executablePath: findChrome(), args: [...OFFLINE, WITHOUT_TOOLBAR] } },
      async requestHandler({ page, request, enqueueLinks }) {
        if (request.label !== 'item') await enqueueLinks({ selector: 'li a', label: 'item' });
        else prices[Number(request.url.split('=')[1])] = (await page.locator('.price').textContent())!;
        endedAt = performance.now();
      },
    },
    new Configuration({ persistStorage: false }),
  );
  await crawler.run([start]);
  return prices;
}

let [startedAt, endedAt] = [0, 0];

export default {
  title: `${PAGES} pages that need their scripts, ${CONCURRENCY} at a time (at most ${MAX_ROUNDS} rounds)`,
  sides: ['Factpin', 'Crawlee'],
  async *run({ rounds }) {
    log.setLevel(LogLevel.ERROR);
    const rig = await startRig({
      '/list'() {
        // Neither side's start of a browser is timed.
        startedAt = performance.now();
        return { body: PRICES.map((_, index) => `<li><a href="/item?id=${index}">Item</a>`).join('') };
      },
      '/item': () => ({ body: ITEM }),
      '/price': ({ url }) => ({ body: PRICES[Number(url.searchParams.get('id'))] }),
    });
    async function factpin(): Promise<string[]> {
      const runId = await rig.crawl(DEFINITION, '/list', PAGES, CONCURRENCY);
      endedAt = performance.now();
      const { batches } = await storedRun(rig.extension, runId);
      return batches.slice(1).map(({ facts }) => facts[0]!.value);
    }
    const sides = [factpin, () => crawlee(`${rig.site.url}/list`)].map((work) => ({
      work,
      times: [] as number[],
    }));
    try {
      for (let round = 0; round < Math.min(rounds, MAX_ROUNDS); round++)
        for (const { work, times } of round % 2 ? sides.toReversed() : sides) {
          if ((await work()).join() !== PRICES.join())
            throw new Error('A side read other prices than were served.');
          times.push(endedAt - startedAt);
        }
    } finally {
      await rig.close();
    }
    const [measured, against] = sides.map(({ times }) => median(times)) as [number, number];
    yield { subject: 'first request to last row', measured, against, target: 2 / 3 };
  },
} satisfies Benchmark;
