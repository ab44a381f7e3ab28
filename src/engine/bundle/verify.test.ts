import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { rowsAt } from '../../../fixtures/pdf.ts';
import { withinDeadline } from '../../node/io/deadline.ts';
import { compileDefinition } from '../formats/compile.ts';
import { fileTree, xlsx } from '../documents/office/testing.ts';
import { pdfTree } from '../documents/pdf/testing.ts';
import { bundleOf, faultsOf, rehashed, snapshotPath, zipped } from './testing.ts';
import { verifyBundle } from './verify.ts';

const BATCH = 'batches/00001.json';
const fields = [
  { id: 'no', selector: 'b' },
  { id: 'total', selector: 'i', type: 'number' },
];
const ORDERS = {
  factpin: 1,
  name: 'Orders',
  records: [{ name: 'order', selector: 'li', key: 'no', fields }],
};
const PAGE = '<h1>Your orders</h1><li><b>A1</b> <i>12.50</i><li><b>A2</b> <i>7</i>';
const { files, bytes, verified } = await bundleOf(ORDERS, PAGE);
const SNAPSHOT = snapshotPath(files);

const edited = (path, from, to) => {
  expect(files[path]).toContain(from);
  return { ...files, [path]: files[path].replace(from, to) };
};
function withBatch(change) {
  const batch = JSON.parse(files[BATCH]);
  change(batch);
  return rehashed({ ...files, [BATCH]: JSON.stringify(batch) });
}

test('a bundle is sound, also when a file manager has packed it again', async () => {
  expect(verified).toMatchObject({ sound: true, checked: { pages: 1, records: 2, values: 4, quotes: 4 } });
  const moved = Object.fromEntries(Object.entries(files).map(([path, text]) => [`Orders/${path}`, text]));
  expect(await faultsOf({ ...moved, 'Orders/': '', '__MACOSX/._x': 'x', 'Orders/.DS_Store': 'x' })).toEqual(
    [],
  );
});

test('an altered value is named, whether or not the hashes were made to match', async () => {
  const altered = edited(BATCH, '"value":"12.50"', '"value":"13.50"');
  const named = `${BATCH}: order A1, total: the bundle says "13.50", but the page gives "12.50".`;
  expect(await faultsOf(altered)).toEqual([expect.stringMatching(/^batches.* hash /), named]);
  expect(await faultsOf(rehashed(altered))).toEqual([named]);
});

test('an altered snapshot is named, also where no value cites the byte', async () => {
  for (const cover of [Object, rehashed]) {
    expect(await faultsOf(cover(edited(SNAPSHOT, 'Your', 'Hour')))).toEqual([
      expect.stringContaining(`${SNAPSHOT}: It was changed`),
    ]);
    expect((await faultsOf(cover(edited(SNAPSHOT, '12.50', '12.51')))).join()).toContain(
      'order A1, total: "12.50" does not stand at',
    );
  }
});

test('nothing can be left out or added', async () => {
  const without = withBatch((batch) => {
    batch.records.shift();
    batch.facts = batch.facts.filter(({ groupKey }) => groupKey !== 'r1');
  });
  expect(await faultsOf(without)).toEqual([
    `${BATCH}: order A1: the page gives this record, which the bundle leaves out.`,
  ]);
  expect(await faultsOf(withBatch(({ facts }) => facts.pop()))).toEqual([
    expect.stringContaining('A2, total: the page gives "7"'),
  ]);
  expect(await faultsOf(withBatch(({ facts }) => facts.push(facts[0])))).toEqual([
    expect.stringContaining('which the page does not give'),
  ]);
  expect(await faultsOf(withBatch(({ records }) => records.reverse()))).toEqual([
    expect.stringContaining('order'),
  ]);
  expect(await faultsOf(withBatch(({ facts }) => (facts[0].evidence.wording = 'B')))).toEqual([
    expect.stringContaining('the evidence for "A1"'),
  ]);
});

test('the report, the definition and the verdicts are checked too', async () => {
  for (const [path, from, to] of [
    ['report.html', '>12.50<', '>13.50<'],
    ['definition.json', '"number"', '"string"'],
    ['run.json', '"unconfirmed"', '"confirmed"'],
  ])
    expect(await faultsOf(rehashed(edited(path, from, to)))).toEqual([expect.stringContaining(`${path}: `)]);
});

test('a report in other words or another style is sound with a note, as long as it states the same', async () => {
  expect(verified.notes).toEqual([]);
  for (const [from, to] of [
    ['>Evidence report<', '>Proof<'],
    ['</style>', 'td{color:red}</style>'],
  ])
    expect(await verifyBundle(zipped(rehashed(edited('report.html', from, to))))).toMatchObject({
      faults: [],
      notes: [expect.stringContaining('not worded or styled as this release would')],
    });
  for (const [from, to] of [
    ['>Unverified<', '>Complete<'],
    ['without looking', 'by looking'],
    ['<h1>Orders', '<h1>Refunds'],
    ['>total</th>', '>tax</th>'],
    ['<tr><th scope="row">2', '<tr hidden><th scope="row">2'],
    ['<mark>7<', '<mark>8<'],
    ['</main>', '<script></script></main>'],
    ['href="#e1"', 'href="https://shop.example/"'],
    ["default-src 'none'", 'default-src *'],
  ])
    expect(await faultsOf(rehashed(edited('report.html', from, to)))).toEqual([
      expect.stringContaining('report.html: '),
    ]);
});

