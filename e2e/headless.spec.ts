// The command with a browser of its own.
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { startSite, type Site } from '../fixtures/site/server.ts';
import { AppNode, headlessTransport, memoryRegistry, rows } from '../src/node/library/index.ts';
import { CLI, definitionPath, definitionText, factpin, signInProfile, start, useHome } from './programs.ts';
import { listDefinition } from './stage.ts';

let home: ReturnType<typeof useHome>;
let site: Site;
let onHang = () => {};

const DRAWN = `<ul></ul><script>setTimeout(() => (document.querySelector('ul').innerHTML = '<li>drawn'), 50)</script>`;
const pageOf = (number: number) =>
  `<li>row ${number}</li><a class="next" href="/endless?page=${number + 1}">Next</a>`;
/** The first page's codes look like numbers. */
const CODES = ['5521', '5522', '5523', '5524', '00417', '5526', '5527', '5528'];
const partsTable = (page: number) =>
  `<table><tr><th>Code<th>Name<th>Price${CODES.slice(page * 4 - 4, page * 4)
    .map((code, at) => `<tr><td>${code}<td>Hinge type ${code}<td>$${at + 1}.50`)
    .join('')}</table>`;
const partsPage = (page: number) =>
  `<h1>Parts</h1>${partsTable(page)}<nav>${page > 1 ? '<a rel=prev href="/parts">Previous</a>' : '<a rel=next href="?page=2">Next</a>'}</nav>`;
const LATE = `<h1>Parts</h1><main></main><script>setTimeout(() => (document.querySelector('main').innerHTML = '${partsTable(1)}'), 2500)</script>`;
const hang = () => (onHang(), new Promise<never>(() => {}));

// Each test starts browsers, which is slow on a busy machine.
test.describe.configure({ timeout: 240_000 });

test.beforeAll(async () => {
  home = useHome();
  site = await startSite([
    { path: '/drawn', reply: () => ({ body: DRAWN }) },
    { path: '/parts', reply: ({ url }) => ({ body: partsPage(Number(url.searchParams.get('page') ?? 1)) }) },
    { path: '/late', reply: () => ({ body: LATE }) },
    { path: '/button', reply: () => ({ body: `<button onclick="fetch('/hang')">Go</button>` }) },
    { path: '/hang', reply: hang },
    {
      path: '/endless',
      reply: ({ url }) =>
        url.search === '?page=3' ? hang() : { body: pageOf(Number(url.searchParams.get('page') ?? 1)) },
    },
  ]);
  await signInProfile(site);
});

test.afterAll(async () => {
  await site.close();
  home.remove();
});

function file(name: string, definition: object) {
  writeFileSync(join(home.folder, name), JSON.stringify(definition));
  return join(home.folder, name);
}

const column = (stdout: string, name: string) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)[name]);

test('a profile keeps its sign-in to itself, and another is told how to sign in', async () => {
  const job = ['capture', definitionPath('orders'), `${site.url}/orders`];
  const [own, other] = await Promise.all([
    factpin(...job, '--headless'),
    factpin(...job, '--profile', 'other'),
  ]);
  expect([own.status, JSON.parse(own.stdout).records.length]).toEqual([0, 12]);
  expect(other).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(`factpin login ${site.url} --profile other`),
  });

  const [cookie] = site.sessions;
  const folder = join(process.env.FACTPIN_HOME!, 'profiles/default');
  expect(readFileSync(join(folder, 'state.json'), 'utf8')).not.toContain(cookie);
  expect(
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('Cookies')),
  ).toEqual([]);
  expect([folder, join(folder, 'state.json')].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  expect(own.stdout + own.stderr).not.toContain(cookie);
});

test('a profile that was locked on another machine opens', async () => {
  const lock = join(process.env.FACTPIN_HOME!, 'profiles/default/browser/SingletonLock');
  rmSync(lock, { force: true });
  symlinkSync('another-machine-4242', lock);
  const { status, stdout } = await factpin(
    'capture',
    definitionPath('orders'),
    `${site.url}/orders`,
    '--headless',
  );
  expect([status, JSON.parse(stdout).records.length]).toEqual([0, 12]);
});

