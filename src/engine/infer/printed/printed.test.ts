import { describe, expect, test } from 'vitest';
import { invoice } from '../../../../fixtures/invoices.ts';
import { rowsAt, type Mark } from '../../../../fixtures/pdf.ts';
import { pdfTree } from '../../documents/pdf/testing.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { batchOf } from '../../formats/testing.ts';
import { suggest } from '../suggest.ts';
import { read } from '../testing.ts';
import { partsOfSpots } from './definition.ts';
import { spotsOn } from './spots.ts';

const at = (x: number, y: number, text: string): Mark => ({ x, y, text });
const lines = (...rows: string[][]) => rowsAt(100, [{ x: 50 }, { x: 200 }, { x: 400 }], rows);
const fieldOf = (keys: object) => ({ factpin: 1, fields: [{ id: 'value', ...keys }] });

describe('a field by its label', () => {
  test.each<[object, Mark[], string]>([
    [{ rightOf: 'Date' }, lines(['Due date', '2 May'], ['DATE:', '1 May']), '1 May'],
    [{ rightOf: 'Total' }, lines(['Total due', '5.00'], ['Total', '7.00']), '7.00'],
    [{ rightOf: 'Invoice no' }, [at(50, 90, 'Invoice no: A 17 Date: 1 May')], 'A 17'],
    [{ rightOf: 'Date' }, [at(50, 90, 'Invoice no: A 17 Date:01.05.2026')], '01.05.2026'],
    [{ rightOf: 'Invoice date' }, [at(50, 90, 'Invoice date March 3, 2026')], 'March 3, 2026'],
    [{ rightOf: 'Rechnung Nr.' }, [at(50, 90, 'Rechnung Nr. 17 vom 01.05.2026')], '17'],
    [{ rightOf: 'VAT' }, lines(['VAT', '20%', '4.00']), '4.00'],
    [{ rightOf: 'VAT 20%' }, lines(['VAT (5%)', '80.00', '4.00']), '4.00'],
    [{ rightOf: 'Total', type: 'money' }, lines(['Total', '-$', '4.00']), '-4.00'],
    [{ rightOf: 'For' }, lines(['For:', 'Repairs to\nthe roof'], ['By', 'Post']), 'Repairs to the roof'],
    [{ rightOf: 'Order' }, lines(['Order:', '', 'Date: 1 May']), ''],
    [{ rightOf: 'Order' }, lines(['Terms:', 'Cash'], ['Order:', '', 'Sampletown']), ''],
    [{ below: 'To' }, lines(['From', 'To'], ['Us', 'Test Works'], ['Here', 'There']), 'Test Works There'],
    [{ below: 'To', line: 2 }, lines(['From', 'To'], ['Us', 'Test Works'], ['Here', 'There']), 'There'],
    [{ below: 'Number' }, lines(['Number'], ['17'], ['Date'], ['1 May']), '17'],
    [{ below: 'Order' }, [at(50, 90, 'Order'), at(50, 150, 'Thank you')], ''],
  ])('%j, case %#', async (keys, marks, value) => {
    const { facts } = batchOf(fieldOf(keys), await pdfTree(marks));
    expect(facts.map((fact) => fact.value).join('|')).toBe(value);
  });

  test('cites the value alone, with its page and box', async () => {
    const tree = await pdfTree([at(50, 90, 'Terms')], lines(['Total', '7.00']));
    expect(batchOf(fieldOf({ rightOf: 'Total' }), tree).facts[0]!.evidence).toMatchObject({
      wording: '7.00',
      location: { page: 2, box: { x0: 200 } },
    });
  });

  test('that has two values is a conflict', async () => {
    const tree = await pdfTree([at(50, 90, 'VAT 5%: 1.00'), at(50, 190, 'VAT 20%: 4.00')]);
    expect(batchOf(fieldOf({ rightOf: 'VAT' }), tree).resolutions).toMatchObject([{ state: 'conflict' }]);
  });

  test.each([{ below: 'B' }, { label: 'B' }, { attribute: 'b' }])('refuses %j beside it', (keys) => {
    expect(() => compileDefinition(fieldOf({ rightOf: 'A', ...keys }))).toThrow(/only one of/);
  });
});