test('a missing, extra or unreadable file is named', async () => {
  for (const path of Object.keys(files).filter((each) => each !== 'manifest.json')) {
    const { [path]: _, ...rest } = files;
    for (const cover of [Object, rehashed])
      expect(await faultsOf(cover(rest))).toContain(`${path}: It is missing.`);
    for (const text of ['', 'null', '{}', '[1]'])
      expect((await faultsOf(rehashed({ ...files, [path]: text }))).join()).toContain(`${path}: `);
  }
  for (const cover of [Object, rehashed])
    expect(await faultsOf(cover({ ...files, 'rows.csv': 'x' }))).toEqual([
      'rows.csv: It does not belong to this bundle.',
    ]);
});

test('what is no bundle, or is cut off, is refused', async () => {
  await expect(verifyBundle(new Uint8Array(9))).rejects.toThrow('no zip file');
  await expect(verifyBundle(zipped({ 'a.txt': 'a' }))).rejects.toThrow('no manifest.json');
  await expect(verifyBundle(bytes.slice(0, -30))).rejects.toThrow('cut off');
  await expect(
    verifyBundle(zipped(edited('manifest.json', '"bundleVersion":2', '"bundleVersion":3'))),
  ).rejects.toThrow('Update Factpin');
});

test('a file that claims a huge size is not unpacked, and one that understates it is stopped', async () => {
  const claiming = (size) => {
    const zip = zipSync({ 'manifest.json': new Uint8Array(2_000_000) });
    const view = new DataView(zip.buffer);
    view.setUint32(view.getUint32(zip.length - 6, true) + 24, size, true);
    return verifyBundle(zip);
  };
  await expect(claiming(3e9)).rejects.toThrow('500 MB');
  await expect(claiming(4e8)).rejects.toThrow('far more');
  await expect(claiming(10)).rejects.toThrow('more than it says');
});

test('a runaway pattern in the bundled definition is ended', async () => {
  const slow = { factpin: 1, name: 'Orders', fields: [{ id: 'x', selector: 'p', pattern: '/(a+)+$/' }] };
  const { files: own } = await bundleOf(
    { ...slow, fields: [{ id: 'x', selector: 'p' }] },
    `<p>${'a'.repeat(50)}!`,
  );
  const run = JSON.stringify({ ...JSON.parse(own['run.json']), definition: compileDefinition(slow).ref });
  const zip = zipped(rehashed({ ...own, 'definition.json': JSON.stringify(slow), 'run.json': run }));
  await expect(verifyBundle(zip, { guard: (work) => withinDeadline(work, 200) })).rejects.toThrow(
    /definition.json: .*limit/,
  );
});

test('a PDF and a workbook are bundled, without the hidden sheet', async () => {
  const columns = [
    { id: 'item', column: 'Item' },
    { id: 'sum', column: 'Sum', type: 'number' },
  ];
  const body = { factpin: 1, records: [{ name: 'line', table: 'table', fields: columns }] };
  const rows = [
    ['Item', 'Sum'],
    ['Bolts', '4.50'],
    ['Nuts', '3.25'],
    ['Pins', '1.75'],
  ];
  const pdf = await bundleOf(body, await pdfTree(rowsAt(100, [{ x: 60 }, { x: 300 }], rows)));
  const sheets = [
    { name: 'Open', rows: [rows[0], ['Bolts', 4.5]] },
    {
      name: 'Costs',
      state: 'hidden',
      rows: [
        ['Margin', 'Rate'],
        ['Bolts', 918273],
      ],
    },
  ];
  const book = await bundleOf(body, await fileTree(xlsx(sheets)));
  expect([pdf, book].map(({ verified: { sound, checked } }) => [sound, checked.values])).toEqual([
    [true, 6],
    [true, 2],
  ]);
  expect(pdf.files['report.html']).toContain('page 1, box');
  expect(book.text).not.toMatch(/Margin|918273/);
});

test('the report lights each quote in its context, and page text stays text', async () => {
  expect(files['report.html']).toContain('Your orders\nA1 <mark>12.50</mark>\nA2 7</blockquote>');
  const markup = '&lt;img src=x onerror="a()">';
  const hostile = await bundleOf({ ...ORDERS, name: '</title><script>' }, `${markup}<li><b>${markup}</b>`);
  expect(hostile.files['report.html']).not.toMatch(/<img|<script/);
});

test('the report of a long run says what it leaves out', async () => {
  const wide = Array.from({ length: 100 }, (_, at) => ({ id: `f${at}` }));
  const long = await bundleOf(
    { factpin: 1, records: [{ name: 'row', selector: 'li', fields: wide }] },
    '<li>a'.repeat(103),
    { keepHidden: true },
  );
  expect(long.files['report.html']).toContain('shows the first 10,000 of 10,300 values');
});
