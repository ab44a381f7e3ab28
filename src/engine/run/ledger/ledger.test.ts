import { describe, expect, test } from 'vitest';
import { readHtml } from '../../documents/html/read.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import { runOf } from '../../formats/testing.ts';
import { table } from '../../tables/testing.ts';
import { buildTree } from '../../tree/tree.ts';
import type { Run } from '../run.ts';
import { judgeLedger } from './judge.ts';
import { afterRows, type Ledger } from './ledger.ts';

function runOn(header: string, rows: string[], around = '') {
  const names = header.split('|');
  const fields = names.map((id, at) => ({
    id,
    column: id,
    ...(at > 0 && id !== 'Kind' && { type: 'number' }),
  }));
  const page = around + table(names.map((name) => `#${name}`).join('|'), ...rows);
  return runOf({ factpin: 1, locale: 'en', records: [{ name: 'row', table: 'table', fields }] }, page);
}

function balanceFindings(...given: Parameters<typeof runOn>) {
  const { verdict } = runOn(...given);
  return [...verdict.issues, ...verdict.doubts, ...verdict.checks].filter(({ code }) =>
    code.includes('balance'),
  );
}
const codes = (...given: Parameters<typeof balanceFindings>) =>
  balanceFindings(...given).map(({ code }) => code);

const amountsOf = ({ batches }: Pick<Run, 'batches'>, id = 'Amount') =>
  batches
    .flatMap(({ facts }) => facts)
    .filter(({ field }) => field === id)
    .map(({ value }) => value);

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
  ['a lost minus sign', ROWS.with(3, 'Rent|80.00|69.70'), /row 4 \("Rent"\)/],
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
});

test('an altered first amount is named by the opening balance', () => {
  const rows = ROWS.with(0, 'Tea|-0.70|99.90');
  expect(balanceFindings(HEADER, rows, ENDS)[0]!.message).toMatch(/row 1 \("Tea"\)/);
  expect(balanceFindings(HEADER, rows.toReversed(), ENDS)[0]!.message).toMatch(/row 6 \("Tea"\)/);
});

test('balances are found under their labels, in a box', () => {
  const box =
    '<div><table><tr><th>Opening balance<th>Fees<th>Closing balance<tr><td>100.00<td>1.00<td>66.70</table></div>';
  const fields = [{ id: 'Amount', column: 'Amount', type: 'number' }];
  const { verdict } = runOf(
    { factpin: 1, locale: 'en', records: [{ name: 'row', table: 'body > table', fields }] },
    box + table('#Payee|#Amount|#Balance', ...ROWS),
  );
  expect(verdict.checks.map(({ code }) => code)).toContain('balances_agree');
});

test.each([
  ['Balance brought forward', 'Balance carried forward'],
  ['Kontostand am 28.02.2027, Auszug Nr. 2', 'Kontostand am 31.03.2027 um 20:02 Uhr'],
  ['SOLDE CRÉDITEUR AU 28/02/2027', 'SOLDE CRÉDITEUR AU 31/03/2027'],
])('"%s" is no row, and checks the rows', (above, below) => {
  const fields = [{ id: 'Amount', column: 'Amount', type: 'number' }];
  const read = (fee: string) =>
    runOf(
      { factpin: 1, locale: 'en', records: [{ name: 'row', table: 'table', fields }] },
      table(
        '#Date|#Text|#Amount',
        `|${above}|500.00`,
        '2027-03-01|Pay|50.00',
        `2027-03-02|Fee|${fee}`,
        `|${below}|548.00`,
      ),
    );
  expect(amountsOf(read('-2.00'))).toEqual(['50.00', '-2.00']);
  expect(read('-2.00').verdict.checks.at(-1)!.code).toBe('balances_agree');
  expect(read('-3.00').verdict.doubts).toMatchObject([{ code: 'balance_break' }]);
});

