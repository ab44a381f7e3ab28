import { expect, test } from 'vitest';
import { htmlTree } from '../../tree/testing.ts';
import { findOffers, tryOn } from './completeness-hints.ts';
import { stepAt } from '../pick/pick-control.ts';

const amount = { id: 'amount', selector: 'b', type: 'money' };
const definition = (locale) => ({
  factpin: 1,
  locale,
  records: [{ name: 'line', selector: 'li', fields: [amount] }],
});
const page = (amounts, rest) =>
  htmlTree(`<ul>${amounts.map((each) => `<li>Line <b>${each}</b></li>`).join('')}</ul>${rest}`);

test.each([
  ['en-US', ['$1,000.10', '$0.20'], '<p>Total: $1,000.30</p>'],
  ['en-US', ['$40.00', '$60.00'], '<dl><dt>Balance</dt><dd>$100</dd></dl>'],
  ['de-DE', ['1.000,10 €', '-0,60 €'], '<p>2 Posten, Summe 999,50 € inkl. 19 % MwSt.</p>'],
  ['fr-FR', ['1\u202f200,00 €', '34,56 €'], '<p class="net">1\u202f234,56 €</p>'],
])('offers a total that notices a missing row: %s %s', (locale, amounts, rest) => {
  const { total } = findOffers(page(amounts, rest), definition(locale));
  expect(tryOn(page(amounts, rest), total.definition).complete).toBe(true);
  expect(tryOn(page(amounts.slice(1), rest), total.definition).complete).toBe(false);
  expect(findOffers(page(amounts, rest), total.definition).total).toBeUndefined();
});

test.each(['<p>Total: $1,000.00</p>', '<p>Over 100 shops</p>', '<p>Total: €100.00</p>'])(
  'takes %s for no total of 100 dollars',
  (rest) => {
    expect(findOffers(page(['$40.00', '$60.00'], rest), definition('en-US')).total).toBeUndefined();
  },
);

test('a step is a click, or what a field holds, but never a secret', () => {
  const tree = htmlTree(
    '<button id="all"><i>Show all</i></button><input name="q" value="lamp"><input type="password" value="hunter22">',
  );
  const [icon, query, secret] = tree.nodes
    .filter(({ name }) => name === 'i' || name === 'input')
    .map(({ index }) => stepAt(tree, index));
  expect(icon).toMatchObject({ type: 'click', $comment: 'Show all' });
  expect(query).toMatchObject({ type: 'type', text: 'lamp' });
  expect(secret).toMatchObject({ code: 'nothing_typed' });
});
