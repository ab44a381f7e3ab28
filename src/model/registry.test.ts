import { expect, test } from 'vitest';
import { ParserDefinitionConflictError, Registry, type DefinitionRecord } from './registry.ts';

function inMemory() {
  const records = new Map<string, DefinitionRecord>();
  return new Registry({
    get: async (key) => structuredClone(records.get(key)),
    list: async () => [...records.values()],
    swap: async (key, record) =>
      (records.get(key)?.revision ?? 0) === record.revision - 1 && !!records.set(key, record),
  });
}

const ref = { engine: 'factpin', parser_id: 'a', version: '1', hash: 'h' } as const;
const summary = (text: string, schemaVersion = '1') => ({
  ref,
  name: 'A',
  schemaVersion,
  text,
  match: { urls: [] as string[], selectors: [] },
  actions: [],
});

test('the same body, key order aside, may change only status and metadata', async () => {
  const registry = inMemory();
  const first = summary('{"a":1,"b":{"c":2,"d":3}}');
  await registry.register(first, { owner: 'x' });
  first.match.urls.push('changed by the caller');
  await registry.archive(ref);
  expect(await registry.list()).toMatchObject([{ status: 'archived', metadata: { owner: 'x' } }]);
  await registry.register(summary('{"b":{"d":3,"c":2},"a":1}'), { owner: 'y' });
  expect(await registry.get(ref)).toMatchObject({
    status: 'active',
    text: first.text,
    match: { urls: [] },
    metadata: { owner: 'y' },
  });
});

test.each([summary('{"a":[]}'), summary('{"a":{},"__proto__":1}'), summary('{"a":{}}', '2')])(
  'an identity is never used for another body or schema version, even once archived: $text',
  async (other) => {
    const registry = inMemory();
    await registry.register(summary('{"a":{}}'));
    await registry.archive(ref);
    await expect(registry.register(other)).rejects.toBeInstanceOf(ParserDefinitionConflictError);
    expect(await registry.get(ref)).toMatchObject({ text: '{"a":{}}', status: 'archived' });
  },
);

test('of concurrent writers, those with the first body succeed', async () => {
  const registry = inMemory();
  const results = await Promise.allSettled(
    ['[1]', '[2]', '[1]'].map((text) => registry.register(summary(text))),
  );
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
});
