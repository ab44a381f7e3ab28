import { expect, test } from 'vitest';
import { HostPolicy } from './host-policy.ts';
import { followRedirects } from './redirects.ts';
import { answer } from '../testing.ts';

const PRIVATE = [
  '127.0.0.1',
  '0x7f.1',
  '10.1.2.3',
  '172.31.0.1',
  '192.168.0.9',
  '169.254.0.1',
  '100.64.0.1',
  '[::1]',
  '[::ffff:10.0.0.1]',
  '[fd00::1]',
  '[64:ff9b::a00:1]',
  'localhost',
  'wiki',
  'printer.local',
];

test.each(PRIVATE)('%s is reached only as the start or by a grant', (host) => {
  const url = `http://${host}/a`;
  expect(new HostPolicy({ start: 'https://shop.example', allowed: [host] }).check(url)?.code).toBe(
    'private_address',
  );
  expect(new HostPolicy({ start: 'https://shop.example', granted: [host] }).check(url)).toBeUndefined();
  expect(new HostPolicy({ start: url }).check(`${url}/b`)).toBeUndefined();
  expect(new HostPolicy({ start: url }).check(`http://${host}:8080/`)?.code).toBe('host_not_allowed');
});

test.each([
  ['https://CDN.example:8443/x', undefined],
  ['http://172.32.0.1/', undefined],
  ['https://shop.example/blog/how-to-log-out-safely', undefined],
  ['https://shop.example/search?q=logout', undefined],
  ['https://www.shop.example/', 'host_not_allowed'],
  ['https://me@shop.example/', 'credentials'],
  ['file:///notes.txt', 'bad_url'],
  ['https://shop.example/users/sign_out', 'sign_out'],
  ['https://shop.example/Account/LogOff.aspx', 'sign_out'],
  ['https://shop.example/wp-login.php?action=logout&n=1', 'sign_out'],
])('%s: %s', (url, code) => {
  expect(
    new HostPolicy({ start: 'https://shop.example', allowed: ['cdn.EXAMPLE', '172.32.0.1'] }).check(url)
      ?.code,
  ).toBe(code);
});

test('each hop is judged before it is requested, and a loop ends', async () => {
  const policy = new HostPolicy({ start: 'https://shop.example' });
  const asked: string[] = [];
  const hops = ['b', '//other.example/c'];
  const result = await followRedirects('https://shop.example/a', policy, async (url) =>
    answer(302, { location: hops[asked.push(url) - 1] }),
  );
  expect([result, asked]).toMatchObject([
    { barred: { code: 'host_not_allowed' } },
    ['https://shop.example/a', 'https://shop.example/b'],
  ]);
  expect(
    await followRedirects('https://shop.example/a', policy, async () => answer(302, { location: 'a' })),
  ).toMatchObject({ barred: { code: 'redirect_loop' } });
});
