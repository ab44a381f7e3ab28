import { describe, expect, test } from 'vitest';
import { batchOf } from '../../formats/testing.ts';
import { Unresolved } from '../../refusal.ts';
import type { Tree } from '../../tree/tree.ts';
import { findOffers } from '../paging/completeness-hints.ts';
import { DAYS, LAYOUTS, OTHER_DAYS, pageOf, type Group } from '../structure/testing.ts';
import { suggest } from '../suggest.ts';
import { positionsOf, read } from '../testing.ts';
import { pick, type Picked } from './pick.ts';
import { understandClick, type Understood } from './clicks.ts';

/** Clicks the first place that shows each of the texts. */
function clicks(tree: Tree, texts: string[], start: object = { factpin: 1 }) {
  let last: Understood | undefined;
  for (const text of texts) {
    const node = tree.nodes.find((each) => each.kind === 'text' && each.text.trim() === text)!.parent!.index;
    const result = understandClick(tree, JSON.stringify(last?.picked.definition ?? start), last?.pick, {
      node,
    });
    if (result instanceof Unresolved) throw new Error(`${text}: ${result.reason}`);
    last = result;
  }
  return last!.picked.definition;
}

/** Each row's values in the order of the alphabet, so that the order of the clicks does not count. */
function rowsOn(tree: Tree, definition: object) {
  const { complete, rows } = read(definition, tree);
  return [
    ...rows.map((row) => Object.values(row).toSorted().join(' ').trim()),
    ...(complete ? [] : ['incomplete']),
  ];
}

describe.each(Object.entries(LAYOUTS))('days as %s', (_name, layout) => {
  test.each([
    ['Bakery', '3 May 2027'],
    ['3 May 2027', 'Bakery'],
    ['1 May 2027', 'Florist'],
  ])('%s, then %s', (...texts) => {
    const definition = clicks(pageOf(layout(DAYS)), texts);
    expect(rowsOn(pageOf(layout(OTHER_DAYS)), definition), JSON.stringify(definition)).toEqual([
      '2027-06-09 Dentist',
      '2027-06-07 Market',
      '2027-06-07 Tailor',
    ]);
  });
});

const price = (name: string) => `£${name.length}.50`;
const ITEMS: Record<string, (names: string[]) => string> = {
  list: (names) =>
    `<ul>${names.map((name) => `<li><a href="/${name}">${name}</a> <span class="cost">${price(name)}</span>`).join('')}</ul>`,
  boxes: (names) =>
    `<div class="body">${names.map((name) => `<div class="line-item"><div class="name">${name}</div><div class="cost">${price(name)}</div></div>`).join('')}</div>`,
  table: (names) =>
    `<table><tr><th>Item<th>Price${names.map((name) => `<tr><td>${name}<td>${price(name)}`).join('')}</table>`,
};

describe.each(Object.entries(ITEMS))('order cards with their items as %s', (_name, items) => {
  const page = (orders: Group[]) =>
    pageOf(
      orders
        .map(
          (
            [number, names],
            at,
          ) => `<div class="order"><div class="head"><div><span>Order</span> <b>${number}</b></div>\
<div><span>Placed</span> <b>${at + 1} May 2027</b></div></div>${items(names)}</div>`,
        )
        .join(''),
    );
  const later = page([
    ['B-71', ['Rug', 'Lamp', 'Vase', 'Jar']],
    ['B-72', ['Hook']],
  ]);
  const expected = [
    '2027-05-01 B-71 Rug',
    '2027-05-01 B-71 Lamp',
    '2027-05-01 B-71 Vase',
    '2027-05-01 B-71 Jar',
    '2027-05-02 B-72 Hook',
  ];
  const several: Group[] = [
    ['A-11', ['Kettle', 'Toaster']],
    ['A-12', ['Mug']],
    ['A-13', ['Pan', 'Pot', 'Whisk']],
  ];
  const single: Group[] = [
    ['A-11', ['Kettle']],
    ['A-12', ['Mug']],
    ['A-13', ['Pan']],
    ['A-14', ['Pot']],
  ];

  test.each([
    ['Kettle', 'A-11', '1 May 2027'],
    ['A-11', 'Kettle', '1 May 2027'],
    ['A-12', '2 May 2027', 'Mug'],
  ])('%s, %s, %s', (...texts) => {
    for (const orders of [several, single]) {
      const definition = clicks(page(orders), texts);
      expect(rowsOn(later, definition), JSON.stringify(definition)).toEqual(expected);
    }
  });

  test('a value is named by its label', () => {
    const { records } = clicks(page(several), ['Kettle', 'A-11', '1 May 2027']);
    expect(records![0]!.fields.slice(1).map(({ id }) => id)).toEqual(['order', 'placed']);
  });

  test('a click adds to the items of a suggestion', () => {
    const start = structuredClone(suggest(page(several))[0]!.definition);
    start.records![0]!.records![0]!.fields.splice(1);
    expect(rowsOn(later, clicks(page(several), ['£6.50'], start))[0]).toBe('2027-05-01 3.50 B-71 Rug');
  });
});

