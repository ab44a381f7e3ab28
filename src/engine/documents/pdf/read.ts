/**
 * Reads a PDF into a snapshot: `pdf > page > (p > line | table)`.
 *
 *   open → drawing (glyphs, paths) → words and rules → layout (ruled tables, flows, aligned tables, paragraphs) → write
 *        → paint → text recognition ↗
 */
import { unwatched } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { contentOf } from './layout.ts';
import { recognise } from './ocr/recognise.ts';
import { forEachPage, type OpenOptions } from './open.ts';
import { Pages } from './pages.ts';
import { isUnmapped, isUnreadable, markTextLayer, picturesWithoutText } from './scans.ts';
import { between, heightOf, type Rect } from './text/geometry.ts';
import { PdfWriter } from './write.ts';

/** A picture of at most this height, in points, that showed no table in its place on this many pages is a letterhead. */
const LETTERHEAD = { height: 130, pages: 3 };

export async function readPdf(bytes: Uint8Array, options: OpenOptions & { url: string }): Promise<Snapshot> {
  const { url, recogniser, watched = unwatched } = options;
  const pages = new Pages(new PdfWriter(url), watched);
  const barren = new Map<string, number>();
  const timesBarren = (part: Rect): number => barren.get(JSON.stringify(part)) ?? 0;
  await forEachPage(bytes, options, async (drawing, paint) => {
    const { width, height } = drawing;
    const content = watched(() => contentOf(drawing));
    watched(() => markTextLayer(drawing, content.words));
    const unreadable = isUnreadable(drawing, content.words);
    const isScan = unreadable !== false;
    const wanted = unreadable === 'perhaps' ? 'print' : isScan ? 'text' : 'table';
    const parts = isScan
      ? [between(0, 0, width, height)]
      : picturesWithoutText(drawing, content.words).filter(
          (part) => heightOf(part) > LETTERHEAD.height || timesBarren(part) < LETTERHEAD.pages,
        );
    const painted = await paint(parts);
    const reading = painted.map(({ picture, toPage }) =>
      recognise(picture, toPage, recogniser!.readLine, wanted),
    );
    await pages.add(
      Promise.all(reading).then((results) => {
        for (const [index, part] of parts.entries())
          barren.set(JSON.stringify(part), results[index] ? -Infinity : timesBarren(part) + 1);
        const recognised = results.filter((each) => each !== undefined);
        const printed = recognised.length && isUnmapped(content.words) ? undefined : content;
        return { width, height, printed, isScan, recognised };
      }),
    );
  });
  const snapshot = await pages.finish();
  if (snapshot) return snapshot;
  throw new Refusal(
    'no_text',
    'The PDF has no text to read, and none could be recognised in its pictures. Scan it again at 300 dpi.',
  );
}
