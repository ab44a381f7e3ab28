import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Column, gridAt, type Mark, rowsAt } from '../../../../../fixtures/pdf.ts';
import { named, pdfTree, sketch } from '../testing.ts';
import { attributeOf, type Tree } from '../../../tree/tree.ts';
import { exported } from '../../../tables/testing.ts';
import { rowsOf, runOf } from '../../../formats/testing.ts';
import { suggest } from '../../../infer/suggest.ts';
import { layOut } from '../../../tables/grid.ts';
import { structureOf } from '../../../tables/header.ts';

const right = (x: number): Column => ({ x, align: 'right' });
const COLUMNS = [{ x: 50 }, { x: 125 }, right(400), right(470), right(545)];
const HEADER = ['Date', 'Description', 'Debit', 'Credit', 'Balance'];
const ROWS = [
  ['02/03/2026', 'Card payment\nHARBOUR FUELS 4471', '54.20', '', '945.80'],
  ['03/03/2026', 'Salary', '', '2,100.00', '3,045.80'],
  ['', 'Standing order\nRent for March\n0099812', '800.00', '', '2,245.80'],
  ['09/03/2026', 'Total', '61.10', '', '2,184.70'],
  ['11/03/2026', 'Direct debit\nWater rates', '30.00', '', '2,154.70'],
];
const flat = (rows: string[][]) => rows.map((row) => row.join('|').replaceAll('\n', ' '));
const HEAD = `# ${HEADER.join('|')}`;
const header = (y: number) => rowsAt(y, COLUMNS, [HEADER], { font: 'bold' });
const idsOf = (tree: Tree) => named(tree, 'table').map((table) => attributeOf(table, 'data-table'));
const letterhead: Mark[] = [
  { text: 'Example Bank', x: 50, y: 40, size: 16, font: 'bold' },
  ...rowsAt(
    62,
    [{ x: 50 }, right(545)],
    [
      ['1 Quay Street', 'Account 12345678'],
      ['Port Town', 'Statement for March'],
    ],
    { gap: 0 },
  ),
];
const footer = (page: number) => rowsAt(810, [{ x: 50 }, right(545)], [['Example Bank', `Page ${page}`]]);

