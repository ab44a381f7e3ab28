/**
 * Reads a PDF into a snapshot: `pdf > page > (p > line | table)`.
 *
 *   open → drawing (glyphs, paths) → words → layout (ruled tables, flows, aligned tables, paragraphs) → write
 */
import { Refusal } from '../../refusal.ts';
import { TableNumbers } from './tables/continuation.ts';
import type { Table } from './tables/model.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { isTable, layOutPage } from './layout.ts';
import { forEachPage, type OpenOptions } from './open.ts';
import { PdfWriter } from './write.ts';

export async function readPdf(bytes: Uint8Array, options: OpenOptions & { url: string }): Promise<Snapshot> {
  const writer = new PdfWriter(options.url);
  let hasText = false;
  const numbers = new TableNumbers();
  await forEachPage(bytes, options, (drawing) => {
    const page = layOutPage(drawing, numbers.open);
    const blocks = page.sheets.flatMap((sheet) => sheet.blocks);
    const items = blocks.flatMap((block): (Table | string)[] =>
      isTable(block) ? [block] : block.lines.map((line) => line.map(({ text }) => text).join(' ')),
    );
    writer.addPage(page, numbers.addPage(items));
    hasText ||= !page.noText && blocks.length > 0;
  });
  if (hasText) return writer.finish();
  throw new Refusal(
    'no_text',
    'The PDF has no text to read: its pages are scans or pictures. Run text recognition (OCR) on it first.',
  );
}
