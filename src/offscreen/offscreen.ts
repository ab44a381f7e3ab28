// A service worker cannot start a Worker, so this hidden page does, and ends one that overruns.
import browser from 'webextension-polyfill';
import { dispatch, isEnvelope, type Handlers } from '../protocol/rpc.ts';
import type { OffscreenCalls } from '../protocol/engine.ts';
import { unwrap } from '../model/result.ts';
import { WorkerQueue } from './worker-queue.ts';
import { callJobWorker } from './job-workers.ts';
import { watchPort } from './port-watch.ts';
import { holdUnsaved } from '../store/unsaved.ts';

const queues = { reading: new WorkerQueue(), exporting: new WorkerQueue(), history: new WorkerQueue() };

const handlers: Handlers<OffscreenCalls> = {
  run: async ({ name, request, limitMs, queue }) =>
    unwrap(await queues[queue].run({ channel: 'engine', name, request }, limitMs)),
  job: async ({ name, request }) => unwrap(await callJobWorker({ channel: 'job', name, request })),
  watchPort: ({ port, on }) => watchPort(port, on),
};

holdUnsaved();

browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) =>
  // A content script's messages come here too, and always have a tab.
  sender.id === browser.runtime.id && !sender.tab && isEnvelope(message, 'offscreen')
    ? dispatch(handlers, message, sender)
    : undefined,
);
