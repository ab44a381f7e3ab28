// What `import … from 'factpin/queue'` gives; see docs/guide/automation.md.
export type { RedisOptions } from './redis.ts';
export { redisRegistry, type RedisRegistry } from './registry.ts';
export { queueTransport } from './transport.ts';
