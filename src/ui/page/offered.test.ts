import { expect, test } from 'vitest';
import { offeredFor } from './offered.ts';

const record = (id, version, urls, status = 'active') => ({
  ref: { engine: 'factpin', parser_id: id, version },
  match: { urls },
  status,
  metadata: {},
});

test('offers the latest active version of each definition, those made for the address first', () => {
  const shop = ['https://shop.test/*'];
  const records = [
    record('anywhere', '1', []),
    record('orders', '3', shop, 'archived'),
    record('moved', '2', ['https://other.test/*']),
    record('orders', '2', shop),
    record('orders', '1', shop),
    record('moved', '1', shop),
  ];
  const offered = offeredFor(records, 'https://shop.test/orders');
  expect(offered.map(({ ref }) => `${ref.parser_id} ${ref.version}`)).toEqual(['orders 2', 'anywhere 1']);
});
