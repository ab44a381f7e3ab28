import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import type { ValueType } from '../values/value.ts';
import { exportRows, exportWorkbook } from './export.ts';
import type { Sheet } from './sheet.ts';
import { readWorkbook, runOf } from './testing.ts';

const sheet = (name: string, rows: Sheet['rows'] = []): Sheet => ({
  name,
  columns: [{ name: 'v', type: 'string' }],
  rows,
});
const written = async (...tables: Sheet[]) => readWorkbook(await exportWorkbook({ tables }, 'xlsx'));

describe('XLSX', () => {
  it.each<[ValueType, string, unknown]>([
    ['string', '007', '007'],
    ['string', '=1+1', '=1+1'],
    ['money', '-1234.50', -1234.5],
    ['percent', '4.25', 4.25],
    ['integer', '999999999999999', 999999999999999],
    ['integer', '1234567890123456', '1234567890123456'],
    ['number', '0.1234567890123456', '0.1234567890123456'],
    ['date', '2027-03-04', 46450],
    ['date', '1899-12-31', '1899-12-31'],
    ['datetime', '2027-03-04T18:00:00', 46450.75],
    ['datetime', '2027-03-04T18:00:00+01:00', '2027-03-04T18:00:00+01:00'],
    ['boolean', 'false', false],
  ])('holds the %s %s exactly', async (type, value, stored) => {
    expect((await written(sheet('a', [[{ type, value }]]))).get('a')).toEqual([['v'], [stored]]);
  });

  it('keeps any text, control characters too', async () => {
    const texts = fc
      .sample(fc.string({ unit: 'binary', minLength: 1 }), 200)
      .concat('\0\r\n\uffff _x0041_ <&> ');
    const book = await written(
      sheet(
        'a',
        texts.map((text) => [text]),
      ),
    );
    expect(book.get('a')!.flat()).toEqual(['v', ...texts]);
  });

  it('gives sheets names that Excel takes', async () => {
    const names = ['a/b[1]', 'Rows', 'ROWS', "''", 'history', 'x'.repeat(40), 'x'.repeat(41)];
    const book = await written(...names.map((name) => sheet(name)));
    const safe = [
      'a b 1',
      'Rows',
      'ROWS (2)',
      'Sheet',
      'history (2)',
      'x'.repeat(31),
      `${'x'.repeat(27)} (2)`,
    ];
    expect([...book.keys()]).toEqual(safe);
  });

  it('refuses a value that no cell can hold, and says where a quote is cut', async () => {
    const long = sheet('a', [['x'.repeat(40_000)]]);
    await expect(written(long)).rejects.toThrow('"v" in row 1 has 40,000 characters');
    const book = await readWorkbook(await exportWorkbook({ tables: [], appendices: [long] }, 'xlsx'));
    expect(book.get('a')![1]![0]).toMatch(/^(?=.{32767}$)x+… \(cut: 40,000/);
  });

  it("goes on in another sheet after Excel's last row", async () => {
    const rows = Array(1_048_575)
      .fill([])
      .concat([['last']]);
    const blob = await exportWorkbook({ tables: [sheet('a', rows)] }, 'xlsx');
    const filter = ({ name }: { name: string }) => name.endsWith('sheet2.xml');
    const [second] = Object.values(unzipSync(new Uint8Array(await blob.arrayBuffer()), { filter }));
    expect(strFromU8(second!)).toMatch(/r="A2"[^/]*last.*ref="A1:A2"/);
  });

  it('cites each value once, and lists problems and verdicts', async () => {
    const records = [
      { name: 'order', selector: 'li', fields: [{ id: 'n', type: 'number' }] },
      { name: 'refund', selector: 'dd', fields: [{ id: 'r' }] },
    ];
    const run = runOf(
      { fields: [{ id: 'shop', selector: 'h1' }], records },
      '<h1>Kite</h1><li>1,200</li><li>ask</li>',
    );
    const book = await readWorkbook(await exportRows(run, 'xlsx'));
    expect([...book.keys()]).toEqual(['order', 'refund', 'Evidence', 'About']);
    const [, missing, ...cited] = book.get('Evidence')!;
    expect([missing![2], missing![8]]).toEqual(['refund', expect.stringMatching(/^absent: /)]);
    expect(cited.map((row) => row.slice(0, 6))).toEqual([
      ['order', 2, 'shop', 'Kite', 'Kite', '/html/body/h1, offset 0'],
      ['order', 2, 'n', '1200', '1,200', '/html/body/li[1], offset 0'],
      ['order', 3, 'n', undefined, 'ask', '/html/body/li[2], offset 0'],
    ]);
    expect(cited[2]!.slice(6)).toEqual([
      run.batches[0]!.url,
      '2027-03-02T08:15:00+00:00',
      expect.stringMatching(/^error: /),
    ]);
    expect(book.get('About')).toContainEqual(['Result', 'Incomplete']);
  });
});

it("names each filter's range, as older Excel needs", async () => {
  const blob = await exportWorkbook({ tables: [sheet("Ann's", [['a'], ['b']])] }, 'xlsx');
  expect(strFromU8(unzipSync(new Uint8Array(await blob.arrayBuffer()))['xl/workbook.xml']!)).toContain(
    `</sheets><definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'Ann''s'!$A$1:$A$3<`,
  );
});
