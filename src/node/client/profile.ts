/**
 * A named profile of the headless browser. Chromium forgets session cookies when it closes, and the extension's
 * site grants too, so both are kept beside its folder and given back at each start.
 *
 *   profiles/NAME/state.json    the sites and cookies
 *                 browser/      Chromium's own folder
 *                 users/PID     who has it open
 *                 workers/N/    a worker's copy, laid out alike
 */
import { cp, readdir, readlink, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Refusal } from '../../engine/refusal.ts';
import { inHome, makePrivateFolder, readPrivateFile, writePrivateFile } from './home.ts';

export const DEFAULT_PROFILE = 'default';
/** Long enough for a run that cron started a moment earlier. */
const WAIT_MS = 60_000;

const cookieSchema = z.looseObject({
  name: z.string(),
  value: z.string(),
  domain: z.string(),
  path: z.string(),
});

const stateSchema = z.object({
  profileVersion: z.literal(1),
  /** Host permission patterns. */
  sites: z.array(z.string()),
  cookies: z.array(cookieSchema),
  /** When `factpin login` last changed it. */
  signedInAt: z.string().optional(),
});

export type ProfileState = z.infer<typeof stateSchema>;

/** The folders that this process has open. */
const held = new Set<string>();

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export class Profile {
  constructor(readonly folder: string) {}

  get browserFolder(): string {
    return join(this.folder, 'browser');
  }

  async read(): Promise<ProfileState> {
    const stored = await readPrivateFile(
      join(this.folder, 'state.json'),
      stateSchema,
      'Delete it, and sign in again.',
    );
    return stored ?? { profileVersion: 1, sites: [], cookies: [] };
  }

  write(state: ProfileState): Promise<void> {
    return writePrivateFile(join(this.folder, 'state.json'), state);
  }

  /** Each process writes its lock file and then looks for others, so two can never both take the profile. */
  async take(): Promise<boolean> {
    if (held.has(this.folder)) return false;
    held.add(this.folder);
    const users = join(this.folder, 'users');
    let isAlone = false;
    try {
      await makePrivateFolder(this.folder);
      await makePrivateFolder(users);
      await writeFile(join(users, String(process.pid)), '', { mode: 0o600 });
      const others = (await readdir(users)).map(Number).filter((pid) => pid > 0 && pid !== process.pid);
      for (const pid of others) if (!isRunning(pid)) await rm(join(users, String(pid)), { force: true });
      return (isAlone = !others.some(isRunning));
    } finally {
      if (!isAlone) await this.release();
    }
  }

  /**
   * Chromium clears a stale lock of its own machine, but never one that names another, as that of a copied folder or
   * of an earlier container does. Only the process that has taken the profile may call this.
   */
  async clearForeignLock(): Promise<void> {
    const lock = join(this.browserFolder, 'SingletonLock');
    const owner = await readlink(lock).catch(() => '');
    if (owner.replace(/-\d+$/, '') !== hostname()) await rm(lock, { force: true });
  }

  async release(): Promise<void> {
    await rm(join(this.folder, 'users', String(process.pid)), { force: true }).catch(() => {});
    held.delete(this.folder);
  }
}

function named(name: string): Profile {
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,49}$/u.test(name)) return new Profile(inHome('profiles', name));
  throw new Refusal(
    'bad_option',
    'A name has up to 50 letters, digits, dots, hyphens or underscores.',
    'profile',
  );
}

/** Waits for its turn. Release it when the browser has closed. */
export async function takeProfile(name: string, signal?: AbortSignal): Promise<Profile> {
  const profile = named(name);
  for (const deadline = Date.now() + WAIT_MS; !(await profile.take());) {
    if (Date.now() > deadline || signal?.aborted)
      throw new Refusal(
        'profile_in_use',
        `The profile "${name}" is in use. Let that run end, or use another.`,
      );
    // A random wait keeps two processes that collided from colliding again.
    await sleep(100 + 200 * Math.random());
  }
  return profile;
}

/** The first free copy of a profile, made anew if the user has signed in since. */
export async function takeWorkerProfile(name: string, signal?: AbortSignal): Promise<Profile> {
  const original = named(name);
  let copy: Profile;
  for (
    let number = 1;
    !(await (copy = new Profile(join(original.folder, 'workers', String(number)))).take());
  )
    number++;
  try {
    if ((await original.read()).signedInAt !== (await copy.read()).signedInAt)
      await copyProfile(await takeProfile(name, signal), copy).finally(() => original.release());
    return copy;
  } catch (error) {
    await copy.release();
    throw error;
  }
}

/** Some sites keep their sign-in in local storage, which is in the browser's folder. */
async function copyProfile(from: Profile, to: Profile): Promise<void> {
  await rm(to.browserFolder, { recursive: true, force: true });
  // The locks are the original's, and these two caches are large. The service workers need theirs.
  const filter = (path: string): boolean => !/^(Singleton.*|Cache|Code Cache)$/.test(basename(path));
  if (existsSync(from.browserFolder))
    await cp(from.browserFolder, to.browserFolder, { recursive: true, filter });
  await to.write(await from.read());
}
