import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../refusal.ts';
import { findTables } from '../../infer/tables/find.ts';
import { exported } from '../../tables/testing.ts';
import { docx, fileTree, pptx, xlsx, zip } from './testing.ts';

const run = (text: string, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const cell = (content: string, properties = '') =>
  `<w:tc><w:tcPr>${properties}</w:tcPr>${content.startsWith('<') ? content : `<w:p>${run(content)}</w:p>`}</w:tc>`;
const row = (cells: string[], properties = '') =>
  `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((each) => (/^<w:(tc|sdt)>/.test(each) ? each : cell(each))).join('')}</w:tr>`;
const table = (...rows: string[]) => `<w:tbl>${rows.join('')}</w:tbl>`;
const HEAD = row(['Item', 'Price']);

describe('DOCX', () => {
  const field = (data: string) => `<w:r><w:fldChar><w:ffData>${data}</w:ffData></w:fldChar></w:r>`;

  test.each([
    [`${run('5 ')}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run('g')}`, '5 µg'],
    [run('\uf0b3 W±å', '<w:rFonts w:ascii="Symbol"/>'), '≥ Ω±∑'],
    ['<w:r><w:sym w:font="Wingdings" w:char="F0FC"/><w:sym w:font="Webdings" w:char="61"/></w:r>', '✓\ufffd'],
    [run('120') + run('1', '<w:vertAlign w:val="superscript"/>'), '120¹'],
    [field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), '☒'],
    [field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), '☐'],
    [
      field(
        '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Open"/><w:listEntry w:val="Paid"/></w:ddList>',
      ),
      'Paid',
    ],
  ])('symbols, marks and form fields: %#', async (runs, text) => {
    const body = table(row(['Property', 'Value']), row(['Dose', `<w:p>${runs}</w:p>`]));
    expect(exported(await fileTree(docx(body)))).toEqual([['Property|Value', `Dose|${text}`]]);
  });

  test('merges span, also out of the one row that is marked to repeat', async () => {
    const body = table(
      row(
        [cell('Route', '<w:vMerge w:val="restart"/>'), cell('Fare', '<w:gridSpan w:val="2"/>')],
        '<w:tblHeader/>',
      ),
      row([cell('', '<w:vMerge/>'), 'Adult', 'Child']),
      row(['North', cell('9', '<w:hMerge w:val="restart"/>'), cell('', '<w:hMerge/>')]),
      row(['8', '4'], '<w:gridBefore w:val="1"/>'),
    );
    expect(exported(await fileTree(docx(body)))).toEqual([
      ['Route|Fare / Adult|Fare / Child', 'North|9|9', '|8|4'],
    ]);
  });

  test('tracked changes are accepted, and hidden text and field codes left out', async () => {
    const price = `<w:p><w:del>${run('3')}</w:del><w:ins>${run('4')}</w:ins>${run('9', '<w:vanish/>')}<w:r>\
<w:instrText>SUM</w:instrText></w:r></w:p>`;
    const control = `<w:sdt><w:sdtContent>${cell('Tea')}</w:sdtContent></w:sdt>`;
    const body = table(HEAD, row(['Old', '1'], '<w:del/>'), row([control, price]));
    expect(exported(await fileTree(docx(body)))).toEqual([['Item|Price', 'Tea|4']]);
  });

  test('a nested table is text of its cell and a table of its own', async () => {
    const body = table(HEAD, row([table(row(['a', 'b'])), '2']));
    const tables = findTables(await fileTree(docx(body)));
    expect(tables.map(({ cells }) => cells.at(-1))).toEqual([
      ['a b', '2'],
      ['a', 'b'],
    ]);
  });

  test('cells have their paragraph styles, and tables their pages', async () => {
    const styles =
      '<w:style w:styleId="B"><w:name w:val="heading 2"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>' +
      '<w:style w:styleId="C"><w:name w:val="Group"/><w:basedOn w:val="B"/></w:style>';
    const styled = `<w:p><w:pPr><w:pStyle w:val="C"/></w:pPr>${run('Tea')}</w:p>`;
    const body = `<w:p><w:r><w:br w:type="page"/></w:r></w:p>${table(HEAD, row([styled, '2']))}`;
    expect(findTables(await fileTree(docx(body, styles)))).toMatchObject([
      { pageNumber: 2, cellStyles: [{ row: 1, col: 0, headingLevel: 2, styleName: 'Group' }] },
    ]);
  });
});

test('PPTX slides come in the order shown, with their spans', async () => {
  const tc = (text: string, attributes = '') =>
    `<a:tc ${attributes}><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:tc>`;
  const slide = (...rows: string[]) =>
    `<a:tbl><a:tblPr firstRow="1"/><a:tr>${rows.join('</a:tr><a:tr>')}</a:tr></a:tbl>`;
  const people = slide(
    tc('Who') + tc('Where'),
    tc('Ann') + tc('Oslo', 'rowSpan="2"'),
    tc('Bo') + tc('', 'vMerge="1"'),
  );
  const tree = await fileTree(pptx([people, '', slide(tc('Tea') + tc('3'), tc('Mug') + tc('6'))], [2, 1, 0]));
  expect(findTables(tree).map(({ pageNumber }) => pageNumber)).toEqual([1, 3]);
  expect(exported(tree)).toEqual([
    ['Column 1|Column 2', 'Tea|3', 'Mug|6'],
    ['Who|Where', 'Ann|Oslo', 'Bo|Oslo'],
  ]);
});

describe('an archive', () => {
  const withClaimedSize = (size: number) => {
    const bytes = zip({ '_rels/.rels': '<a/>'.padEnd(1000) });
    const view = new DataView(bytes.buffer);
    view.setUint32(view.getUint32(bytes.length - 6, true) + 24, size, true);
    return bytes;
  };

  test.each([
    ['that is too large', withClaimedSize(100_000_001), /100 MB/],
    ['that understates its size', withClaimedSize(4), /wrong size/],
    ['that is cut off', docx('').subarray(0, 300), /cut off/],
    ['of other files', zip({ 'notes.txt': 'x' }), /ZIP archive/],
    ['with broken XML', docx('<w:p>'), /word\/document\.xml.*line 1/],
  ])('%s is refused', (_, bytes, message) => expect(fileTree(bytes)).rejects.toThrow(message));

  test('with any byte changed is read or refused, and never crashes', async () => {
    const whole = xlsx([
      {
        rows: [
          ['Item', 'Price'],
          ['Tea', 3],
        ],
      },
    ]);
    await fc.assert(
      fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
        await fileTree(whole.with(at, byte)).catch((error) => expect(error).toBeInstanceOf(Refusal));
      }),
    );
  });
});
