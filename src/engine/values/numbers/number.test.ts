import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Unresolved } from '../../refusal.ts';
import { readNumber } from './number.ts';
import { atLeast, converted, LOCALES } from '../testing.ts';

describe('numbers', () => {
  it.each([
    ['1.234,56', '1234.56'],
    ['0.125', '0.125'],
    ['1234,567', '1234.567'],
    ['1,234,567', '1234567'],
    ['12,34,567.50', '1234567.50'],
    ['1’234.50', '1234.50'],
    ['1\u2009234\u202f567', '1234567'],
    ['+.5', '0.5'],
    ['− 7', '-7'],
    ['75.10-', '-75.10'],
    ['(1,300.00)', '-1300.00'],
    ['１，２３４．５', '1234.5'],
    ['١٬٢٣٤٫٥٦٧', '1234.567'],
    ['𝟡𝟘', '90'],
    ['12345678901234567890.123', '12345678901234567890.123'],
    ['3.350', '!ambiguous'],
  ])('without a locale, %s is %s', (text, value) => expect(converted('number', [text])).toEqual([value]));

  it.each('12 boxes|1.2.3|1,23,4|1 234,567.5|12 34|1-2|--1|-(1)|(1|5²|½|1e5|5.|1.2k|$5|5%|<5|-|'.split('|'))(
    '%j is no number',
    (text) => expect(converted('number', [text])).toEqual(['!not_a_number']),
  );

  it.each([
    ['US$ 1,234.50', '1234.50 USD'],
    ['R$ 1.234,50', '1234.50 BRL'],
    ["CHF 1'234.50", '1234.50 CHF'],
    ['12,50 $ US', '12.50 USD'],
    ['$12.50 CAD', '12.50 CAD'],
    ['USD$ 5', '5 USD'],
    ['$.99', '0.99 $'],
    ['-$5', '-5 $'],
    ['€ -5', '-5 EUR'],
    ['(5 €)', '-5 EUR'],
    ['$(5)', '-5 $'],
    ['1.299,– €', '1299 EUR'],
    ['Fr. 12.–', '12 Fr.'],
    ['1 299:-', '1299'],
    ['Rs.500/-', '500 Rs.'],
    ['S/.25', '25 PEN'],
    ['49 kr', '49 kr'],
    ['49,99 zł', '49.99 PLN'],
    ['980円', '980 JPY'],
    ['￥980', '980 ¥'],
    ['500 Ft', '500 HUF'],
    ['500 ft', '!not_a_number'],
    ['€5 USD', '!not_a_number'],
    ['5 PCS', '!not_a_number'],
    ['from $5', '!not_a_number'],
    ['$5M', '5000000 $'],
    ['$5 - $9', '!not_a_number'],
    ['$5 -', '-5 $'],
  ])('the amount %s is %s', (text, value) => expect(converted('money', [text])).toEqual([value]));

  it('reads percentages and whole numbers', () => {
    expect(converted('percent', ['4,25 %', '%5', '(3%)', '7', '5‰'])).toEqual([
      '4.25',
      '5',
      '-3',
      '7',
      '!not_a_number',
    ]);
    expect(converted('integer', ['1,200', '12.00', '12.5'], { written: 'en' })).toEqual([
      '1200',
      '12',
      '!not_an_integer',
    ]);
  });

  it('reads back what each locale writes', () => {
    for (const written of LOCALES) {
      const places = { minimumFractionDigits: 2 };
      const plain = new Intl.NumberFormat(written, places);
      const money = new Intl.NumberFormat(written, {
        style: 'currency',
        currency: 'EUR',
        currencySign: 'accounting',
      });
      for (const value of ['0.50', '-1234.00', '98765432.10'] as const) {
        expect(converted('number', [plain.format(value)], { written }), written).toEqual([value]);
        expect(converted('money', [money.format(value)], { written }), written).toEqual([`${value} EUR`]);
      }
    }
  });

  it('never drops, adds or reorders a digit', () => {
    const unit = fc.constantFrom(..."0 1 25 000 , . ' - ( ) € q".split(' '), ' ');
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 7 }), (text) => {
        const digitsOf = (number: string) => number.replace(/\D/g, '').replace(/^0+/, '');
        const readings = readNumber(text, 'money');
        for (const { value } of readings instanceof Unresolved ? [] : readings) {
          expect(value).toMatch(/^-?(0|[1-9]\d*)(\.\d+)?$/);
          expect(digitsOf(value)).toBe(digitsOf(text));
          expect(text).not.toContain('q');
        }
      }),
      atLeast(3000),
    );
  });
});
