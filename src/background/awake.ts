import browser from 'webextension-polyfill';
import { attempt, type Result } from '../model/result.ts';

/** Chrome stops a service worker that has called no API for 30 s. */
const KEEP_AWAKE_MS = 20_000;

export async function keptAwake<T>(work: () => Promise<T>): Promise<Result<T>> {
  const timer = setInterval(() => void browser.runtime.getPlatformInfo(), KEEP_AWAKE_MS);
  return attempt(work).finally(() => clearInterval(timer));
}
