// The records of an Excel 5 to 2003 workbook (BIFF5 and BIFF8), as [MS-XLS] describes them.
import { TextDecoder } from '@exodus/bytes/encoding.js';

const CONTINUE = 0x3c;
const [WIDE, PHONETIC, RICH] = [1, 4, 8];

/** A cursor in one record. Reading past its end throws a `RangeError`. */
export class BiffRecord {
  #at: number;
  #end: number;

  constructor(
    private readonly view: DataView,
    start: number,
  ) {
    this.type = view.getUint16(start, true);
    this.#at = start + 4;
    this.next = this.#end = this.#at + view.getUint16(start + 2, true);
  }

  readonly type: number;
  /** Where the record after this one starts. */
  readonly next: number;

  get left(): number {
    return this.#end - this.#at;
  }

  /** A long record goes on in further ones. */
  #continue(): void {
    if (this.view.getUint16(this.#end, true) !== CONTINUE) throw new RangeError();
    this.#at = this.#end + 4;
    this.#end = this.#at + this.view.getUint16(this.#end + 2, true);
  }

  #take(size: number): number {
    if (!this.left) this.#continue();
    if (size > this.left) throw new RangeError();
    return (this.#at += size) - size;
  }

  skip(size: number): this {
    let rest = size;
    for (; rest > this.left; this.#continue()) rest -= this.left;
    this.#at += rest;
    return this;
  }

  u8(): number {
    return this.view.getUint8(this.#take(1));
  }

  u16(): number {
    return this.view.getUint16(this.#take(2), true);
  }

  u32(): number {
    return this.view.getUint32(this.#take(4), true);
  }

  /** The next eight bytes, which hold a number or a formula's result. */
  eightBytes(): DataView {
    return new DataView(this.view.buffer, this.view.byteOffset + this.#take(8), 8);
  }

  /** An integer or the upper part of a double in 30 bits, perhaps times 100. */
  shortNumber(): number {
    const bits = this.u32();
    const double = new DataView(new ArrayBuffer(8));
    double.setUint32(0, bits & ~3);
    return (bits & 2 ? bits >> 2 : double.getFloat64(0)) / (bits & 1 ? 100 : 1);
  }

  /** BIFF8 text has one or two bytes a character, and says which anew in each record that it goes on in. */
  unicodeText(length: number): string {
    // Some writers leave out the flags of an empty text.
    if (!length && !this.left) return '';
    const flags = this.u8();
    const trailing = (flags & RICH ? this.u16() * 4 : 0) + (flags & PHONETIC ? this.u32() : 0);
    const codes: number[] = [];
    for (let isWide = flags & WIDE; codes.length < length; codes.push(isWide ? this.u16() : this.u8()))
      if (!this.left) isWide = this.u8() & WIDE;
    this.skip(trailing);
    return String.fromCharCode(...codes);
  }

  byteText(length: number, encoding: string): string {
    return new TextDecoder(encoding).decode(Uint8Array.from({ length }, () => this.u8()));
  }
}

const [BOF, EOF] = [0x809, 0x0a];

/** The records of the part that starts here, without those of the charts in it. */
export function* recordsFrom(view: DataView, start: number): Generator<BiffRecord> {
  let record = new BiffRecord(view, start);
  if (record.type !== BOF) throw new RangeError();
  for (let level = 0; ; record = new BiffRecord(view, record.next)) {
    if (record.type === BOF) level++;
    if (level === 1) yield record;
    if (record.type === EOF && !--level) return;
  }
}
