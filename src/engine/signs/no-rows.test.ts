import { expect, test } from 'vitest';
import { findNoRows } from './no-rows.ts';
import { pageOf } from './testing.ts';

test.each([
  ['<p>No orders in 2019.</p>', 'said'],
  ['<p>You have <b>no</b> invoices for this period</p>', 'said'],
  ["<p>You haven't placed any orders in 2019.</p>", 'said'],
  ['<p>We could not find any matches</p>', 'said'],
  ['<p>Your search did not return any results</p>', 'said'],
  ['<p>Sorry, nothing found.</p>', 'said'],
  ['<span>0 results</span>', 'said'],
  ['<p>Es wurden keine Umsätze gefunden.</p>', 'said'],
  ['<p>Aucune commande</p>', 'said'],
  ['<p>No hay pedidos</p>', 'said'],
  ['<table><tr><th>Order</th></tr><tr><td>No data available in table</td></tr></table>', 'said'],
  ['<table><tr><th>Order</th><th>Total</th></tr></table>', 'shown'],
  ['<h1>Orders</h1><p>Order no 4711</p><p>No. 12</p><p>10 results</p>', undefined],
  ['<aside>No new messages</aside><nav>0 items</nav><p hidden>No orders</p>', undefined],
  ['<p>No orders</p><p>Something went wrong.</p>', undefined],
  ['<p>This product is no longer sold</p>', undefined],
  ['<h1>Page not found</h1><p>There is no such page.</p>', undefined],
])('%s: %s', (html, sign) => expect(findNoRows(pageOf(html).tree)).toBe(sign));
