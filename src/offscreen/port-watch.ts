// Waits for a paired program to listen, so that the service worker may sleep until one does.
import browser from 'webextension-polyfill';
import { isListening, KNOCK_EVERY_MS } from '../protocol/bridge/knock.ts';
import { pause, type Envelope } from '../protocol/rpc.ts';

/** Each port has one watch, which ends when its mark is no longer the one here. */
const watches = new Map<number, object>();

async function watch(port: number): Promise<void> {
  const mark = {};
  watches.set(port, mark);
  do await pause(KNOCK_EVERY_MS);
  while (watches.get(port) === mark && !(await isListening(port)));
  if (watches.get(port) !== mark) return;
  watches.delete(port);
  const envelope: Envelope = { channel: 'bridge', name: 'listening', request: port };
  await browser.runtime.sendMessage(envelope).catch(() => undefined);
}

export function watchPort(port: number, on: boolean): void {
  if (on) void watch(port);
  else watches.delete(port);
}
