import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { carrierOf, history } from '../../../fixtures/site/pages/history.ts';
import type { Route } from '../../../fixtures/site/route.ts';
import { startSite, type Site } from '../../../fixtures/site/server.ts';
import { gather } from '../../engine/job/gather.ts';
import { HostPolicy } from '../../engine/job/requests/host-policy.ts';
import { compileDefinition } from '../../engine/formats/compile.ts';
import { rowsOf } from '../../engine/formats/testing.ts';
import { decodeText } from '../../engine/documents/decode.ts';
import { nodeHost } from './job-host.ts';
import { commandPolicy, download, httpFetch } from './http.ts';

const ROUTES: Route[] = [
  ...history,
  {
    path: '/latin',
    reply: () => ({
      headers: { 'content-type': 'text/html; charset=windows-1252', 'content-encoding': 'gzip' },
      body: gzipSync(Buffer.from('caf\xe9', 'latin1')),
    }),
  },
  { path: '/huge', reply: () => ({ headers: { 'content-length': '200000000' }, body: 'x' }) },
  { path: '/silent', reply: () => new Promise(() => {}) },
].map((route) => ({ ...route, open: true }));

let site: Site;
let other: Site;
beforeAll(async () => {
  [site, other] = await Promise.all([startSite(ROUTES), startSite(ROUTES)]);
});
afterAll(() => Promise.all([site.close(), other.close()]));

function crawl(name: string, path: string) {
  const definition = compileDefinition(
    JSON.parse(readFileSync(`fixtures/definitions/history-${name}.json`, 'utf8')),
  );
  const url = site.url + path;
  const policy = commandPolicy(url, {});
  return gather(
    definition,
    { ...nodeHost(), sleep: async () => {}, fetch: httpFetch(policy) },
    { input: { url }, policy },
  );
}

test('a body is unpacked and read by the charset of its header', async () => {
  const document = await download(`${site.url}/latin`);
  expect(decodeText(document.bytes, document)).toBe('café');
});

test.each([
  ['/huge', '100 MB', undefined],
  ['/silent', 'No whole answer', 20],
  ['/nothing', 'status 404', undefined],
])('%s is refused', async (path, message, timeoutMs) => {
  await expect(download(site.url + path, { timeoutMs })).rejects.toThrow(message);
});

test('a name that leads to a private address is not connected to unless the user named it', async () => {
  const url = other.url.replace('127.0.0.1', 'localhost');
  await expect(httpFetch(new HostPolicy({ start: 'https://shop.example' }))(url)).rejects.toThrow(
    'leads to a private address',
  );
  expect(other.requests).toEqual([]);
});

test('a redirect to another host needs that host to be allowed', async () => {
  const path = `/history/moved?port=${new URL(other.url).port}`;
  expect((await crawl('next', path)).traversal.failures).toMatchObject([{ code: 'paused_elsewhere' }]);
  await expect(download(`${site.url}${path}&page=2`)).rejects.toThrow('--allow-host localhost');
  expect(other.requests).toEqual([]);
  expect((await download(`${site.url}${path}&page=2`, { allowHost: ['localhost'] })).url).toContain(
    'localhost',
  );
});

test.each([
  ['next', '/history/links'],
  ['next', '/history/busy'],
  ['parameter', '/history/numbered'],
])('%s on %s gives the rows that the server holds', async (name, path) => {
  const run = await crawl(name, path);
  expect(rowsOf(run)).toEqual(site.data.orders.map(({ number, placed, total }) => [number, placed, total]));
  expect([run.complete, run.coverage.verdict]).toEqual([true, 'confirmed']);
});

test('detail pages add the carriers', async () => {
  const run = await crawl('details', '/history/links');
  expect(rowsOf(run).map((row) => row.at(-1))).toEqual(site.data.orders.map(carrierOf));
  expect(run.traversal.stop).toBe('30 of 30; Next was disabled');
});

test.each([
  ['next', '/history/expiring', 'paused_login'],
  ['next', '/history/button', 'needs_browser'],
  ['more', '/history/more', 'needs_browser'],
  ['scroll', '/history/scroll', 'needs_browser'],
])('%s on %s says why it is short', async (name, path, code) => {
  expect(await crawl(name, path)).toMatchObject({
    complete: false,
    traversal: { failures: [{ code }] },
    coverage: { observed: 12, expected: 30 },
  });
});
