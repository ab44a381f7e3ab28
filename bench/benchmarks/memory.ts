import type { Benchmark } from '../benchmark.ts';
import { makeFolder, type Folder } from '../command.ts';
import { orderTable } from '../generate.ts';
import { ORDER_SELECTORS } from '../pages.ts';
import { definitionOf } from '../rows.ts';
import { startShop } from '../site.ts';

const ROWS = 100_000;
const ROWS_PER_PAGE = 1000;

async function requireLines(folder: Folder, name: string, wanted: number): Promise<void> {
  const lines = (await folder.read(name)).split('\r\n').length - 2;
  if (lines !== wanted) throw new Error(`${name} has ${lines} rows, and should have ${wanted}.`);
}

async function crawl(folder: Folder, rows: number): Promise<number> {
  const shop = await startShop({
    pages: rows / ROWS_PER_PAGE,
    rowsPerPage: ROWS_PER_PAGE,
    layout: orderTable,
  });
  try {
    const peak = await folder.peakOf(
      'crawl',
      'list.json',
      '--url',
      shop.url,
      '--delay',
      '0',
      '--out',
      'rows.csv',
    );
    await requireLines(folder, 'rows.csv', rows);
    return peak;
  } finally {
    shop.close();
  }
}

export default {
  title: `the command's peak resident size, for rows of ${ORDER_SELECTORS.fields.length} fields (one round)`,
  sides: ['peak', 'allowed'],
  async *run() {
    const folder = await makeFolder();
    const extract = (page: string, out: string): Promise<number> =>
      folder.peakOf('extract', 'page.json', page, '--url', 'https://shop.example/', '--out', out);
    const line = (subject: string, measured: number, against: number) =>
      ({ subject, measured, against, unit: 'MB', target: 1 }) as const;
    try {
      const definition = definitionOf(ORDER_SELECTORS);
      await folder.write('page.json', definition);
      await folder.write('list.json', { ...definition, paging: { type: 'next', selector: 'a.next' } });
      await folder.write('before.html', orderTable(ROWS));
      await folder.write('after.html', orderTable(ROWS).replaceAll('00.50', '00.75'));

      const onePage = await extract('before.html', 'rows.csv');
      await requireLines(folder, 'rows.csv', ROWS);
      yield line('100,000 rows on one page to CSV', onePage, 400);
      yield line('100,000 rows on 100 pages to CSV', await crawl(folder, ROWS), 400);

      await Promise.all([extract('before.html', 'before.json'), extract('after.html', 'after.json')]);
      const diff = await folder.peakOf('diff', 'before.json', 'after.json', '--out', 'changes.csv');
      // Without a key, a row that has changed is removed and added, with all its fields.
      await requireLines(folder, 'changes.csv', (ROWS / 100 - 1) * 2 * ORDER_SELECTORS.fields.length);
      yield line('the diff of two runs of 100,000 rows', diff, 600);

      yield line('1,000,000 rows on 1,000 pages to CSV', await crawl(folder, 10 * ROWS), 500);
    } finally {
      await folder.remove();
    }
  },
} satisfies Benchmark;
