import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { Refusal } from '../../engine/refusal.ts';

/** The manifest's `minimum_chrome_version`. */
export const OLDEST_CHROME = 148;

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'chrome'];
const VERSION_MS = 20_000;

function usualPlaces(): string[] {
  const { PATH = '', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programs32 } = process.env;
  const onPath = COMMANDS.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const onMac = ['/Applications', join(homedir(), 'Applications')].flatMap((folder) =>
    ['Google Chrome', 'Chromium'].map((name) => join(folder, `${name}.app`, 'Contents', 'MacOS', name)),
  );
  const onWindows = [PROGRAMFILES, programs32, LOCALAPPDATA].flatMap((folder) =>
    folder
      ? ['Google/Chrome', 'Chromium'].map((name) => join(folder, name, 'Application', 'chrome.exe'))
      : [],
  );
  return [...onPath, ...onMac, ...onWindows, chromium.executablePath()];
}

export const isRecentEnough = (version: string): boolean =>
  Number(/(\d+)\.\d+\.\d+/.exec(version)?.[1]) >= OLDEST_CHROME;

/** The browsers worth trying, the best first. One that is too old is never started, since it would spoil a profile. */
export function* findBrowsers(places = usualPlaces()): Generator<string> {
  const setting = process.env.FACTPIN_CHROME;
  if (setting && !existsSync(setting))
    throw new Refusal('no_browser', `There is no file at ${setting}. Correct or unset it.`, 'FACTPIN_CHROME');
  if (setting) return yield setting;
  const installed = new Map(places.filter(existsSync).map((path) => [realpathSync(path), path])).values();
  // On Windows, --version opens a window. There the version is checked after the start.
  if (process.platform === 'win32') return yield* installed;
  const snaps: string[] = [];
  for (const path of installed) {
    const version = spawnSync(path, ['--version'], { encoding: 'utf8', timeout: VERSION_MS }).stdout ?? '';
    if (!isRecentEnough(version)) continue;
    if (/\bsnap\b/.test(version)) snaps.push(path);
    else yield path;
  }
  // A snap may not read hidden folders, where profiles and global packages are.
  yield* snaps;
}

/** The browser that FACTPIN_CHROME names, else the best in the usual places. */
export function findChrome(): string | undefined {
  const [best] = findBrowsers();
  return best;
}
