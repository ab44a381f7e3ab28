import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { addDecimals, canonicalDecimal, compareDecimals, parseDecimal } from './decimal.ts';

describe('decimals', () => {
  it('writes literals plainly', () => {
    const literals = [' +1.50\n', '.5', '5.', '-1.5e3', '1E-5', '007', '-0.0', '12345678901234567890.10'];
    const plain = ['1.50', '0.5', '5', '-1500', '0.00001', '7', '0.0', '12345678901234567890.10'];
    expect(literals.map(parseDecimal)).toEqual(plain);
  });

  it.each(['', '.', '-', 'e5', '1e', '1,5', '0x10', 'NaN', '1 2', '\u00a01', '1e999999999'])(
    'rejects %j',
    (text) => expect(parseDecimal(text)).toBeUndefined(),
  );

  it('is exact', () => {
    expect(['4.0', '400', '-0.50', '0.00'].map(canonicalDecimal)).toEqual(['4', '400', '-0.5', '0']);
    expect(addDecimals('0.1', '0.20')).toBe('0.30');
    expect(addDecimals('-0.05', '0.05')).toBe('0.00');
    expect(compareDecimals('9007199254740993', '9007199254740992')).toBe(1);
  });

  it('agrees with whole-number arithmetic at any scale', () => {
    fc.assert(
      fc.property(fc.bigInt(), fc.bigInt(), fc.integer({ min: -90, max: 9 }), (a, b, exponent) => {
        const [x, y] = [`${a}e${exponent}`, `${b}0e${exponent - 1}`];
        expect(compareDecimals(x, y)).toBe(a < b ? -1 : Number(a > b));
        expect(canonicalDecimal(addDecimals(x, y))).toBe(canonicalDecimal(`${a + b}e${exponent}`));
      }),
    );
  });
});
