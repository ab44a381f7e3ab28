import { Refusal } from '../refusal.ts';
import type { DocumentKind, Snapshot } from './snapshot.ts';

export const isWorkbook = (kind: DocumentKind): boolean =>
  kind === 'xlsx' || kind === 'xls' || kind === 'ods';

/** Whether the file stores numbers and dates as such. Their cells then have the stored value in `data-value`. */
export const storesValues = (kind: DocumentKind): boolean => isWorkbook(kind) || kind === 'json';

/** `wanted` is the kind that a definition is for, if it is for only one. */
export function requireKind(wanted: DocumentKind | undefined, { kind, hasDoctype }: Snapshot): void {
  // Only a rules config asks for XML, and its format forbids a DTD of any sort.
  if (wanted === 'xml' && hasDoctype)
    throw new Refusal('dtd', 'A rules config reads no XML with a DTD. Remove the <!DOCTYPE> declaration.');
  if (wanted === undefined || wanted === kind) return;
  throw new Refusal(
    'wrong_document',
    `The definition is for ${wanted.toUpperCase()}, but this document is ${kind.toUpperCase()}. ` +
      'Check that it is the right file, and not a sign-in page.',
  );
}
