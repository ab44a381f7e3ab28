import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decideVerdict } from '../run/verdict.ts';
import { exportFileName, exportRows, exportWorkbook, jsonBlob, type RowFormat } from './export.ts';
import { jsonPieces } from './json.ts';
import { pipeTable } from './markdown.ts';
import { runOf } from './testing.ts';

const fields = [
  { id: 'no', selector: 'b' },
  { id: 'total', selector: 'i', type: 'money' },
  { id: '__proto__', selector: 'em', cardinality: 'list' },
];
const run = runOf(
  { records: [{ name: 'order', selector: 'li', fields }] },
  '<li><b>007</b><i>-£12,345,678,901,234,567.10</i><em>a</em><em>b</em></li><li><b>=1+1</b><i>ask</i></li>',
);

const column = async (format: RowFormat, name: string, texts: (string | null)[]) => {
  const rows = texts.map((text) => [text]);
  return (
    await exportWorkbook({ tables: [{ name, columns: [{ name, type: 'string' }], rows }] }, format)
  ).text();
};

describe('rows', () => {
  it('as JSON Lines have exact digits, arrays and nulls', async () => {
    expect(await (await exportRows(run, 'jsonl')).text()).toBe(
      '{"no":"007","total":-12345678901234567.10,"total_currency":"GBP","__proto__":["a","b"]}\n' +
        '{"no":"=1+1","total":null,"total_currency":null,"__proto__":null}\n',
    );
  });

  it('as CSV have a byte-order mark and no formula', async () => {
    expect(Buffer.from(await (await exportRows(run, 'csv')).arrayBuffer()).toString()).toBe(
      '\ufeffno,total,total_currency,__proto__\r\n007,-12345678901234567.10,GBP,"a; b"\r\n\'=1+1,,,\r\n',
    );
  });

  it('as Markdown carry the verdicts', async () => {
    const text = await (await exportRows(run, 'md')).text();
    expect(text).toContain('| --- | ---: | --- | --- |\n| 007 |');
    expect(text).toContain('**Result:** Incomplete');
    expect(text).toContain('total: "ask" is not an amount');
  });

  it('leave a real column its name', async () => {
    const page = runOf(
      { fields: [fields[1], { id: 'total_currency', selector: 'b' }] },
      '<i>€5</i><b>own</b>',
    );
    const row = JSON.parse(await (await exportRows(page, 'jsonl')).text());
    expect(row).toEqual({ total: 5, total_currency_2: 'EUR', total_currency: 'own' });
  });

  it('of several records need a choice in a flat format', async () => {
    const records = ['b', 'i'].map((name) => ({ name, selector: name, fields: [{ id: `${name}_text` }] }));
    const two = runOf({ records }, '<b>1</b><i>2</i>');
    await expect(exportRows(two, 'csv')).rejects.toThrow('"b", "i"');
    await expect(exportRows(two, 'csv', { records: 'x' })).rejects.toThrow('"b", "i"');
    expect(await (await exportRows(two, 'tsv', { records: 'i' })).text()).toBe('i_text\r\n2\r\n');
    expect(await (await exportRows(two, 'md')).text()).toContain('\n## i\n');
  });
});

describe('text from a page', () => {
  it.each(['csv', 'tsv'] as const)('starts no formula in %s', async (format) => {
    const texts = ['+A1', '-2+3', ' =A1', '＝A1', 'a;=A1', '-41.20', '-', 'say "hi"', null];
    const lines = [
      "'@name",
      "'+A1",
      "'-2+3",
      "' =A1",
      "'＝A1",
      `"a;'=A1"`,
      '-41.20',
      '-',
      '"say ""hi"""',
      '""',
      '',
    ];
    expect((await column(format, '@name', texts)).split('\r\n')).toEqual(lines);
  });

  it('makes no markup in Markdown', () => {
    expect(pipeTable(['a_b', '_c_'], [['x|y\\\n<b>', '![i](u) &amp; `$1$`']])).toBe(
      '| a_b | \\_c\\_ |\n| --- | --- |\n| x\\|y\\\\<br>&lt;b\\> | !\\[i\\](u) \\&amp; \\`\\$1\\$\\` |',
    );
  });

  it('makes a safe file name', () => {
    expect(exportFileName('../Bücher: "a|b"?\u202e.exe', run, 'csv')).toBe(
      'Bücher-a-b-exe-2027-03-02-incomplete.csv',
    );
    expect(exportFileName('…', { verdict: { result: 'complete' }, batches: [] }, 'md')).toBe('factpin.md');
    expect(exportFileName('CON', { verdict: { result: 'complete' }, batches: [] }, 'md')).toBe('CON-rows.md');
  });
});

it('prints an Unverified result with its doubt, in the name too', async () => {
  const doubts = [{ code: 'end_unproven' as const, message: 'No end was shown.', url: '' }];
  const unverified = { ...run, ...decideVerdict({ doubts }) };
  expect(await (await exportRows(unverified, 'md')).text()).toContain(
    '- **Result:** Unverified\n- **Doubt:** No end was shown.\n',
  );
  expect(exportFileName('Orders', unverified, 'csv')).toBe('Orders-2027-03-02-unverified.csv');
});

describe('JSON', () => {
  it('is what JSON.stringify writes, however it is cut into pieces', async () => {
    const long = 'x'.repeat(100_001);
    await fc.assert(
      fc.asyncProperty(fc.jsonValue(), async (value) => {
        const whole = { a: [value, { long, gone: undefined, value }, undefined], b: {} };
        expect((await jsonBlob(whole).text()) === `${JSON.stringify(whole, null, 2)}\n`).toBe(true);
      }),
      { numRuns: 20 },
    );
  });

  it('never holds a large result in one string', () => {
    const pieces = [...jsonPieces({ batches: [{ facts: Array(2000).fill({ value: 'x'.repeat(100) }) }] })];
    expect(Math.max(...pieces.map((piece) => piece.length))).toBeLessThan(200);
  });
});
