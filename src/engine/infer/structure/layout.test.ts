import { expect, test } from 'vitest';
import { readXml } from '../../documents/xml.ts';
import { Rig } from '../../job/testing.ts';
import { buildTree, type Tree } from '../../tree/tree.ts';
import { suggest } from '../suggest.ts';
import { read } from '../testing.ts';
import { DAYS, LAYOUTS, OTHER_DAYS, pageOf, type Group } from './testing.ts';

/** What the suggestion for one page reads on another, as each row's values. */
function valuesOf(first: Tree, later = first) {
  const { definition } = suggest(first)[0]!;
  const { complete, rows } = read(definition, later);
  expect(complete, JSON.stringify(definition)).toBe(true);
  return rows.map((row) => Object.values(row));
}
const withFirstTwo = (rows: string[][]) => rows.map((row) => row.slice(0, 2));
const isoOf = (day: string) => new Date(`${day} UTC`).toISOString().slice(0, 10);
const flat = (groups: Group[], written = (name: string) => name) =>
  groups.flatMap(([name, rows]) => rows.map((payee) => [written(name), payee]));

const STATES: Group[] = [
  ['Pending', ['Bakery']],
  ['Posted', ['Ferry', 'Cinema', 'Florist', 'Garage', 'Library']],
];

test.each(Object.entries(LAYOUTS))('%s: each row has its day or its section', (_name, draw) => {
  for (const groups of [DAYS, OTHER_DAYS])
    expect(withFirstTwo(valuesOf(pageOf(draw(DAYS)), pageOf(draw(groups))))).toEqual(flat(groups, isoOf));
  expect(withFirstTwo(valuesOf(pageOf(draw(STATES))))).toEqual(flat(STATES));
});

test.each(Object.entries(LAYOUTS))('%s: a first page of one day serves for later ones', (_name, draw) => {
  const first = pageOf(draw([['3 May 2027', STATES[1]![1]]]));
  expect(withFirstTwo(valuesOf(first, pageOf(draw(OTHER_DAYS))))).toEqual(flat(OTHER_DAYS, isoOf));
});

const table = (rows: string) => pageOf(`<table><tr><th>Date<th>Payee<th>Amount${rows}</table>`);
const line = (date: string, payee: string) => `<tr><td>${date}<td>${payee}<td>$${payee.length}.00`;

test.each([
  [
    'in the first of its rows',
    (day: string, rows: string[]) => rows.map((payee, at) => line(at ? '' : day, payee)).join(''),
  ],
  [
    'in a row of ordinary cells',
    (day: string, rows: string[]) =>
      `<tr class="day"><td>${day}<td><td>${rows.map((payee) => line('', payee)).join('')}`,
  ],
])('a day that is printed once, %s', (_name, draw) => {
  const page = (groups: Group[]) => table(groups.map(([day, rows]) => draw(day, rows)).join(''));
  const rows = valuesOf(page(DAYS), page(OTHER_DAYS)).map((row) => row.filter(Boolean));
  expect(withFirstTwo(rows)).toEqual(flat(OTHER_DAYS, isoOf));
});

test('a date that is only missing from some rows is not filled down', () => {
  const dates = ['3 May 2027', '3 May 2027', '', '1 May 2027'];
  const rows = valuesOf(table(dates.map((date, at) => line(date, STATES[1]![1][at]!)).join('')));
  expect(rows[2]!.slice(0, 2)).toEqual(['', 'Florist']);
});

test('the note below a heading belongs to its rows too', () => {
  const order = ([day, names]: Group, at: number) =>
    `<h2>Order PO-${at + 41}</h2><p class="placed">${day}</p>${ITEMS.table(names)}`;
  expect(valuesOf(pageOf(DAYS.map(order).join('')))[3]).toEqual([
    'Order PO-42',
    '2027-05-02',
    'Florist',
    '7.20',
  ]);
});

const ORDERS: Group[] = [
  ['PO-101', ['Pencil', 'Ink bottle']],
  ['PO-115', ['Writing pad']],
  ['PO-120', []],
  ['PO-134', ['Clip', 'Stapler', 'Envelopes']],
  ['PO-160', ['Ruler']],
];
const ITEMS = {
  list: (names: string[]) =>
    `<ul>${names.map((name) => `<li><span class="name">${name}</span> <span class="price">$${name.length}.20</span>`).join('')}</ul>`,
  table: (names: string[]) =>
    names.length
      ? `<table><tr><th>Item<th>Price${names.map((name) => `<tr><td>${name}<td>$${name.length}.20`).join('')}</table>`
      : '',
};

test.each(Object.entries(ITEMS))('order cards with a %s give a row for each item', (_name, draw) => {
  const cards = (orders: Group[]) =>
    pageOf(
      orders
        .map(
          ([number, names], at) =>
            `<div class="order"><h2>Order <b>${number}</b></h2><p>Placed on <span>${at + 3} May 2027</span></p>${draw(names)}</div>`,
        )
        .join(''),
    );
  const { rows } = read(suggest(cards(ORDERS))[0]!.definition, cards(ORDERS));
  expect(rows).toHaveLength(8);
  expect(rows[1]).toMatchObject({ order: 'PO-101' });
  expect(rows.slice(1, 5).map((row) => Object.values(row))).toEqual([
    ['PO-101', '2027-05-03', 'Ink bottle', '10.20'],
    ['PO-115', '2027-05-04', 'Writing pad', '11.20'],
    ['PO-120', '2027-05-05', '', ''],
    ['PO-134', '2027-05-06', 'Clip', '4.20'],
  ]);
  expect(valuesOf(cards(ORDERS), cards([['PO-700', ['Glue', 'Tape']]]))).toEqual([
    ['PO-700', '2027-05-03', 'Glue', '4.20'],
    ['PO-700', '2027-05-03', 'Tape', '4.20'],
  ]);
});

