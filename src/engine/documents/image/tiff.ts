// The pages of a TIFF file.
import UTIF from 'utif2';
import { checkLimit } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import { damagedImage } from './integrity.ts';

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
  compression: 259,
  starts: 273,
  lengths: 279,
  xDpi: 282,
  yDpi: 283,
  planar: 284,
  tiles: 322,
};
/** None, the three of fax machines, LZW, the two JPEGs, the two Deflates and PackBits. */
const COMPRESSIONS = [1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773];

/** The decoder would follow a ring of pages for ever, and take a chain that is cut off for a whole one. */
function countPages(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = bytes[0] === 0x49;
  const seen = new Set<number>();
  for (let link = 4; ;) {
    if (link + 4 > bytes.length) throw damagedImage('it is cut off');
    const start = view.getUint32(link, little);
    if (!start) return seen.size;
    if (start + 2 > bytes.length || seen.has(start)) throw damagedImage('a page is missing');
    checkLimit('pdfPages', seen.add(start).size);
    link = start + 2 + 12 * view.getUint16(start, little);
  }
}

export function tiffPages(bytes: Uint8Array): TiffPage[] {
  const count = countPages(bytes);
  const { buffer } = new Uint8Array(bytes);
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
      // A copy, so that the pixels are not kept once the page is read.
      const page = { ...directory };
      UTIF.decodeImage(buffer, page);
      return UTIF.toRGBA8(page);
    };
    return { width, height, aspect: Math.min(4, Math.max(1 / 4, dpi(TAG.xDpi) / dpi(TAG.yDpi))), decode };
  });
}
