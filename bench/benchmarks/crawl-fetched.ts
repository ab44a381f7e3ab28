import { CheerioCrawler, Configuration, log, LogLevel } from '@crawlee/cheerio';
import { compile, crawl, rows } from '../../src/node/library/index.ts';
import type { Benchmark } from '../benchmark.ts';
import { orderList } from '../generate.ts';
import { race } from '../race.ts';
import { startShop } from '../site.ts';

const [PAGES, ROWS_PER_PAGE, CONCURRENCY, MAX_ROUNDS] = [6, 25, 4, 5];
const ORDERS = PAGES * ROWS_PER_PAGE;

const definition = compile({
  factpin: 1,
  paging: { type: 'next', selector: 'a.next' },
  records: [
    {
      name: 'order',
      selector: '.order',
      fields: [
        { id: 'number', selector: 'a.no' },
        { id: 'link', selector: 'a.no', attribute: 'href', type: 'url' },
        { id: 'total', selector: '.total', type: 'money' },
      ],
      follow: {
        field: 'link',
        fields: [
          { id: 'carrier', selector: '.carrier', required: true },
          { id: 'parcels', selector: '.parcels', type: 'integer' },
        ],
      },
    },
  ],
});

type Order = Record<string, unknown>;

export default {
  title: `${PAGES} pages of a list and their ${ORDERS} detail pages, fetched ${CONCURRENCY} at a time (at most ${MAX_ROUNDS} rounds)`,
  sides: ['Factpin', 'Crawlee'],
  async *run({ rounds }) {
    log.setLevel(LogLevel.ERROR);
    // Neither side's setting up or winding down is timed.
    let [startedAt, endedAt] = [0, 0];
    const shop = await startShop({
      pages: PAGES,
      rowsPerPage: ROWS_PER_PAGE,
      layout: orderList,
      onRequest: (path) => path === '/list/1' && (startedAt = performance.now()),
    });

    async function factpin(): Promise<Order[]> {
      const run = await crawl(definition, { url: shop.url, delayMs: 0, concurrency: CONCURRENCY });
      const orders = rows(run);
      endedAt = performance.now();
      return run.verdict.result === 'complete' ? orders : [];
    }

    async function crawlee(): Promise<Order[]> {
      const orders: Order[] = [];
      const crawler = new CheerioCrawler(
        {
          // Left to itself it would start with one page at a time.
          minConcurrency: CONCURRENCY,
          maxConcurrency: CONCURRENCY,
          async requestHandler({ $, request, enqueueLinks, addRequests }) {
            if (request.label === 'order') {
              orders.push({
                ...request.userData,
                carrier: $('.carrier').text(),
                parcels: $('.parcels').text(),
              });
              endedAt = performance.now();
              return;
            }
            const listed = Array.from($('.order'), (element) => {
              const [link, total] = [$(element).find('a.no'), $(element).find('.total')];
              const userData = { number: link.text(), total: total.text() };
              return { url: new URL(link.attr('href')!, request.url).href, label: 'order', userData };
            });
            await addRequests(listed);
            await enqueueLinks({ selector: 'a.next' });
          },
        },
        new Configuration({ persistStorage: false }),
      );
      await crawler.run([shop.url]);
      return orders;
    }

    const timing = (work: () => Promise<Order[]>) => async (): Promise<number> => {
      const right = (await work()).filter(
        ({ number, carrier }) => carrier === String(number).replace('PO-', 'Van '),
      );
      if (right.length !== ORDERS) throw new Error(`${work.name} read ${right.length} of ${ORDERS} orders.`);
      return endedAt - startedAt;
    };
    try {
      const times = await race(
        { factpin: timing(factpin), crawlee: timing(crawlee) },
        Math.min(rounds, MAX_ROUNDS),
      );
      yield {
        subject: 'first request to last row',
        measured: times.factpin,
        against: times.crawlee,
        target: 0.5,
      };
    } finally {
      shop.close();
    }
  },
} satisfies Benchmark;
