import type { Watchdog } from '../../limits.ts';
import { SnapshotWriter, type Snapshot } from '../../tree/snapshot.ts';
import { unsupported } from '../sniff.ts';
import { localName, Parts } from './parts.ts';
import { writeBlock } from './write.ts';

const READERS = [
  { root: 'document', kind: 'docx', load: async () => (await import('./docx.ts')).writeDocx },
  { root: 'workbook', kind: 'xlsx', load: async () => (await import('./xlsx.ts')).writeXlsx },
  { root: 'presentation', kind: 'pptx', load: async () => (await import('./pptx.ts')).writePptx },
] as const;

/** A Word, Excel or PowerPoint file, as a `document` element with a `page` for each page, sheet or slide. */
export async function readOffice(bytes: Uint8Array, url: string, watched: Watchdog): Promise<Snapshot> {
  const parts = new Parts(bytes);
  const path = parts.links('').find(({ type }) => type === 'officeDocument')?.target;
  if (path?.endsWith('.bin')) throw unsupported('This is a binary workbook (.xlsb). Save it as .xlsx.');
  const main = path === undefined ? undefined : watched(() => parts.read(path));
  const reader = READERS.find(({ root }) => main && root === localName(main));
  if (!path || !main || !reader) {
    throw unsupported(
      'This is a ZIP archive or an OpenDocument file (.ods, .odt, .odp). Unpack it, or save it as .xlsx, .docx or .pptx.',
    );
  }
  const write = await reader.load();
  const writer = new SnapshotWriter(reader.kind, url);
  watched(() => writeBlock(writer, 'document', {}, () => write(writer, parts, main, parts.links(path))));
  return writer.snapshot;
}
