import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PdfAssets } from '../../engine/documents/pdf/open.ts';

const folder = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));

export const pdfAssets: PdfAssets = {
  cmaps: `${folder}/cmaps/`,
  decoders: `${pathToFileURL(folder).href}/wasm/`,
};