test('a source and a stage that need a browser get one', async () => {
  const url = `${site.url}/drawn`;
  const rules = [{ type: 'css', field: 'text', required: true, selector: 'li' }];
  const source = file('source.json', {
    parser: { type: 'HTML' },
    rules,
    source: { type: 'web', url, render: 'browser' },
  });
  const records = {
    selector: 'ul',
    namespace: 'list',
    type: 'item',
    key: 'text',
    fields: { text: { selector: 'li' } },
  };
  const stages = { list: { render: 'browser', records } };
  const config = file('stage.json', {
    crawlVersion: 1,
    start: 'list',
    url,
    allowedHosts: ['127.0.0.1'],
    stages,
  });
  for (const result of await Promise.all([factpin('extract', source), factpin('crawl', config)]))
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('"drawn"') });
});

test('Ctrl-C keeps the pages that were read', async () => {
  const endless = file('endless.json', listDefinition({ paging: { type: 'next', selector: '.next' } }));
  const command = start(process.execPath, [
    CLI,
    'crawl',
    endless,
    '--url',
    `${site.url}/endless`,
    '--headless',
    '-f',
    'jsonl',
  ]);
  onHang = () => void command.child.kill('SIGINT');
  const { status, stdout, stderr } = await command.ended;
  expect([status, column(stdout, 'text')], stderr).toEqual([1, ['row 1', 'row 2']]);
  expect(stderr).toContain('Result: Incomplete');
});

test('a program gets whole lists, only from granted sites, and hears of a browser that died', async () => {
  const registry = memoryRegistry();
  const app = new AppNode({ registry, transport: headlessTransport() });
  try {
    const { ref: click } = await registry.register(
      listDefinition({ actions: [{ type: 'click', selector: 'button' }] }),
    );
    await expect(app.capture(click, site.url.replace('127.0.0.1', 'stranger.test'))).rejects.toMatchObject({
      code: 'site_not_granted',
    });
    onHang = () => void process.kill(home.browsers().at(-1)!, 'SIGKILL');
    await expect(app.capture(click, `${site.url}/button`)).rejects.toMatchObject({ code: 'outcome_unknown' });

    const lists = { 'history-more': 'more', 'history-scroll': 'scroll', 'history-details': 'links' };
    for (const [name, path] of Object.entries(lists)) {
      const { ref } = await registry.register(definitionText(name));
      const pages: number[] = [];
      const onProgress = (progress: { pages: number }) => pages.push(progress.pages);
      const run = await app.capture(ref, `${site.url}/history/${path}`, { pace: { delayMs: 0 }, onProgress });
      expect([run.complete, rows(run).map(({ Order }) => Order)], name).toEqual([
        true,
        site.data.orders.map(({ number }) => number),
      ]);
      expect(pages.length).toBeGreaterThan(0);
    }
  } finally {
    await app.close();
  }
});

test('an address alone gives the main list, whole and settled, and the definition that reads it again', async () => {
  const saved = join(home.folder, 'parts.json');
  const first = await factpin(
    'capture',
    `${site.url}/parts`,
    '--headless',
    '-f',
    'jsonl',
    '--save-definition',
    saved,
  );
  expect([first.status, column(first.stdout, 'Code')]).toEqual([0, CODES]);
  expect(first.stderr).toContain('Result: Complete');
  const body = JSON.parse(readFileSync(saved, 'utf8'));
  expect(body).not.toHaveProperty('provisional');
  expect(await factpin('capture', saved, '--headless', '-f', 'jsonl')).toMatchObject({
    status: 0,
    stdout: first.stdout,
  });

  const unsigned = await factpin('capture', `${site.url}/parts`, '--profile', 'other');
  expect(unsigned).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('factpin login') });
});

test('a program’s provisional definition is settled at every run, and a late list is waited for', async () => {
  const registry = memoryRegistry();
  const records = [
    { name: 'part', table: 'table', fields: [{ id: 'Code', column: 'Code', type: 'integer' }] },
  ];
  const { ref } = await registry.register({
    factpin: 1,
    name: 'Parts',
    provisional: true,
    records,
    paging: { type: 'next' },
  });
  const app = new AppNode({ registry, transport: headlessTransport() });
  try {
    for (const _run of [1, 2]) {
      const run = await app.capture(ref, `${site.url}/parts`);
      expect([run.verdict.result, run.definition.parser_id, rows(run).map(({ Code }) => Code)]).toEqual([
        'complete',
        'Parts',
        CODES,
      ]);
    }
    const { _capture } = await app.send({ url: `${site.url}/late`, parsers: [], suggest: true });
    expect(_capture.rows).toMatchObject({
      ok: true,
      run: { coverage: { observed: 4 } },
      definition: { factpin: 1 },
    });
  } finally {
    await app.close();
  }
});
