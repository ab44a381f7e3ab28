import { once } from 'node:events';
import { Command } from 'commander';
import { Refusal } from '../../../engine/refusal.ts';
import { login } from '../../client/login.ts';
import { DEFAULT_PROFILE } from '../../client/profile.ts';
import { HAS_DISPLAY } from '../../browser/display.ts';
import { address, profileOption } from '../options.ts';
import { say } from '../output.ts';
import { interruption } from '../progress.ts';

export const loginCommand = new Command('login')
  .description('sign in to a site once, for headless runs and workers')
  .argument('<url>', 'a page of the site', address)
  .addOption(profileOption())
  .action(async (url: string, { profile = DEFAULT_PROFILE }: { profile?: string }) => {
    if (!/^https?:/.test(url)) throw new Refusal('bad_url', 'This is not an http or https address.', url);
    if (!HAS_DISPLAY)
      throw new Refusal(
        'no_display',
        'Signing in needs a window, and there is no display. Sign in on another machine, and copy the profile here.',
      );
    const interrupted = once(interruption(), 'abort');
    const signedIn = (): Promise<unknown> => {
      say('Sign in in the window. Then close it, or press Enter here.');
      return Promise.race([once(process.stdin, 'data'), interrupted]);
    };
    await login(url, { profile, signedIn }).finally(() => process.stdin.destroy());
    say(`The profile "${profile}" may now read ${new URL(url).hostname}, and keeps its cookies.`);
  });
