// Exact decimals, held as text. A float would turn 0.1 + 0.2 into 0.30000000000000004 and round long ids.

/** The types whose values are decimals. */
export type NumberType = 'number' | 'integer' | 'money' | 'percent';

const LITERAL = /^[ \t-\r]*([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?[ \t-\r]*$/;
const PLAIN = /^(?:[1-9]\d*(?:\.\d+)?|0(?:\.\d+)?)$/;

/** Wide enough for any double, and keeps `1e999999999` from becoming a gigabyte of zeros. */
const MAX_EXPONENT = 1000;

interface Parts {
  negative: boolean;
  /** Without leading zeros, so empty below 1. */
  whole: string;
  fraction: string;
}

function partsOf(text: string): Parts | undefined {
  const match = LITERAL.exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', exponent = '0'] = match;
  if (Math.abs(Number(exponent)) > MAX_EXPONENT) return undefined;
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, '0');
  const cut = Math.max(0, point);
  return {
    negative: sign === '-' && /[1-9]/.test(digits),
    whole: digits.slice(0, cut).replace(/^0+/, ''),
    fraction: digits.slice(cut),
  };
}

function checkedParts(text: string): Parts {
  const parts = partsOf(text);
  if (!parts) throw new TypeError(`Not a decimal: ${text}`);
  return parts;
}

function print({ negative, whole, fraction }: Parts): string {
  return (negative ? '-' : '') + (whole || '0') + (fraction && `.${fraction}`);
}

/** A machine-written literal as a plain decimal, which is also a JSON number. Decimal places are kept. */
export function parseDecimal(text: string): string | undefined {
  if (PLAIN.test(text)) return text;
  const parts = partsOf(text);
  return parts && print(parts);
}

/** The one spelling that all equal decimals share: `4.0` and `+4` are `4`. */
export function canonicalDecimal(decimal: string): string {
  const parts = checkedParts(decimal);
  let end = parts.fraction.length;
  while (parts.fraction[end - 1] === '0') end--;
  return print({ ...parts, fraction: parts.fraction.slice(0, end) });
}

/** -1, 0 or 1. */
export function compareDecimals(a: string, b: string): number {
  const [x, y] = [checkedParts(a), checkedParts(b)];
  if (x.negative !== y.negative) return x.negative ? -1 : 1;
  const width = Math.max(x.whole.length, y.whole.length);
  const places = Math.max(x.fraction.length, y.fraction.length);
  const aligned = (parts: Parts): string =>
    parts.whole.padStart(width, '0') + parts.fraction.padEnd(places, '0');
  const [left, right] = [aligned(x), aligned(y)];
  if (left === right) return 0;
  return left < right === x.negative ? 1 : -1;
}

export const negated = (decimal: string): string =>
  decimal.startsWith('-') ? decimal.slice(1) : parseDecimal(`-${decimal}`)!;

/** The sum has as many decimal places as the longer of the two. */
export function addDecimals(a: string, b: string): string {
  const [x, y] = [checkedParts(a), checkedParts(b)];
  const places = Math.max(x.fraction.length, y.fraction.length);
  const units = (parts: Parts): bigint =>
    BigInt(`${parts.negative ? '-' : ''}0${parts.whole}${parts.fraction.padEnd(places, '0')}`);
  const sum = units(x) + units(y);
  const digits = (sum < 0n ? -sum : sum).toString().padStart(places, '0');
  const cut = digits.length - places;
  return print({ negative: sum < 0n, whole: digits.slice(0, cut), fraction: digits.slice(cut) });
}
