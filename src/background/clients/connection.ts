// The extension's end of the bridge to one program: it waits until the program listens, and then serves it.
// The service worker is kept awake only while the program is connected, or a command of its is running.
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
import { isListening, KNOCK_EVERY_MS, OPEN_MS } from '../../protocol/bridge/knock.ts';
import { keptAwake } from '../awake.ts';
import { callOffscreen } from '../engine.ts';

/** A watch is lost if the offscreen document crashes, so it is renewed. */
const WATCH_AGAIN_MS = 60_000;
/** A command waits this long for its program to come back. Then it is stopped, since nobody wants its result. */
const ORPHAN_MS = 60_000;

type Channel = EncryptedChannel<ToProgram>;

interface Job {
  stop: AbortController;
  /** The call that waits for it. A resend takes the place of the first. */
  caller: { channel: Channel; call: number };
}

function openSocket(port: number): Promise<WebSocket | undefined> {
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
  #wake: (() => void) | undefined;
  #channel: Channel | undefined;
  #ended = false;

  constructor(public app: PairedApp) {
    void attempt(() => this.#keepConnecting());
  }

  /** Something listens on the program's port. */
  wake(): void {
    this.#wake?.();
    this.#wake = undefined;
  }

  /** Cuts the program off, and stops what it has running. */
  async end(): Promise<void> {
    this.#ended = true;
    if (this.#wake) await this.#watchPort(false);
    this.wake();
    this.#channel?.close(CLOSED.cutOff);
    for (const { stop } of this.#jobs.values()) stop.abort();
    await writePresence(this.app.id, undefined);
  }

  async #keepConnecting(): Promise<void> {
    // A service worker that was stopped could not say that its connection had gone.
    await writePresence(this.app.id, undefined);
    while (!this.#ended) {
      if (!(await isListening(this.app.port))) {
        await this.#awaitProgram();
        continue;
      }
      const socket = await openSocket(this.app.port);
      if (this.#ended) socket?.close();
      else if (socket) await keptAwake(() => this.#serve(socket));
      await pause(KNOCK_EVERY_MS);
    }
  }

  #watchPort(on: boolean): Promise<unknown> {
    return attempt(() => callOffscreen('watchPort', { port: this.app.port, on }));
  }

  /** Chrome may stop the service worker meanwhile. The watch then starts it, and it connects anew. */
  async #awaitProgram(): Promise<void> {
    if (this.#ended) return;
    const woken = new Promise<void>((resolve) => (this.#wake = resolve));
    await this.#watchPort(true);
    await Promise.race([woken, pause(WATCH_AGAIN_MS)]);
  }

  async #serve(socket: WebSocket): Promise<void> {
    const { id, secret } = this.app;
    const channel: Channel = (this.#channel = new EncryptedChannel(socket, 'browser', secret, {
      name: 'Factpin',
    }));
    channel.onMessage = (message) => void keptAwake(() => this.#handle(channel, message as ToBrowser));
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
