// A file is opened into a stored snapshot. Commands, previews and evidence then treat it as they do a page.
import type { ListedTable } from '../engine/infer/list-tables.ts';
import type { FileLink } from '../engine/infer/file-links.ts';
import type { DocumentKind } from '../engine/tree/snapshot.ts';
import type { DefinitionRecord, DefinitionSummary } from '../model/registry.ts';
import type { Guesses } from './authoring.ts';

/** What a tab shows, a link in the page that it shows, or a file of the user's. */
export type DocumentSource = { tabId: number; link?: string } | { file: Blob; name: string };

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

interface SnapshotCalls {
  listTables(request: { snapshot: string }): ListedTable[];
  /** The links that seem to lead to files that can be read. */
  listFiles(request: { snapshot: string }): FileLink[];
}

export interface DocumentCalls extends SnapshotCalls {
  /** Whether the tab shows a file in one of the browser's viewers. */
  showsFile(request: { tabId: number }): boolean;
  openDocument(request: { source: DocumentSource } & ReadAs): OpenedDocument;
  /** The definitions to offer for a document, the best first. */
  findFitting(request: OpenedDocument): DefinitionRecord[];
  suggestFor(request: { snapshot: string }): Guesses;
}

export interface DocumentEngineCalls extends SnapshotCalls {
  /** Stores the file's snapshot, and a PDF itself with it. */
  keepDocument(request: ReadAs & { file: Blob; url: string; mimeType?: string }): OpenedDocument;
  /** For each definition, the share of its columns that it finds values for. */
  tryDefinitions(request: { snapshot: string; definitions: DefinitionSummary[] }): number[];
}

export const DOCUMENT_DEADLINES_MS: Record<keyof DocumentCalls, number> = {
  showsFile: 40_000,
  openDocument: 400_000,
  findFitting: 100_000,
  suggestFor: 100_000,
  listTables: 100_000,
  listFiles: 100_000,
};

/** The address of a file of the user's, whose folder the browser does not tell. */
export const localAddress = (name: string): string => `file:///${encodeURIComponent(name)}`;

export const isLocal = (url: string): boolean => url.startsWith('file:');
