// A restored definition whose id and version mean another one here. It is kept by its hash, for its runs alone.
import browser from 'webextension-polyfill';
import type { DefinitionRecord } from '../../model/registry.ts';

export const DISPLACED = 'displaced:';

export async function readDisplaced(hash: string): Promise<DefinitionRecord | undefined> {
  return (await browser.storage.local.get(DISPLACED + hash))[DISPLACED + hash] as
    DefinitionRecord | undefined;
}

export async function removeDisplaced(test: (record: DefinitionRecord) => boolean): Promise<void> {
  const keys = (await chrome.storage.local.getKeys()).filter((key) => key.startsWith(DISPLACED));
  const records = await browser.storage.local.get(keys);
  await browser.storage.local.remove(keys.filter((key) => test(records[key] as DefinitionRecord)));
}
