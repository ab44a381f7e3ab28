import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { messageOf, Refusal } from '../../engine/refusal.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { openProfile } from './profile-browser.ts';
import { takeProfile } from './profile.ts';

/** A window that the user closes takes its cookies along at once, so they are saved all the while. */
const SAVE_EVERY_MS = 250;

export interface LoginOptions {
  profile: string;
  headless?: boolean;
  /** Resolves when the user has signed in. Closing the browser ends the wait too. */
  signedIn(page: Page): Promise<unknown>;
}

/** Opens a profile at an address, grants that site to it, and keeps the cookies. */
export async function login(url: string, options: LoginOptions): Promise<void> {
  const profile = await takeProfile(options.profile);
  try {
    const browser = await openProfile(profile, options.headless ?? false);
    try {
      const page = browser.extension.context.pages()[0] ?? (await browser.extension.context.newPage());
      await page.goto(url, { waitUntil: 'commit' }).catch((error: unknown) => {
        const cause = /net::\w+/.exec(messageOf(error))?.[0] ?? 'no answer';
        throw new Refusal('fetch_failed', `The page did not open (${cause}). Check the address.`, url);
      });
      const sites = [...new Set([...browser.state.sites, sitePatternOf(url)])];
      browser.state = { ...browser.state, sites };
      // On macOS the browser runs on without a window.
      const tabClosed = new Promise((resolve) => page.once('close', resolve));
      const over = Promise.race([options.signedIn(page), tabClosed, browser.closed]).then(() => true);
      while (!(await Promise.race([over, sleep(SAVE_EVERY_MS)]))) await browser.save();
      browser.state = { ...browser.state, signedInAt: new Date().toISOString() };
    } finally {
      await browser.close();
    }
  } finally {
    await profile.release();
  }
}
