import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { Refusal } from '../../engine/refusal.ts';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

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

/** The browser that FACTPIN_CHROME names, else the first in the usual places, Playwright's own last. */
export function findChrome(): string | undefined {
  const setting = process.env.FACTPIN_CHROME;
  if (!setting) return usualPlaces().find((path) => existsSync(path));
  if (existsSync(setting)) return setting;
  throw new Refusal('no_browser', `There is no file at ${setting}. Correct or unset it.`, 'FACTPIN_CHROME');
}
