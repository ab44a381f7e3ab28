// Workers on a real Redis, each with its own headless browser.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { startSite, type Site } from '../fixtures/site/server.ts';
import { queueTransport, redisRegistry } from '../src/node/queue/index.ts';
import { AppNode, memoryRegistry, ParserDefinitionConflictError, rows } from '../src/node/library/index.ts';
import {
  definitionText,
  factpin,
  freePort,
  signInProfile,
  skipsRedis,
  startRedis,
  startWorker,
  useHome,
} from './programs.ts';
import { listDefinition } from './stage.ts';

const PAY = `<button onclick="fetch('/paid' + location.search).then(() => (out.innerHTML = '<li>paid'))">Pay</button><ul id="out"></ul>`;

const TYPED = `<input oninput="out.innerHTML = '<li><a href=/v?o=1&sectok=PlantedToken>PlantedRow</a>'"><ul id="out"></ul>`;

let home: ReturnType<typeof useHome>;
let redis: Awaited<ReturnType<typeof startRedis>>;
let site: Site;

test.beforeAll(async () => {
  test.skip(skipsRedis('the tests of the queue'));
  home = useHome();
  redis = await startRedis(home.folder);
  site = await startSite([
    { path: '/typed', reply: () => ({ body: TYPED }) },
    { path: '/pay', reply: () => ({ body: PAY }) },
    { path: '/paid', reply: ({ url }) => (url.search === '?hold' ? new Promise<never>(() => {}) : {}) },
  ]);
  await signInProfile(site);
});

test.afterAll(async () => {
  await Promise.all([redis?.stop(), site?.close()]);
  home?.remove();
});

const count = (request: string) => site.requests.filter((each) => each === `GET ${request}`).length;

test('the registry keeps one body for an identity under concurrent writers', async () => {
  const writers = await Promise.all(
    [1, 2, 3, 4, 5, 6].map(() => redisRegistry({ redis: redis.url, name: 'race' })),
  );
  for (let version = 0; version < 20; version++) {
    const bodies = writers.map((_, at) =>
      listDefinition({ id: 'list', version: `${version}`, name: `Body ${at % 3}` }),
    );
    const results = await Promise.allSettled(writers.map((writer, at) => writer.register(bodies[at]!)));
    const identity = { engine: 'factpin', parser_id: 'list', version: `${version}` } as const;
    const stored = (await writers[0]!.get(identity))!;
    for (const [at, result] of results.entries()) {
      if (`Body ${at % 3}` === stored.name) expect(result.status).toBe('fulfilled');
      else expect(result).toMatchObject({ reason: expect.any(ParserDefinitionConflictError) });
    }
    expect(stored.revision).toBe(2);
    await writers[1]!.archive(identity);
    await expect(writers[2]!.register({ ...bodies[0], name: 'Later' })).rejects.toThrow('other content');
  }
  expect((await writers[0]!.list()).map(({ status }) => status)).toEqual(Array(20).fill('archived'));
  await Promise.all(writers.map((writer) => writer.close()));
});

