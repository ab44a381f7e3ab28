// The program's end of the bridge. A call whose connection is lost is sent again on the next one.
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CLOSED,
  type AppCommand,
  type AppResult,
  type Pairing,
  type ToBrowser,
  type ToProgram,
} from '../../protocol/app.ts';
import type { Result } from '../../model/result.ts';
import type { Channel, Listener } from './listener.ts';
import { loadPairing, WHERE_TO_PAIR } from './pairing.ts';
import { failure, lost, STOPPED, type Delivery, type Transport } from './transport.ts';

/** Longer than the 30 s after which an alarm wakes a service worker that Chrome has stopped. */
const CONNECT_MS = 45_000;
const PORT_RETRY_MS = 250;
const MAX_SENDS = 5;

const PAIR_AGAIN = `${WHERE_TO_PAIR} Then run "factpin pair".`;

/** The close codes for which reconnecting would not help. */
const REFUSALS: Record<number, Result<never>> = {
  [CLOSED.wrongSecret]: failure('wrong_secret', "The pairing code is not the browser's.", PAIR_AGAIN),
  [CLOSED.otherVersion]: failure('other_version', 'The extension is of another version.', 'Update both.'),
  [CLOSED.cutOff]: failure(
    'cut_off',
    'This program was cut off in the browser.',
    "Allow it in Factpin's Settings.",
  ),
};

const NO_BROWSER = failure(
  'browser_unreachable',
  'The paired browser did not connect.',
  "Check that it is open, and that this program is allowed in Factpin's Settings.",
);

export interface BridgeOptions {
  /** The code from the panel. The default is the one that `factpin pair` saved. */
  code?: string;
  /** How long to wait for the browser to connect. The default is 45 s. */
  connectMs?: number;
}

export class Bridge implements Transport {
  readonly #pairing: () => Promise<Pairing>;
  readonly #connectMs: number;
  readonly #ownSecret: boolean;
  /** `change`, with a refusal if there was one; and each call's number, with its messages. */
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #closing = new AbortController();
  #listener: Promise<Listener> | undefined;
  #channel: Channel | undefined;
  #calls = 0;

  /**
   * `ownSecret` says that this program gave the browser its secret. A wrong one then comes from another browser,
   * which still polls a port that the system has handed out again, and is no reason to stop waiting.
   */
  constructor(pairing: () => Promise<Pairing>, { connectMs = CONNECT_MS, ownSecret = false } = {}) {
    this.#ownSecret = ownSecret;
    this.#pairing = pairing;
    this.#connectMs = connectMs;
  }

  /** Opens the port, if it is not open yet. */
  listen(): Promise<Listener> {
    return (this.#listener ??= (async () => {
      const [pairing, { listen }] = await Promise.all([this.#pairing(), import('./listener.ts')]);
      return listen(pairing, (channel) => void this.#admit(channel));
    })().catch((error: unknown) => {
      this.#listener = undefined;
      throw error;
    }));
  }

  /** Waits until the browser has connected and proved itself. */
  async connect(stop?: AbortSignal): Promise<Result<Channel>> {
    const late = AbortSignal.timeout(this.#connectMs);
    const signal = AbortSignal.any([late, this.#closing.signal, ...(stop ? [stop] : [])]);
    let whyNot = NO_BROWSER;
    try {
      for (;;) {
        signal.throwIfAborted();
        if (this.#channel) return { ok: true, value: this.#channel };
        const busy = await this.listen().then(() => undefined, portInUse);
        whyNot = busy ?? NO_BROWSER;
        if (busy) await sleep(PORT_RETRY_MS, undefined, { signal });
        else if (!this.#channel) {
          const [refusal] = (await once(this.#events, 'change', { signal })) as [Result<never>?];
          if (refusal) return refusal;
        }
      }
    } catch (error) {
      if (!signal.aborted) throw error;
      return late.aborted ? whyNot : STOPPED;
    }
  }

  async send(command: AppCommand, delivery: Delivery): Promise<Result<AppResult>> {
    for (let sends = 0; sends < MAX_SENDS; sends++) {
      const channel = await this.connect(delivery.signal);
      if (!channel.ok && sends === 0) return channel;
      if (!channel.ok) break;
      const result = await this.#call(channel.value, { type: 'run', call: ++this.#calls, command }, delivery);
      if (result) return result as Result<AppResult>;
    }
    return lost('The connection to the browser was lost.', delivery);
  }

  /** Has the browser delete what a command stored. */
  async forget(id: string): Promise<void> {
    if (this.#channel) await this.#call(this.#channel, { type: 'forget', call: ++this.#calls, id });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#channel?.close();
    const listener = this.#listener;
    this.#listener = undefined;
    await listener?.then(
      (open) => open.close(),
      () => {},
    );
  }

  async #admit(channel: Channel): Promise<void> {
    channel.onMessage = (message) => this.#events.emit(String((message as ToProgram).call), message);
    if (await channel.proved) {
      // The extension keeps one connection, so an older one is dead.
      this.#channel?.close();
      this.#channel = channel;
      this.#events.emit('change');
    }
    const code = await channel.closed;
    if (this.#channel === channel) this.#channel = undefined;
    this.#events.emit(`closed`, channel, code);
    const isStranger = this.#ownSecret && code === CLOSED.wrongSecret;
    if (!this.#channel && !isStranger) this.#events.emit('change', REFUSALS[code]);
  }

  /** Nothing, if the connection was lost first. */
  #call(channel: Channel, request: ToBrowser, { signal, onProgress }: Partial<Delivery> = {}) {
    const { call } = request;
    return new Promise<Result<unknown> | undefined>((resolve) => {
      const stop = (): void => channel.send({ type: 'stop', call });
      const end = (result: Result<unknown> | undefined): void => {
        this.#events.removeAllListeners(String(call)).off('closed', onClosed);
        signal?.removeEventListener('abort', stop);
        resolve(result);
      };
      const onClosed = (which: Channel, code: number): void => {
        if (which === channel) end(REFUSALS[code]);
      };
      channel.send(request);
      this.#events.on('closed', onClosed).on(String(call), (message: ToProgram) => {
        if (message.type === 'result') end(message.result);
        else onProgress?.(message.progress);
      });
      signal?.addEventListener('abort', stop);
    });
  }
}

function portInUse(error: unknown): Result<never> {
  const { code, port } = error as NodeJS.ErrnoException & { port?: number };
  if (code !== 'EADDRINUSE') throw error;
  const nextStep = 'Let the other run end. If there is none, pair again, which chooses another port.';
  return failure('port_in_use', `Another program holds this pairing's port, ${port}.`, nextStep);
}

/** The user's own browser, which must be paired and open. The port opens with the first command. */
export function bridgeTransport({ code, connectMs }: BridgeOptions = {}): Transport {
  return new Bridge(() => loadPairing(code), { connectMs });
}
