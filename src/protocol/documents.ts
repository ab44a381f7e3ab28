// A file is opened into a stored snapshot. Commands, previews and evidence then treat it as they do a page.
import type { DocumentKind } from '../engine/tree/snapshot.ts';

/** What a tab shows, a link in the page that it shows, or a file of the user's. */
export type DocumentSource = { tabId: number; link?: string } | { file: Blob; name: string };

/** One of many files. */
export type FileSource = Required<DocumentSource>;

export interface FileContent {
  file: Blob;
  mimeType?: string;
}

/** What only the user can tell about a file. None of it is stored. */
export interface ReadAs {
  password?: string;
  encoding?: string;
  /** Where a file of the user's was saved from. */
  url?: string;
}

export interface OpenedDocument {
  /** The hash of its snapshot, which is kept for a day unless a run cites it. */
  snapshot: string;
  url: string;
  kind: DocumentKind;
}

/** The address of a file of the user's, or of one in a folder or zip that they gave. The browser does not tell the rest of its path. */
export const localAddress = (name: string): string =>
  `file:///${name.split('/').map(encodeURIComponent).join('/')}`;

export const isLocal = (url: string): boolean => url.startsWith('file:');

/** The longest that one run of many files may take. */
export const MANY_FILES_MS = 3_600_000;
