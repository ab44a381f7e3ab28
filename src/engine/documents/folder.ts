// Which entries of a folder or a zip are the user's documents.

/** What systems and programs leave beside the documents: hidden files, thumbnails, and the lock files of open ones. */
export const isClutter = (path: string): boolean =>
  /(^|[/\\])(\.[^./\\]|__MACOSX|~\$|(thumbs\.db|desktop\.ini)$)/i.test(path);

let collator: Intl.Collator | undefined;

/** As people sort names, with 2 before 10. */
export const byName = (a: string, b: string): number =>
  (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
