import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namingParameters, withoutTokens } from './address-tokens.ts';
import { matchesUrl } from './formats/match.ts';
import { urlPatterns } from './infer/url-patterns.ts';

const T = 'k3Jq9Zr7Lm2Xw8Vb5Nc1Td6Y';

test.each([
  [`/o;jsessionid=${T}?session_token=${T}`, '/o'],
  [`view;JSESSIONID=${T}.node1`, 'view'],
  [`/doku.php?id=start&sectok=${T}&do=edit`, '/doku.php?id=start&do=edit'],
  [`/v?PHPSESSID=1&_csrf=2&order=123#top`, '/v?order=123#top'],
  [`/v?sid=${T}#/list?token=${T}&page=2`, '/v#/list?page=2'],
  [`/cb#access_token=${T}&state=a`, '/cb#state=a'],
  [`/a.pdf?X-Amz-Date=20270101&X-Amz-Credential=${T}&versionId=3&X-Amz-Signature=${T}`, '/a.pdf?versionId=3'],
  [`/a.pdf?sv=2026&se=2027&sig=${T}%3D`, '/a.pdf'],
  ['/v?t=eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln', '/v'],
  [`https://shop.example/(S(${T}))/list.aspx`, 'https://shop.example/list.aspx'],
  ['https://me:made-up@shop.example/', 'https://shop.example/'],
  [`/in?to=%2Fv%3Fsectok%3D${T}%26a%3D1`, '/in?to=%2Fv%3Fsectok%3D%26a%3D1'],
  [`<a href="/v?a=1&amp;sectok=${T}&amp;b=2">`, '<a href="/v?a=1&amp;b=2">'],
  [`The page /v?auth_token=${T}, which failed.`, 'The page /v, which failed.'],
])('%s loses its tokens', (address, plain) => {
  expect(withoutTokens(address)).toBe(plain);
  const masked = withoutTokens(address, { mask: true });
  expect([masked.length, masked.includes(T), withoutTokens(masked)]).toEqual([address.length, false, plain]);
});

test.each([
  `/view?order=123&id=${T}&key=ABC-123&code=X7K2P9`,
  '/talks?session=2027-spring&session_id=4211&sid=17',
  `/rates?token=EUR&pageToken=${T}&expires=2027`,
  'Server=db;Password=shown',
])('%s stays as it is', (address) => expect(withoutTokens(address)).toBe(address));

test('a doubtful parameter names a row only where nothing else does', () => {
  expect(namingParameters([`/coin?token=a${T}`, `/coin?token=b${T}`])).toEqual(['token']);
  expect(namingParameters([`/v?id=1&token=a${T}`, `/v?id=2&token=b${T}`])).toEqual([]);
  expect(namingParameters([`/v?sectok=a${T}`, `/v?sectok=b${T}`])).toEqual([]);
});

test('a suggestion is for its page in any session', () => {
  const patterns = urlPatterns('https://shop.example/o;jsessionid=abcDEF', false);
  expect(patterns).toEqual(['https://shop.example/o']);
  expect(matchesUrl(patterns, `https://shop.example/o;jsessionid=${T}`)).toBe(true);
});

test('masking any text keeps its length, and does so once and for all', () => {
  const pieces = [
    '/',
    '?',
    '&',
    ';',
    '#',
    '=',
    'sectok',
    'sid',
    'sig',
    'se',
    T,
    '%3F',
    '%3D',
    '😀',
    ' ',
    '.',
    '://',
    '@',
    ':',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }), (parts) => {
      const masked = withoutTokens(parts.join(''), { mask: true });
      expect(Array.from(masked)).toHaveLength(Array.from(parts.join('')).length);
      expect(withoutTokens(masked, { mask: true })).toBe(masked);
    }),
    { numRuns: 2000 },
  );
});

test.each(['?a=', '://a:', '%3Fa%3D', '/(S(', '?sid=aB', ';', '.'])(
  'a megabyte of %s takes no long time',
  (piece) => {
    const start = performance.now();
    withoutTokens(`/?=${piece.repeat(1_000_000 / piece.length)}`);
    expect(performance.now() - start).toBeLessThan(10_000);
  },
);
