// Chromium with the real extension, on a profile. This is the only way from the app side to playwright-core.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../../engine/refusal.ts';
import type { ExtensionBrowser } from '../browser/launch.ts';
import type { Profile, ProfileState } from './profile.ts';

export class ProfileBrowser {
  /** Resolves when the browser is gone, whoever closed it. */
  readonly closed: Promise<unknown>;
  readonly #profile: Profile;
  #saving = Promise.resolve();
  #saved = '';

  constructor(
    readonly extension: ExtensionBrowser,
    profile: Profile,
    public state: ProfileState,
  ) {
    this.#profile = profile;
    this.closed = new Promise((resolve) => extension.context.once('close', resolve));
  }

  /** Sites renew their cookies, and a browser that is killed or closed by hand can no longer be asked for them. */
  save(): Promise<void> {
    const write = async (): Promise<void> => {
      const all = await this.extension.context.cookies().catch(() => undefined);
      if (all) this.state = { ...this.state, cookies: all.map((cookie) => ({ ...cookie })) };
      const text = JSON.stringify(this.state);
      if (text !== this.#saved) await this.#profile.write(this.state);
      this.#saved = text;
    };
    return (this.#saving = this.#saving.then(write, write));
  }

  async close(): Promise<void> {
    await this.save().finally(() => this.extension.close());
    await this.#profile.deleteBrowserCookies();
  }
}

export async function openProfile(profile: Profile, headless: boolean): Promise<ProfileBrowser> {
  const [state, { launchBrowser }] = await Promise.all([profile.read(), import('../browser/launch.ts')]);
  await profile.clearForeignLock();
  const root = dirname(createRequire(import.meta.url).resolve('factpin/package.json'));
  const extension = await launchBrowser({
    extension: join(root, 'dist', 'extension'),
    profile: profile.browserFolder,
    headless,
    ownSignals: true,
  }).catch((error: unknown) => {
    throw error instanceof Refusal ? error : notStarted(messageOf(error));
  });
  // The browser refuses the whole list for one cookie that it would not store today.
  const add = (cookies: ProfileState['cookies']): Promise<void> => extension.context.addCookies(cookies);
  await add(state.cookies).catch(() => Promise.allSettled(state.cookies.map((cookie) => add([cookie]))));
  return new ProfileBrowser(extension, profile, state);
}

function notStarted(log: string): Refusal {
  const advice = /sandboxing failed|No usable sandbox/i.test(log)
    ? "This system does not let it use its sandbox. Install the system's own Chrome or Chromium package."
    : `${log.split('\n', 1)[0]} Check it, or name another in FACTPIN_CHROME.`;
  return new Refusal('no_browser', `The browser did not start. ${advice}`);
}
