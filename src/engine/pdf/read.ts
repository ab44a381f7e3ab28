/**
 * Reads a PDF into a snapshot: `pdf > page > (p > line | table)`.
 *
 *   open → drawing (glyphs, paths) → words → layout (ruled tables, flows, aligned tables, paragraphs) → write
 */
import { Refusal } from '../refusal.ts';
import { continues } from '../tables/pdf/continuation.ts';
import type { Table } from '../tables/pdf/model.ts';
import type { Snapshot } from '../tree/snapshot.ts';
import { isTable, layOutPage } from './layout.ts';
import { forEachPage, type OpenOptions } from './open.ts';
import { PdfWriter } from './write.ts';

export async function readPdf(bytes: Uint8Array, options: OpenOptions & { url: string }): Promise<Snapshot> {
  const writer = new PdfWriter(options.url);
  let hasText = false;
  let earlier: Table | undefined;
  let tableCount = 0;
  await forEachPage(bytes, options, (drawing) => {
    const page = layOutPage(drawing, earlier);
    const blocks = page.sheets.flatMap((sheet) => sheet.blocks);
    const tables = blocks.filter(isTable);
    const runsOn = earlier && tables[0] && continues(earlier, tables[0], blocks) ? tables[0] : undefined;
    writer.addPage(page, (table) => (table === runsOn ? tableCount : ++tableCount));
    hasText ||= !page.noText && blocks.length > 0;
    const last = tables.at(-1);
    // A part without a header of its own is still compared by the header of the first part.
    earlier = last && last === runsOn && !last.headerRows ? earlier : last;
  });
  if (hasText) return writer.finish();
  throw new Refusal(
    'no_text',
    'The PDF has no text to read: its pages are scans or pictures. Run text recognition (OCR) on it first.',
  );
}
