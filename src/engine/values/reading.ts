// What the readers of numbers and dates share. A reader gives every way in which a text can be read;
// `convert.ts` then lets the locale choose.
import { SPACE_RUNS } from '../tree/spaces.ts';
import type { Locale } from './locale.ts';

export interface Typed {
  value: string;
  currency?: string;
}

export interface TypedReading extends Typed {
  /** Whether a writer in this locale could have meant it. */
  fits: (locale: Locale) => boolean;
  /** For a date whose year has two digits, the year that this reading takes them for. */
  assumedYear?: number;
}

const INVISIBLE = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits in a run from 0 to 9, though runs may follow each other. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0)!;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** Evens out digits, spaces, dashes and full-width forms. NFKC would go too far: it reads 5² as 52. */
export function plainForm(text: string): string {
  if (/^[!-~]+(?: [!-~]+){0,8}$/.test(text)) return text;
  return text
    .replace(INVISIBLE, '')
    .replace(SPACE_RUNS, ' ')
    .replace(/[\uff01-\uff5e\uffe0-\uffe6]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replace(/[\u2010-\u2014\u2212]/g, '-')
    .replace(/[’‘ʼ]/g, "'")
    .trim();
}
