import { expect, test } from 'vitest';
import { choicesOf } from '../../job/inputs/choices.ts';
import { firstShown } from '../../select/css.ts';
import { htmlTree } from '../../tree/testing.ts';
import { findInputFacts, levelAt } from './levels.ts';

const LIST = '<ol id="rows"><li>One<li>Two<li>Three</ol>';
const definition: any = {
  factpin: 1,
  records: [{ name: 'r', selector: '#rows li', fields: [{ id: 'text' }] }],
};

const each = (labels: string, write: (label: string, at: number) => string) =>
  labels.split('|').map(write).join(' ');
const select = (labels: string, attributes = '') =>
  `<select ${attributes}>${each(labels, (label) => `<option>${label}</option>`)}</select>`;
const links = (labels: string) =>
  `<ul class="bar">${each(labels, (label, at) => `<li><a href="?to=${at}">${label}</a></li>`)}</ul>`;
const tabs = (labels: string) =>
  `<div role="tablist">${each(labels, (label) => `<button role="tab">${label}</button>`)}</div>`;

function offered(above: string, below = '') {
  const tree = htmlTree(above + LIST + below);
  return findInputFacts(tree, definition).offers.map(
    ({ subject, level }) => `${subject}: ${choicesOf(tree, level).join('|')}`,
  );
}

test.each([
  [
    select('last 30 days|past 3 months|2026|2025|2024|Archived Orders'),
    'year: 2026|2025|2024|Archived Orders',
  ],
  [select('Alle Jahre|Bestellungen 2025|Bestellungen 2024'), 'year: Bestellungen 2025|Bestellungen 2024'],
  [tabs('2024年|2025年|すべて'), 'year: 2024年|2025年'],
  [links('2023/24 (12)|2024/25 (3)'), 'year: 2023/24|2024/25'],
  ['<p><b>2026</b> | <a href="?y=2025">2025</a></p>', 'year: 2026|2025'],
  [
    select('Toutes les dates|mars 2026|février 2026|décembre 2025'),
    'period: mars 2026|février 2026|décembre 2025',
  ],
  [`<label>Cuenta ${select('Tienda|Taller')}</label>`, 'account: Tienda|Taller'],
  [links('Visa •••• 4417|Gold •••• 9902'), 'account: Visa •••• 4417|Gold •••• 9902'],
  [
    select('2024 Fall|2024 Spring|2025 Fall|2025 Spring|2026 Fall|2026 Spring'),
    'period: 2024 Fall|2024 Spring|2025 Fall|2025 Spring|2026 Fall|2026 Spring',
  ],
  [tabs('Girokonto|Tagesgeld'), 'account: Girokonto|Tagesgeld'],
  [each('2025|2026', (year) => `<label><input type="radio" name="y"> ${year}</label>`), 'year: 2025|2026'],
])('is offered: %s', (above, expected) => expect(offered(above)).toEqual([expected]));

test.each([
  select('Newest first|Oldest first|Price'),
  select('Account name|Account number|Date', 'name="sort_account"'),
  select('10|25|50|100'),
  select('1000|2000|5000'),
  select('English|Deutsch|Français', 'name="account_language"'),
  select('Bulk actions|Delete|Export', 'name="account_action"'),
  links('My account|Account settings|Sign out'),
  links('Savings|Credit card|Loans|Mortgages|Insurance'),
  links('Budget vote 2024|Storm hits 2025'),
  `<form>${select('2024|2025', 'name="a"')} ${select('2024|2025', 'name="b"')}</form>`,
  select('2027|2028|2029', 'name="expiry-year"'),
  `<form method="post"><label>Account ${select('Shop|Kiosk')}</label><input name="amount"><button>Pay now</button></form>`,
])('is not offered: %s', (above) => expect(offered(above)).toEqual([]));

test('accounts go around years, and a menu under the list is not its own', () => {
  expect(offered(links('2025|2024') + select('Shop|Kiosk', 'name="konto"'))).toEqual([
    'account: Shop|Kiosk',
    'year: 2025|2024',
  ]);
  expect(offered('', links('2025|2024'))).toEqual([]);
});

function picked(html: string, selector: string): any {
  const tree = htmlTree(html + LIST);
  return levelAt(tree, firstShown(tree, selector)!.index);
}

test('one click takes the whole group, also on the page that another member leads to', () => {
  const bar = (current: string) =>
    `<nav class="states">${each('Open|Paid|Late', (label) => (label === current ? `<span class="active">${label}</span>` : `<a href="?s=${label}">${label}</a>`))}</nav><a href="/help">Help</a>`;
  for (const clicked of ['.states a', '.active']) {
    const level = picked(bar('Open'), clicked);
    expect(choicesOf(htmlTree(bar('Late') + LIST), level)).toEqual(['Open', 'Paid', 'Late']);
  }
  expect(picked('<p>Just words</p>', 'p')).toMatchObject({ code: 'no_choices' });
});

test('a button is pressed unasked only if it shows rows by a GET', () => {
  const form = (method: string, words: string) =>
    `<form method="${method}"><label>Shop ${select('A|B')}</label><button>${words}</button></form>`;
  expect(picked(form('get', 'Anzeigen'), 'label')).toMatchObject({
    type: 'option',
    column: 'Shop',
    submit: expect.any(String),
  });
  expect(picked(form('post', 'Show'), 'select').submit).toBeUndefined();
  expect(picked(form('get', 'Delete'), 'select').submit).toBeUndefined();
});

test('a menu of the page’s own making is found from the words of its choice, and not by them', () => {
  const searchable =
    '<div class="shop"><div class="value">Kiosk</div><div><input role="combobox" aria-label="Shop"></div></div>';
  expect(picked(searchable, '.value')).toMatchObject({ type: 'option', column: 'Shop' });
  const dropdown = `<div class="dropdown"><button class="toggle" data-bs-toggle="dropdown">2026</button>
    <ul class="years" hidden>${each('2026|2025', (year) => `<li><a href="?y=${year}">${year}</a>`)}</ul></div>`;
  const level = picked(dropdown, 'button');
  expect(level).toMatchObject({ type: 'option', column: 'Year' });
  expect(level.selector).not.toContain('2026');
  expect(choicesOf(htmlTree(dropdown.replace(' hidden', '') + links('Help|About')), level)).toEqual([
    '2026',
    '2025',
  ]);
});