describe('amounts that are printed without a sign', () => {
  const UNSIGNED = ROWS.map((row) => row.replace('-', ''));
  const SIGNED = ROWS.map((row) => row.split('|')[1]);
  const KINDS = ROWS.map((row) =>
    row.replace(/\|(-?)(.*)\|.*/, (_, minus, amount) => `|${minus ? 'Withdrawals' : 'Deposits'}|${amount}`),
  );

  test.each([
    ['a running balance', HEADER, UNSIGNED],
    ['a balance now and then', HEADER, UNSIGNED.with(1, 'Mug|0.20|').with(3, 'Rent|80.00|')],
    ['their sections and the closing balance', 'Payee|Kind|Amount', KINDS],
  ])('get it from %s', (_, header, rows) => {
    const run = runOn(header, rows, ENDS);
    expect(amountsOf(run)).toEqual(SIGNED);
    expect(run.verdict.result).toBe('complete');
    expect(run.batches[0]!.facts.find(({ value }) => value === '-80.00')).toMatchObject({
      rawInput: '80.00',
      operations: ['sign_from_balance'],
    });
    expect(amountsOf(runOn(header, rows.toReversed(), ENDS))).toEqual(SIGNED.toReversed());
  });

  test('get it from the closing balance alone, where only one choice fits and luck is unlikely', () => {
    const ends = '<p>Opening balance 100.00</p><p>Closing balance 1,093.02</p>';
    const rows = ['Tea|41.17', 'Pay|1900.00', 'Rent|853.50', 'Bus|12.31'];
    expect(amountsOf(runOn('Payee|Amount', rows, ends))).toEqual(['-41.17', '1900.00', '-853.50', '-12.31']);
    const round = ['Tea|10.00', 'Pay|20.00', 'Rent|40.00', 'Bus|80.00'];
    const lucky = '<p>Opening balance 100.00</p><p>Closing balance 110.00</p>';
    expect(amountsOf(runOn('Payee|Amount', round, lucky))).toEqual(['10.00', '20.00', '40.00', '80.00']);
  });

  test('name the row that no balance stands before', () => {
    const run = runOn(HEADER, UNSIGNED);
    expect(amountsOf(run)).toEqual(SIGNED.with(0, '0.10'));
    expect(run.verdict.doubts).toMatchObject([
      { code: 'sign_unknown', message: expect.stringContaining('row 1 ("Tea")') },
    ]);
  });

  test.each([
    ['oldest first', UNSIGNED, SIGNED.with(0, '0.10'), 'row 1 ("Tea")'],
    [
      'newest first',
      UNSIGNED.toReversed(),
      SIGNED.with(0, '0.10').toReversed(),
      'row 4 ("Pay"), row 6 ("Tea")',
    ],
  ])('get it over several pages, %s', (_, rows, signed, unknown) => {
    let ledger: Ledger | undefined;
    const fields = ['Payee', 'Amount', 'Balance'].map((id, at) => ({
      id,
      column: id,
      ...(at > 0 && { type: 'number' }),
    }));
    const definition = compileDefinition({
      factpin: 1,
      locale: 'en',
      records: [{ name: 'row', table: 'table', fields }],
    });
    const batches = [rows.slice(0, 4), rows.slice(4)].map((part) => {
      const tree = buildTree(readHtml(table('#Payee|#Amount|#Balance', ...part), 'https://bank.example/'));
      const after = afterRows(ledger, extract(definition, tree, TRIAL), {});
      ledger = JSON.parse(JSON.stringify(after.ledger)) as Ledger;
      return after.batch;
    });
    expect(amountsOf({ batches })).toEqual(signed);
    expect(judgeLedger(ledger, '')).toMatchObject({
      issues: [],
      doubts: [{ code: 'sign_unknown', message: expect.stringContaining(unknown) }],
    });
  });

  test('still break at an altered amount', () => {
    expect(balanceFindings(HEADER, UNSIGNED.with(3, 'Rent|80.50|69.70'), ENDS)).toMatchObject([
      { code: 'balance_break', message: expect.stringContaining('row 4') },
    ]);
    expect(codes('Payee|Kind|Amount', KINDS.with(3, 'Rent|Withdrawals|80.50'), ENDS)).toEqual([
      'balance_break',
    ]);
  });

  test('stay as they are in a column that only ever lowers the balance', () => {
    const run = runOn('Month|Principal|Balance', ['May|10.00|90.00', 'June|11.00|79.00', 'July|12.00|67.00']);
    expect(amountsOf(run, 'Principal')).toEqual(['10.00', '11.00', '12.00']);
    expect(run.verdict.result).toBe('complete');
  });
});
