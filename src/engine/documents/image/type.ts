import type { ImageType } from '../../tree/snapshot.ts';

const STARTS: [bytes: number[], type: ImageType][] = [
  [[0x89, 0x50, 0x4e, 0x47], 'image/png'],
  [[0xff, 0xd8, 0xff], 'image/jpeg'],
  [[0x49, 0x49, 0x2a, 0x00], 'image/tiff'],
  [[0x4d, 0x4d, 0x00, 0x2a], 'image/tiff'],
];

export const imageTypeOf = (bytes: Uint8Array): ImageType | undefined =>
  STARTS.find(([start]) => start.every((byte, index) => bytes[index] === byte))?.[1];
