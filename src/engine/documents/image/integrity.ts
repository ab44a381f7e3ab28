// Decoders show as much of a broken picture as there is, and take any size on trust. So both are checked first.
import { checkLimit } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import { viewOf } from '../bytes.ts';

export const damagedImage = (cause: string): Refusal =>
  new Refusal('bad_image', `The picture is damaged (${cause}). Save or scan it again.`);

export function checkPng(bytes: Uint8Array): void {
  const IEND = 0x49454e44;
  const view = viewOf(bytes);
  if (bytes.length >= 24) checkLimit('picturePixels', view.getUint32(16) * view.getUint32(20));
  for (let at = 8; at + 8 <= bytes.length; at += 12 + view.getUint32(at))
    if (view.getUint32(at + 4) === IEND) return;
  throw damagedImage('it is cut off');
}

export function checkJpeg(bytes: Uint8Array): void {
  const view = viewOf(bytes);
  for (let at = 2; at >= 0 && at + 1 < bytes.length; at = bytes.indexOf(0xff, at + 1)) {
    const marker = bytes[at + 1]!;
    if (marker === 0xd9) return;
    const hasLength = marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker > 0xd8);
    if (!hasLength || at + 9 > bytes.length) continue;
    const isFrame = marker <= 0xc2;
    if (isFrame) checkLimit('picturePixels', view.getUint16(at + 5) * view.getUint16(at + 7));
    at += 1 + view.getUint16(at + 2);
  }
  throw damagedImage('it is cut off');
}

/** A strip of a TIFF. The decoder would follow a code that is not yet defined for ever. */
export function checkLzw(strip: Uint8Array): void {
  const [CLEAR, END, FIRST_FREE, WIDEST] = [256, 257, 258, 12];
  // `free` is undefined before the first CLEAR, and END just after one.
  let free: number | undefined;
  for (let [bit, width] = [0, 9]; bit < strip.length * 8;) {
    const at = Math.floor(bit / 8);
    const bits = (strip[at]! << 16) | ((strip[at + 1] ?? 0) << 8) | (strip[at + 2] ?? 0);
    const code = (bits >>> (24 - (bit % 8) - width)) & ((1 << width) - 1);
    bit += width;
    if (code === END || bit > strip.length * 8) return;
    if (code === CLEAR && free !== END) [free, width] = [END, 9];
    else if (free === undefined || code > (free < FIRST_FREE ? CLEAR - 1 : free))
      throw damagedImage('its pixels cannot be unpacked');
    else if (++free + 1 === 1 << width && width < WIDEST) width++;
  }
}
