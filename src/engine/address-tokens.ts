// Sign-in tokens in addresses. Links are followed with them, and they are taken out wherever data leaves.
import { decoded, isMasked, looksMachineMade, looksRandom, stars, type TokenValues } from './token-values.ts';

/** Whatever their value. */
const ALWAYS = new RegExp(
  '^(?:[a-z]*sess(?:ion)?id[a-z]*(?<!^sessionid)|sesskey|sectok|cftoken|oscsid|zenid|.*[cx]srf.*|wpnonce|' +
    '(?:access|id|auth|oauth|session|refresh|security|authenticity|requestverification|login|user|api|private|sso|form)token|' +
    '(?:api|auth|access|form|session)key|clientsecret|password|passwd|jwt|saml(?:response|art))$',
);
/** With a value that looks made by a machine. `session=2027-spring` and `token=EUR` name something. */
const DOUBTFUL = /^(?:token|tok|sid|sess|session|sessionid|auth|authorization|nonce|secret|ticket)$/;
const SIGNATURE = /^(?:sig|signature|hmac|oauthsignature|x(?:amz|goog|oss)signature)$/;
/** The other parts of a signed link, which change with each signing. */
const OF_SIGNATURE =
  /^(?:x(?:amz|goog|oss).+|expires|exp|policy|keypairid|(?:aws|oss)accesskeyid|googleaccessid|s[etpvr]|spr|sk[a-z]{1,3})$/;
const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]*$/;
/** Parameters that say what a page is about, or where a list goes on, however random their values are. */
const OF_SUBJECT = new RegExp(
  '^(?:id|.{3,}id|.*(?:uuid|guid|cursor|pagetoken|nexttoken|number)|q|query|search|term|filter|after|before|next|page|' +
    'account|customer|org|organi[sz]ation|tenant|workspace|team|project|shop|store|order|invoice|product|item|sku|' +
    'category|tag|list|folder|path|file|doc|document|report|commit|sha|rev|revision|v|version)$',
);

