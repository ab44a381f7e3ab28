// Answers that a browser opens, and those that only look whole.
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { HostPolicy } from '../../engine/job/requests/host-policy.ts';
import { bodyOf } from './http-body.ts';
import { download, httpFetch } from './http.ts';

const PAGE = Array.from({ length: 300 }, (_, row) => `<li>Row ${row}`).join('');
const PACKED: [string, Buffer][] = [
  ['gzip', gzipSync(PAGE)],
  ['deflate', deflateSync(PAGE)],
  ['deflate', deflateRawSync(PAGE)],
  ['br', brotliCompressSync(PAGE)],
  ['gzip, br', brotliCompressSync(gzipSync(PAGE))],
];

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const textAt = async (...args: Parameters<typeof download>) =>
  Buffer.from((await download(...args)).bytes).toString();

afterEach(() => void vi.unstubAllEnvs());

test.each(PACKED)('%s is unpacked, and refused when it is cut (%#)', async (coding, bytes) => {
  const url = await serve(({ url: path }, response) =>
    response
      .writeHead(200, { 'content-encoding': coding })
      .end(path === '/' ? bytes : bytes.subarray(0, -20)),
  );
  expect(await textAt(url)).toBe(PAGE);
  await expect(download(`${url}/cut`)).rejects.toThrow('cut off');
});

test('no cut of a packed body gives a part of the page', () =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom(...PACKED), fc.nat(), async ([coding, bytes], at) => {
      const stream = (async function* () {
        yield bytes.subarray(0, 1 + (at % (bytes.length - 1)));
      })();
      await expect(bodyOf(stream, undefined, coding)).rejects.toThrow('cut off');
    }),
  ));

test('a body that unpacks past the limit is refused', async () => {
  const bomb = Buffer.concat(Array(110).fill(gzipSync(Buffer.alloc(1_000_000))));
  const url = await serve((_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb));
  await expect(download(url)).rejects.toThrow('100 MB');
});

test.each([{ 'content-length': PAGE.length + 1 }, {}])(
  'a connection that ends early is a failure (%j)',
  async (headers) => {
    const url = await serve((_, response) =>
      response.writeHead(200, headers).write(PAGE, () => response.destroy()),
    );
    await expect(download(url)).rejects.toMatchObject({ code: 'fetch_failed' });
  },
);

test('headers of 100 kB are read', async () => {
  const url = await serve((_, response) => response.writeHead(200, { link: 'x'.repeat(100_000) }).end(PAGE));
  expect(await textAt(url)).toBe(PAGE);
});

test('an empty gzip redirect is followed, with its cookie and to its address in UTF-8', async () => {
  const location = Buffer.from('/café').toString('latin1');
  const url = await serve(({ url: path, headers }, response) =>
    headers.cookie === 'seen=1'
      ? response.end(path)
      : response.writeHead(302, { location, 'set-cookie': 'seen=1', 'content-encoding': 'gzip' }).end(),
  );
  expect(await textAt(url)).toBe('/caf%C3%A9');
});

test('a cookie goes neither to another host nor to another run', async () => {
  const seen: unknown[] = [];
  const url = await serve(({ url: path, headers }, response) => {
    seen.push(headers.cookie);
    const location = `${url.replace('127.0.0.1', 'localhost')}/other`;
    response.writeHead(path === '/' ? 302 : 200, { location, 'set-cookie': 'seen=1' }).end();
  });
  for (const _ of [1, 2]) await download(url, { allowHost: ['localhost'] });
  expect(seen).toEqual(Array(4).fill(undefined));
});

test('HTTP_PROXY is used, but not for this machine, and not around the address check', async () => {
  const asked: unknown[] = [];
  const proxy = await serve(({ url }, response) => response.end(`proxied ${asked.push(url)}`));
  const url = await serve((_, response) => response.end('direct'));
  for (const name of ['http_proxy', 'HTTP_PROXY']) vi.stubEnv(name, proxy);
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  expect(await textAt('http://shop.test/list?a=1', { typed: true })).toBe('proxied 1');
  expect(await textAt(url)).toBe('direct');
  const guarded = httpFetch(new HostPolicy({ start: 'https://shop.test' }));
  await expect(guarded(url.replace('127.0.0.1', 'localhost'))).rejects.toThrow('leads to a private address');
  expect(asked).toEqual(['http://shop.test/list?a=1']);
});