test('two workers drain 200 jobs while one is killed, and a job that may have acted is not run again', async () => {
  test.setTimeout(600_000);
  const registry = await redisRegistry({ redis: redis.url });
  const app = new AppNode({ registry, transport: await queueTransport({ redis: redis.url }) });
  const { ref: rates } = await registry.register(definitionText('rates'));
  const { ref: pay } = await registry.register(
    listDefinition({ actions: [{ type: 'click', selector: 'button' }] }),
  );
  const options = ['--concurrency', '6', '--lease', '10'];
  const doomed = await startWorker(redis.url, ...options);
  let survivor: typeof doomed | undefined;
  try {
    const paid = await app.capture(pay, `${site.url}/pay?once`, { id: 'once' });
    expect(rows(paid)).toEqual([{ text: 'paid' }]);
    expect(await app.capture(pay, `${site.url}/pay?once`, { id: 'once' })).toEqual(paid);
    await expect(app.capture(pay, `${site.url}/pay?other`, { id: 'once' })).rejects.toMatchObject({
      code: 'command_id_reused',
    });

    // This job is sure to be with the first worker, and to have clicked, when that is killed.
    const limits = { waitMs: 120_000 };
    const paying = app.capture(pay, `${site.url}/pay?hold`, { limits }).catch((error) => error);
    await expect.poll(() => count('/paid?hold')).toBe(1);
    survivor = await startWorker(redis.url, ...options);

    const jobs = Array.from({ length: 200 }, (_, job) => job);
    const draining = Promise.all(
      jobs.map((job) => app.capture(rates, `${site.url}/rates?job=${job}`, { id: `job-${job}` })),
    );
    const completed = ({ output }: typeof doomed) =>
      output.stderr.match(/^job-\d+(?= \S+ complete$)/gm) ?? [];
    await expect
      .poll(() => completed(doomed).length, { timeout: 120_000, intervals: [100] })
      .toBeGreaterThan(15);
    doomed.child.kill('SIGKILL');

    const runs = await draining;
    expect(runs.map((run) => [run.batches[0]!.url, run.complete, rows(run).length])).toEqual(
      jobs.map((job) => [`${site.url}/rates?job=${job}`, true, site.data.rates.length]),
    );
    expect(await paying).toMatchObject({ code: 'outcome_unknown' });
    expect([count('/paid?once'), count('/paid?hold')]).toEqual([1, 1]);
    expect(await survivor.stop()).toMatchObject({ status: 0 });
    const logged = [...completed(doomed), ...completed(survivor)];
    expect(new Set(logged).size).toBe(logged.length);
    // The kill may fall between a result and its line in the log.
    expect(logged.length).toBeGreaterThanOrEqual(200 - 6);
    expect(readdirSync(join(process.env.FACTPIN_HOME!, 'profiles/default/workers'))).toEqual(['1', '2']);
  } finally {
    for (const worker of [doomed, survivor]) worker?.child.kill('SIGKILL');
    await Promise.all([app.close(), registry.close()]);
  }
});

test('a worker that cannot reach Redis says so, without the password', async () => {
  const { status, stderr } = await factpin(
    'worker',
    '--redis',
    `redis://:made-up@127.0.0.1:${await freePort()}`,
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('could not be used')]);
  expect(stderr).not.toContain('made-up');
});

test('a result does not stay in the stream of events', async () => {
  const client = new Redis(redis.url);
  const events = 'bull:old:events';
  await client.xadd(events, `${Date.now() - 120_000}-0`, 'event', 'completed', 'returnvalue', 'rows');
  const worker = await startWorker(redis.url, '--queue', 'old');
  try {
    await expect.poll(() => client.xlen(events)).toBe(0);
  } finally {
    client.disconnect();
    await worker.stop();
  }
});

test('a signal and closing end the wait while Redis is down', async () => {
  const doomed = await startRedis(home.folder);
  const [shared, own] = [await redisRegistry({ redis: doomed.url }), memoryRegistry()];
  const transport = await queueTransport({ redis: doomed.url });
  const [{ ref }] = await Promise.all([shared.register(listDefinition()), own.register(listDefinition())]);
  await doomed.stop();
  for (const registry of [shared, own]) {
    const waiting = new AppNode({ registry, transport }).capture(ref, site.url, {
      signal: AbortSignal.timeout(200),
    });
    await expect(waiting).rejects.toMatchObject({ code: 'stopped' });
  }
  await Promise.all([transport.close(), shared.close()]);
});

