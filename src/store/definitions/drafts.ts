// Definitions that are being made or changed. Every edit is written at once, since a panel closes without warning.
import browser from 'webextension-polyfill';
import type { Question } from '../../engine/infer/columns/column-types.ts';
import { emit } from '../events.ts';

export interface Draft {
  draftVersion: 1;
  id: string;
  name: string;
  /** JSON as it was typed, which need not be valid. */
  text: string;
  /** The `parser_id` of the saved definition that this changes. */
  successorOf?: string;
  /** The page that it is being made on, and the snapshot that it was last tried on. */
  url?: string;
  snapshot?: string;
  /** Those not yet answered. */
  questions: Question[];
  /** In ISO 8601. */
  changedAt: string;
}

const PREFIX = 'draft:';

/** The latest first. */
export async function listDrafts(): Promise<Draft[]> {
  const keys = (await chrome.storage.local.getKeys()).filter((key) => key.startsWith(PREFIX));
  const drafts = Object.values(await browser.storage.local.get(keys)) as Draft[];
  return drafts.sort((a, b) => b.changedAt.localeCompare(a.changedAt));
}

export async function writeDraft(draft: Draft): Promise<void> {
  await browser.storage.local.set({ [PREFIX + draft.id]: draft });
  emit({ topic: 'drafts' });
}

export async function deleteDraft(id: string): Promise<void> {
  await browser.storage.local.remove(PREFIX + id);
  emit({ topic: 'drafts' });
}
