// What the user did in a recording. It holds what they typed, so it stays in session storage, off the disk.
import browser from 'webextension-polyfill';
import type { Trail, TrailStep } from '../engine/infer/inputs/recorded-views.ts';
import { readSession, writeSession } from './session.ts';

/** `batches` is how many the run had after the view. A view without rows has none. */
export type TrailEvent = { at: number } & (
  { step: TrailStep } | { view: { url: string; batches?: number } } | { wrote: true }
);

/** A request that comes later than this after a step is the page's own doing. */
const EFFECT_MS = 5000;

const keyOf = (runId: string): string => `trail:${runId}`;

/** The caller sees to it that events are added one at a time. */
export async function addToTrail(runId: string, event: TrailEvent): Promise<void> {
  await writeSession(keyOf(runId), [...((await readSession<TrailEvent[]>(keyOf(runId))) ?? []), event]);
}

/** Empty once the browser has been closed. */
export async function readTrail(runId: string): Promise<Trail> {
  const events = (await readSession<TrailEvent[]>(keyOf(runId))) ?? [];
  const trail: Trail = [];
  let last: { at: number; step: TrailStep } | undefined;
  let batches = 0;
  for (const event of events.sort((a, b) => a.at - b.at)) {
    if ('step' in event) trail.push((last = event).step);
    else if ('view' in event) {
      const { url, batches: now } = event.view;
      trail.push({ url, rows: now === undefined ? 'none' : now > batches ? 'other' : 'same' });
      batches = Math.max(batches, now ?? 0);
    } else if (last && event.at - last.at < EFFECT_MS) last.step.wrote = true;
  }
  return trail;
}

export async function forgetTrails(): Promise<void> {
  const keys = Object.keys(await browser.storage.session.get(null));
  await browser.storage.session.remove(keys.filter((key) => key.startsWith(keyOf(''))));
}
