import { expect, test } from 'vitest';
import { ownRefusal } from './own-refusal.ts';

test.each([
  ['https://www.shop.co.uk/', 'api.shop.co.uk/rows', 403],
  ['https://www.shop.co.uk/', 'ads.other.co.uk/rows', undefined],
  ['https://shop.github.io/', 'other.github.io/rows', undefined],
  ['https://shop.example/', 'api.shop.example:8443/rows', 403],
  ['http://10.0.0.1/', '10.0.0.1:8080/rows', 403],
  ['http://10.0.0.1/', '10.1.0.1/rows', undefined],
])('on %s, a refusal by %s gives %s', (url, path, status) => {
  expect(ownRefusal(url, [[path, 403]])).toBe(status);
});
