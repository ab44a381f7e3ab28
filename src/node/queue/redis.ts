// This folder alone loads bullmq and ioredis, which are optional dependencies.
import { Redis } from 'ioredis';
import { messageOf, Refusal } from '../../engine/refusal.ts';

export interface RedisOptions {
  /** Such as `redis://:password@host:6379/0`. */
  redis: string;
  /** Sets one queue and its registry apart from others in the same Redis. The default is `factpin`. */
  name?: string;
}

export function nameOf({ name = 'factpin' }: RedisOptions): string {
  if (/^[\w.-]{1,100}$/.test(name)) return name;
  throw new Refusal('bad_option', "A queue's name has only letters, digits, dots, hyphens and underscores.");
}

/** Refuses at once if Redis is not there. A connection that is lost later is made again, and calls wait for it. */
export async function connect({ redis }: RedisOptions): Promise<Redis> {
  // The address may hold a password, so no message repeats it.
  const url = URL.parse(redis);
  if (!url || !/^rediss?:$/.test(url.protocol))
    throw new Refusal('bad_option', 'Give the address of Redis as redis://HOST:PORT or rediss://HOST:PORT.');
  const client = new Redis(redis, { lazyConnect: true, maxRetriesPerRequest: null });
  let cause: unknown;
  client.on('error', (error) => (cause = error));
  try {
    await client.connect();
    return client;
  } catch (error) {
    client.disconnect();
    const reason = messageOf(cause ?? error).replace(/\.?$/, '.');
    throw new Refusal(
      'no_redis',
      `Redis at ${url.host} could not be used: ${reason} Check the address and the password.`,
    );
  }
}
