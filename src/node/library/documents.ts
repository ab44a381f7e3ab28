// The library's work on one document. Each evaluation runs under the limit of 30 s.
import { createHash } from 'node:crypto';
import type { Definition } from '../../engine/run/definition.ts';
import { suggest as suggestFor, type Suggestion } from '../../engine/infer/suggest.ts';
import { unreadPages } from '../../engine/documents/pdf/unread.ts';
import { type Run } from '../../engine/run/run.ts';
import { dataWithoutTokens } from '../../engine/address-tokens.ts';
import { handedOut, type KeepTokens } from '../../engine/run/tokens.ts';
import { Refusal } from '../../engine/refusal.ts';
import { findTables, type FoundTable } from '../../engine/infer/tables/find.ts';
import { issuesOfTables } from '../../engine/infer/tables/runs.ts';
import { readPageTexts } from '../../engine/documents/page-texts.ts';
import type { DocumentKind } from '../../engine/tree/snapshot.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { withinDeadline } from '../io/deadline.ts';
import { readDocumentBytes, type DocumentFile } from '../io/files.ts';
import { requireCompiled } from '../io/compile.ts';
import { runOnDocument } from '../io/job-host.ts';
import { fileInputOf } from '../io/file-inputs.ts';
import { runOnFiles } from '../../engine/run/run-on-files.ts';

/** `url` is where the document came from: evidence cites it, and relative links are resolved against it. */
export type Document = { url: string } & (
  | /** HTML, XML, PDF, a picture, Office or a snapshot. */
    { bytes: Uint8Array; mimeType?: string; encoding?: string; password?: string }
    /** HTML or XML that is decoded already. */
  | { text: string; mimeType?: string }
  /** A PDF's text from another reader, one text a page. */
  | { pages: readonly string[] }
);

export interface ExtractOptions extends KeepTokens {
  /** Names the source in the batch. The default is the definition's id. */
  sourceId?: string;
  /** When the document was seen. The default is now. */
  observedAt?: Date;
}

const isList = (given: Document | readonly Document[]): given is readonly Document[] => Array.isArray(given);

const badDocument = (reason: string): Refusal => new Refusal('bad_document', reason);

async function read(document: Document, kind?: DocumentKind): Promise<DocumentFile> {
  if (!URL.canParse(document?.url))
    throw badDocument('A document needs the whole address that it came from, as in { text, url }.');
  const { url } = document;
  if ('bytes' in document && document.bytes instanceof Uint8Array)
    return readDocumentBytes({ ...document, kind });
  if ('text' in document && typeof document.text === 'string') {
    const bytes = new TextEncoder().encode(document.text);
    return readDocumentBytes({ bytes, url, kind, mimeType: document.mimeType, encoding: 'utf-8' });
  }
  if (!('pages' in document && Array.isArray(document.pages)))
    throw badDocument('A document needs "bytes" (a Uint8Array), "text" or "pages" (a list of texts).');
  if (kind && kind !== 'pdf')
    throw new Refusal(
      'wrong_document',
      `The definition is for ${kind.toUpperCase()}, not for a PDF's pages.`,
    );
  const snapshot = readPageTexts(document.pages, url);
  return { snapshot, hash: createHash('sha256').update(JSON.stringify(document.pages)).digest('hex') };
}

/**
 * Runs a definition on one document, or on a list of them as one table whose column "File" has each one's `url`.
 * Check the run's `verdict`: a bad value does not throw, and nor does a bad document in a list.
 */
export async function extract(
  definition: Definition,
  document: Document | readonly Document[],
  options: ExtractOptions = {},
): Promise<Run> {
  requireCompiled(definition);
  if (isList(document)) {
    const inputs = document.map((each) =>
      fileInputOf({
        name: String(each?.url),
        url: String(each?.url),
        read: () => read(each, definition.documentKind),
      }),
    );
    return handedOut(await runOnFiles(definition, inputs, { guard: withinDeadline }), options);
  }
  const file = await read(document, definition.documentKind);
  return handedOut(runOnDocument(definition, file, options), options);
}

export interface FoundTables {
  tables: FoundTable[];
  /** False if a part of the document could not be read, or a table goes on. `problems` then says which. */
  complete: boolean;
  problems: string[];
}

/** The tables of a document, with no definition. */
export async function tables(document: Document): Promise<FoundTables> {
  const tree = buildTree((await read(document)).snapshot);
  const unread = unreadPages(tree);
  const found = withinDeadline(() => findTables(tree));
  const issues = withinDeadline(() =>
    issuesOfTables(
      tree,
      found.map(({ tableId }) => tableId),
    ),
  );
  const problems = [
    ...(unread ? [unread] : []),
    ...issues.map(({ tableId, message }) => `${tableId}: ${message}`),
  ];
  return dataWithoutTokens({ tables: found, complete: !problems.length, problems });
}

/** Definitions for the document's lists, tables or subject, the best first. It may find none. */
export async function suggest(document: Document): Promise<Suggestion[]> {
  const { snapshot } = await read(document);
  return withinDeadline(() => suggestFor(buildTree(snapshot)));
}
