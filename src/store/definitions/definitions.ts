// The registry in chrome.storage.local. It is the cache that every command's preflight checks.
import browser from 'webextension-polyfill';
import { emit } from '../events.ts';
import { identityKey, Registry, type DefinitionRecord } from '../../model/registry.ts';

const PREFIX = 'definition:';

async function get(key: string): Promise<DefinitionRecord | undefined> {
  return (await browser.storage.local.get(PREFIX + key))[PREFIX + key] as DefinitionRecord | undefined;
}

async function list(): Promise<DefinitionRecord[]> {
  const entries = Object.entries(await browser.storage.local.get(null));
  return entries.filter(([key]) => key.startsWith(PREFIX)).map(([, record]) => record as DefinitionRecord);
}

// chrome.storage has no transactions. A Web Lock is shared by every page and worker of the extension.
function swap(key: string, record: DefinitionRecord): Promise<boolean> {
  return navigator.locks.request(PREFIX + key, async () => {
    if (((await get(key))?.revision ?? 0) !== record.revision - 1) return false;
    await browser.storage.local.set({ [PREFIX + key]: record });
    emit({ topic: 'definitions' });
    return true;
  });
}

export const definitions = new Registry({ get, list, swap });

/** Unlike archiving, this leaves nothing. A run names its definition by hash too, so it is never taken for a later one's. */
export async function removeDefinitions(records: DefinitionRecord[]): Promise<void> {
  for (const key of records.map(({ ref }) => PREFIX + identityKey(ref)))
    await navigator.locks.request(key, () => browser.storage.local.remove(key));
  emit({ topic: 'definitions' });
}
