import { PDFDocument } from 'pdf-lib';
import UTIF from 'utif2';
import { describe, expect, test, vi } from 'vitest';
import { gridAt, type Mark, rowsAt } from '../../../../fixtures/pdf.ts';
import { BLOT, PAYMENTS, paymentMarks, scannedPdf, scanOf, SHEET } from '../../../../fixtures/scans.ts';
import { pdfAssets } from '../../../node/io/pdf-assets.ts';
import { recogniser } from '../../../node/io/recogniser.ts';
import { exportRows } from '../../export/export.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { suggest } from '../../infer/suggest.ts';
import { runOnPage } from '../../run/run-on-page.ts';
import { findTables } from '../../infer/tables/find.ts';
import { tableRuns } from '../../infer/tables/runs.ts';
import { TRIAL } from '../../plan/extract.ts';
import { isUnsure } from '../../run/recognition.ts';
import type { Run } from '../../run/run.ts';
import { readStoredSnapshot } from '../../tree/stored.ts';
import { buildTree } from '../../tree/tree.ts';
import { readDocument } from '../open.ts';
import { correctWords } from '../pdf/correct.ts';
import { unreadPages } from '../pdf/unread.ts';

const read = async (bytes: Uint8Array) =>
  buildTree(await readDocument({ bytes, url: 'https://bank.example/scan', pdfAssets, recogniser }));
const png = (marks: Mark[], options = {}) => scanOf(marks, options).toBuffer('image/png');
const cellsOf = async (bytes: Uint8Array) => findTables(await read(bytes)).map(({ cells }) => cells);

function tiff() {
  const scan = scanOf(paymentMarks(), { dpi: 200 });
  const { data } = scan.getContext('2d').getImageData(0, 0, scan.width, scan.height);
  return new Uint8Array(UTIF.encodeImage(new Uint8Array(data), scan.width, scan.height));
}

describe('pictures', { timeout: 120_000 }, () => {
  test('give their table, with boxes in pixels from the top left, and are Unverified', async () => {
    const tree = await read(png(paymentMarks()));
    const [table] = findTables(tree);
    expect(table).toMatchObject({ cells: PAYMENTS, unsure: [] });
    expect(table!.boundingBox!.y0).toBeCloseTo((42 * 300) / 72, -1);
    expect(table!.boundingBox!.x1).toBeCloseTo((330 * 300) / 72, -1);
    expect(tableRuns(tree, TRIAL)[0]!.run.verdict).toMatchObject({
      result: 'unverified',
      doubts: [{ code: 'text_recognised' }],
    });
    expect(readStoredSnapshot(JSON.stringify(tree.snapshot))).toEqual(tree.snapshot);
  });

  test.each([4, 92, 178])('are put straight when turned by %i degrees', async (degrees) => {
    expect(await cellsOf(scanOf(paymentMarks(), { degrees }).toBuffer('image/jpeg'))).toEqual([PAYMENTS]);
  });

  test('are read from a TIFF', async () => {
    expect(await cellsOf(tiff())).toEqual([PAYMENTS]);
  });

  test('keep light print on a dark ground, a dash for "none", and German letters', async () => {
    const rows = [
      ['Datum', 'Buchung', 'Betrag'],
      ['02.03.2026', 'Gebühr für Überweisung', '1.204,50 €'],
      ['09.03.2026', 'Größe und Maß', '–'],
    ];
    const [head, ...body] = rows.map((row, index) =>
      rowsAt(54 + 20 * index, [{ x: 25 }, { x: 105 }, { x: 255 }], [row]),
    );
    const marks: Mark[] = [
      { shade: [20, 40, 340, 60], colour: [0.1, 0.2, 0.4] },
      ...head!.map((mark): Mark => ({ ...mark, colour: [1, 1, 1] })),
      ...body.flat(),
      ...gridAt([20, 100, 250, 340], [40, 60, 80, 100]),
    ];
    expect(await cellsOf(png(marks))).toEqual([rows]);
  });

  test('mark a blotted amount in its cell, in the export and in the verdict, until it is corrected', async () => {
    const tree = await read(png([...paymentMarks(), BLOT]));
    expect(findTables(tree)[0]!.unsure).toEqual([{ row: 3, col: 3 }]);
    const { run } = tableRuns(tree, TRIAL)[0]!;
    expect(run.verdict.doubts.map(({ code }) => code)).toContain('values_unsure');
    const lines = (await (await exportRows(run, 'csv')).text()).trim().split(/\r?\n/);
    expect(lines.map((line) => line.split(',').at(-1))).toEqual(['unsure', '', '', 'Amount', '']);

    const { wording, location } = run.batches[0]!.facts.find(isUnsure)!.evidence;
    const correction = { page: 1, box: location!.box!, wording, text: '96.00' };
    const corrected = correctWords(tree.snapshot, correction, new Date(0));
    expect(corrected.corrections).toMatchObject([{ was: wording, now: '96.00' }]);
    const again = tableRuns(buildTree(readStoredSnapshot(JSON.stringify(corrected))), TRIAL)[0]!.run;
    expect(again.verdict.doubts.map(({ code }) => code)).toEqual(['text_recognised']);
    expect(
      again.batches[0]!.facts.filter(({ evidence }) => evidence.location!.recognition === 'corrected'),
    ).toMatchObject([{ value: '96.00' }]);
  });

  test('are Complete where the balances prove each amount', async () => {
    const balances = ['Balance', '1,304.50', '1,266.43', '1,362.43', '1,778.42'];
    const rows = PAYMENTS.map(([date, details, , amount], index) => [
      date!,
      details!,
      amount!,
      balances[index]!,
    ]);
    const runWith = async (...marks: Mark[]) => {
      const tree = await read(png([...paymentMarks(rows), ...marks]));
      return runOnPage(compileDefinition(suggest(tree)[0]!.definition), tree, TRIAL);
    };
    const standingsOf = ({ batches }: Run) =>
      batches[0]!.facts
        .filter(({ field }) => field === 'Amount')
        .map(({ evidence }) => evidence.location!.recognition);
    const unopened = await runWith();
    expect(standingsOf(unopened)).toEqual(['likely', 'proved', 'proved', 'proved']);
    expect(unopened.verdict.doubts).toMatchObject([{ code: 'text_recognised' }]);
    const opened = await runWith({ text: 'Opening balance 100.00', x: 30, y: 18 });
    expect(standingsOf(opened)).toEqual(['proved', 'proved', 'proved', 'proved']);
    expect(opened.verdict.result).toBe('complete');
  });

  test('mark a number whose sign Tesseract does not know', async () => {
    const rows = PAYMENTS.with(3, ['2026-03-17', 'Fuel', '≥12', '96.00']);
    expect(findTables(await read(png(paymentMarks(rows))))[0]!.unsure).toEqual([{ row: 3, col: 2 }]);
  });

  test('mark a number that is written unlike its column', async () => {
    const rows = [...PAYMENTS, ['2026-03-30', 'Paint', '2', '4150']];
    expect(findTables(await read(png(paymentMarks(rows))))[0]).toMatchObject({
      cells: rows,
      unsure: [{ row: 5, col: 3 }],
    });
  });

  test('without print, or cut off, are refused', async () => {
    await expect(read(png([]))).rejects.toMatchObject({ code: 'no_text' });
    for (const whole of [png(paymentMarks()), scanOf(paymentMarks()).toBuffer('image/jpeg'), tiff()])
      await expect(read(whole.subarray(0, whole.length * 0.7))).rejects.toMatchObject({ code: 'bad_image' });
  });
});

