/**
 * The bridge's wire. Any local process can take the port first, or fake an Origin, so:
 *
 *   1. Each end sends a version byte and 32 random bytes.
 *   2. Both derive one AES-GCM key from the pairing secret and the two nonces. The secret itself never travels.
 *   3. Each end sends its greeting under that key. Opening the other's greeting is the proof that it has the secret.
 *
 * Every later message is encrypted too, and numbered, so that a process in between can neither read nor add one.
 */
import { CLOSED } from '../app.ts';

const VERSION = 1;
const NONCE_BYTES = 32;
const HANDSHAKE_MS = 15_000;

/** What the browser's WebSocket and that of `ws` have in common. */
export interface Socket {
  binaryType: string;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(code?: number): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close', listener: (event: { code: number }) => void): void;
}

export type Side = 'program' | 'browser';

export interface Greeting {
  /** What the end calls itself. */
  name: string;
}

async function keyOf(secret: string, salt: Uint8Array<ArrayBuffer>): Promise<CryptoKey> {
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const material = await crypto.subtle.importKey('raw', bytes(secret), 'HKDF', false, ['deriveKey']);
  const derivation = { name: 'HKDF', hash: 'SHA-256', salt, info: bytes('factpin bridge') };
  const cipher = { name: 'AES-GCM', length: 256 };
  return crypto.subtle.deriveKey(derivation, material, cipher, false, ['encrypt', 'decrypt']);
}

/** The direction is a part of it, so that an end's own message cannot be played back to it. */
function cipherOf(from: Side, count: number): AesGcmParams {
  const iv = new DataView(new ArrayBuffer(12));
  iv.setUint8(0, from === 'program' ? 1 : 2);
  iv.setBigUint64(4, BigInt(count));
  return { name: 'AES-GCM', iv };
}

export class EncryptedChannel<Outgoing> {
  /** The other end's greeting, or nothing if the connection ended before it was proved. */
  readonly proved: Promise<Greeting | undefined>;
  /** The close code, once every message that came before it has been handled. */
  readonly closed: Promise<number>;
  /** Gets only messages of an end that is proved. */
  onMessage: (message: unknown) => void = () => {};

  readonly #socket: Socket;
  readonly #side: Side;
  #key: CryptoKey | undefined;
  #counts = { sent: 0, received: 0 };
  // WebCrypto may finish a short message before a long one, so each direction takes turns.
  #sending = Promise.resolve();
  #receiving = Promise.resolve();
  #ended = false;
  #end!: (code: number) => void;

  /** The socket must be open. */
  constructor(socket: Socket, side: Side, secret: string, greeting: Greeting) {
    this.#socket = socket;
    this.#side = side;
    const own = crypto.getRandomValues(new Uint8Array(1 + NONCE_BYTES)).fill(VERSION, 0, 1);
    const timer = setTimeout(() => this.close(), HANDSHAKE_MS);
    let prove!: (greeting: Greeting | undefined) => void;
    this.proved = new Promise<Greeting | undefined>((resolve) => (prove = resolve)).finally(() =>
      clearTimeout(timer),
    );
    this.closed = new Promise((resolve) => {
      this.#end = (code) => {
        this.#ended = true;
        prove(undefined);
        resolve(code);
      };
    });

    const receive = async (bytes: Uint8Array<ArrayBuffer>): Promise<void> => {
      if (this.#ended) return;
      if (this.#key) {
        const isGreeting = this.#counts.received === 0;
        const message = await this.#open(bytes);
        if (isGreeting) prove({ name: String((message as Greeting).name).slice(0, 100) });
        else if (!this.#ended) this.onMessage(message);
        return;
      }
      if (bytes.length !== own.length || bytes[0] !== VERSION) return this.close(CLOSED.otherVersion);
      this.#key = await keyOf(
        secret,
        new Uint8Array(side === 'program' ? [...own, ...bytes] : [...bytes, ...own]),
      );
      this.#seal(greeting);
    };
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('message', ({ data }) => {
      const bytes = typeof data === 'string' ? new Uint8Array() : new Uint8Array(data as ArrayBuffer);
      this.#receiving = this.#receiving
        .then(() => receive(bytes))
        .catch(() => this.close(CLOSED.wrongSecret));
    });
    socket.addEventListener('close', ({ code }) => void this.#receiving.then(() => this.#end(code)));
    socket.send(own);
  }

  /** Only after `proved`. It throws if the message is too large for one text. */
  send(message: Outgoing): void {
    this.#seal(message);
  }

  close(code = 1000): void {
    this.#end(code);
    this.#socket.close(code);
  }

  #seal(message: unknown): void {
    const plain = new TextEncoder().encode(JSON.stringify(message));
    const cipher = cipherOf(this.#side, this.#counts.sent++);
    this.#sending = this.#sending
      .then(async () => {
        const sealed = await crypto.subtle.encrypt(cipher, this.#key!, plain);
        if (!this.#ended) this.#socket.send(new Uint8Array(sealed));
      })
      .catch(() => this.close());
  }

  async #open(bytes: Uint8Array<ArrayBuffer>): Promise<unknown> {
    const cipher = cipherOf(this.#side === 'program' ? 'browser' : 'program', this.#counts.received++);
    return JSON.parse(new TextDecoder().decode(await crypto.subtle.decrypt(cipher, this.#key!, bytes)));
  }
}
