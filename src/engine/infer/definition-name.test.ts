import { expect, test } from 'vitest';
import { times, title } from '../../../fixtures/pages/furniture.ts';
import { htmlTree } from '../tree/testing.ts';
import { suggest } from './suggest.ts';

const list = `<table><tr><th>Item<th>No.${times(5, (n) => `<tr><td>${title(n)}<td>A-${n}`)}</table>`;

test.each([
  ['Invoices', '<header><h1>Acme Books</h1></header><h2>Invoices</h2>'],
  ['Invoices', '<div id="branding"><h1>Acme Books</h1></div><div><h1>Invoices</h1></div>'],
  ['Invoices', '<title>Acme Books | Invoices</title><h1><a href="/">Acme Books</a></h1>'],
  ['Loans', '<h1>My account</h1><h2>Loans (43)</h2>'],
  ['Invoices', '<h1>Invoices</h1><div class="filters"><h3>By status</h3></div>'],
  ['invoice', '<title>localhost / books / invoice | Admin</title>'],
])('%s for %s', (name, above) => expect(suggest(htmlTree(above + list))[0]!.definition.name).toBe(name));
