// All that is stored, counted or deleted.
import browser from 'webextension-polyfill';
import { countInUse, groupVersions, isSaved } from '../model/versions.ts';
import { readApps } from './apps.ts';
import { deleteAll, read, under } from './database.ts';
import { definitions } from './definitions/definitions.ts';
import { listDrafts } from './definitions/drafts.ts';
import { emit } from './events.ts';
import { readSavedPages } from './retention.ts';
import { listTables } from './runs/all-rows.ts';
import { listRuns } from './runs/runs.ts';
import { readSchedules } from './schedules.ts';
import { forgetTrails } from './trails.ts';
import { forgetUnsaved } from './unsaved.ts';

export interface Inventory {
  /** By the name of the kind, in the singular. */
  counts: Record<string, number>;
  bytes: number;
}

export async function takeInventory(): Promise<Inventory> {
  const [records, drafts, runs, tables, pages, schedules, apps, receipts, localBytes] = await Promise.all([
    definitions.list(),
    listDrafts(),
    listRuns(),
    listTables(),
    readSavedPages(),
    readSchedules(),
    readApps(),
    read((transaction) => transaction.keys(under('receipt'))),
    chrome.storage.local.getBytesInUse(null),
  ]);
  const inUse = countInUse(records);
  return {
    counts: {
      definition: inUse,
      'archived definition': groupVersions(records).length - inUse,
      'unsaved definition': drafts.length + records.filter((record) => !isSaved(record)).length,
      run: runs.length,
      'all-rows table': tables.length,
      'saved page': pages.sizes.size,
      schedule: schedules.length,
      'paired program': apps.length,
      'capture receipt': receipts.length,
    },
    bytes: [...[...runs, ...tables].map(({ bytes }) => bytes), ...pages.sizes.values()].reduce(
      (sum, size) => sum + size,
      localBytes,
    ),
  };
}

/** End the recording, the schedules and the programs first, since they would store more. */
export async function deleteEverything(): Promise<void> {
  await navigator.locks.request('restore', async () => {
    await deleteAll();
    await Promise.all([browser.storage.local.clear(), forgetUnsaved('all'), forgetTrails()]);
  });
  for (const topic of ['definitions', 'drafts', 'settings', 'schedules', 'apps'] as const) emit({ topic });
  emit({ topic: 'runs', runId: '' });
}
