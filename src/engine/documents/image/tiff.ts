// The pages of a TIFF file.
import UTIF from 'utif2';
import { checkLimit } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import { checkLzw, damagedImage } from './integrity.ts';

export interface TiffPage {
  width: number;
  height: number;
  /** The height of a pixel in its widths. A fax has pixels twice as high as wide. */
  aspect: number;
  decode(this: void): Uint8Array;
}

const TAG = {
  kind: 254,
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  starts: 273,
  samples: 277,
  lengths: 279,
  xDpi: 282,
  yDpi: 283,
  planar: 284,
  tiles: 322,
};
/** None, the three of fax machines, LZW, the two JPEGs, the two Deflates and PackBits. */
const COMPRESSIONS = [1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773];

/** By the number of a tag's type. */
const VALUE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4];
/** Tags that lead to further directories, such as a camera's. No page needs them. */
const LEADING_ON = [330, 34665, 34853, 37500, 50740, 61440];
const UNUSED_TAG = 65_000;
const LZW = 5;
const MOST_PIXEL_BITS = 64;

/**
 * The decoder would follow a ring of directories for ever, believe any number of values, and take a chain that is cut
 * off for a whole one. This checks them, renames the tags that lead on, and returns the number of pages.
 */
function prepareDirectories(view: DataView): number {
  const little = view.byteLength > 0 && view.getUint8(0) === 0x49;
  const seen = new Set<number>();
  // Pages may share their values. Single bytes are not copied, so those cost no room.
  let room = 10 * view.byteLength;
  for (let link = 4; ;) {
    if (link + 4 > view.byteLength) throw damagedImage('it is cut off');
    const start = view.getUint32(link, little);
    if (!start) return seen.size;
    if (start + 2 > view.byteLength || seen.has(start)) throw damagedImage('a page is missing');
    checkLimit('pdfPages', seen.add(start).size);
    link = start + 2 + 12 * view.getUint16(start, little);
    for (let at = start + 2; at < link && link <= view.byteLength; at += 12) {
      if (LEADING_ON.includes(view.getUint16(at, little))) view.setUint16(at, UNUSED_TAG, little);
      const type = view.getUint16(at + 2, little);
      const size = view.getUint32(at + 4, little) * (VALUE_BYTES[type] ?? 0);
      const isOutside = size > 4 && view.getUint32(at + 8, little) + size > view.byteLength;
      if (isOutside || (room -= type === 1 || type === 7 ? 12 : 12 + size) < 0)
        throw damagedImage('a tag holds more than the file');
    }
  }
}

export function tiffPages(bytes: Uint8Array): TiffPage[] {
  const { buffer } = new Uint8Array(bytes);
  const count = prepareDirectories(new DataView(buffer));
  const directories = UTIF.decode(buffer);
  if (directories.length < count) throw damagedImage('a page is missing');
  return directories.flatMap((directory) => {
    const all = (tag: number): number[] => (directory[`t${tag}`] ?? []) as number[];
    const dpi = (tag: number): number => {
      const [above = 1, below = 1] = all(tag).flat();
      return above / below || 1;
    };
    const isThumbnail = (all(TAG.kind)[0] ?? 0) & 1;
    if (isThumbnail) return [];
    const [[width = 0], [height = 0]] = [all(TAG.width), all(TAG.height)];
    if (
      all(TAG.tiles).length ||
      all(TAG.planar)[0] === 2 ||
      (all(TAG.bits)[0] ?? 1) * (all(TAG.samples)[0] ?? 1) > MOST_PIXEL_BITS ||
      !COMPRESSIONS.includes(all(TAG.compression)[0] ?? 1)
    )
      throw new Refusal('unsupported_document', 'This kind of TIFF cannot be read. Save it as PNG or PDF.');
    if (
      !(width * height) ||
      all(TAG.starts).some((start, index) => start + (all(TAG.lengths)[index] ?? 0) > bytes.length)
    )
      throw damagedImage('it is cut off');
    checkLimit('picturePixels', width * height);
    const decode = (): Uint8Array => {
      for (const [index, start] of all(TAG.compression)[0] === LZW ? all(TAG.starts).entries() : [])
        checkLzw(bytes.subarray(start, start + (all(TAG.lengths)[index] ?? 0)));
      // A copy, so that the pixels are not kept once the page is read.
      const page = { ...directory };
      UTIF.decodeImage(buffer, page);
      return UTIF.toRGBA8(page);
    };
    return { width, height, aspect: Math.min(4, Math.max(1 / 4, dpi(TAG.xDpi) / dpi(TAG.yDpi))), decode };
  });
}
