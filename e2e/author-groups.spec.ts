// By pointing alone: values that stand above their rows, and two columns as one signed amount.
import { capture } from '../scripts/demo.ts';
import {
  button,
  expect,
  expectAccessible,
  headers,
  lampList,
  pick,
  savedDefinitions,
  shownRows,
  startPicking,
  test,
  verdict,
} from './author.ts';

const STYLE = `<style>body { font: 15px sans-serif; margin: 24px } td, th { padding: 4px 16px; text-align: left }
  .order { border: 1px solid #ccc; margin-bottom: 12px; padding: 8px } .head { display: flex; gap: 32px }
  .day { background: #eee }</style>`;
const HEAD = '<html lang="en"><meta charset="utf-8"><title>Shop</title>';

const orders = (all: [number: string, day: string, ...items: string[]][]) =>
  `${STYLE}<h1>Your orders</h1>${all
    .map(
      ([
        number,
        day,
        ...items
      ]) => `<div class="order"><div class="head"><div><small>Order</small> <b>${number}</b></div>
        <div><small>Placed</small> <b>${day}</b></div></div>
        <ul>${items.map((item) => `<li><a href="/stage/${item}">${item}</a> <span class="price">£${item.length}.50</span>`).join('')}</ul></div>`,
    )
    .join('')}`;

for (const clicks of [
  ['Kettle', 'A-11', '3 May 2027'],
  ['A-11', '3 May 2027', 'Kettle'],
])
  test(`order cards give a row an item: ${clicks.join(', ')}`, async ({ page, panelOn, stage }) => {
    const panel = await panelOn(
      orders([
        ['A-11', '3 May 2027', 'Kettle', 'Toaster'],
        ['A-12', '2 May 2027', 'Mug'],
        ['A-13', '1 May 2027', 'Pan', 'Pot', 'Whisk'],
      ]),
    );
    await startPicking(panel);
    for (const [at, text] of clicks.entries()) {
      await pick(page, page.getByText(text, { exact: true }));
      await expect(headers(panel)).toHaveCount(at + 1);
    }
    const rows = async () => (await shownRows(panel)).map((row) => row.toSorted().join(' '));
    await expect
      .poll(rows)
      .toEqual([
        '2027-05-03 A-11 Kettle',
        '2027-05-03 A-11 Toaster',
        '2027-05-02 A-12 Mug',
        '2027-05-01 A-13 Pan',
        '2027-05-01 A-13 Pot',
        '2027-05-01 A-13 Whisk',
      ]);
    await button(panel, 'Done').click();
    await button(panel, 'Save').click();

    await stage.open(
      HEAD +
        orders([
          ['B-71', '9 June 2027', 'Rug'],
          ['B-72', '7 June 2027', 'Lamp', 'Vase', 'Jar'],
        ]),
    );
    await capture(panel);
    await expect(verdict(panel)).toHaveText(/^Complete 4 rows/);
    expect(await rows()).toEqual([
      '2027-06-09 B-71 Rug',
      '2027-06-07 B-72 Lamp',
      '2027-06-07 B-72 Vase',
      '2027-06-07 B-72 Jar',
    ]);
  });

const statement = (days: Record<string, string[]>) =>
  `${STYLE}<h1>Current account</h1><table><thead><tr><th>Payee<th>Debit<th>Credit</thead>${Object.entries(
    days,
  )
    .map(
      ([day, entries]) =>
        `<tr class="day"><th colspan=3>${day}${entries.map((entry) => `<tr><td>${entry.replaceAll('|', '<td>')}`).join('')}`,
    )
    .join('')}</table>`;