describe('a click on a green value leaves out its row', () => {
  const NAMES = ['Oak', 'Pine', 'Pine XL', 'Elm', 'Ash'];
  const pages = {
    list: (names: string[]) =>
      pageOf(
        `<ul>${names.map((name) => `<li><h3>${name}</h3><span class="cost">${price(name)}</span>`).join('')}</ul>`,
      ),
    table: (names: string[]) => pageOf(ITEMS.table!(names)),
  };
  test.each(Object.entries(pages))('in a %s, also after the rows have moved', (_name, page) => {
    const later = page(['Fir', ...NAMES]);
    expect(rowsOn(later, clicks(page(NAMES), ['Oak', 'Pine']))).toEqual([
      'Fir',
      'Oak',
      'Pine XL',
      'Elm',
      'Ash',
    ]);
    const restored = clicks(page(NAMES), ['Oak', 'Pine', 'Ash', 'Pine', '£3.50']);
    expect(rowsOn(later, restored), JSON.stringify(restored)).toHaveLength(5);
    expect(rowsOn(page(NAMES), clicks(page(NAMES), ['Oak', '£3.50', '£4.50']))).toEqual([
      '3.50 Oak',
      '7.50 Pine XL',
      '3.50 Elm',
      '3.50 Ash',
    ]);
  });
});

describe('Debit and Credit', () => {
  const ENTRIES = [
    ['Rent', '900.00', ''],
    ['Salary', '', '2,100.00'],
    ['Water', '31.20', ''],
    ['Refund', '', '8.00'],
  ];
  test.each([
    `<table><tr><th>Payee<th>Paid out<th>Paid in${ENTRIES.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`,
    `<table><tr><th>Text<th>Soll<th>Haben${ENTRIES.map(([name, out, into]) => `<tr><td>${name}<td>${out && `<b>-</b>`}${out}<td>${into}`).join('')}</table>`,
    `<ul>${ENTRIES.map(([name, out, into]) => `<li><h3>${name}</h3><span class="${out ? 'debit' : 'credit'}">${out}${into}</span>`).join('')}</ul>`,
  ])('are two columns, and then one amount: %#', (html) => {
    const tree = pageOf(html);
    const definition = clicks(tree, ['Rent', '900.00', '2,100.00']);
    expect(definition.records![0]!.fields).toHaveLength(3);
    const { signed } = findOffers(tree, definition);
    expect(rowsOn(tree, signed!.definition)).toEqual([
      '-900.00 Rent',
      '2100.00 Salary',
      '-31.20 Water',
      '8.00 Refund',
    ]);
    expect(findOffers(tree, signed!.definition).signed).toBeUndefined();
  });
});

test.each([[['Oak', '$1.00', '$2.00']], [['$1.00', 'Oak', '$2.00']], [['$1.00', '$2.00', 'Oak', '$5.00']]])(
  'a missed amount widens its column: %j',
  (texts) => {
    const amounts = [
      '<span class="price">$1.00</span>',
      '<p><em class="deal">$2.00</em></p>',
      '<span class="price">$3.00</span>',
      '<span class="price">$4.00</span>',
      '<div><b class="last">$5.00</b></div>',
    ];
    const tree = pageOf(
      `<ul>${amounts.map((amount, at) => `<li class="product"><h3>${['Oak', 'Elm', 'Ash', 'Fir', 'Yew'][at]}</h3>${amount}`).join('')}</ul>`,
    );
    const definition = clicks(tree, texts);
    expect(batchOf(definition, tree).columns).toHaveLength(2);
    expect(rowsOn(tree, definition).slice(0, 3)).toEqual(['1.00 Oak', '2.00 Elm', '3.00 Ash']);
  },
);

