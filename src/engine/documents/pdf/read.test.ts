import { readFile } from 'node:fs/promises';
import fc from 'fast-check';
import { PDFDocument } from 'pdf-lib';
import { describe, expect, test, vi } from 'vitest';
import { A4, type Mark, rowsAt, writePdf } from '../../../../fixtures/pdf.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { findTables } from '../../infer/tables/find.ts';
import { extract } from '../../plan/extract.ts';
import { textContent } from '../../tree/tree.ts';
import { pdfPlace } from './place.ts';
import { readPdf } from './read.ts';
import { named, pdfTree, readBytes, sketch } from './testing.ts';

const line = (text: string, y = 100): Mark => ({ text, x: 50, y });
const SCAN: Mark = { picture: [0, 0, A4.width, A4.height] };
const textOf = async (...pages: Mark[][]) => textContent((await pdfTree(...pages)).root);
const FARES = rowsAt(
  100,
  [{ x: 50 }, { x: 150 }],
  [
    ['Route', 'Fare'],
    ['North', '9.50'],
    ['South', '4.00'],
  ],
);

describe('text', () => {
  test('reads from the top down, whatever the order of drawing', async () => {
    const marks = [line('Thank you', 300), ...FARES, line('Our fares', 60)];
    expect(await textOf(marks, [line('The end')])).toBe(
      'Our fares\nRoute Fare\nNorth 9.50\nSouth 4.00\nThank you\nThe end',
    );
  });

  test('in two columns reads one after the other', async () => {
    const column = (side: string) =>
      [1, 2, 3, 4, 5].map((n) => `the ${side} column goes on with its line ${n}`).join('\n');
    const title = 'A title that is long enough to run across both of the columns';
    const marks = [
      line(title, 80),
      ...rowsAt(100, [{ x: 50 }, { x: 260 }], [[column('left'), column('right')]]),
    ];
    expect(await textOf(marks)).toBe(`${title}\n${column('left')}\n${column('right')}`);
  });

  test('that is drawn twice to look bold is read once', async () => {
    expect(await textOf([line('Amount due'), { text: 'Amount due', x: 50.3, y: 100 }])).toBe('Amount due');
  });

  test('keeps a footnote mark out of a number', async () => {
    expect(await textOf([line('120'), { text: '3', x: 66.7, y: 96, size: 6 }])).toBe('120 3');
  });

  test('in Japanese is read through the character maps, and refused without them', async () => {
    const bytes = await writePdf([
      [line('Invoice', 60), { text: '請求書の合計', x: 50, y: 100, font: 'japanese' }],
    ]);
    expect(textContent((await readBytes(bytes)).root)).toBe('Invoice\n請求書の合計');
    await expect(readPdf(bytes, { url: '' })).rejects.toMatchObject({ code: 'bad_pdf' });
  });

  test('that was filled into a form is read', async () => {
    const pdf = await PDFDocument.load(await writePdf([[line('Name:')]]));
    const field = pdf.getForm().createTextField('name');
    field.setText('Example Ltd');
    field.addToPage(pdf.getPage(0), { x: 90, y: 738, width: 100, height: 14 });
    expect(textContent((await readBytes(await pdf.save())).root)).toBe('Name: Example Ltd');
  });
});

describe('places', () => {
  test.each([
    [0, { x0: 50, y0: 740, x1: 76.7, y1: 750 }],
    [90, { x0: 740, y0: 518.3, x1: 750, y1: 545 }],
    [180, { x0: 518.3, y0: 92, x1: 545, y1: 102 }],
    [270, { x0: 92, y0: 50, x1: 102, y1: 76.7 }],
  ])('are those of the page as shown when it is turned by %d degrees', async (rotate, box) => {
    const tree = await readBytes(await writePdf([FARES], { rotate }));
    expect(sketch(tree)).toEqual([['# Route|Fare', 'North|9.50', 'South|4.00']]);
    expect(pdfPlace(tree, tree.root, 0, 5)).toEqual({ page: 1, box });
  });

  test('surround the words that any stretch of text touches', async () => {
    const words = ['one', 'two', 'six', 'ten'];
    const marks = words.map((text, index) => line(text, 100 + 20 * index));
    const tree = await pdfTree(marks, marks);
    const page = named(tree, 'page')[1]!;
    fc.assert(
      fc.property(fc.nat(3), fc.nat(3), fc.nat(2), (a, b, into) => {
        const [first, last] = [Math.min(a, b), Math.max(a, b)];
        const place = pdfPlace(tree, page, 4 * first + into, 4 * (last - first) + 1);
        expect(place).toMatchObject({ page: 2, box: { x0: 50, y1: 750 - 20 * first, y0: 740 - 20 * last } });
      }),
    );
    expect(pdfPlace(tree, page, 3, 1)).toBeUndefined();
  });
});

