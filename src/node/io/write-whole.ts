// A file gets its name only once it is whole, so one that was cut short cannot be taken for a result.
import { constants, copyFile, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { inFile } from './files.ts';

type Chunks = Iterable<string> | AsyncIterable<Uint8Array>;

interface Target {
  path: string;
  /** Where it is written first. A device or a pipe has no such place. */
  partial?: string;
  /** That of the file which is replaced. */
  mode?: number;
}

async function targetOf(named: string): Promise<Target> {
  const found = await stat(named).catch(() => undefined);
  if (found && !found.isFile() && !found.isDirectory()) return { path: named };
  // A folder, or a file that may not be changed, is refused by opening it.
  if (found) await (await open(named, constants.O_WRONLY)).close();
  // What a shell has opened for `/dev/stdout` must stay the file that it is.
  if (/^\/(dev\/(stdout|stderr|fd\/)|proc\/)/.test(named)) return { path: named };
  const path = found ? await realpath(named) : named;
  return { path, partial: `${path}.${process.pid}.partial`, mode: found?.mode };
}

export function writeWhole(named: string, chunks: Chunks): Promise<void> {
  return inFile(named, async () => {
    const { path, partial, mode } = await targetOf(named);
    if (!partial) return writeFile(path, chunks);
    try {
      await writeFile(partial, chunks, { mode });
      // A file that is mounted by itself, as in a container, cannot be replaced.
      await rename(partial, path).catch(() => copyFile(partial, path));
    } finally {
      await rm(partial, { force: true });
    }
  });
}

/** Refuses now what `writeWhole` would refuse later, and leaves no file behind. */
export function checkWritable(named: string): Promise<void> {
  return inFile(named, async () => {
    const { partial } = await targetOf(named);
    if (partial) await writeFile(partial, '').then(() => rm(partial));
  });
}
