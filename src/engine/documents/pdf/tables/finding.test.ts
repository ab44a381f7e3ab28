import { describe, expect, test } from 'vitest';
import { type Column, gridAt, type Mark, rowsAt } from '../../../../../fixtures/pdf.ts';
import { named, pdfTree, sketch } from '../testing.ts';
import { attributeOf } from '../../../tree/tree.ts';

const at = (...xs: number[]): Column[] => xs.map((x) => ({ x }));
const level = (y: number, from = 45, to = 400): Mark => ({ line: [from, y, to, y] });
const sketchOf = async (marks: Mark[]) => sketch(await pdfTree(marks));
const FARES = [
  ['North', '9.50', '4.00'],
  ['South', '12.00', '6.25'],
  ['Island', '31.00', '15.50'],
];
const FARE_ROWS = FARES.map((row) => row.join('|'));
const PROSE =
  'the ferry leaves the quay at nine and it calls\nat every island on the way to the far north,\n\
where it waits for the tide before it turns back\nand brings the post to all of the villages that\n\
lie along the coast between the two harbours.';

describe('ruled tables', () => {
  test('have spanning cells, and no title among their rows', async () => {
    const tree = await pdfTree([
      ...gridAt([45, 400], [68, 88, 120, 136, 152, 168]),
      { line: [145, 88, 145, 168] },
      { line: [270, 104, 270, 168] },
      level(104, 145),
      { text: 'Fares from May', x: 50, y: 82 },
      { text: 'Route', x: 50, y: 108 },
      { text: 'Fare', x: 260, y: 100 },
      ...rowsAt(116, at(50, 150, 275), [['', 'Adult', 'Child'], ...FARES]),
    ]);
    expect(sketch(tree)).toEqual([['# Route^2|Fare>2', '# Adult|Child', ...FARE_ROWS]]);
    expect(attributeOf(named(tree, 'table')[0]!, 'data-box')).toBe('45 674 400 754');
  });

  test('keep all the lines of a box together', async () => {
    const rows = [
      ['Term', 'Meaning'],
      ['Berth\nMooring', 'A place to tie up\nAlso a bed'],
      ['Quay', 'A landing'],
    ];
    expect(
      await sketchOf([...gridAt([45, 145, 400], [88, 104, 132, 148]), ...rowsAt(100, at(50, 150), rows)]),
    ).toEqual([['# Term|Meaning', 'Berth Mooring|A place to tie up Also a bed', 'Quay|A landing']]);
  });

  test('may have turned column names', async () => {
    const names = ['Adult fare', 'Child fare'].map((text, index) => ({
      text,
      x: 160 + 125 * index,
      y: 100,
      angle: 90,
    }));
    const marks = [
      ...gridAt([45, 145, 270, 400], [40, 104, 120, 136, 152]),
      ...names,
      ...rowsAt(116, at(50, 150, 275), FARES),
    ];
    expect(await sketchOf(marks)).toEqual([['# |Adult fare|Child fare', ...FARE_ROWS]]);
  });

  test('may leave their labels outside the boxes', async () => {
    const marks = [
      ...gridAt([145, 270, 400], [88, 104, 120, 136, 152]),
      ...rowsAt(100, at(80, 150, 275), [['', 'Adult', 'Child'], ...FARES]),
    ];
    expect(await sketchOf(marks)).toEqual([['# |Adult|Child', ...FARE_ROWS]]);
  });

  test('may leave their header above the boxes', async () => {
    const marks = [
      ...gridAt([45, 145, 270, 400], [104, 120, 136, 152]),
      ...rowsAt(100, at(50, 150, 275), [['Route', 'Adult', 'Child'], ...FARES]),
    ];
    expect(await sketchOf(marks)).toEqual([['# Route|Adult|Child', ...FARE_ROWS]]);
  });

  test('may be drawn by shading alone', async () => {
    const boxes = [88, 104, 120, 136].flatMap((y) =>
      [45, 145, 245].map((x): Mark => ({ shade: [x, y, x + 99, y + 15] })),
    );
    const rows = [
      ['Route', 'Boat', 'Days'],
      ['North', 'Tern', 'daily'],
      ['South', 'Puffin', 'Sunday'],
      ['Island', '', 'never'],
    ];
    expect(await sketchOf([...boxes, ...rowsAt(99, at(50, 150, 250), rows)])).toEqual([
      rows.map((row, index) => (index ? '' : '# ') + row.join('|')),
    ]);
  });
});

