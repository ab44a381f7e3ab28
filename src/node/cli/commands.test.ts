import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readHtml } from '../../engine/documents/html/read.ts';
import { crawlCommand } from './commands/crawl.ts';
import { diffCommand } from './commands/diff.ts';
import { mergeCommand } from './commands/merge.ts';
import { extractCommand } from './commands/extract.ts';
import { importCommand } from './commands/import.ts';
import { commandLine } from './testing.ts';

const { file, run } = commandLine();
const SITE = 'https://shop.example/';

const LIST = {
  factpin: 1,
  records: [
    {
      name: 'item',
      selector: 'li',
      key: 'name',
      fields: [
        { id: 'name', selector: 'b' },
        { id: 'price', selector: 'i', type: 'number' },
      ],
    },
  ],
};
const list = (...items: string[]) =>
  items.map((item) => item.replace(/(\S+) (.*)/, '<li><b>$1</b><i>$2</i></li>')).join('');
const extract = (definition: unknown, page: unknown, ...args: string[]) =>
  run(extractCommand, file('definition.json', definition), file('page', page), ...args);
const crawl = (definition: unknown, pages: object, ...args: string[]) =>
  run(crawlCommand, file('definition.json', definition), '--replay', file('pages.json', pages), ...args);

describe('extract', () => {
  test('a bad value is null, and the rest is still written', async () => {
    expect(await extract(LIST, list('Tea 3.50', 'Mug soon'), '-f', 'jsonl')).toEqual({
      output: '{"name":"Tea","price":3.50}\n{"name":"Mug","price":null}\n',
      status: 1,
      said: expect.stringContaining('item Mug, price: "soon" is not a number'),
    });
  });

  test('a repeated key keeps its value in each row', async () => {
    const { output, status } = await extract(LIST, list('Tea 3', 'Tea 4'), '-f', 'csv');
    expect([output, status]).toEqual(['\ufeffname,price\r\nTea,3\r\nTea,4\r\n', 1]);
  });

  test.each(['utf8', 'utf16le'] as const)('a definition in %s with a byte-order mark', async (encoding) => {
    const definition = Buffer.from(`\ufeff${JSON.stringify(LIST)}`, encoding);
    expect((await extract(definition, list('Tea 3'))).status).toBe(0);
  });

  test('--encoding is advised only where it helps', async () => {
    const page = Buffer.from(list('Thé 3'), 'latin1');
    expect((await extract(LIST, page)).said).toMatch(/page: .*--encoding/);
    expect((await extract(LIST, page, '--encoding', 'latin1')).output).toContain('Thé');
    const definition = Buffer.from(JSON.stringify({ ...LIST, name: 'Thé' }), 'latin1');
    expect((await extract(definition, page)).said).toMatch(/definition.json: .*Save it as UTF-8\.$/);
  });

  test('a link is resolved against --url, else the address of a snapshot, and is never a file', async () => {
    const links = { factpin: 1, fields: [{ id: 'to', selector: 'a', attribute: 'href', type: 'url' }] };
    const html = '<a href=tea>Tea</a>';
    const snapshot = readHtml(html, SITE);
    expect((await extract(links, snapshot, '-f', 'jsonl')).output).toContain(`${SITE}tea`);
    expect((await extract(links, snapshot, '--url', `${SITE}de/`)).output).toContain(`${SITE}de/tea`);
    expect(await extract(links, html)).toMatchObject({
      status: 1,
      said: expect.stringContaining('Give the address'),
    });
  });
});

