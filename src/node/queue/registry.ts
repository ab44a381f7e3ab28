import { Refusal } from '../../engine/refusal.ts';
import { identityKey, type DefinitionRecord, type RegistryStorage } from '../../model/registry.ts';
import { loadKey, SHARE_KEY } from '../client/key.ts';
import { registryOver, type DefinitionRegistry } from '../client/registry.ts';
import { connect, nameOf, type RedisOptions } from './redis.ts';

// Redis runs a script as one step. The revisions stand apart, since it cannot read the records.
const SWAP = `
if tonumber(redis.call('hget', KEYS[2], ARGV[1]) or 0) + 1 ~= tonumber(ARGV[2]) then return 0 end
redis.call('hset', KEYS[2], ARGV[1], ARGV[2])
redis.call('hset', KEYS[1], ARGV[1], ARGV[3])
return 1`;

export interface RedisRegistry extends DefinitionRegistry {
  close(): Promise<void>;
}

const isInTheClear = (text: string): boolean => text.startsWith('{');

/** A registry that many programs share. The identity rules hold however their writes interleave. */
export async function redisRegistry(options: RedisOptions): Promise<RedisRegistry> {
  const [records, revisions] = [`${nameOf(options)}:definitions`, `${nameOf(options)}:revisions`];
  const key = await loadKey();
  const redis = await connect(options);

  function open(identity: string, text: string): DefinitionRecord {
    const record = isInTheClear(text)
      ? (JSON.parse(text) as DefinitionRecord)
      : key.decrypt<DefinitionRecord>(text, `${records} ${identity}`);
    if (record && identityKey(record.ref) === identity) return record;
    throw new Refusal('wrong_secret', `The definition ${identity} was stored with another key. ${SHARE_KEY}`);
  }

  const storage: RegistryStorage = {
    get: (identity) =>
      redis.hget(records, identity).then((text) => (text === null ? undefined : open(identity, text))),
    list: async () => Object.entries(await redis.hgetall(records)).map((entry) => open(...entry)),
    async swap(identity, record) {
      const text = key.encrypt(record, `${records} ${identity}`);
      return (await redis.eval(SWAP, 2, records, revisions, identity, record.revision, text)) === 1;
    },
  };
  const registry = registryOver(storage);
  return {
    ...registry,
    // Version 0.1.0 stored records in the clear, and so can anybody who may write to Redis. They are listed, and
    // run only once a program has registered them again.
    async get(identity) {
      const text = await redis.hget(records, identityKey(identity));
      if (text === null) return undefined;
      const record = open(identityKey(identity), text);
      if (!isInTheClear(text) || record.status !== 'active') return record;
      throw new Refusal(
        'parser_definition_unknown',
        `Version ${identity.version} of "${identity.parser_id}" was stored without a key. Register it again.`,
      );
    },
    close: async () => redis.disconnect(),
  };
}
