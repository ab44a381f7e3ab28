// What a long run remembers of its rows and pages: 12 bytes each, where a Set of strings takes over ten times that.
import { sha256 } from '../../hash.ts';

// 96 bits: a million records collide with a chance below one in 10^17.
const WORDS = 3;
const WORD_DIGITS = 8;
// A dense table: a few more probes cost little beside the hashing.
const MAX_LOAD = 0.85;
const GROWTH = 1.4;

export const digestOf = (content: unknown): string =>
  sha256(JSON.stringify(content)).slice(0, WORDS * WORD_DIGITS);

const wordsOf = (digest: string): number[] =>
  [0, 1, 2].map((word) => parseInt(digest.slice(word * WORD_DIGITS, (word + 1) * WORD_DIGITS), 16));

/** An open-addressed table. A slot of zeros is free. */
export class DigestSet {
  #slots = new Uint32Array(64 * WORDS);
  #size = 0;

  has(digest: string): boolean {
    return this.#isTaken(this.#slotOf(wordsOf(digest)));
  }

  /** False if it was there already. */
  add(digest: string): boolean {
    const words = wordsOf(digest);
    const slot = this.#slotOf(words);
    if (this.#isTaken(slot)) return false;
    this.#slots.set(words, slot);
    if (++this.#size * WORDS > this.#slots.length * MAX_LOAD) this.#grow();
    return true;
  }

  *[Symbol.iterator](): Iterator<string> {
    for (const words of this.#entries(this.#slots))
      yield Array.from(words, (word) => word.toString(16).padStart(WORD_DIGITS, '0')).join('');
  }

  *#entries(slots: Uint32Array): Iterable<Uint32Array> {
    for (let slot = 0; slot < slots.length; slot += WORDS)
      if (this.#isTaken(slot, slots)) yield slots.subarray(slot, slot + WORDS);
  }

  #isTaken(slot: number, slots: Uint32Array = this.#slots): boolean {
    return (slots[slot]! | slots[slot + 1]! | slots[slot + 2]!) !== 0;
  }

  /** Where the digest is, or the free slot where it belongs. */
  #slotOf(words: ArrayLike<number>): number {
    const slots = this.#slots;
    let slot = (words[0]! % (slots.length / WORDS)) * WORDS;
    while (
      this.#isTaken(slot) &&
      (slots[slot] !== words[0] || slots[slot + 1] !== words[1] || slots[slot + 2] !== words[2])
    )
      slot = (slot + WORDS) % slots.length;
    return slot;
  }

  #grow(): void {
    const before = this.#slots;
    this.#slots = new Uint32Array(Math.ceil((before.length / WORDS) * GROWTH) * WORDS);
    for (const words of this.#entries(before)) this.#slots.set(words, this.#slotOf(words));
  }
}