test('a bank table gives each transaction its date and one signed amount', async ({
  page,
  panelOn,
  stage,
}) => {
  const panel = await panelOn(
    statement({
      '14 March 2027': ['Grocer|42.10|', 'Salary||2,450.00'],
      '13 March 2027': ['Petrol|61.35|'],
      '11 March 2027': ['Rent|950.00|', 'Refund||18.49'],
    }),
  );
  await startPicking(panel);
  await pick(page, page.getByText('Grocer'), panel, 'Added “Payee”: 5 values');
  await pick(page, page.getByText('14 March 2027'), panel, 'Added “date”: 3 values');
  await pick(page, page.getByText('42.10'), panel, 'Added “Debit”: 3 values');
  await pick(page, page.getByText('2,450.00'), panel, 'Added “Credit”: 2 values');
  await button(panel, 'Done').click();
  await expect(button(panel, 'Make one amount')).toBeVisible();
  await button(panel, 'Make one amount').click();
  await expect(headers(panel)).toHaveText(['Payee', 'date', 'Amount']);
  const rows = async () =>
    (await shownRows(panel)).map((row) => row.join(' ').replace(',', '').replace('−', '-'));
  const amounts = async () => (await rows()).map((row) => row.split(' ').at(-1));
  await expect.poll(amounts).toEqual(['-42.10', '2450.00', '-61.35', '-950.00', '18.49']);

  await panel.getByRole('button', { name: /^Amount/, expanded: false }).click();
  await expect(panel.getByText('Credit is positive, and Debit negative.')).toBeVisible();
  await expectAccessible(panel, 'a signed amount');
  await button(panel, 'Swap signs').click();
  await expect(panel.getByText('Debit is positive, and Credit negative.')).toBeVisible();
  await button(panel, 'Swap signs').click();
  await button(panel, 'Save').click();
  await expect
    .poll(async () => (await savedDefinitions(panel))[0]?.records[0].fields[2])
    .toMatchObject({ column: 'Credit', minus: { column: 'Debit' } });

  await stage.open(
    HEAD +
      statement({
        '2 April 2027': ['Interest||1.12'],
        '1 April 2027': ['Water|31.20|', 'Ferry|6.45|', 'Gift||20.00'],
      }),
  );
  await capture(panel);
  await expect(verdict(panel)).toHaveText(/^Complete 4 rows/);
  expect(await rows()).toEqual([
    'Interest 2027-04-02 1.12',
    'Water 2027-04-01 -31.20',
    'Ferry 2027-04-01 -6.45',
    'Gift 2027-04-01 20.00',
  ]);
});

test('a green value leaves out its row, and a checkbox is a column', async ({ page, panelOn }) => {
  const row = (name: string, at: number) =>
    `<tr><td>${name}<td>£${at}.50<td><input type="checkbox" ${at % 2 ? 'checked' : ''}>`;
  const panel = await panelOn(
    `${STYLE}<table><tr><th>Item<th>Price<th>Paid${['Oak', 'Elm', 'Ash', 'Fir'].map(row).join('')}</table>`,
  );
  await startPicking(panel);
  await pick(page, page.getByText('Oak'), panel, 'Added “Item”: 4 values');
  await pick(page, page.getByText('Ash'), panel, 'Narrowed “Item”: 3 values');
  await pick(page, page.getByRole('checkbox').first(), panel, 'Added “Paid”: 3 values');
  await expect(page.getByRole('checkbox').first()).not.toBeChecked();
  await expect
    .poll(() => shownRows(panel))
    .toEqual([
      ['Oak', expect.stringMatching(/no|false/i)],
      ['Elm', expect.stringMatching(/yes|true/i)],
      ['Fir', expect.stringMatching(/yes|true/i)],
    ]);
});

test('the click that brought the rows outlasts a visit to the library', async ({ page, panelOn }) => {
  const panel = await panelOn(
    `<button onclick="list.hidden = false">Show lamps</button><div id="list" hidden>${lampList()}</div>`,
  );
  await expect(panel.getByText('No list here yet')).toBeVisible();
  await page.getByText('Show lamps').click();
  await panel.getByRole('button', { name: 'Repeat next time' }).click();
  const step = panel.getByText('Next time, first: Click “Show lamps”');
  await expect(step).toBeVisible();
  await panel.getByText('Library', { exact: true }).click();
  await expect(step).toHaveCount(0);
  await panel.getByText('This page', { exact: true }).click();
  await expect(step).toBeVisible();
});

test("a style sheet's raised cents and struck prices are read as they look", async ({ panelOn }) => {
  const prices = [
    '<span class="price">$12<span class="a">99</span></span>',
    '<span class="price b">$32<span class="a">00</span></span> <b>$22.50</b>',
    '<span class="price">$7<span class="a">05</span></span>',
    '<span class="price">$8<span class="a">10</span></span>',
  ];
  const panel =
    await panelOn(`<style>.a { vertical-align: super } .b { text-decoration: line-through }</style>
    <ul>${prices.map((price, at) => `<li class="product"><h2>${['Oak', 'Elm', 'Ash', 'Fir'][at]}</h2><p>${price}</p>`).join('')}</ul>`);
  await expect
    .poll(async () => (await shownRows(panel)).map((row) => /[\d.]+/.exec(row[1]!)?.[0]))
    .toEqual(['12.99', '22.50', '7.05', '8.10']);
});
