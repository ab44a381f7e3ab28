// The signs and words that stand beside an amount of money.

/** Signs that mean one currency wherever they are written. Compared in lower case, without dots. */
const CERTAIN: Record<string, string> = {
  AED: 'دإ',
  ARS: 'ar$',
  AUD: 'a$ au$ $au',
  BDT: '৳',
  BGN: 'лв',
  BRL: 'r$',
  CAD: 'ca$ can$ cdn$ $ca',
  CHF: 'chf sfr',
  CLP: 'clp$',
  CNY: 'cn¥ rmb',
  COP: 'col$',
  CZK: 'kč',
  DOP: 'rd$',
  EGP: 'e£ جم',
  EUR: '€ eur euro euros',
  GBP: '£ gbp',
  GEL: '₾',
  HKD: 'hk$',
  HUF: 'ft',
  IDR: 'rp',
  ILS: '₪',
  INR: '₹',
  JPY: '円 jp¥',
  KES: 'ksh',
  KRW: '₩ 원',
  KWD: 'دك',
  KZT: '₸',
  MXN: 'mx$ mex$',
  MYR: 'rm',
  NGN: '₦',
  NZD: 'nz$',
  PEN: 's/',
  PHP: '₱',
  PLN: 'zł pln',
  RUB: '₽',
  SAR: 'رس',
  SGD: 's$ sg$',
  THB: '฿ บาท',
  TRY: '₺ tl',
  TWD: 'nt$',
  UAH: '₴ грн',
  USD: 'us$ $us u$s usd',
  VND: '₫ đ vnđ',
};

/** Words that several currencies share, and coins without an ISO code. Any lone currency sign is one too. */
const SHARED = new Set(
  `kr fr rs lei c$ 元 руб р дин din ден ريال درهم دينار dollar dollars pesos btc eth usdt usdc`.split(' '),
);

/** Also units of measure, unless written just so: 12 ft is a length. */
const EXACT_CASE = new Map([
  ['ft', 'Ft'],
  ['rm', 'RM'],
]);

/** Where a bare pound sign is the local pound. */
const OTHER_POUNDS = new Set(['EG', 'FK', 'GI', 'LB', 'SD', 'SH', 'SS', 'SY']);

const CODES_BY_SIGN = new Map(
  Object.entries(CERTAIN).flatMap(([code, signs]) => signs.split(' ').map((sign) => [sign, code] as const)),
);

let isoCodes: Set<string> | undefined;

function isIsoCode(text: string): boolean {
  return (isoCodes ??= new Set(Intl.supportedValuesOf('currency'))).has(text);
}

function currencyOfSign(sign: string, region: string | undefined): string | undefined {
  if (isIsoCode(sign) || (sign === '£' && OTHER_POUNDS.has(region ?? ''))) return sign;
  const key = sign.toLowerCase().replaceAll('.', '');
  if (EXACT_CASE.has(key) && !sign.startsWith(EXACT_CASE.get(key)!)) return undefined;
  return CODES_BY_SIGN.get(key) ?? (SHARED.has(key) || /^(?:\p{Sc}|R)$/u.test(sign) ? sign : undefined);
}

/**
 * The ISO code where the signs make it certain, else the sign as written. A locale never turns `$` into USD:
 * it says how numbers are written, not what is paid. Undefined if these are no currency, or contradict each other.
 */
export function currencyOf(signs: readonly string[], region: string | undefined): string | undefined {
  const joined = currencyOfSign(signs.join(''), region);
  if (joined !== undefined) return joined;
  // A sign beside a code, as in "$12 CAD" or "USD$ 12".
  const parts = signs.flatMap((sign) => /^([A-Z]{3})(\p{Sc})$/u.exec(sign)?.slice(1) ?? sign);
  const [first, second] = parts.map((sign) => currencyOfSign(sign, region));
  if (parts.length !== 2 || first === undefined || second === undefined) return undefined;
  const codes = [...new Set([first, second].filter(isIsoCode))];
  return codes.length === 1 ? codes[0] : undefined;
}