test('the end of a reference is no total', () => {
  const table =
    '<table><tr><th>Item<th>Amount<tr><td>Oak<td>100.00<tr><td>Elm<td>20.00<tr><td>Ash<td>3.00</table>';
  const totalUnder = (line: string) => {
    const tree = pageOf(`${table}<p>${line}</p>`);
    return findOffers(tree, clicks(tree, ['Oak', '100.00'])).total?.printed;
  };
  for (const reference of [
    'INV-2026-123',
    'INV-<b>123</b>',
    'ref. 123',
    'RF18 5390 123',
    'card ****123',
    '123/2026',
  ])
    expect(totalUnder(`Payment due, quote ${reference}`), reference).toBeUndefined();
  expect(totalUnder('Total due 123')).toBe('123');
  expect(totalUnder('Invoice total: 123.00')).toBe('123.00');
});

test('a table is titled as the page titles it', () => {
  const nameOf = (html: string) => suggest(pageOf(html))[0]!.definition.records![0]!.name;
  expect(nameOf(`<h2>Open invoices (3)</h2>${ITEMS.table!(['Oak', 'Elm', 'Pine'])}`)).toBe('Open invoices');
  expect(nameOf(ITEMS.table!(['Oak', 'Elm', 'Pine']))).toBe('Activity');
});

test('a summary has the values whose labels are long', () => {
  const pairs = [
    ['Holder', 'Amber Works'],
    ['Estimated annual interest before tax at the current rate', '£12.50'],
    ['Estimated annual interest before tax at the bonus rate', '£14.00'],
    ['Amount available to withdraw today', '£300.00'],
  ];
  for (const html of [
    `<dl>${pairs.map(([label, value]) => `<dt>${label}<dd>${value}`).join('')}</dl>`,
    `<table>${pairs.map(([label, value]) => `<tr><th>${label}<td>${value}`).join('')}</table>`,
  ]) {
    const tree = pageOf(html);
    expect(rowsOn(tree, suggest(tree)[0]!.definition)).toEqual(['12.50 14.00 300.00 Activity Amber Works']);
  }
});

test.each([
  (number: string) => `<p>Order <b>${number}</b></p>`,
  (number: string) => `<p><span>Order</span><span>${number}</span></p>`,
  (number: string) => `<small>Order</small> <b>${number}</b>`,
  (number: string) => `<p>Order ${number}</p>`,
])('a value labelled Order is named so: %#', (draw) => {
  const tree = pageOf(
    ['A-11', 'A-12', 'A-15', 'A-19']
      .map(
        (number, at) => `<div class="card"><h3>${['Oak', 'Elm', 'Ash', 'Fir'][at]}</h3>${draw(number)}</div>`,
      )
      .join(''),
  );
  const { records } = clicks(tree, ['Oak', draw('').includes('Order </p>') ? 'Order A-11' : 'A-11']);
  expect(records![0]!.fields[1]!.id).toBe('order');
});

describe.each([
  ['input', (on: boolean) => `<input type="checkbox" ${on ? 'checked' : ''}>`, 'true false true false'],
  [
    '.knob',
    (on: boolean) =>
      `<label><input type="checkbox" hidden ${on ? 'checked' : ''}><span class="knob"></span></label>`,
    'true false true false',
  ],
  [
    'img',
    (on: boolean) => `<img src="/icon-${on}.svg" alt="${on ? 'True' : 'False'}">`,
    'true false true false',
  ],
  [
    'path',
    (on: boolean) => `<svg class="${on ? 'tick' : 'cross'}"><title>${on ? 'Yes' : 'No'}</title><path/></svg>`,
    'true false true false',
  ],
  [
    'i',
    (on: boolean) => `<i class="${on ? 'tick' : 'clock'}" title="${on ? 'Paid' : 'Pending'}"></i>`,
    'Paid Pending Paid Pending',
  ],
])('a click on a wordless %s', (css, draw, values) => {
  const NAMES = ['Oak', 'Elm', 'Ash', 'Fir'];
  test.each([
    `<table><tr><th>Item<th>Price<th>Paid${NAMES.map((name, at) => `<tr><td>${name}<td>£${at}.50<td>${draw(at % 2 === 0)}`).join('')}</table>`,
    `<ul>${NAMES.map((name, at) => `<li><h3>${name}</h3><b>£${at}.50</b>${draw(at % 2 === 0)}`).join('')}</ul>`,
  ])('reads what each one says, as the first column or a later one: %#', (html) => {
    const tree = pageOf(html);
    for (const definition of [undefined, clicks(tree, ['Oak'])]) {
      const picked = pick(tree, { definition, examples: positionsOf(tree, css).slice(0, 1) }) as Picked;
      const { complete, rows } = read(picked.definition, tree);
      expect([complete, rows.map((row) => row[picked.field.id]).join(' ')]).toEqual([true, values]);
    }
  });
});