test('what is pointed at on one invoice is read on the others', async () => {
  const first = await pdfTree(invoice(0).marks);
  const spots = spotsOn(first, 1);
  const ids = ['Invoice no.', 'Date', 'Bill to', 'Total', 'Table'].map(
    (label) => spots.find(({ name }) => name.startsWith(`${label}:`))!.id,
  );
  const definition = { factpin: 1, ...partsOfSpots(first, ids).parts };
  for (let index = 0; index < 10; index++) {
    const { marks, number, date, total } = invoice(index);
    const { complete, rows } = read(definition, await pdfTree(marks));
    expect([complete, rows.length]).toEqual([true, 2 + (index % 3)]);
    expect(rows[0]).toMatchObject({
      'Invoice no.': number,
      Date: date,
      Total: total.toFixed(2),
      Item: 'Design',
    });
    expect(rows[0]!['Bill to']).toMatch(/^(Example Store|Sample and .* Company|Test Works)$/);
  }
});

describe('an invoice is suggested', () => {
  test('with its number, dates, party and totals, and its items are checked', async () => {
    const tree = await pdfTree(invoice(0).marks);
    const { definition } = suggest(tree)[0]!;
    expect(definition.totals).toEqual([{ sum: 'Amount', equals: 'Subtotal' }]);
    expect(read(definition, tree).rows[1]).toEqual({
      'Invoice no.': 'INV-98',
      Date: '2026-03-10',
      'Due date': '2026-04-10',
      'Bill to': 'Example Store',
      Subtotal: '90.00',
      Tax: '18.00',
      Total: '108.00',
      Item: 'Printing',
      Quantity: '3',
      Price: '20.00',
      Amount: '60.00',
    });
  });

  test.each([
    ['Rechnungsnummer:', 'Rechnungsdatum:', 'Kunde:', 'Nettobetrag', 'zzgl. 19 % MwSt.', 'Rechnungsbetrag'],
    ['Facture n°', 'Date de facturation :', 'Client :', 'Total HT', 'TVA 19 %', 'Net à payer'],
    ['Nº de factura', 'Fecha', 'Cliente', 'Base imponible', 'IVA (19%)', 'Total a pagar'],
    ['Fattura n.', 'Data', 'Cliente:', 'Imponibile', 'IVA 19%', 'Totale fattura'],
    ['Factuurnummer', 'Factuurdatum', 'Klant', 'Subtotaal', 'BTW 19%', 'Te betalen'],
  ])('by the labels %s, %s, %s', async (number, date, party, net, tax, total) => {
    const columns = [{ x: 50 }, ...[360, 450, 545].map((x) => ({ x, align: 'right' as const }))];
    const tree = await pdfTree([
      ...lines([number, '0042'], [date, '23.04.2026'], [party, 'Test Works']),
      ...rowsAt(250, columns, [['Text', 'N', 'P', 'Total']], { font: 'bold' }),
      ...rowsAt(266, columns, [
        ['Design', '2', '450,00', '900,00'],
        ['Tax', '1', '100,00', '100,00'],
        [net, '', '', '1.000,00'],
        [tax, '', '', '190,00'],
        [total, '', '', '1.190,00'],
      ]),
    ]);
    const { complete, rows } = read(suggest(tree)[0]!.definition, tree);
    const head = ['0042', '2026-04-23', 'Test Works', '1000.00', '190.00', '1190.00'];
    expect(rows.map(Object.values)).toEqual([
      [...head, 'Design', '2', '450.00', '900.00'],
      [...head, 'Tax', '1', '100.00', '100.00'],
    ]);
    expect(complete).toBe(true);
  });

  test('with one item, beside a row of labels over their values', async () => {
    const columns = [50, 200, 330, 460].map((x) => ({ x }));
    const tree = await pdfTree([
      ...rowsAt(100, columns, [['Invoice number', 'Date', 'Customer', 'Amount due']], { font: 'bold' }),
      ...rowsAt(116, columns, [['7', '23 May 2026', 'Test Works', '$12.00']]),
      ...rowsAt(250, columns, [['Item', 'Hours', 'Rate', 'Amount']], { font: 'bold' }),
      ...rowsAt(266, columns, [
        ['Design', '2', '$5.00', '$10.00'],
        ['', '', 'VAT', '$2.00'],
        ['', '', 'Amount due', '$12.00'],
      ]),
    ]);
    expect(read(suggest(tree)[0]!.definition, tree).rows.map(Object.values)).toEqual([
      ['7', '2026-05-23', 'Test Works', '2.00', '12.00', 'Design', '2', '5.00', '10.00'],
    ]);
  });

  test('but a list of invoices is not one', async () => {
    const tree = await pdfTree(
      lines(['Invoice', 'Date', 'Total'], ['A-1', '1 May 2026', '5.00'], ['A-2', '2 May 2026', '6.00']),
    );
    expect(suggest(tree)[0]!.definition.fields).toBeUndefined();
  });
});
