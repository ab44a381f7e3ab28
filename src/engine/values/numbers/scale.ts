// The words that multiply a number: thousand, Mio., млрд, 億.
import type { Locale } from '../locale.ts';

export interface Scale {
  /** The power of ten. */
  power: number;
  fits: (locale: Locale) => boolean;
}

const WORDS: Record<number, string> = {
  3: 'thousand thousands ezer tuhat tūkst tisíc tysięcy tsd tausend mille mila duizend tusen tys tis тыс тис ribu rb nghìn 千 천 ألف',
  4: '万 萬 만',
  5: 'lakh lakhs lac lacs लाख',
  6:
    'milj million millions millionen millioner mio mn mln mill millón millones milhão milhões milione milioni milion ' +
    'miliony milionów miljoen miljon miljoner miljoonaa milyon millió млн juta jt triệu 百万 百萬 백만 مليون',
  7: 'crore crores करोड़ 千万',
  8: '億 亿 억',
  9:
    'bn bln mrd mld mdr milliard milliards milliarde milliarden milliarder miliardo miliardi miliard miliardy ' +
    'miliardów miljard miljarder miljardia milyar milliárd miliar bilhão bilhões млрд tỷ 十億 مليار',
  12: 'tn trn billionen billón billones bilione bilioni biljoen biljon trilhão trilhões trilyon triliun трлн 兆 万亿 조',
};
/** Alone these are as likely metres, kelvins or bytes, so they count only in an amount of money. */
const LETTERS: Record<string, number> = { k: 3, K: 3, m: 6, M: 6, B: 9, Md: 9, Mds: 9, T: 12 };

/** These words are a thousand times, or a million times, more in the languages that count in milliards. */
const BY_LANGUAGE: Record<string, [english: number, other: number]> = {
  billion: [9, 12],
  billions: [9, 12],
  trillion: [12, 18],
  trillions: [12, 18],
};
const LONG_SCALE = new Set(['de', 'fr', 'da', 'nb', 'no']);

const POWERS = new Map(
  Object.entries(WORDS).flatMap(([power, words]) => words.split(' ').map((word) => [word, +power] as const)),
);

/** What the word can mean. Empty if it is no scale word. */
export function scalesOf(word: string, isMoney: boolean): Scale[] {
  const key = word.toLowerCase().replace(/\.$/, '');
  const power = POWERS.get(key) ?? (isMoney && Object.hasOwn(LETTERS, word) ? LETTERS[word] : undefined);
  if (power) return [{ power, fits: () => true }];
  return (Object.hasOwn(BY_LANGUAGE, key) ? BY_LANGUAGE[key]! : []).map((each, isLong) => ({
    power: each,
    fits: ({ language }) => LONG_SCALE.has(language) === !!isLong,
  }));
}

/** Also true for words that only may be one, such as "mil", which is a thousand in Spanish and a million in Czech. */
export function mayBeScale(word: string): boolean {
  return (
    scalesOf(word, true).length > 0 ||
    /^(mil|mi|bi|b|mm|bio|mia|[tkm]eur|[tkm]chf|[tkm]kr|[tkm]sek)\.?$|^(m|b|tr)ill?[ijhy][aoóõã]|^(милли|мільй|тысяч|εκατ|χιλ)/iu.test(
      word,
    )
  );
}
