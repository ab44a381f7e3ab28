import { expect, test } from 'vitest';
import { offeredFor } from './matching-definitions.ts';
import { definitionKey } from '../../model/run-history.ts';

const SHOP = ['https://shop.test/*'];
const record = (id, version, urls, more = {}) => ({
  ref: { engine: 'factpin', parser_id: id, version },
  match: { urls },
  status: 'active',
  metadata: {},
  registeredAt: '2026-01',
  ...more,
});
const records = [
  record('anywhere', '1', []),
  record('orders', '3', SHOP, { status: 'archived' }),
  record('moved', '2', ['https://other.test/*']),
  record('orders', '2', SHOP),
  record('orders', '1', SHOP),
  record('moved', '1', SHOP),
  record('feed', '1', SHOP, { documentKind: 'xml' }),
];

function offered(ranAt?: string, isFile?: boolean) {
  const uses = new Map(ranAt === undefined ? [] : [[definitionKey(records[0].ref), ranAt]]);
  const { meant, others } = offeredFor(records, 'https://shop.test/orders', uses, isFile);
  return [meant, others].map((some) => some.map(({ ref }) => `${ref.parser_id} ${ref.version}`));
}

test('a page gets the current version of each definition, and one without addresses only where it has run', () => {
  expect(offered()).toEqual([['orders 2'], ['anywhere 1']]);
  expect(offered('')).toEqual([['orders 2', 'anywhere 1'], []]);
  expect(offered('2026-02')).toEqual([['anywhere 1', 'orders 2'], []]);
  expect(offered(undefined, true)[0]).toEqual(['orders 2', 'feed 1']);
});
