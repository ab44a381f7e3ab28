import type { DefinitionRecord } from '../../model/registry.ts';
import { registryOver, type DefinitionRegistry } from '../client/registry.ts';
import { connect, nameOf, type RedisOptions } from './redis.ts';

// Redis runs a script as one step. The revisions stand apart, since its JSON reader refuses some valid text.
const SWAP = `
if tonumber(redis.call('hget', KEYS[2], ARGV[1]) or 0) + 1 ~= tonumber(ARGV[2]) then return 0 end
redis.call('hset', KEYS[2], ARGV[1], ARGV[2])
redis.call('hset', KEYS[1], ARGV[1], ARGV[3])
return 1`;

export interface RedisRegistry extends DefinitionRegistry {
  close(): Promise<void>;
}

/** A registry that many programs share. The identity rules hold however their writes interleave. */
export async function redisRegistry(options: RedisOptions): Promise<RedisRegistry> {
  const [records, revisions] = [`${nameOf(options)}:definitions`, `${nameOf(options)}:revisions`];
  const redis = await connect(options);
  const parse = (text: string): DefinitionRecord => JSON.parse(text) as DefinitionRecord;
  const registry = registryOver({
    get: (key) => redis.hget(records, key).then((text) => (text === null ? undefined : parse(text))),
    list: async () => (await redis.hvals(records)).map(parse),
    swap: async (key, record) =>
      (await redis.eval(SWAP, 2, records, revisions, key, record.revision, JSON.stringify(record))) === 1,
  });
  return { ...registry, close: async () => redis.disconnect() };
}
