import { expect, test } from 'vitest';
import { matchesUrl } from '../formats/match.ts';
import { urlPatterns } from './url-patterns.ts';

const at = (path: string) => `https://site.example${path}`;

test.each([
  ['/orders?status=open', [], ['/orders', '/orders?page=2'], ['/orders/17', '/orders-archive']],
  ['/blog', ['/blog/page/2'], ['/blog', '/blog/page/14'], ['/blog/a-story']],
  ['/blog/page/3/', [], ['/blog/', '/blog/page/4/'], ['/blog/a-story/']],
  ['/accounts/20417/lines', [], ['/accounts/31/lines'], ['/accounts/20417']],
  [
    '/index.php?route=/sql&db=books&table=invoice&pos=0&sort=total',
    [],
    ['/index.php?table=invoice&pos=25&db=books&route=%2Fsql'],
    ['/index.php', '/index.php?route=/sql&db=books&table=invoice_line'],
  ],
  ['/app#/orders?page=2', [], ['/app#/orders'], ['/app#/customers']],
])('%s', (url, otherPages, own, foreign) => {
  const patterns = urlPatterns(at(url), false, otherPages.map(at));
  expect([url, ...own, ...foreign].filter((each) => matchesUrl(patterns, at(each)))).toEqual([url, ...own]);
});