describe('a statement', () => {
  test.each([0, 4, 12])(
    'keeps sparse amounts and wrapped descriptions in their rows, %d points apart',
    async (gap) => {
      const tree = await pdfTree([
        ...letterhead,
        ...header(100),
        ...rowsAt(118, COLUMNS, ROWS, { gap }),
        ...footer(1),
      ]);
      expect(sketch(tree)).toEqual([[HEAD, ...flat(ROWS)]]);
    },
  );

  test('may print the amounts on the last line of the description', async () => {
    const rows = [
      ['2 Mar', 'Card payment\nHarbour Fuels', '\n54.20', '', '\n945.80'],
      ['3 Mar', 'Transfer\nSalary', '', '\n2,100.00', '\n3,045.80'],
      ['4 Mar', 'Fee', '2.00', '', '3,043.80'],
      ['5 Mar', 'Direct debit\nWater rates\nSecond half', '\n\n30.00', '', '\n\n3,013.80'],
    ];
    const tree = await pdfTree([...header(100), ...rowsAt(118, COLUMNS, rows, { gap: 0 })]);
    expect(sketch(tree)).toEqual([[HEAD, ...flat(rows.map((row) => row.map((cell) => cell.trim())))]]);
  });

  test.each<[string, Mark[]]>([
    ['its columns ruled', gridAt([45, 120, 340, 405, 475, 550], [88, 105, 400])],
    ['a shaded header', [{ shade: [45, 88, 550, 105] }]],
    ['a boxed header', gridAt([45, 120, 340, 405, 475, 550], [88, 105])],
    ['stripes', [{ shade: [45, 135, 550, 151] }, { shade: [45, 191, 550, 207] }]],
    ['a rule under each row', [105, 135, 151, 191, 207, 235].map((y) => ({ line: [45, y, 550, y] }))],
    ['a frame', gridAt([45, 550], [88, 105, 240])],
    ['a level watermark', [{ text: 'DUPLICATE', x: 280, y: 175, size: 50 }]],
    ['a watermark', [{ disc: [200, 110, 400, 230] }, { text: 'COPY', x: 200, y: 230, size: 60, angle: 40 }]],
  ])('reads the same with %s', async (_, marks) => {
    const tree = await pdfTree([...marks, ...header(100), ...rowsAt(118, COLUMNS, ROWS)]);
    expect(sketch(tree)).toEqual([[HEAD, ...flat(ROWS)]]);
  });

  test('runs over pages, with what is carried over and summed set apart', async () => {
    const carried = ['', 'Balance carried forward', '', '', '3,045.80'];
    const brought = ['', 'Balance brought forward', '', '', '3,045.80'];
    const total = ['', 'Total', '945.30', '2,100.00', ''];
    const tree = await pdfTree(
      [...letterhead, ...header(100), ...rowsAt(118, COLUMNS, [...ROWS.slice(0, 2), carried]), ...footer(1)],
      [
        ...letterhead,
        ...header(100),
        ...rowsAt(118, COLUMNS, [brought, ...ROWS.slice(2), total]),
        ...footer(2),
      ],
    );
    expect(sketch(tree)).toEqual([
      [HEAD, ...flat(ROWS.slice(0, 2)), `= ${carried.join('|')}`],
      [HEAD, `= ${brought.join('|')}`, ...flat(ROWS.slice(2)), `= ${total.join('|')}`],
    ]);
    expect(idsOf(tree)).toEqual(['1', '1']);
  });

  test('keeps its columns on later pages without a header, down to a single row', async () => {
    const tree = await pdfTree(
      [...header(100), ...rowsAt(118, COLUMNS, ROWS.slice(0, 2))],
      [...letterhead, ...rowsAt(110, COLUMNS, ROWS.slice(2, 4))],
      rowsAt(60, COLUMNS, ROWS.slice(4)),
    );
    expect(sketch(tree)).toEqual([
      [HEAD, ...flat(ROWS.slice(0, 2))],
      flat(ROWS.slice(2, 4)),
      flat(ROWS.slice(4)),
    ]);
    expect(idsOf(tree)).toEqual(['1', '1', '1']);
  });

  test('goes on over a page that is printed to one side', async () => {
    const shifted = COLUMNS.map((column) => ({ ...column, x: column.x - 35 }));
    const tree = await pdfTree(
      [...header(100), ...rowsAt(118, COLUMNS, ROWS.slice(0, 3))],
      rowsAt(60, shifted, ROWS.slice(3)),
    );
    expect(sketch(tree)[1]).toEqual(flat(ROWS.slice(3)));
    expect(idsOf(tree)).toEqual(['1', '1']);
  });

  test('goes on under a header that says "continued"', async () => {
    const again = rowsAt(100, COLUMNS, [HEADER.with(1, 'Description (continued)')], { font: 'bold' });
    const tree = await pdfTree(
      [...header(100), ...rowsAt(118, COLUMNS, ROWS.slice(0, 2))],
      [...again, ...rowsAt(118, COLUMNS, ROWS.slice(2))],
    );
    expect(exported(tree)).toEqual([flat([HEADER, ...ROWS])]);
  });

  test('keeps a date apart from text that stands very close to it', async () => {
    const rows = [
      ROWS[1]!.with(1, 'Salary for March'),
      ROWS[3]!.with(1, 'Harbour Fuels'),
      ROWS[4]!.with(1, 'Water rates'),
    ];
    const tree = await pdfTree([...header(100), ...rowsAt(118, COLUMNS.with(1, { x: 104 }), rows)]);
    expect(sketch(tree)).toEqual([[HEAD, ...flat(rows)]]);
  });

  test('has one column for its dates under a name that is centred far from them', async () => {
    const columns = COLUMNS.with(1, { x: 220 });
    const rows = [ROWS[1]!, ROWS[0]!.with(1, 'Fuel'), ROWS[4]!.with(1, 'Water')];
    const tree = await pdfTree([
      ...rowsAt(100, columns.with(0, { x: 120 }), [HEADER], { font: 'bold' }),
      ...rowsAt(118, columns, rows),
    ]);
    expect(sketch(tree)).toEqual([[HEAD, ...flat(rows)]]);
  });

  test('has a purchase at New Balance as a row where neither its date nor its balance is printed', async () => {
    const rows = [ROWS[0]!, ROWS[1]!, ['', 'NEW BALANCE', '45.80', '', '']];
    const tree = await pdfTree([...header(100), ...rowsAt(118, COLUMNS, rows)]);
    expect(exported(tree)).toEqual([flat([HEADER, ...rows])]);
  });

  test('has no row for a balance that is named by its day, nor for the total above it', async () => {
    const rows = [ROWS[0]!, ROWS[1]!, ROWS[4]!];
    const tree = await pdfTree([
      ...header(100),
      ...rowsAt(118, COLUMNS, [
        ['', 'Solde créditeur au 28/02/2026', '', '1,000.00', ''],
        ...rows,
        ['', 'Total des opérations', '84.20', '2,100.00', ''],
        ['', 'Solde créditeur au 31/03/2026', '', '3,015.80', ''],
      ]),
    ]);
    expect(exported(tree)).toEqual([flat([HEADER, ...rows])]);
  });

  test('has a purchase at New Balance as a row, and the total of a section as none', async () => {
    const rows = [ROWS[0]!, ['03/03/2026', 'NEW BALANCE', '45.80', '', '900.00'], ROWS[3]!];
    const tree = await pdfTree([
      ...header(100),
      ...rowsAt(118, COLUMNS, [...rows, ['Total Cards', '', '161.10', '', '']]),
    ]);
    expect(exported(tree)).toEqual([flat([HEADER, ...rows])]);
  });

  test('names the section of each row, also on a later page', async () => {
    const part = (y: number, rows: string[][]) => [
      ...rowsAt(y, COLUMNS.slice(0, 3), [['Date', 'Description', 'Amount']], { font: 'bold' }),
      ...rowsAt(y + 18, COLUMNS.slice(0, 3), rows),
    ];
    const name = (text: string, y: number): Mark => ({ text, x: 50, y, size: 12, font: 'bold' });
    const paid = (...payees: string[]) => payees.map((payee, at) => [`2${at}/03/2026`, payee, '10.00']);
    const tree = await pdfTree(
      [
        name('Deposits', 82),
        ...part(100, [...paid('Salary', 'Refund'), ['Total Deposits', '', '20.00']]),
        name('Withdrawals', 212),
        ...part(230, paid('Rent', 'Water')),
      ],
      [name('Example Bank', 82), ...part(100, paid('Fuel', 'Books'))],
    );
    const rows = rowsOf(runOf(suggest(tree)[0]!.definition, tree));
    expect(rows.map((row) => row.at(-1))).toEqual(['Deposits', 'Deposits', ...Array(4).fill('Withdrawals')]);
  });

  test('keeps a ruled column that is empty on a later page', async () => {
    const xs = [45, 120, 340, 405, 475, 550];
    const tree = await pdfTree(
      [...gridAt(xs, [88, 105, 400]), ...header(100), ...rowsAt(118, COLUMNS, ROWS.slice(0, 3))],
      [...gridAt(xs, [105, 123, 160]), ...rowsAt(118, COLUMNS, ROWS.slice(3))],
    );
    expect(sketch(tree)[1]).toEqual(flat(ROWS.slice(3)));
    expect(idsOf(tree)).toEqual(['1', '1']);
  });

  test('is joined across the small tables that every page repeats', async () => {
    const account = rowsAt(
      30,
      [{ x: 50 }, { x: 200 }, { x: 350 }],
      [
        ['Account', 'Sort code', 'Sheet'],
        ['12345678', '20-11-09', '1'],
        ['12345679', '20-11-09', '2'],
      ],
    );
    const page = (rows: string[][]) => [...account, ...header(140), ...rowsAt(158, COLUMNS, rows)];
    const ids = idsOf(await pdfTree(page(ROWS.slice(0, 3)), page(ROWS.slice(3))));
    expect(ids).toHaveLength(4);
    expect(ids[3]).toBe(ids[1]);
  });

  test('is not cut short by headings and notes between its rows', async () => {
    const note =
      'From this day the interest on your overdraft is charged at the new rate, as we wrote to you';
    const tree = await pdfTree([
      ...header(100),
      ...rowsAt(118, COLUMNS, ROWS.slice(0, 2)),
      ...rowsAt(168, [{ x: 50 }], [[`${note}\n${note}\n${note}`]]),
      { text: 'Second card', x: 50, y: 250, font: 'bold' },
      ...rowsAt(270, COLUMNS, ROWS.slice(3)),
    ]);
    const tables = sketch(tree);
    expect(tables.flat()).toEqual(
      expect.arrayContaining([HEAD, ...flat(ROWS.slice(0, 2)), ...flat(ROWS.slice(3))]),
    );
    expect(new Set(idsOf(tree)).size).toBe(1);
  });

  test('puts together a row that a page break splits', async () => {
    const rest = ['', 'Second half', '', '', ''];
    const tree = await pdfTree(
      [...header(100), ...rowsAt(118, COLUMNS, ROWS.slice(0, 2))],
      [...header(100), ...rowsAt(116, COLUMNS, [rest, ...ROWS.slice(3)])],
    );
    expect(sketch(tree)).toEqual([
      [HEAD, ...flat([ROWS[0]!, ROWS[1]!.with(1, 'Salary Second half')])],
      [HEAD, ...flat(ROWS.slice(3))],
    ]);
    expect(tree.snapshot.boxes!.find(([at]) => tree.snapshot.nodes[at] === 'half')![1]).toBe(2);
    expect(idsOf(tree)).toEqual(['1', '1']);
  });

  test('puts together a split row in a table that is no statement', async () => {
    const columns = COLUMNS.slice(0, 3);
    const names = (y: number) =>
      rowsAt(y, columns, [['Part', 'Use', 'Stock']]).map((mark) => ({ ...mark, font: 'bold' as const }));
    const parts = ['Hinge', 'Latch', 'Bolt', 'Hasp', 'Stay'].map((part, at) => [
      part,
      'For doors',
      `${at + 1}0`,
    ]);
    const tree = await pdfTree(
      [...names(100), ...rowsAt(118, columns, parts.slice(0, 3))],
      [...names(100), ...rowsAt(118, columns, [['', 'and gates', ''], ...parts.slice(3)])],
    );
    expect(sketch(tree).map((rows) => rows.slice(1))).toEqual([
      flat(parts.slice(0, 3).with(2, ['Bolt', 'For doors and gates', '30'])),
      flat(parts.slice(3)),
    ]);
  });

  test('marks the heading of a group, so that it is no record', async () => {
    const heading: Mark = { text: 'Second card', x: 50, y: 168, font: 'bold' };
    const tree = await pdfTree([
      ...header(100),
      ...rowsAt(118, COLUMNS, ROWS.slice(0, 2)),
      heading,
      ...rowsAt(186, COLUMNS, ROWS.slice(3)),
    ]);
    expect(structureOf(tree, layOut(named(tree, 'table')[0]!)).dataRows).toEqual([1, 2, 4, 5]);
  });

  test('typed in a font of fixed width', async () => {
    const lines = [
      'DATE   DETAILS               AMOUNT   BALANCE',
      '-----  ------------------  --------  --------',
      '03/02  CHECK 1041            120.00-   880.00',
      '03/04  PAYROLL ACME CO     2,000.00  2,880.00',
      '03/09  ATM 17 MAIN ST         40.00- 2,840.00',
    ];
    const tree = await pdfTree(rowsAt(100, [{ x: 50 }], [[lines.join('\n')]], { font: 'typed' }));
    expect(sketch(tree)).toEqual([
      [
        '# DATE|DETAILS|AMOUNT|BALANCE',
        '03/02|CHECK 1041|120.00-|880.00',
        '03/04|PAYROLL ACME CO|2,000.00|2,880.00',
        '03/09|ATM 17 MAIN ST|40.00-|2,840.00',
      ],
    ]);
  });

  test('gives back any rows that were printed', async () => {
    const words = fc.array(
      fc.constantFrom('Card', 'payment', 'ACME LTD', 'ref 20419', 'to', 'Rent', '7731'),
      { minLength: 1, maxLength: 4 },
    );
    const description = fc
      .array(
        words.map((each) => each.join(' ')),
        { minLength: 1, maxLength: 3 },
      )
      .map((lines) => `Paid ${lines.join('\n')}`);
    const amount = fc
      .integer({ min: 1, max: 9_999_999 })
      .map((cents) => (cents / 100).toLocaleString('en-US', { minimumFractionDigits: 2 }));
    const row = fc
      .tuple(fc.integer({ min: 10, max: 28 }), description, amount, fc.boolean(), amount)
      .map(([day, text, sum, isDebit, balance]) => [
        `${day} Mar 2026`,
        text,
        isDebit ? sum : '',
        isDebit ? '' : sum,
        balance,
      ]);
    await fc.assert(
      fc.asyncProperty(
        fc.array(row, { minLength: 1, maxLength: 12 }),
        fc.integer({ min: 0, max: 14 }),
        async (rows, gap) => {
          const tree = await pdfTree([
            ...letterhead,
            ...header(100),
            ...rowsAt(118, COLUMNS, rows, { gap, size: 9 }),
          ]);
          expect(sketch(tree)).toEqual([[HEAD, ...flat(rows)]]);
        },
      ),
      { numRuns: 20 },
    );
  });
});