test('Redis holds no typed text and no rows, and a job without the key is not run', async () => {
  const options = { redis: redis.url, name: 'private' };
  const client = new Redis(redis.url, { maxRetriesPerRequest: null });
  const registry = await redisRegistry(options);
  const app = new AppNode({ registry, transport: await queueTransport(options) });
  process.env.FACTPIN_KEY = 'the key of another machine';
  const stranger = await queueTransport(options).finally(() => delete process.env.FACTPIN_KEY);
  const queue = new Queue('private', { connection: client });
  const worker = await startWorker(redis.url, '--queue', 'private');
  try {
    const actions = [{ type: 'type', selector: 'input', text: 'PlantedText' }];
    const fields = [{ id: 'text' }, { id: 'link', selector: 'a', attribute: 'href' }];
    const records = [{ name: 'row', selector: 'li', fields }];
    const { ref } = await registry.register(listDefinition({ actions, records }));
    const run = await app.capture(ref, `${site.url}/typed`);
    expect(rows(run)).toEqual([{ text: 'PlantedRow', link: '/v?o=1' }]);
    expect(JSON.stringify(run)).not.toContain('PlantedToken');
    const whole = await app.capture(ref, `${site.url}/typed`, { keepTokens: true });
    expect(whole.batches[0]!.facts[1]!.value).toBe('/v?o=1&sectok=PlantedToken');

    const held = [];
    for (const key of await client.keys('*private*')) {
      const type = await client.type(key);
      if (type === 'hash') held.push(await client.hgetall(key));
      if (type === 'stream') held.push(await client.xrange(key, '-', '+'));
    }
    expect(JSON.stringify(held)).toContain('returnvalue');
    expect(JSON.stringify(held)).not.toMatch(/Planted|\/typed/);

    const command = { id: 'plain', url: `${site.url}/typed?refused`, parsers: [{ ...ref, output_key: 'a' }] };
    const { id } = await queue.add('command', { jobVersion: 1, command, readOnly: true });
    await expect.poll(async () => (await queue.getJob(id!))?.returnvalue?.problem.code).toBe('other_version');
    expect(await stranger.send(command, { readOnly: true })).toMatchObject({
      problem: { code: 'wrong_secret' },
    });
    expect(count('/typed?refused')).toBe(0);
  } finally {
    await Promise.all([app.close(), registry.close(), stranger.close(), queue.close(), worker.stop()]);
    client.disconnect();
  }
});

test('a definition that 0.1.0 left in Redis is listed, and runs once it is registered again', async () => {
  const record = await memoryRegistry().register(listDefinition());
  const { engine, parser_id, version } = record.ref;
  const field = JSON.stringify([engine, parser_id, version]);
  const client = new Redis(redis.url);
  await client.hset('earlier:definitions', field, JSON.stringify(record));
  await client.hset('earlier:revisions', field, 1);
  const registry = await redisRegistry({ redis: redis.url, name: 'earlier' });
  await expect(registry.get(record.ref)).rejects.toThrow('Register it again');
  for (const { text, ref } of await registry.list()) await registry.register(text, { identity: ref });
  expect(await registry.get(record.ref)).toMatchObject({ text: record.text, revision: 2 });
  client.disconnect();
  await registry.close();
});

test('a job reads the addresses that its command gives, each with its own line', async () => {
  const registry = await redisRegistry({ redis: redis.url });
  const app = new AppNode({ registry, transport: await queueTransport({ redis: redis.url }) });
  const { ref } = await registry.register(listDefinition({ id: 'inputs', paging: { type: 'none' } }));
  const worker = await startWorker(redis.url);
  try {
    const addresses = ['archive/get?account=2&year=2024', 'gone', 'archive/get'].map(
      (path) => `${site.url}/${path}`,
    );
    const { traversal } = await app.capture(ref, addresses[0]!, { inputs: { addresses } });
    expect(traversal.inputs!.map(({ params, result, rows }) => [params.Address, result, rows])).toEqual([
      [addresses[0], 'complete', 5],
      [addresses[1], 'incomplete', 0],
      [addresses[2], 'complete', 12],
    ]);
  } finally {
    worker.child.kill();
    await Promise.all([worker.ended, app.close(), registry.close()]);
  }
});
