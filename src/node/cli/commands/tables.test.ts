import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { xlsx } from '../../../engine/documents/office/testing.ts';
import { table } from '../../../engine/tables/testing.ts';
import { tablesCommand } from './tables.ts';
import { commandLine } from '../testing.ts';

const { file, run: runCommand } = commandLine();
const run = (...args: string[]) => runCommand(tablesCommand, ...args);

const PRICES = table('#Item|#Price', 'Tea|3.50');
const page = file('march.html', PRICES + table('#Who|#Where', 'Ann|Oslo'));
const sheet = file(
  'april.xlsx',
  xlsx([
    {
      rows: [
        ['Item', 'Price'],
        ['Mug', 6],
      ],
    },
  ]),
);

test('a bad input is listed, and the others are still read', async () => {
  const signIn = file('statement.pdf', '<html>Sign in');
  const { output, status } = await run(page, signIn, sheet);
  expect(JSON.parse(output)).toMatchObject({
    results: [{ source: page, mimeType: 'text/html' }, { source: sheet }],
    errors: [{ source: signIn, code: 'wrong_document' }],
    summary: { inputs: 3, tables: 3, errors: 1 },
  });
  expect(status).toBe(1);
  expect((await run(signIn)).status).toBe(2);
});

test.each(['json', 'md'])('a table that goes on at a next page is incomplete in %s', async (format) => {
  const paged = file('paged.html', `${PRICES}<a rel="next" href="https://shop.example/?page=2">Next</a>`);
  const { output, status } = await run(paged, '--format', format);
  expect(output).toContain(format === 'md' ? '**Result:** Incomplete' : 'unread_pages');
  expect(status).toBe(1);
  expect((await run(page, '--format', format)).status).toBe(0);
});

test('a flat format joins tables with the same columns, and refuses others', async () => {
  const { output } = await run(page, sheet, '--records', 'table-1', '--format', 'jsonl');
  expect(
    output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { source: `${page}#table-1`, Item: 'Tea', Price: '3.50' },
    { source: `${sheet}#table-1`, Item: 'Mug', Price: '6' },
  ]);
  expect((await run(page, '--format', 'csv')).said).toMatch(/--records/);
});

test('an address is read in the charset of its header', async () => {
  const server = createServer((_, response) => {
    response.setHeader('content-type', 'text/html; charset=iso-8859-1');
    response.end(Buffer.from(PRICES.replace('Tea', 'Thé'), 'latin1'));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { output } = await run(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  expect(JSON.parse(output).results[0].tables[0].cells[1]).toEqual(['Thé', '3.50']);
});
