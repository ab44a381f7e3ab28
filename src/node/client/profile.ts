/**
 * A named profile of the headless browser. Chromium forgets session cookies when it closes, and the extension's
 * site grants too, so both are kept beside its folder and given back at each start.
 *
 *   profiles/NAME/state.json    the sites, and the cookies in encrypted form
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
import { loadKey, SHARE_KEY } from './key.ts';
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

const common = {
  /** Host permission patterns. */
  sites: z.array(z.string()),
  /** When `factpin login` last changed it. */
  signedInAt: z.string().optional(),
};

const storedSchema = z.discriminatedUnion('profileVersion', [
  z.object({ profileVersion: z.literal(1), ...common, cookies: z.array(cookieSchema) }),
  z.object({ profileVersion: z.literal(2), ...common, cookies: z.string() }),
]);

export interface ProfileState {
  sites: string[];
  cookies: z.infer<typeof cookieSchema>[];
  signedInAt?: string;
}

/** Without a keyring, Chromium encrypts these with a key that everybody knows. */
const COOKIE_FILES = ['Cookies', 'Cookies-journal'].flatMap((name) => [name, join('Network', name)]);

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
    const path = join(this.folder, 'state.json');
    const stored = await readPrivateFile(path, storedSchema, 'Delete it, and sign in again.');
    if (!stored) return { sites: [], cookies: [] };
    const cookies =
      stored.profileVersion === 1
        ? stored.cookies
        : (await loadKey()).decrypt<ProfileState['cookies']>(stored.cookies, 'cookies');
    if (cookies) return { sites: stored.sites, cookies, signedInAt: stored.signedInAt };
    throw new Refusal(
      'wrong_secret',
      `Its cookies were stored with another key. ${SHARE_KEY} Or delete this file, and sign in again.`,
      path,
    );
  }

  async write(state: ProfileState): Promise<void> {
    const cookies = (await loadKey()).encrypt(state.cookies, 'cookies');
    await writePrivateFile(join(this.folder, 'state.json'), { profileVersion: 2, ...state, cookies });
  }

  /** For when the browser has closed. It is given its cookies again at each start. */
  async deleteBrowserCookies(): Promise<void> {
    for (const name of COOKIE_FILES)
      await rm(join(this.browserFolder, 'Default', name), { force: true, maxRetries: 5 });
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