describe('a PDF', { timeout: 120_000 }, () => {
  test('does not take a page with a large chart and its caption for a scan', async () => {
    const curve = Array.from({ length: 3000 }, (_, step): Mark => {
      const [x, y] = [30 + step / 10, 80 + 60 * Math.sin(step / 250)];
      return { shade: [x, y, x + 1.5, y + 1.5] };
    });
    const years = [0, 1, 2, 3, 4].map((at): Mark => ({ text: `202${at}`, x: 30 + 70 * at, y: 165 }));
    const axis: Mark = { line: [25, 150, 340, 150] };
    const pdf = await PDFDocument.load(await scannedPdf([{ scan: scanOf([...curve, ...years, axis]) }]));
    pdf.getPage(0).setHeight(SHEET.height + 60);
    pdf.getPage(0).drawText('Figure 1: Fares', { x: 40, y: SHEET.height + 30, size: 10 });
    const readLine = vi.fn(recogniser.readLine);
    const snapshot = await readDocument({
      bytes: await pdf.save(),
      url: '',
      pdfAssets,
      recogniser: { ...recogniser, readLine },
    });
    expect(unreadPages(buildTree(snapshot))).toBeUndefined();
    expect(readLine).not.toHaveBeenCalled();
  });

  test('is read from its printed pages, its scanned pages and its pictured tables', async () => {
    const scan = scanOf(paymentMarks(), { degrees: 1 });
    const prose = { text: 'The payments of the month are in the table below. '.repeat(2), x: 30, y: 100 };
    const tree = await read(
      await scannedPdf([{ marks: paymentMarks() }, { scan }, { scan, marks: [prose] }, { scan: scanOf([]) }]),
    );
    const tables = findTables(tree);
    expect(tables.map(({ pageNumber, cells, unsure }) => [pageNumber, cells, unsure])).toEqual([
      [1, PAYMENTS, undefined],
      [2, PAYMENTS, []],
      [3, PAYMENTS, []],
    ]);
    expect(tables[2]!.boundingBox!.y1).toBeCloseTo(842 - 200 - 40, -1);
    expect(unreadPages(tree)).toMatch(/^Page 4 is/);
  });
});
