import type { Watchdog } from '../limits.ts';
import type { Snapshot } from '../tree/snapshot.ts';
import { unsupported } from './sniff.ts';
import { localName, Parts } from './office/parts.ts';
import { snapshotOf } from './office/write.ts';

const READERS = [
  { root: 'document', kind: 'docx', load: async () => (await import('./office/docx.ts')).writeDocx },
  { root: 'workbook', kind: 'xlsx', load: async () => (await import('./workbook/xlsx.ts')).writeXlsx },
  { root: 'presentation', kind: 'pptx', load: async () => (await import('./office/pptx.ts')).writePptx },
] as const;

/** A Word, Excel, PowerPoint or ODS file, as a `document` element with a `page` for each page, sheet or slide. */
export async function readZipped(bytes: Uint8Array, url: string, watched: Watchdog): Promise<Snapshot> {
  const parts = new Parts(bytes);
  if (parts.text('mimetype')?.startsWith('application/vnd.oasis.opendocument.spreadsheet')) {
    if (parts.text('META-INF/manifest.xml')?.includes('encryption-data'))
      throw unsupported('This spreadsheet has a password. Save it without one.');
    const { readOds } = await import('./workbook/ods.ts');
    return watched(() => readOds((listener) => parts.scan('content.xml', listener), url));
  }
  const path = parts.links('').find(({ type }) => type === 'officeDocument')?.target;
  if (path?.endsWith('.bin')) throw unsupported('This is a binary workbook (.xlsb). Save it as .xlsx.');
  const main = path === undefined ? undefined : watched(() => parts.read(path));
  const reader = READERS.find(({ root }) => main && root === localName(main));
  if (!path || !main || !reader) {
    throw unsupported(
      'This is a ZIP archive or an OpenDocument text or presentation. Unpack it, or save it as .docx or .pptx.',
    );
  }
  const write = await reader.load();
  return watched(() =>
    snapshotOf(reader.kind, url, (writer) => write(writer, parts, main, parts.links(path))),
  );
}
