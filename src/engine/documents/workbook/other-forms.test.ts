// The two files were saved by LibreOffice from one workbook.
import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { findTables } from '../../infer/tables/find.ts';
import { exported } from '../../tables/testing.ts';
import { fileTree, zip } from '../office/testing.ts';
import { survivesDamage } from '../testing.ts';

const XLS = readFileSync('fixtures/documents/orders.xls');
const ODS = readFileSync('fixtures/documents/orders.ods');
const cell = (type: string, text: string | number, attributes = '') =>
  `<Cell ${attributes}><Data ss:Type="${type}">${text}</Data></Cell>`;
const XML_2003 = Buffer.from(`<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="red"><NumberFormat ss:Format="0.00;[Red]0.00"/></Style>
<Style ss:ID="share"><NumberFormat ss:Format="Percent"/></Style></Styles>
<Worksheet ss:Name="Orders"><Table>
<Row>${cell('String', 'Orders', 'ss:MergeAcross="3"')}</Row>
<Row ss:Index="3">${['Item', 'Day', 'Amount', 'Share'].map((name) => cell('String', name)).join('')}</Row>
<Row><Cell><Data ss:Type="String">Tea</Data><Comment><Data>A remark</Data></Comment></Cell>
${cell('DateTime', '2027-03-04T00:00:00.000')}${cell('Number', -45.1, 'ss:StyleID="red"')}</Row>
<Row ss:Hidden="1">${cell('String', 'Old')}${cell('Number', 1, 'ss:Index="3"')}</Row>
<Row>${cell('String', 'Mug')}${cell('Number', 6, 'ss:Index="3"')}${cell('Number', 0.19, 'ss:StyleID="share"')}</Row>
</Table></Worksheet></Workbook>`);

const ods = (content: string) =>
  zip({ mimetype: 'application/vnd.oasis.opendocument.spreadsheet', 'content.xml': content });

test.each([
  ['XLS', XLS, '-45.10', '19.00%'],
  ['ODS', ODS, '-45.1', '19%'],
])('%s gives stored values, without hidden rows, columns and sheets', async (_, bytes, amount, share) => {
  expect(exported(await fileTree(bytes))).toEqual([
    [
      'Id|Item|Day|Amount|Share|Paid|Twice',
      `00007|Café Zoë|2027-03-04|${amount}|4.25%|TRUE|#DIV/0!`,
      `00009|東京 tea|2027-03-06|1234567.891|${share}|FALSE|東京 tea!`,
    ],
    ['No|Text', `1|${'a'.repeat(9000)}`, `2|${'b'.repeat(5000)}${'東'.repeat(3000)}`],
  ]);
});

test('Excel 2003 XML gives its cells by their indexes', async () => {
  expect(exported(await fileTree(XML_2003))).toEqual([
    ['Item|Day|Amount|Share', 'Tea|2027-03-04|-45.10|', 'Mug||6|19.00%'],
  ]);
});

test('a cell that ODS repeats without end is past a limit', async () => {
  const cells = '<table-cell number-columns-repeated="16000"><p>a</p></table-cell>';
  const content = `<r><table><table-row number-rows-repeated="1000000">${cells}</table-row></table></r>`;
  await expect(fileTree(ods(content))).rejects.toThrow(/2,000,000 nodes/);
  expect(findTables(await fileTree(ods(content.replace('<p>a</p>', ''))))).toEqual([]);
});

test('an XLS file that is cut off is refused', () =>
  expect(fileTree(XLS.subarray(0, 9000))).rejects.toThrow(/damaged/));

test('an XLS file whose sectors run in a circle is refused', async () => {
  const bytes = Buffer.from(XLS);
  const [table, directory] = [bytes.readInt32LE(76), bytes.readInt32LE(48)];
  bytes.writeInt32LE(directory, (table + 1) * 512 + directory * 4);
  await expect(fileTree(bytes)).rejects.toThrow(/damaged/);
});

test('XLS survives damage', () => survivesDamage(XLS));
test('Excel 2003 XML survives damage', () => survivesDamage(XML_2003));
test('ODS survives damage', () =>
  survivesDamage(
    Buffer.from(strFromU8(unzipSync(ODS)['content.xml']!).replace(/(.)\1{99,}/g, '$1')),
    (bytes) => ods(Buffer.from(bytes).toString()),
  ));
