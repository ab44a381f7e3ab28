import { createCanvas } from '@napi-rs/canvas';
import UTIF from 'utif2';
import { expect, test } from 'vitest';
import { recogniser } from '../../../node/io/recogniser.ts';
import type { ImageType } from '../../tree/snapshot.ts';
import { survivesDamageIn } from '../testing.ts';
import { imagePages } from './decode.ts';

const canvas = createCanvas(8, 8);
canvas.getContext('2d').fillRect(2, 2, 3, 3);
const FILES: Record<ImageType, Buffer> = {
  'image/png': canvas.toBuffer('image/png'),
  'image/jpeg': canvas.toBuffer('image/jpeg'),
  'image/tiff': Buffer.from(UTIF.encodeImage(new Uint8Array(256).fill(200), 8, 8)),
};
const tiffTag = (bytes: Buffer, tag: number) => bytes.indexOf(Buffer.from([tag >> 8, tag & 255, 0]), 10);

async function decode(bytes: Uint8Array, type: ImageType) {
  for (const page of imagePages(bytes, type, recogniser)) await page();
}

test.each(Object.keys(FILES) as ImageType[])('%s survives damage', { timeout: 60_000 }, async (type) => {
  await decode(FILES[type], type);
  await survivesDamageIn(FILES[type], (bytes) => decode(bytes, type));
});

test.each([2, 3, 4, 5, 6, 7, 8, 32773])(
  'a TIFF of compression %i survives damage',
  { timeout: 60_000 },
  (kind) => {
    const bytes = Buffer.from(FILES['image/tiff']);
    bytes.writeUInt16BE(kind, tiffTag(bytes, 259) + 8);
    return survivesDamageIn(bytes, (damaged) => decode(damaged, 'image/tiff'));
  },
);

test.each<[ImageType, (bytes: Buffer) => number[]]>([
  ['image/png', () => [18, 22]],
  ['image/jpeg', (bytes) => [5, 7].map((at) => bytes.indexOf('ffc0', 0, 'hex') + at)],
  ['image/tiff', (bytes) => [256, 257].map((tag) => tiffTag(bytes, tag) + 8)],
])('%s of 60,000 pixels a side is past the limit', (type, sides) => {
  const bytes = Buffer.from(FILES[type]);
  for (const at of sides(bytes)) bytes.writeUInt16BE(60_000, at);
  return expect(decode(bytes, type)).rejects.toThrow(/80,000,000 pixels/);
});

test('a TIFF whose pages run in a circle is refused', () => {
  const bytes = Buffer.from(FILES['image/tiff']);
  bytes.writeUInt32BE(8, 10 + 12 * bytes.readUInt16BE(8));
  return expect(decode(bytes, 'image/tiff')).rejects.toThrow(/damaged/);
});

test.each([
  [
    'a tag of four billion values',
    (bytes: Buffer) => bytes.writeUInt32BE(0xffff_fff0, tiffTag(bytes, 258) + 4),
  ],
  ['60,000 samples a pixel', (bytes: Buffer) => bytes.writeUInt16BE(60_000, tiffTag(bytes, 277) + 8)],
])('a TIFF with %s is refused', (_, damage) => {
  const bytes = Buffer.from(FILES['image/tiff']);
  damage(bytes);
  return expect(decode(bytes, 'image/tiff')).rejects.toMatchObject({ name: 'Refusal' });
});

test('a TIFF with a directory that holds itself is read', async () => {
  const bytes = Buffer.from(FILES['image/tiff']);
  bytes.write('014a00040000000100000008', tiffTag(bytes, 305), 'hex');
  await expect(decode(bytes, 'image/tiff')).resolves.toBeUndefined();
});

test('a TIFF in LZW is read, and refused if a code is not yet defined', async () => {
  const withCodes = (codes: number[]) => {
    const bytes = Buffer.from(FILES['image/tiff']);
    const bits = codes.map((code) => code.toString(2).padStart(9, '0')).join('') + '0000000';
    bytes.writeUInt16BE(5, tiffTag(bytes, 259) + 8);
    bytes.set(
      bits.match(/.{8}/g)!.map((byte) => parseInt(byte, 2)),
      bytes.readUInt32BE(tiffTag(bytes, 273) + 8),
    );
    return decode(bytes, 'image/tiff');
  };
  await withCodes([256, 200, 258, 259, 257]);
  await expect(withCodes([256, 400, 401, 258, 257])).rejects.toThrow(/cannot be unpacked/);
});
