// What can be told about a token from its value, and finding known values in any text.

const MASKED = /^\*+$/;
export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** A word, a number, an abbreviation or a sign. */
const PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|./g;
const isReadable = (piece: string): boolean =>
  /^(?:\d{4,}|[\W_])$/.test(piece) ||
  (piece.length >= 4 && /[aeiouy]/i.test(piece) && !/[^aeiouy]{4}/i.test(piece));
/** The start of a value tells enough, and the patterns stay quick on it. */
const JUDGED_LENGTH = 64;
const SHORTEST_RANDOM = 16;
/** A shorter value may stand elsewhere by chance. */
const SHORTEST = 8;
const [FEW, LONG] = [32, 200];
const LONG_WORDS = new RegExp(`\\S{${SHORTEST},}`, 'g');

export const stars = (text: string): string => '*'.repeat(Array.from(text).length);

/** A token that was masked earlier. A shorter row of asterisks may be a search for anything. */
export const isMasked = (value: string): boolean => value.length >= SHORTEST && MASKED.test(value);

export const mayBeToken = (value: string | undefined): value is string =>
  !!value && value.length >= SHORTEST && !/\s|^[a-z]+$/.test(value);

/** Enough for a value whose name already suggests a token. */
export function looksMachineMade(value: string): boolean {
  const isRandom = (part: string): boolean =>
    /.{20}|\d{12}|(?:[a-z][A-Z].*){3}/.test(part) ||
    (part.length >= 6 && /\d/.test(part) && /[a-z]/i.test(part));
  return MASKED.test(value) || value.split(/[^a-z\d]+/i).some((part) => isRandom(part.slice(0, 20)));
}

/** Long, and made of neither words nor numbers. A slug, an IBAN or an invoice's number is not. */
export function looksRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || /[^\w+/=.~:|-]/.test(value) || !/[a-z\d]{8}/i.test(value))
    return false;
  const start = value.slice(0, JUDGED_LENGTH);
  if (UUID.test(start)) return true;
  if (/^[\da-f]+$/i.test(start)) return (start.match(/\d[a-f]/gi)?.length ?? 0) >= 2;
  const unreadable = start.match(PIECES)!.filter((piece) => !isReadable(piece));
  return unreadable.join('').length > start.length / 3;
}

/** As a form would hold the value that an address spells this way. */
export function decoded(value: string): string {
  return value.replace(/%[2-7][\da-f]/gi, decodeURIComponent);
}

export class TokenValues {
  /** By their first characters, since a page may have one for each row. */
  readonly #byStart = new Map<string, Set<string>>();

  constructor(values: Iterable<string>) {
    for (const value of values) {
      for (const token of [value, value.replace(/[+/=:|]/g, (sign) => encodeURIComponent(sign))]) {
        const start = token.slice(0, SHORTEST);
        this.#byStart.set(start, (this.#byStart.get(start) ?? new Set()).add(token));
      }
    }
  }

  get isEmpty(): boolean {
    return !this.#byStart.size;
  }

  /** Leaves an asterisk for each character of a token. */
  scrub(text: string): string {
    if (this.isEmpty || text.length < SHORTEST) return text;
    // A search for each of a few tokens is far quicker than a look at every place in a long script.
    const isFew = this.#byStart.size <= FEW && text.length > LONG;
    if (isFew && ![...this.#byStart.keys()].some((start) => text.includes(start))) return text;
    return text.replace(LONG_WORDS, (word) => {
      for (let at = 0; at + SHORTEST <= word.length; at++) {
        for (const token of this.#byStart.get(word.slice(at, at + SHORTEST)) ?? [])
          if (word.startsWith(token, at))
            word = word.slice(0, at) + stars(token) + word.slice(at + token.length);
      }
      return word;
    });
  }

  areIn(text: string): boolean {
    return this.scrub(text) !== text;
  }
}
