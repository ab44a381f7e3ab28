// The files in a zip of the user's.
import { zipEntries, contentOf } from './zip.ts';
import { checkLimit } from '../limits.ts';

export interface ZippedFile {
  name: string;
  /** Unpacks it, within the limit for one document. */
  read(this: void): Uint8Array;
}

export function filesInZip(bytes: Uint8Array): ZippedFile[] {
  return zipEntries(bytes)
    .filter(({ name }) => !/[/\\]$/.test(name))
    .map((entry) => ({
      name: entry.name,
      read: () => contentOf(entry, (size) => checkLimit('documentBytes', size)),
    }));
}
