// A browser of the program's own. It is paired like the user's, so a command takes the same way into both.
import { randomBytes } from 'node:crypto';
import { Refusal } from '../../engine/refusal.ts';
import type { AppCommand, AppResult } from '../../protocol/app.ts';
import { unwrap, type Result } from '../../model/result.ts';
import { sitePatternsOf } from '../../protocol/site.ts';
import { Bridge } from './bridge.ts';
import { openProfile, type ProfileBrowser } from './profile-browser.ts';
import { DEFAULT_PROFILE, takeProfile, type Profile } from './profile.ts';
import { STOPPED, type Delivery, type Transport } from './transport.ts';

export interface HeadlessOptions {
  /** The profile that `factpin login` signed in to. The default is `default`. */
  profile?: string;
  /** Hosts or addresses to grant besides the profile's own sites, until the browser closes. */
  sites?: readonly string[];
  /** `false` deletes a command's runs and saved pages once it is answered. Its id can then no longer be resent. */
  keepRuns?: boolean;
}

interface Running {
  browser: ProfileBrowser;
  bridge: Bridge;
}

export class Headless implements Transport {
  readonly #take: (signal?: AbortSignal) => Promise<Profile>;
  readonly #sites: string[];
  readonly #keepRuns: boolean;
  #profile: Profile | undefined;
  #running: Promise<Running> | undefined;
  #closing: Promise<void> | undefined;

  constructor(
    take: (signal?: AbortSignal) => Promise<Profile>,
    { sites = [], keepRuns = true }: HeadlessOptions,
  ) {
    this.#take = take;
    this.#keepRuns = keepRuns;
    this.#sites = sites.flatMap((site) => {
      const patterns = sitePatternsOf(site);
      if (patterns.length) return patterns;
      throw new Refusal('bad_option', `"${site}" is no site. Give a host, or an http or https address.`);
    });
  }

  /** Starts the browser, also after it has crashed. */
  async start(signal?: AbortSignal): Promise<void> {
    await this.#start(signal);
  }

  async send(command: AppCommand, delivery: Delivery): Promise<Result<AppResult>> {
    if (this.#closing || delivery.signal?.aborted) return STOPPED;
    const { browser, bridge } = await this.#start(delivery.signal);
    const result = await bridge.send(command, delivery);
    // Unless it was asked for, this means that the browser died before the command could be sent.
    if (result === STOPPED) return this.send(command, delivery);
    if (!this.#keepRuns) await bridge.forget(command.id);
    await browser.save();
    return result;
  }

  close(): Promise<void> {
    return (this.#closing ??= (async () => {
      const running = await this.#running?.catch(() => undefined);
      await running?.bridge.close();
      await running?.browser.close();
    })().finally(() => this.#profile?.release()));
  }

  #start(signal?: AbortSignal): Promise<Running> {
    return (this.#running ??= this.#launch(signal).catch((error: unknown) => {
      this.#running = undefined;
      throw error;
    }));
  }

  async #launch(signal?: AbortSignal): Promise<Running> {
    const browser = await openProfile((this.#profile ??= await this.#take(signal)), true);
    const { extension, state } = browser;
    const secret = randomBytes(16).toString('hex');
    const bridge = new Bridge(async () => ({ port: 0, extensionId: extension.extensionId, secret }), {
      ownSecret: true,
    });
    try {
      const sites = [...new Set([...state.sites, ...this.#sites])];
      await extension.grantSites(sites);
      const { port } = await bridge.listen();
      // Receipts go by the app's id, so one id lets a resend find them after a restart.
      unwrap(
        await extension.call('pairApp', {
          id: 'headless',
          name: 'Headless',
          port,
          secret,
          sites,
          temporary: true,
        }),
      );
      unwrap(await bridge.connect());
    } catch (error) {
      await Promise.all([bridge.close(), extension.close()]);
      throw error;
    }
    void browser.closed.then(() => {
      this.#running = undefined;
      return bridge.close();
    });
    return { browser, bridge };
  }
}

/** Chromium without a window, on a named profile. It starts with the first command. */
export function headlessTransport(options: HeadlessOptions = {}): Transport {
  return new Headless((signal) => takeProfile(options.profile ?? DEFAULT_PROFILE, signal), options);
}
