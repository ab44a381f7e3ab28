import { decodeDocument } from '../../documents/decode.ts';
import { mimeTypeOfName, readDocument } from '../../documents/open.ts';
import { buildTree } from '../../tree/tree.ts';
import { listInTable, listInText, type ListKind } from './given-list.ts';

/** The addresses or search terms in a text file, a CSV file or a workbook. */
export async function listInFile(bytes: Uint8Array, name: string, kind: ListKind): Promise<string[]> {
  const mimeType = mimeTypeOfName(name);
  return mimeType
    ? listInTable(buildTree(await readDocument({ bytes, url: name, mimeType })), kind)
    : listInText(decodeDocument(bytes, { markup: false }).text, kind);
}
