// What is going on now. It outlives the service worker, but not the browser, and never reaches the disk.
import browser from 'webextension-polyfill';
import type { Identity } from '../engine/plan/batch.ts';
import type { Problem } from '../model/result.ts';
import { emit } from './events.ts';

export interface Recording {
  tabId: number;
  /** The run exists once the first rows have been captured. Its header has the live count. */
  runId: string;
  definition: Identity;
  /** The host permission pattern of the site that is being recorded. */
  site: string;
  /** Why the last click added nothing, such as a page of another site. The recording goes on. */
  problem?: Problem;
}

/** The latest command on a tab, whoever sent it. This is how the panel follows the shortcut. */
export type Activity =
  { state: 'acting' | 'reading' } | { state: 'done'; runId: string } | { state: 'failed'; problem: Problem };

export async function readSession<T>(key: string): Promise<T | undefined> {
  return (await browser.storage.session.get(key))[key] as T | undefined;
}

export function writeSession(key: string, value: unknown): Promise<void> {
  const { session } = browser.storage;
  return value === undefined ? session.remove(key) : session.set({ [key]: value });
}

export function readRecording(): Promise<Recording | undefined> {
  return readSession('recording');
}

export async function writeRecording(recording: Recording | undefined): Promise<void> {
  await writeSession('recording', recording);
  emit({ topic: 'recording' });
}

export function readActivity(tabId: number): Promise<Activity | undefined> {
  return readSession(`activity:${tabId}`);
}

export async function writeActivity(tabId: number, activity: Activity | undefined): Promise<void> {
  await writeSession(`activity:${tabId}`, activity);
  emit({ topic: 'activity', tabId });
}