describe('an invoice', () => {
  const columns = [{ x: 50 }, { x: 80 }, right(380), right(460), right(545)];
  const names = ['No.', 'Item', 'Qty', 'Unit price', 'Amount'];

  test('has its totals set apart from its items', async () => {
    const items = [
      ['1.', 'Hex bolts M8\nBox of 100, zinc plated', '2', '$ 12.50', '$ 25.00'],
      ['2.', 'Washers', '10', '$ 0.50', '$ 5.00'],
    ];
    const totals = [
      ['', '', '', 'Subtotal', '$ 30.00'],
      ['', '', '', 'VAT 20%', '$ 6.00'],
      ['', '', '', 'Total', '$ 36.00'],
    ];
    const tree = await pdfTree([...letterhead, ...rowsAt(120, columns, [names, ...items, ...totals])]);
    expect(sketch(tree)).toEqual([
      [`# ${names.join('|')}`, ...flat(items), ...flat(totals).map((row) => `= ${row}`)],
    ]);
  });

  test('is told from the summary right above it', async () => {
    const summary = rowsAt(
      84,
      [{ x: 50 }, right(545)],
      [
        ['Invoice date', '02/03/2026'],
        ['To pay', '99.00'],
      ],
    );
    const item = ['1', 'Yearly plan', '1', '99.00', '99.00'];
    const tree = await pdfTree([...summary, ...rowsAt(120, columns, [names, item])]);
    expect(sketch(tree).at(-1)).toEqual([`# ${names.join('|')}`, item.join('|')]);
  });

  test('may have a single item', async () => {
    const item = ['1', 'Yearly plan', '1', '99.00', '99.00'];
    const tree = await pdfTree([...letterhead, ...rowsAt(120, columns, [names, item])]);
    expect(sketch(tree)).toEqual([[`# ${names.join('|')}`, item.join('|')]]);
  });
});
