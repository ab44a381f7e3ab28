import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { archive, archiveRows } from '../../../fixtures/site/pages/archive.ts';
import { startSite, type Site } from '../../../fixtures/site/server.ts';
import { verify } from '../library/index.ts';
import { crawlCommand } from './commands/crawl.ts';
import { commandLine } from './testing.ts';

const { file, run } = commandLine();
const ARCHIVE = JSON.parse(readFileSync('fixtures/definitions/archive.json', 'utf8'));
const PLAIN = { ...ARCHIVE, forEach: undefined };
let site: Site;

beforeAll(async () => {
  site = await startSite(archive.map((route) => ({ ...route, open: true })));
  site.data.archive['Harbour Kiosk']![2023] = [];
});
afterAll(() => site.close());

const crawl = (definition: object, ...args: string[]) =>
  run(crawlCommand, file('definition.json', definition), '--delay', '0', '-f', 'jsonl', ...args);
const rowsOf = (output: string) =>
  output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const yearAt = (year: number) => `${site.url}/archive/get?account=2&year=${year}`;

test.each([ARCHIVE, { ...ARCHIVE, provisional: true }])(
  'GET menus need no browser, and the run makes a bundle that verifies (%#)',
  async (definition) => {
    const bundle = file('run.zip', '');
    const { output, status, said } = await crawl(
      definition,
      '--url',
      `${site.url}/archive/get`,
      '--bundle',
      bundle,
    );
    expect(rowsOf(output).map(({ Account, Year, Order }) => [Account, Year, Order])).toEqual(
      archiveRows(site.data).map(({ account, year, number }) => [account, year, number]),
    );
    expect([status, said]).toEqual([0, expect.stringContaining('Result: Complete. 7 of 7 passed')]);
    expect(await verify(readFileSync(bundle))).toMatchObject({ sound: true, complete: true });
  },
);

test('POST menus are refused with the way out', async () => {
  expect(await crawl(ARCHIVE, '--url', `${site.url}/archive/post`)).toMatchObject({
    output: '',
    status: 1,
    said: expect.stringContaining('--headless'),
  });
});

test.each([
  [
    'list.txt',
    (a: string, b: string) => Buffer.from(`\ufeffTo read\r\n\r\n${a} \r\n${b}\r\n${a}`, 'utf16le'),
  ],
  ['list.csv', (a: string, b: string) => `\ufeffMy years\n\nName;Link\n"Old; first";${a}\nNone;\nNew;${b}\n`],
  ['list.csv', (a: string, b: string) => `${a}\n${b}`],
])('addresses come from %s, as people save it (%#)', async (name, textOf) => {
  const { output, status } = await crawl(
    PLAIN,
    '--addresses',
    file(name, textOf(yearAt(2024), yearAt(2025))),
  );
  const addresses = rowsOf(output).map(({ Address }) => Address);
  expect([addresses, status]).toEqual([[...Array(5).fill(yearAt(2024)), ...Array(13).fill(yearAt(2025))], 0]);
});

test('an address that fails is named, and stops no other', async () => {
  const { output, status, said } = await crawl(
    PLAIN,
    '--address',
    `${site.url}/gone`,
    '--address',
    yearAt(2024),
  );
  expect([rowsOf(output).length, status]).toEqual([5, 1]);
  expect(said).toMatch(/\/gone.*404/);
});

test('a token in an address reaches neither the rows nor the bundle, which still verifies', async () => {
  const bundle = file('run.zip', '');
  const { output } = await crawl(
    PLAIN,
    '--address',
    `${yearAt(2025)}&access_token=k9Tq4ZxW7bN2vLs8`,
    '--bundle',
    bundle,
  );
  expect([rowsOf(output).length, output.includes('k9Tq4')]).toEqual([13, false]);
  expect(await verify(readFileSync(bundle))).toMatchObject({ sound: true, complete: true });
});

test('search terms come from the column of their name', async () => {
  const forEach = [
    { type: 'term', column: 'Year', template: `${site.url}/archive/get?account=2&year={term}` },
  ];
  const { output } = await crawl(
    { ...ARCHIVE, forEach },
    '--terms',
    file('terms.csv', 'Note,Year\nold,2024\n'),
  );
  expect(rowsOf(output).map(({ Year }) => Year)).toEqual(Array(5).fill('2024'));
});

test.each([
  [PLAIN, '--addresses', 'https://shop.example/1\nshop.example/2', /line 2.*not an address/],
  [PLAIN, '--addresses', 'shop.example/1\nhttps://shop.example/2', /line 1.*not an address/],
  [PLAIN, '--addresses', '\n', /no address/],
  [PLAIN, '--terms', 'oat', /does not say how to search/],
  [
    { ...PLAIN, forEach: [{ type: 'term', column: 'T', selector: 'input' }] },
    '--addresses',
    'https://shop.example/',
    /--terms/,
  ],
])(
  'a list that cannot be read is refused before any request (%#)',
  async (definition, option, text, message) => {
    expect(await crawl(definition, option, file('list.txt', text))).toMatchObject({
      status: 2,
      said: expect.stringMatching(message),
    });
  },
);
