// Where the pairing and the profiles are kept. Only the user may read anything there.
import { chmod, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { z } from 'zod';
import { Refusal } from '../../engine/refusal.ts';
import { inFile } from '../io/files.ts';

export function inHome(...path: string[]): string {
  const { FACTPIN_HOME, XDG_CONFIG_HOME, LOCALAPPDATA } = process.env;
  const settings = XDG_CONFIG_HOME || LOCALAPPDATA || join(homedir(), '.config');
  return resolve(FACTPIN_HOME || join(settings, 'factpin'), ...path);
}

export function makePrivateFolder(path: string): Promise<void> {
  return inFile(path, async () => {
    await mkdir(path, { recursive: true, mode: 0o700 });
    await chmod(path, 0o700);
  });
}

/** The old file stands until the new one is whole. */
export function writePrivateFile(path: string, json: unknown): Promise<void> {
  return inFile(path, async () => {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const draft = `${path}.${crypto.randomUUID()}`;
    await writeFile(draft, JSON.stringify(json), { mode: 0o600, flag: 'wx' });
    await rename(draft, path);
  });
}

/** Nothing, if there is no such file. `remedy` says how to make it anew. */
export function readPrivateFile<T>(
  path: string,
  schema: z.ZodType<T>,
  remedy: string,
): Promise<T | undefined> {
  return inFile(path, async () => {
    try {
      return schema.parse(JSON.parse(await readFile(path, 'utf8')));
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT') return undefined;
      // A parser's own message would quote the secrets.
      throw syscall
        ? error
        : new Refusal('bad_file', `The file is damaged, or of a newer Factpin. ${remedy}`);
    }
  });
}
