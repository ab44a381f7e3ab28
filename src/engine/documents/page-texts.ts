import { checkLimit } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import { Flag, SnapshotWriter, type Snapshot } from '../tree/snapshot.ts';
import { isBlank } from '../tree/spaces.ts';

/** A PDF whose text the caller has extracted already, one text a page. Its evidence has no boxes. */
export function readPageTexts(texts: readonly string[], url: string): Snapshot {
  checkLimit('pdfPages', texts.length);
  checkLimit(
    'documentBytes',
    texts.reduce((length, text) => length + text.length, 0),
  );
  if (texts.every(isBlank))
    throw new Refusal('no_text', 'The pages have no text. Give one text for each page.');
  const writer = new SnapshotWriter('pdf', url);
  writer.open('pdf');
  for (const [index, text] of texts.entries()) {
    writer.open('page', Flag.block, ['number', String(index + 1)]);
    writer.text(text);
    writer.close();
  }
  writer.close();
  return writer.snapshot;
}
