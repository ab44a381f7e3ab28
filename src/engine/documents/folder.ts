// Which entries of a folder or a zip are the user's documents.
import { groupBy } from '../grouping.ts';
import type { SheetLoader } from './html/hiding.ts';

/** What systems and programs leave beside the documents: hidden files, thumbnails, and the lock files of open ones. */
const isClutter = (path: string): boolean =>
  /(^|[/\\])(\.[^./\\]|__MACOSX|~\$|(thumbs\.db|desktop\.ini)$)/i.test(path);

let collator: Intl.Collator | undefined;

/** As people sort names, with 2 before 10. */
const byName = (a: string, b: string): number =>
  (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);

/** What browsers put after a saved page's name, in their languages, for the folder of its pictures, scripts and style sheets. */
const PARTS_FOLDER =
  /^(.*?)[_.-](?:files|dateien|fichiers|archivos|ficheiros|arquivos|bestanden|file|filer|pliki|soubory)\//i;
const PAGE_ENDING = /\.x?html?$/i;
/** A document in such a folder was put there by the user. */
const DOCUMENT_ENDING = /\.(pdf|xlsx?|ods|docx|csv)$/i;

interface Named {
  /** Its path in the folder or zip. */
  name: string;
}

const isSheet = ({ name }: Named): boolean => /\.css$/i.test(name);

/** The documents in their order. A saved page comes with the style sheets in and below its folder, and its parts are no documents. */
export function documentsAmong<File extends Named>(all: readonly File[]): (File & { sheets?: File[] })[] {
  const files = all.filter(({ name }) => !isClutter(name)).sort((a, b) => byName(a.name, b.name));
  const pages = new Set(
    files.flatMap(({ name }) => (PAGE_ENDING.test(name) ? name.replace(PAGE_ENDING, '') : [])),
  );
  const ownerOf = ({ name }: Named): string => {
    const stem = PARTS_FOLDER.exec(name)?.[1] ?? '';
    return pages.has(stem) && !DOCUMENT_ENDING.test(name) ? stem : '';
  };
  const sheets = groupBy(files.filter(isSheet), ownerOf);
  return files
    .filter((file) => !ownerOf(file) && !isSheet(file))
    .map((file) => {
      if (!PAGE_ENDING.test(file.name)) return file;
      const folder = file.name.replace(/[^/]*$/, '');
      const shared = sheets.get('')?.filter(({ name }) => name.startsWith(folder)) ?? [];
      return { ...file, sheets: [...(sheets.get(file.name.replace(PAGE_ENDING, '')) ?? []), ...shared] };
    });
}

/** The address of a file of the user's, or of one in a folder or zip that they gave. The browser does not tell the rest of its path. */
export const localAddress = (name: string): string =>
  `file:///${name.split('/').map(encodeURIComponent).join('/')}`;

/** Without the query, and with ASCII unescaped: pages differ in which of it they escape. */
const pathOf = (url: string): string =>
  url.replace(/[?#].*/, '').replace(/%[0-7][\dA-F]/gi, decodeURIComponent);

/** For a page and its sheets as `documentsAmong` gives them. */
export function sheetLoaderOf<File extends Named>(
  pageName: string,
  sheets: readonly File[],
  read: (sheet: File) => Promise<Uint8Array>,
): SheetLoader {
  const byPath = new Map(sheets.map((sheet) => [pathOf(localAddress(sheet.name)), sheet]));
  return {
    base: localAddress(pageName),
    async load(url) {
      const sheet = byPath.get(pathOf(url));
      return sheet && read(sheet);
    },
  };
}
