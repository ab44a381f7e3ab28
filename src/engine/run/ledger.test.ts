import { expect, test } from 'vitest';
import { runOf } from '../formats/testing.ts';
import { table } from '../tables/testing.ts';

function balanceFindings(header: string, rows: string[], around = '') {
  const names = header.split('|');
  const fields = names.map((id, at) => ({ id, column: id, ...(at > 0 && { type: 'number' }) }));
  const page = around + table(names.map((name) => `#${name}`).join('|'), ...rows);
  const { verdict } = runOf(
    { factpin: 1, locale: 'en', records: [{ name: 'row', table: 'table', fields }] },
    page,
  );
  return [...verdict.issues, ...verdict.doubts, ...verdict.checks].filter(({ code }) =>
    code.includes('balance'),
  );
}
const codes = (...given: Parameters<typeof balanceFindings>) =>
  balanceFindings(...given).map(({ code }) => code);

const HEADER = 'Payee|Amount|Balance';
const ROWS = [
  'Tea|-0.10|99.90',
  'Mug|-0.20|99.70',
  'Pay|50.00|149.70',
  'Rent|-80.00|69.70',
  'Fee|-1.00|68.70',
  'Bus|-2.00|66.70',
];
const ENDS = '<p>Opening balance on 01.03.2027: $100.00</p><dl><dt>Closing balance<dd>66.70</dl>';

test.each([
  ['oldest first', HEADER, ROWS],
  ['newest first', HEADER, ROWS.toReversed()],
  ['without signs', HEADER, ROWS.map((row) => row.replace('-', ''))],
  ['with a balance now and then', HEADER, ROWS.with(1, 'Mug|-0.20|').with(3, 'Rent|-80.00|')],
  [
    'in two columns',
    'Payee|Out|In|Balance',
    ROWS.map((row) => (row.includes('-') ? row.replace(/-([^|]*)/, '$1|') : row.replace('|', '||'))),
  ],
])('a running balance confirms rows %s', (_, header, rows) =>
  expect(codes(header, rows)).toEqual(['running_balance_agrees']),
);

test.each([
  ['an altered amount', ROWS.with(3, 'Rent|-80.01|69.70'), /row 4 \("Rent"\)/],
  ['an altered amount, newest first', ROWS.with(3, 'Rent|-80.01|69.70').toReversed(), /row 3 \("Rent"\)/],
  ['a missing row', ROWS.toSpliced(2, 1), /row 3 \("Rent"\)/],
])('%s is named', (_, rows, message) =>
  expect(balanceFindings(HEADER, rows)).toMatchObject([
    { code: 'balance_break', message: expect.stringMatching(message) },
  ]),
);

test.each([
  [
    'invoices with what is still owed',
    ['Ann|10.00|0.00', 'Bob|20.00|20.00', 'Cid|30.00|0.00', 'Dee|40.00|15.00', 'Eve|5.00|5.00'],
  ],
  ['a statement sorted by payee', ROWS.toSorted()],
])('%s raise no alarm', (_, rows) => expect(codes(HEADER, rows)).toEqual([]));

test('another account starts anew', () => {
  const other = table('#Payee|#Amount|#Balance', 'Tax|-5.00|500.00', 'Gas|-7.00|493.00');
  expect(codes(HEADER, ROWS, other)).toEqual(['running_balance_agrees']);
});

test('the opening and closing balances check rows that have none', () => {
  const rows = ROWS.map((row) => row.replace(/\|[^|]*$/, ''));
  expect(codes('Payee|Amount', rows, ENDS)).toEqual(['balances_agree']);
  expect(codes('Payee|Amount', rows.slice(1), ENDS)).toEqual(['balance_break']);
  expect(
    codes(
      'Payee|Amount',
      rows.map((row) => row.replace('-', '')),
      ENDS,
    ),
  ).toEqual([]);
});