describe('scans', () => {
  test.each([[[SCAN]], [[SCAN, line('Scanned with a phone')]], [[]]])('are refused', async (marks) => {
    await expect(pdfTree(marks)).rejects.toMatchObject({ code: 'no_text' });
  });

  describe('with a text layer', () => {
    const layer = [
      line('These are the fares of the ferry for the summer. '.repeat(2), 60),
      ...FARES,
      ...rowsAt(148, [{ x: 50 }, { x: 150 }], [['West', '1O.00']]),
    ];
    const unsureIn = async (marks: Mark[]) => findTables(await pdfTree(marks))[0]!.unsure;

    test('are recognised text, whether the layer is invisible or lies beneath the picture', async () => {
      const invisible = layer.map((mark) => ({ ...mark, isInvisible: true }));
      expect(await unsureIn([SCAN, ...invisible])).toEqual([{ row: 3, col: 1 }]);
      expect(await unsureIn([...layer, SCAN])).toEqual([{ row: 3, col: 1 }]);
    });

    test('are told from print on a letterhead, and from print under a watermark', async () => {
      expect(await unsureIn([SCAN, ...layer])).toBeUndefined();
      const rules = [88, 104].map((y): Mark => ({ line: [45, y, 200, y] }));
      expect(await unsureIn([...rules, ...layer, SCAN])).toBeUndefined();
    });

    test('have their points marked where other thousands have commas', async () => {
      const amounts = ['373.250', '141.000', '22.500', '99,988', '0.125'].map((amount) => ['Fund', amount]);
      const marks = [layer[0]!, ...rowsAt(100, [{ x: 50 }, { x: 150 }], [['Name', 'Sum'], ...amounts]), SCAN];
      expect((await unsureIn(marks))!.map(({ row }) => row)).toEqual(expect.arrayContaining([1, 2, 3]));
    });
  });

  test('among other pages make the batch incomplete, which a blank page does not', async () => {
    const definition = compileDefinition(
      { factpin: 1, fields: [{ id: 'fare', pattern: '/North (?<value>\\S+)/' }] },
      { name: 'fares' },
    );
    const origin = { sourceId: 'fares', sourceVersion: '1', observedAt: new Date(0) };
    const withBlank = extract(definition, await pdfTree([], FARES), origin);
    expect(withBlank).toMatchObject({
      complete: true,
      facts: [{ value: '9.50', evidence: { location: { page: 2, box: { x0: 150 } } } }],
    });
    expect(extract(definition, await pdfTree(FARES, [SCAN]), origin)).toMatchObject({
      complete: false,
      resolutions: [{ code: 'no_text', reason: expect.stringContaining('Page 2') }],
    });
  });
});

describe('files', () => {
  test('that are protected need their password', async () => {
    const bytes = await readFile(new URL('../../../../fixtures/documents/protected.pdf', import.meta.url));
    await expect(readBytes(bytes)).rejects.toMatchObject({ code: 'password_needed' });
    await expect(readBytes(bytes, 'guess')).rejects.toMatchObject({ code: 'password_wrong' });
    expect(textContent((await readBytes(bytes, 'harbour')).root)).toBe('Balance 120.00');
  });

  test('are refused wherever they are cut off', async () => {
    const bytes = await writePdf([FARES, FARES]);
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 2), async (length) => {
        await expect(readBytes(bytes.subarray(0, length))).rejects.toMatchObject({ code: 'bad_pdf' });
      }),
    );
  });

  test('with corrupted content are refused, and never read in part', async () => {
    const whole = Buffer.from(await writePdf([FARES]));
    const [start, end] = [whole.indexOf('stream\n') + 9, whole.indexOf('endstream') - 8];
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: start, max: end }), async (position) => {
        const bytes = Buffer.from(whole).fill(0x55, position, position + 3);
        await expect(readBytes(bytes)).rejects.toMatchObject({ code: 'bad_pdf' });
      }),
    );
  });

  test('with a page that cannot be decoded are refused by its number, and nothing is printed', async () => {
    const warn = vi.spyOn(console, 'warn');
    const pdf = await PDFDocument.load(await writePdf([FARES, [line('The second page')]]));
    pdf.getPage(1).node.addContentStream(pdf.context.register(pdf.context.stream('/Missing Do')));
    await expect(readBytes(await pdf.save())).rejects.toMatchObject({ code: 'bad_pdf', place: 'page 2' });
    expect(warn).not.toHaveBeenCalled();
    warn.mockRestore();
  });

  test('past the page limit are refused', async () => {
    await expect(pdfTree(...Array.from({ length: 2001 }, () => []))).rejects.toMatchObject({ code: 'limit' });
  });

  test("stay the caller's own", async () => {
    const bytes = await writePdf([FARES]);
    expect((await readBytes(bytes)).snapshot).toEqual((await readBytes(bytes)).snapshot);
  });
});
