// A service worker cannot start a Worker, so this hidden page does, and ends one that overruns.
import browser from 'webextension-polyfill';
import { answerWithin, dispatch, pause, isEnvelope, type Envelope, type Handlers } from '../protocol/rpc.ts';
import type { OffscreenCalls } from '../protocol/engine.ts';
import { unwrap } from '../model/result.ts';
import { WorkerQueue } from './worker-queue.ts';

const queues = { reading: new WorkerQueue(), exporting: new WorkerQueue(), history: new WorkerQueue() };

const WAKE_TRIES = 10;
const WAKE_AGAIN_MS = 300;

/** Starting is enough: a service worker looks for unfinished commands. One that is just dying drops the message. */
async function wake(): Promise<void> {
  const envelope: Envelope = { channel: 'wake', name: 'wake', request: {} };
  for (let tries = 0; tries < WAKE_TRIES; tries++) {
    if ((await answerWithin(5000, browser.runtime.sendMessage(envelope))).ok) return;
    await pause(WAKE_AGAIN_MS);
  }
}

const crawling = async () => (await import('./crawl/driver.ts')).crawlHandlers;

const handlers: Handlers<OffscreenCalls> = {
  run: async ({ name, request, limitMs, queue }) =>
    unwrap(await queues[queue].run({ channel: 'engine', name, request }, limitMs)),
  startCrawl: async (request) => (await crawling()).startCrawl(request, null),
  steerCrawl: async (request) => (await crawling()).steerCrawl(request, null),
  wakeAfter({ lock }) {
    void navigator.locks.request(lock, () => undefined).then(wake);
  },
};

browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) =>
  // A content script's messages come here too, and always have a tab.
  sender.id === browser.runtime.id && !sender.tab && isEnvelope(message, 'offscreen')
    ? dispatch(handlers, message, sender)
    : undefined,
);