const WORDS = /[^\s"'<>]+/g;
/** The punctuation of a sentence may follow an address. */
const CLOSING = /[.,:)\]]/;
/** A parameter of a path, a query or a fragment, also as HTML and JSON spell it. */
const PARAMETER = /(;)([\w.-]{1,40})=([^/?#;&\\]*)|(&amp;|\\u0026|[?&#])([\w.-]{1,40})=([^#;&\\]*)/g;
/** One of an address that is itself the value of a parameter. */
const NESTED = /(%3F|%26|%3B)([\w.-]{1,40})%3D((?:(?!%26|%3F|%23)[^#;&\\])*)/gi;
/** ASP.NET's session in the path, and a user name with its password. */
const OUTSIDE_PARAMETERS =
  /(?<=\/)((?:\((?:[ASF]\([\w*-]{16,}\)){1,3}\))\/)|(?<=:\/\/)([^/?#@:]*:[^/?#@]*@)/g;

const NONE: ReadonlySet<string> = new Set();

const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** What a run has shown about its parameters, beyond what their names say. `TokenFinder` learns it. */
export interface TokenRules {
  /** Parameters that are named like tokens, and name a row. */
  spared: ReadonlySet<string>;
  /** Parameters whose random values behave as tokens. */
  names: ReadonlySet<string>;
  /** Tokens that the pages declare. They go wherever they stand. */
  declared: TokenValues;
}

export interface TokenOptions extends Partial<TokenRules> {
  /** Leaves an asterisk for each character, so that offsets into the text stay true. */
  mask?: boolean;
}

export const namesSubject = (name: string): boolean => OF_SUBJECT.test(plainName(name));

/** The parameters of an address, by their names without case and punctuation. */
export function parametersOf(address: string): [name: string, value: string][] {
  return Array.from(address.matchAll(PARAMETER), (found) => [
    plainName(found[2] ?? found[5]!),
    decoded(found[3] ?? found[6]!),
  ]);
}

function cleanAddress(address: string, { mask, spared = NONE, names = NONE }: TokenOptions): string {
  const isSignature = (name: string, value: string): boolean =>
    SIGNATURE.test(name) && looksMachineMade(value);
  const isSigned = Array.from(address.matchAll(PARAMETER)).some((found) =>
    isSignature(plainName(found[5] ?? ''), found[6] ?? ''),
  );
  const isToken = (written: string, value: string): boolean => {
    const name = plainName(written);
    if (isMasked(value)) return true;
    if (!value || spared.has(name)) return false;
    if (
      ALWAYS.test(name) ||
      JWT.test(value) ||
      (names.has(name) && looksRandom(decoded(value))) ||
      isSignature(name, value)
    )
      return true;
    return DOUBTFUL.test(name) ? looksMachineMade(value) : isSigned && OF_SIGNATURE.test(name);
  };
  // When the first parameter goes, the next one takes over its "?" or "#".
  let opening = '';
  const parameter = (whole: string, ...groups: (string | undefined)[]): string => {
    const [lead, name, value] = (groups[0] ? groups : groups.slice(3)) as [string, string, string];
    if (/[?#]/.test(lead)) opening = '';
    if (isToken(name, value)) {
      if (/[?#]/.test(lead)) opening = lead;
      return mask ? `${lead}${name}=${stars(value)}` : '';
    }
    const kept = !mask && opening ? opening + whole.slice(lead.length) : whole;
    opening = '';
    return kept;
  };
  return address
    .replace(OUTSIDE_PARAMETERS, (whole) => (mask ? whole.replace(/[^():@/]{2,}/g, stars) : ''))
    .replace(PARAMETER, parameter)
    .replace(NESTED, (whole, lead: string, name: string, value: string) =>
      isToken(name, value) ? `${lead}${name}%3D${mask ? stars(value) : ''}` : whole,
    );
}

/** The text without the tokens of any addresses in it. All else stays as it is spelled. */
export function withoutTokens(written: string, options: TokenOptions = {}): string {
  const text = options.declared?.scrub(written) ?? written;
  if (!/=|\(S\(|:\/\/[^/]*@/.test(text)) return text;
  return text.replace(WORDS, (word) => {
    if (!/[/?]|;jsessionid=/i.test(word)) return word;
    let end = word.length;
    while (CLOSING.test(word[end - 1]!)) end--;
    return cleanAddress(word.slice(0, end), options) + word.slice(end);
  });
}

/** Among the links of one column on one page, the doubtful parameters without which two would be the same. */
export function namingParameters(links: Iterable<string>): string[] {
  const firstValues = new Map<string, string>();
  const names = new Set<string>();
  for (const link of links) {
    const rest = withoutTokens(link);
    for (const found of rest === link ? [] : link.matchAll(PARAMETER)) {
      const [name, value] = [plainName(found[5] ?? ''), found[6]!];
      if (!DOUBTFUL.test(name)) continue;
      const key = `${name} ${rest}`;
      if (!firstValues.has(key)) firstValues.set(key, value);
      else if (firstValues.get(key) !== value) names.add(name);
    }
  }
  return [...names];
}

/** A quote is found again by its length, so it is masked. */
const QUOTES = new Set(['wording', 'rawInput']);

/** Plain data without the tokens in any of its texts. A part that has none is not copied. */
export function dataWithoutTokens<T>(data: T, options: TokenOptions = {}): T {
  if (typeof data === 'string') return withoutTokens(data, options) as T;
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) {
    const items = data.map((item: unknown) => dataWithoutTokens(item, options));
    return items.every((item, at) => item === data[at]) ? data : (items as T);
  }
  let isChanged = false;
  const entries = Object.entries(data).map(([key, value]: [string, unknown]) => {
    const entry = [
      withoutTokens(key, options),
      dataWithoutTokens(value, QUOTES.has(key) ? { ...options, mask: true } : options),
    ] as const;
    isChanged ||= entry[0] !== key || entry[1] !== value;
    return entry;
  });
  return isChanged ? (Object.fromEntries(entries) as T) : data;
}