describe('unruled tables', () => {
  test('have stacked headers that span what their rule spans', async () => {
    const marks = [
      { text: 'Table 2: Fares', x: 50, y: 70 },
      level(78),
      { text: 'Fare', x: 210, y: 90 },
      level(94, 145, 320),
      ...rowsAt(106, at(50, 150, 275), [['\nRoute', 'Adult\nsingle', 'Child\nsingle'], ...FARES]),
      level(122),
      level(172),
      { text: 'Source: the harbour office', x: 50, y: 184 },
    ];
    expect(await sketchOf(marks)).toEqual([
      ['# Route^2|Fare>2', '# Adult single|Child single', ...FARE_ROWS],
    ]);
  });

  test('join a wrapped label, and keep a heading apart', async () => {
    const rows = [
      ['Route', '2025', '2026'],
      ['Mainland:', '', ''],
      ['North by way of\nthe lighthouse', '\n9.50', '\n9.90'],
      ['South', '12.00', '12.40'],
    ];
    expect(await sketchOf(rowsAt(100, at(50, 150, 275), rows, { gap: 0 }))).toEqual([
      ['# Route|2025|2026', 'Mainland:||', 'North by way of the lighthouse|9.50|9.90', 'South|12.00|12.40'],
    ]);
  });

  test('may hold text alone', async () => {
    const rows = [
      ['Boat', 'Route', 'Remarks'],
      ['Tern', 'North', 'Carries cars and\nbicycles in summer'],
      ['Puffin', 'South by way of\nthe lighthouse', 'Foot passengers'],
      ['Gannet', 'Island', 'On request'],
    ];
    expect(await sketchOf(rowsAt(100, at(50, 150, 275), rows))).toEqual([
      rows.map((row, index) => (index ? '' : '# ') + row.join('|').replaceAll('\n', ' ')),
    ]);
  });

  test('are read through dot leaders and currency signs set apart', async () => {
    const columns: Column[] = [{ x: 50 }, { x: 200 }, { x: 260, align: 'right' }];
    const rows = [
      ['Asset', '', 'Value'],
      ['Cash ...........................', '$', '1,200'],
      ['Stock ..........................', '', '340'],
      ['Boats ..........................', '', '98,000'],
    ];
    expect(await sketchOf(rowsAt(100, columns, rows))).toEqual([
      ['# Asset|Value', 'Cash|$ 1,200', 'Stock|340', 'Boats|98,000'],
    ]);
  });

  test('are found beside a column of prose', async () => {
    const marks = [
      ...rowsAt(100, at(320), [[PROSE]]),
      ...rowsAt(100, at(50, 150, 220), [['Route', 'Adult', 'Child'], ...FARES]),
    ];
    expect(await sketchOf(marks)).toEqual([['# Route|Adult|Child', ...FARE_ROWS]]);
  });

  test('are told apart when one follows another', async () => {
    const table = (top: number, names: string[]) => rowsAt(top, at(50, 150, 275), [names, ...FARES]);
    const tree = await pdfTree([
      ...table(100, ['Route', 'Adult', 'Child']),
      ...table(184, ['Route', 'Car', 'Van']),
    ]);
    expect(sketch(tree).map(([head]) => head)).toEqual(['# Route|Adult|Child', '# Route|Car|Van']);
    expect(named(tree, 'table').map((each) => attributeOf(each, 'data-table'))).toEqual(['1', '2']);
  });

  test('under a caption of their own do not continue the page before', async () => {
    const page = (caption: string) => [
      { text: caption, x: 50, y: 80 },
      ...rowsAt(100, at(50, 150, 275), [['Route', 'Adult', 'Child'], ...FARES]),
    ];
    const tree = await pdfTree(page('Table 1: Summer'), page('Table 2: Winter'), page('Table 2 (continued)'));
    expect(named(tree, 'table').map((each) => attributeOf(each, 'data-table'))).toEqual(['1', '2', '2']);
  });
});

test.each<[string, Mark[]]>([
  ['prose in two columns', rowsAt(100, at(50, 320), [[PROSE, PROSE]])],
  [
    'a list',
    rowsAt(100, at(50, 75), [
      ['1.', 'Buy a ticket'],
      ['2.', 'Board the ferry'],
      ['3.', 'Find a seat'],
      ['•', 'Or stand'],
    ]),
  ],
  [
    'a table of contents',
    rowsAt(100, at(50, 500), [
      ['Routes', '2'],
      ['Fares', '5'],
      ['Boats', '9'],
      ['Index', '14'],
    ]),
  ],
  [
    'two addresses',
    rowsAt(100, at(50, 320), [
      ['Bill to', 'Ship to'],
      ['Example Ltd', 'Example Depot'],
      ['1 Quay Street', '9 Dock Road'],
      ['Port Town', 'Port Town'],
    ]),
  ],
  [
    'a line chart',
    [
      ...gridAt([70, 170, 270, 370], [96, 112, 128, 144, 160]),
      { line: [70, 150, 370, 100] },
      ...rowsAt(100, at(50, 375), [
        ['40', '8%'],
        ['30', '6%'],
        ['20', '4%'],
        ['10', '2%'],
      ]),
    ],
  ],
  [
    'a bar chart',
    ['North', 'South', 'Island', 'Harbour'].flatMap((text, index): Mark[] => {
      const [y, length] = [100 + 16 * index, [120, 60, 200, 90][index]!];
      return [
        { text, x: 50, y },
        { shade: [100, y - 9, 100 + length, y + 2] },
        { text: `${length}.5`, x: 104 + length, y },
      ];
    }),
  ],
])('%s is no table', async (_, marks) => {
  expect(await sketchOf(marks)).toEqual([]);
});
