import type { Page } from 'playwright-core';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import type { Result } from '../src/model/result.ts';

/** A call that failed must never be timed as a quick one. */
export async function valueOf<T>(call: Promise<Result<T>>): Promise<T> {
  const result = await call;
  if (!result.ok) throw new Error(result.problem.message);
  return result.value;
}

/** Lets the extension read a tab, and gives the tab's id. */
export async function grantTab(extension: ExtensionBrowser, tab: Page): Promise<number> {
  await extension.grantSite(tab.url());
  return extension.tabIdOf(tab);
}
