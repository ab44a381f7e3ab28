// The key that encrypts what is kept outside a browser: a profile's cookies, and all that goes into Redis.
import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { Refusal } from '../../engine/refusal.ts';
import { inFile } from '../io/files.ts';
import { inHome } from './home.ts';

const [CIPHER, NONCE_BYTES, TAG_BYTES] = ['aes-256-gcm', 12, 16] as const;
const SHORTEST_KEY = 16;

export class Key {
  readonly #bytes: Buffer;

  constructor(secret: string) {
    // It may be a phrase that somebody chose.
    this.#bytes = scryptSync(secret, 'factpin', 32);
  }

  /** `place` says where the value belongs, so that it cannot be moved to another. */
  encrypt(value: unknown, place: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#bytes, nonce).setAAD(Buffer.from(place));
    const body = [cipher.update(JSON.stringify(value)), cipher.final()];
    return Buffer.concat([nonce, cipher.getAuthTag(), ...body]).toString('base64');
  }

  /** Undefined for anything that was not encrypted with this key for this place, or was changed since. */
  decrypt<T>(text: unknown, place: string): T | undefined {
    if (typeof text !== 'string') return undefined;
    const bytes = Buffer.from(text, 'base64');
    const start = NONCE_BYTES + TAG_BYTES;
    try {
      const cipher = createDecipheriv(CIPHER, this.#bytes, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      cipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(NONCE_BYTES, start));
      return JSON.parse(
        Buffer.concat([cipher.update(bytes.subarray(start)), cipher.final()]).toString(),
      ) as T;
    } catch {
      return undefined;
    }
  }
}

/** Of several processes that start together, the first to link its file decides the key. */
async function createKeyFile(path: string): Promise<void> {
  await mkdir(inHome(), { recursive: true, mode: 0o700 });
  const draft = `${path}.${crypto.randomUUID()}`;
  await writeFile(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600 });
  await link(draft, path)
    .catch((error: NodeJS.ErrnoException) => (error.code === 'EEXIST' ? undefined : Promise.reject(error)))
    .finally(() => rm(draft));
}

const keys = new Map<string, Key>();

/** FACTPIN_KEY, or else the file `key` in the home folder, which is made at first use. */
export async function loadKey(): Promise<Key> {
  const [path, setting] = [inHome('key'), process.env.FACTPIN_KEY];
  const fromFile = async (): Promise<string> => {
    if (!existsSync(path)) await createKeyFile(path);
    return readFile(path, 'utf8');
  };
  const secret = (setting || (await inFile(path, fromFile))).trim();
  if (secret.length < SHORTEST_KEY)
    throw new Refusal(
      'bad_option',
      `A key has at least ${SHORTEST_KEY} characters. Use a long random one.`,
      setting ? 'FACTPIN_KEY' : path,
    );
  return keys.get(secret) ?? keys.set(secret, new Key(secret)).get(secret)!;
}

export const SHARE_KEY = 'Give every machine the same FACTPIN_KEY, or the same file "key" in FACTPIN_HOME.';
