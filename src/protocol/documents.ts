// A file is opened into a stored snapshot. Commands, previews and evidence then treat it as they do a page.
import type { DocumentKind } from '../engine/tree/snapshot.ts';

export interface LocalFile {
  file: Blob;
  name: string;
}

/** What a tab shows, a link in the page that it shows, or a file of the user's. */
export type DocumentSource = { tabId: number; link?: string } | (LocalFile & { sheets?: LocalFile[] });

/** One of many files. */
export type FileSource = { tabId: number; link: string } | Extract<DocumentSource, LocalFile>;

export interface FileContent {
  file: Blob;
  mimeType?: string;
  /** For a saved page: its name, and the style sheets that came with it. */
  saved?: { name: string; sheets: LocalFile[] };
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

export const isLocal = (url: string): boolean => url.startsWith('file:');

/** The longest that one run of many files may take. */
export const MANY_FILES_MS = 3_600_000;