test('the lines of an XML order have its values', () => {
  const order = ([number, names]: Group) =>
    `<order no="${number}"><buyer>Acme</buyer><city>Ulm</city><lines>${names.map((name) => `<line><name>${name}</name><qty>2</qty></line>`).join('')}</lines></order>`;
  const tree = buildTree(
    readXml(`<orders>${ORDERS.slice(0, 2).map(order).join('')}</orders>`, 'file:///a.xml'),
  );
  expect(valuesOf(tree).map(String)).toEqual([
    'PO-101,Acme,Ulm,Pencil,2',
    'PO-101,Acme,Ulm,Ink bottle,2',
    'PO-115,Acme,Ulm,Writing pad,2',
  ]);
});

const NAMES = ['Bakery', 'Ferry', 'Cinema', 'Florist', 'Garage', 'Library', 'Dentist'];

test.each([
  ['striped', (at: number) => (at % 2 ? 'lineB' : 'lineA')],
  ['paid, open and late', (at: number) => ['paid', 'due', 'late'][at % 3]],
  ['featured', (at: number) => (at === 3 ? 'top-pick' : 'hit')],
  ['marked first', (at: number) => (at ? 'hit' : 'unseen')],
])('%s rows are one list', (_name, classOf) => {
  const rows = NAMES.map(
    (name, at) =>
      `<div class="${classOf(at)}"><span class="payee">${name}</span> <span class="sum">$${at}.10</span></div>`,
  );
  expect(valuesOf(pageOf(`<div>${rows.join('')}</div>`)).map(([name]) => name)).toEqual(NAMES);
});

test('a featured row of another tag is a row too', () => {
  const row = (name: string, at: number) => {
    const [box, title] = at === 2 ? ['article', 'h2'] : ['div', 'h3'];
    return `<${box} class="${box}-box"><${title}><a href="/p/${at}">${name}</a></${title}><span class="price">$${at}.10</span></${box}>`;
  };
  expect(withFirstTwo(valuesOf(pageOf(`<div>${NAMES.map(row).join('')}</div>`)))).toEqual(
    NAMES.map((name, at) => [name, `${at}.10`]),
  );
});

test('a cell gives a column for each line and label, and none for its actions', () => {
  const row = (name: string, at: number) =>
    `<tr><th><a href="/b/${at}">${name}</a><div class="row-actions"><a href="/e/${at}">Edit</a> | <a href="/t/${at}">Move to the bin</a></div>
     <td>${name} Street<br>Town ${'ABCDEFG'[at]}<br><b>Floor:</b> ${at + 1}<td>Open<td><td>${at === 4 ? 'Late' : ''}`;
  const tree = pageOf(
    `<table><tr><th>Name<th>Street / Town<th>State<th>Refund<th>Note${NAMES.map(row).join('')}</table>`,
  );
  const { definition } = suggest(tree)[0]!;
  expect(definition.records![0]!.name).toBe('Activity');
  expect(read(definition, tree).rows[4]).toEqual({
    Name: 'Garage',
    'Name link': 'https://site.example/b/4',
    Street: 'Garage Street',
    Town: 'Town E',
    Floor: '5',
    State: 'Open',
    Refund: '',
    Note: 'Late',
  });
});

test('a list keeps values that are equal or rare on this page', () => {
  const row = (name: string, at: number) =>
    `<li><b class="payee">${name}</b> <span class="status">Paid</span> <span class="price">$${at}.10</span> <span class="total">$${at}.10</span>${at === 2 ? '<i class="note">Disputed</i>' : ''} <a href="/v/${at}">Details</a>`;
  const tree = pageOf(`<ul>${NAMES.map(row).join('')}</ul>`);
  expect(valuesOf(tree)[2]).toEqual([
    'Cinema',
    'Paid',
    '2.10',
    '2.10',
    'Disputed',
    'https://site.example/v/2',
  ]);
});

test.each(['a table each', 'sections'])(
  '%s: a section that a definition leaves out is named',
  async (layout) => {
    const html = LAYOUTS[layout]!(STATES).replaceAll('<b>', '<h2>').replaceAll('</b>', '</h2>');
    const issuesOf = async (where: string) => {
      const record = html.includes('<table')
        ? { table: `table${where}` }
        : { selector: `section${where} li` };
      const run = await new Rig(
        { factpin: 1, records: [{ name: 'entry', ...record, fields: [{ id: 'all' }] }] },
        { '/1': html },
      ).run();
      return run.verdict.issues.map(({ code, message }) => `${code} ${message}`);
    };
    expect(await issuesOf(':last-of-type')).toEqual([expect.stringMatching(/^unread_section .*"Pending"/)]);
    expect(await issuesOf('')).toEqual([]);
  },
);