describe('crawl', () => {
  const paged = { ...LIST, paging: { type: 'next', selector: 'a' } };
  const first = { [SITE]: `${list('Tea 3')}<a href=2>Next</a>` };

  test('follows the pages', async () => {
    const { output, status } = await crawl(paged, { ...first, [`${SITE}2`]: list('Mug 6') }, '-f', 'csv');
    expect([output, status]).toEqual(['\ufeffname,price\r\nTea,3\r\nMug,6\r\n', 0]);
  });

  test('settles a provisional definition over its pages, and faults a settled one', async () => {
    const pages = { ...first, [`${SITE}2`]: list('Mug 05521') };
    const settled = file('settled.json', '');
    const { output, status } = await crawl(
      { ...paged, provisional: true },
      pages,
      '-f',
      'csv',
      '--save-definition',
      settled,
    );
    expect([output, status]).toEqual(['\ufeffname,price\r\nTea,3\r\nMug,05521\r\n', 0]);
    expect((await crawl(JSON.parse(readFileSync(settled, 'utf8')), pages, '-f', 'csv')).output).toBe(output);
    expect(await crawl(paged, pages)).toMatchObject({
      status: 1,
      said: expect.stringContaining('begins with a zero'),
    });
  });

  test('merges the rows of several results, or gives only the new ones', async () => {
    const weeks = [await extract(LIST, list('Tea 3', 'Mug 6')), await extract(LIST, list('Mug 7', 'Jug 9'))];
    const files = weeks.map(({ output }, at) => file(`week ${at}.json`, output));
    const merged = async (...more: string[]) =>
      (await run(mergeCommand, ...files, '-f', 'csv', ...more)).output.match(/\w+,\d+(?=,2)/g)!.sort();
    expect(await merged()).toEqual(['Jug,9', 'Mug,7', 'Tea,3']);
    expect(await merged('--new')).toEqual(['Jug,9']);
  });

  test('one page of a list that goes on is Incomplete, and removes no row in a diff', async () => {
    const before = await extract(LIST, list('Tea 3', 'Mug 6'));
    const goesOn = `<ul>${list('Tea 3')}</ul><a rel=next href="${SITE}2">Next</a>`;
    const after = await extract(LIST, goesOn);
    expect([before.status, after.status, JSON.parse(after.output).verdict.result]).toEqual([
      0,
      1,
      'incomplete',
    ]);
    expect((await extract({ ...LIST, paging: { type: 'none' } }, goesOn)).status).toBe(0);
    const { output } = await run(
      diffCommand,
      file('before.json', before.output),
      file('after.json', after.output),
    );
    expect(JSON.parse(output)).toMatchObject({ removed: [], notSeen: [{ key: 'Mug' }] });
  });

  test('names the page and the record of a bad value', async () => {
    const { said } = await crawl(paged, { ...first, [`${SITE}2`]: list('Mug soon') });
    expect(said).toContain(`${SITE}2: item Mug, price:`);
  });

  test('a count exactly at the threshold of an earlier run passes', async () => {
    const records = {
      selector: 'b',
      namespace: 'shop',
      type: 'item',
      key: 'name',
      fields: { name: { selector: 'b' } },
    };
    const config = {
      crawlVersion: 1,
      start: 'a',
      url: SITE,
      allowedHosts: ['shop.example'],
      stages: { a: { records } },
    };
    const pages = { [SITE]: list(...Array.from('abcdefg', (name) => `${name} 1`)) };
    expect((await crawl({ ...config, priorCount: 100, priorThreshold: 0.07 }, pages)).status).toBe(0);
  });

  test.each([
    ['is lost', {}, /not among the saved/],
    ['is past a limit', { [`${SITE}2`]: '<div>'.repeat(2000) }, /1,024 levels/],
  ])('keeps the rows before a page that %s', async (_, second, cause) => {
    const { output, status, said } = await crawl(paged, { ...first, ...second }, '-f', 'jsonl');
    expect([output, status]).toEqual(['{"name":"Tea","price":3}\n', 1]);
    expect(said).toMatch(cause);
  });
});

test('an imported sitemap runs', async () => {
  const selectors = [
    { id: 'name', type: 'SelectorText', parentSelectors: ['_root'], selector: 'b', multiple: true },
  ];
  const imported = await run(
    importCommand,
    file('sitemap.json', { _id: 'shop', startUrl: [SITE], selectors }),
  );
  const { output } = await crawl(imported.output, { [SITE]: list('Tea 3', 'Mug 6') }, '-f', 'jsonl');
  expect(output).toBe('{"name":"Tea"}\n{"name":"Mug"}\n');
});

describe('diff takes the outcome of', () => {
  const fields = { name: { selector: 'b' }, price: { selector: 'i' } };
  const records = { selector: 'li', namespace: 'shop', type: 'item', key: 'name', fields };
  const priced = [{ name: 'price', selector: 'i' }];

  test.each([
    ['our format', LIST, [1, 1, 1]],
    [
      'a fact config',
      { version: 1, fields: [{ id: 'price', scope: 'row', container: 'li', groupKey: 'b', selector: 'i' }] },
      [1, 1, 1],
    ],
    [
      'a crawl config',
      { crawlVersion: 1, start: 'a', url: SITE, allowedHosts: ['shop.example'], stages: { a: { records } } },
      [1, 1, 1],
    ],
    [
      'a rules config',
      { parser: { type: 'HTML' }, rules: [{ type: 'css', field: 'price', required: true, selector: 'i' }] },
      [0, 0, 1],
    ],
    [
      'Imprint',
      {
        schema_version: '2.0',
        parser_id: 'shop',
        page_matcher: {},
        regions: [
          { name: 'all', selector: 'body', collections: [{ name: 'items', selector: 'li', fields: priced }] },
        ],
        output_schema: { type: 'object' },
      },
      [2, 2, 0],
    ],
  ])('%s', async (_, definition, counts) => {
    const outcome = async (name: string, html: string) => {
      const read =
        'crawlVersion' in definition ? crawl(definition, { [SITE]: html }) : extract(definition, html);
      return file(name, (await read).output);
    };
    const before = await outcome('before.json', list('Tea 3', 'Mug 6', 'Pot 9'));
    const after = await outcome('after.json', list('Pot 9', 'Tea 4', 'Cup 5'));
    const { output, status } = await run(diffCommand, before, after);
    const { added, removed, changed } = JSON.parse(output);
    expect([status, added.length, removed.length, changed.length]).toEqual([0, ...counts]);
  });
});

test('extract reads files and zips into one table, and names the one that it cannot read', async () => {
  const page = (name) => `<ul><li><b>${name}</b><i>1</i></li></ul>`;
  const zip = file('more.zip', zipSync({ 'c10.html': strToU8(page('z')), 'c9.html': strToU8(page('y')) }));
  const paths = [file('a.html', page('x')), `${zip}.missing`, zip];
  const {
    output: stdout,
    said: stderr,
    status,
  } = await run(extractCommand, file('many.json', LIST), ...paths, '--format', 'jsonl');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { File: paths[0], name: 'x' },
    { File: 'c9.html', name: 'y' },
    { File: 'c10.html', name: 'z' },
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('more.zip.missing: There is no such file')]);
});
