// The extension's end of the bridge to one program: it polls until the program listens, and then serves it.
import browser from 'webextension-polyfill';
import { check } from '../../engine/schema.ts';
import { CLOSED, type ToBrowser, type ToProgram } from '../../protocol/app.ts';
import { appCommandSchema } from '../../protocol/calls/schemas.ts';
import { pause } from '../../protocol/rpc.ts';
import { attempt } from '../../model/result.ts';
import { EncryptedChannel } from '../../protocol/bridge/encrypted-channel.ts';
import { changeApp, writePresence } from '../../store/apps.ts';
import { type PairedApp } from '../../model/paired-app.ts';
import { forgetForApp, runForApp } from './app-commands.ts';
import type { Watcher } from './app-tab.ts';

const KNOCK_EVERY_MS = 500;
const OPEN_MS = 10_000;
/** Chrome stops a service worker that has called no API for 30 s. */
const KEEP_AWAKE_MS = 20_000;
/** A command waits this long for its program to come back. Then it is stopped, since nobody wants its result. */
const ORPHAN_MS = 60_000;

type Channel = EncryptedChannel<ToProgram>;

interface Job {
  stop: AbortController;
  /** The call that waits for it. A resend takes the place of the first. */
  caller: { channel: Channel; call: number };
}

async function openSocket(port: number): Promise<WebSocket | undefined> {
  // Chrome holds back WebSockets for seconds once some have failed. A plain request is not counted.
  const knock = { mode: 'no-cors', credentials: 'omit', signal: AbortSignal.timeout(OPEN_MS) } as const;
  if (!(await fetch(`http://127.0.0.1:${port}/`, knock).catch(() => undefined))) return undefined;
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
  const timer = setTimeout(() => socket.close(), OPEN_MS);
  return new Promise<WebSocket | undefined>((resolve) => {
    socket.onopen = () => resolve(socket);
    socket.onclose = () => resolve(undefined);
  }).finally(() => clearTimeout(timer));
}

export class ClientConnection {
  /** By the command's id. */
  readonly #jobs = new Map<string, Job>();
  readonly #awake = setInterval(() => void browser.runtime.getPlatformInfo(), KEEP_AWAKE_MS);
  #channel: Channel | undefined;
  #ended = false;

  constructor(public app: PairedApp) {
    void attempt(() => this.#keepConnecting());
  }

  /** Cuts the program off, and stops what it has running. */
  async end(): Promise<void> {
    this.#ended = true;
    clearInterval(this.#awake);
    this.#channel?.close(CLOSED.cutOff);
    for (const { stop } of this.#jobs.values()) stop.abort();
    await writePresence(this.app.id, undefined);
  }

  async #keepConnecting(): Promise<void> {
    // A service worker that was stopped could not say that its connection had gone.
    await writePresence(this.app.id, undefined);
    while (!this.#ended) {
      const socket = await openSocket(this.app.port);
      if (this.#ended) socket?.close();
      else if (socket) await attempt(() => this.#serve(socket));
      await pause(KNOCK_EVERY_MS);
    }
  }

  async #serve(socket: WebSocket): Promise<void> {
    const { id, secret } = this.app;
    const channel: Channel = (this.#channel = new EncryptedChannel(socket, 'browser', secret, {
      name: 'Factpin',
    }));
    channel.onMessage = (message) => void attempt(() => this.#handle(channel, message as ToBrowser));
    const greeting = await channel.proved;
    if (greeting) {
      await writePresence(id, { peer: greeting.name });
      await changeApp(id, { lastConnectedAt: new Date().toISOString() });
    }
    const code = await channel.closed;
    if (this.#ended) return;
    await writePresence(
      id,
      code === CLOSED.wrongSecret ? { refusedAt: new Date().toISOString() } : undefined,
    );
    setTimeout(() => this.#stopWhere((caller) => caller.channel === channel), ORPHAN_MS);
  }

  #stopWhere(test: (caller: Job['caller']) => boolean): void {
    for (const { stop, caller } of this.#jobs.values()) if (test(caller)) stop.abort();
  }

  async #handle(channel: Channel, message: ToBrowser): Promise<void> {
    const { call } = message;
    if (message.type === 'stop')
      return this.#stopWhere((each) => each.channel === channel && each.call === call);
    const result = await attempt(() =>
      message.type === 'run'
        ? this.#run(message.command, { channel, call })
        : forgetForApp(this.app, message.id).then(() => null),
    );
    const sent = await attempt(() => channel.send({ type: 'result', call, result }));
    if (!sent.ok) channel.send({ type: 'result', call, result: sent });
  }

  async #run(unchecked: unknown, caller: Job['caller']) {
    const command = check(appCommandSchema, unchecked, 'bad_request');
    const job = this.#jobs.get(command.id) ?? { stop: new AbortController(), caller };
    job.caller = caller;
    this.#jobs.set(command.id, job);
    const watcher: Watcher = {
      signal: job.stop.signal,
      onProgress: (progress) =>
        job.caller.channel.send({ type: 'progress', call: job.caller.call, progress }),
    };
    try {
      return await runForApp(this.app, command, watcher);
    } finally {
      if (job.caller === caller) this.#jobs.delete(command.id);
    }
  }
}
