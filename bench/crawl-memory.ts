// Memory over a crawl of 2,000 loopback pages whose batches go straight to storage. See docs/crawling.md.
import { html } from '../fixtures/site/html.ts';
import { startSite } from '../fixtures/site/server.ts';
import { Crawl } from '../src/engine/crawl/crawl.ts';
import { compileDefinition } from '../src/engine/formats/definition.ts';
import { nodeHost } from '../src/node/crawl-host.ts';
import { commandPolicy, httpFetch } from '../src/node/http.ts';

const [PAGES, EARLY_PAGE, ROWS] = [2000, 200, 25];
const MOST_GROWTH = 1.25;

const site = await startSite([
  {
    path: '/list',
    open: true,
    reply({ url }) {
      const page = Number(url.searchParams.get('page'));
      const rows = Array.from(
        { length: ROWS },
        (_, row) => html`<li><b>${page}-${row}</b> <i>${page * row}.50</i></li>`,
      );
      return {
        body: html`<ul>
            ${rows}
          </ul>
          ${page < PAGES && html`<a href="?page=${page + 1}">Next</a>`}`,
      };
    },
  },
]);

const fields = [
  { id: 'number', selector: 'b' },
  { id: 'price', selector: 'i', type: 'number' },
];
const definition = compileDefinition({
  factpin: 1,
  locale: 'en-US',
  records: [{ name: 'row', selector: 'li', key: 'number', fields }],
  paging: { type: 'next', selector: 'a' },
});

/** Digests live in array buffers, which the heap's figure leaves out. */
function megabytes(): number {
  site.requests.length = 0;
  // The second collection waits for the first to free its array buffers.
  gc!();
  gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

const url = `${site.url}/list?page=1`;
const policy = commandPolicy(url, {});
const sizes: number[] = [];
let entryBytes = 0;
const crawl = new Crawl(
  definition,
  {
    ...nodeHost(definition),
    fetch: httpFetch(policy),
    async save({ entry }) {
      entryBytes = Math.max(entryBytes, JSON.stringify(entry).length);
    },
  },
  {
    url,
    policy,
    delayMs: 0,
    onProgress: ({ pages }) => (pages === EARLY_PAGE || pages === PAGES) && sizes.push(megabytes()),
  },
);
await crawl.run();
await site.close();

const [early, late] = sizes as [number, number];
console.log(crawl.account().traversal.stop);
console.log(
  `After page ${EARLY_PAGE}: ${early.toFixed(1)} MB. After page ${PAGES}: ${late.toFixed(1)} MB, ${(late / early).toFixed(2)} times that.`,
);
console.log(`Largest saved entry: ${entryBytes} bytes.`);
process.exitCode = late / early <= MOST_GROWTH ? 0 : 1;
