import { expect, test } from 'vitest';
import type { AppCommand } from '../../protocol/app.ts';
import { ParserDefinitionConflictError } from '../../model/registry.ts';
import { compile } from '../io/compile.ts';
import { AppNode, type Mode } from './app-node.ts';
import { memoryRegistry } from './registry.ts';
import { failure, type Delivery } from './transport.ts';

const list = (more: object = {}) => ({
  factpin: 1,
  id: 'list',
  version: '1',
  name: 'List',
  fields: [{ id: 'title', selector: 'h1' }],
  ...more,
});
const REF = { engine: 'factpin', parser_id: 'list', version: '1' } as const;
const request = { url: 'https://a.example/', parsers: [{ ...REF, output_key: 'list', required: true }] };

/** An app whose every command fails with this code. */
async function failingWith(code: string, definition = list(), mode?: Mode) {
  const registry = memoryRegistry();
  await registry.register(definition);
  const sent: (AppCommand & Delivery)[] = [];
  const send = async (command: AppCommand, delivery: Delivery) => (
    sent.push({ ...command, ...delivery }),
    failure(code, 'No.', '')
  );
  return { registry, sent, app: new AppNode({ registry, mode, transport: { send, close: async () => {} } }) };
}

test.each([
  ['cache_aware', 'parser_definition_missing', [false, true]],
  ['cache_aware', 'target_missing', [false]],
  ['inline', 'parser_definition_missing', [true]],
] as const)('%s after %s attaches the definitions: %j', async (mode, code, attached) => {
  const { app, sent } = await failingWith(code, list(), mode);
  await expect(app.send(request)).rejects.toMatchObject({ name: 'Refusal', code });
  expect(sent.map(({ capture }) => !!capture)).toEqual(attached);
});

test('a required definition that is unknown or archived is not sent', async () => {
  const { app, registry, sent } = await failingWith('any');
  await expect(app.capture({ ...REF, version: '2' }, request.url)).rejects.toMatchObject({
    code: 'parser_definition_unknown',
  });
  await registry.archive(REF);
  await expect(app.send(request)).rejects.toMatchObject({ code: 'parser_definition_archived' });
  expect(sent).toEqual([]);
});

const CLICK = { type: 'click', selector: 'button' } as const;
const stranger = { ...REF, parser_id: 'other', output_key: 'other', required: false };

test.each([
  ['no action', {}, {}, true],
  ['a scroll', { actions: [{ type: 'scroll' }] }, {}, true],
  ["the definition's click", { actions: [CLICK] }, {}, false],
  ["the command's click", {}, { action: CLICK }, false],
  [
    "a wait in place of the definition's click",
    { actions: [CLICK] },
    { action: { type: 'wait' } as const },
    true,
  ],
  ['a definition that only the browser may know', {}, { parsers: [stranger] }, false],
])('whether a command with %s is read-only', async (_, written, more, readOnly) => {
  const { app, sent } = await failingWith('any', list(written));
  await app.send({ ...request, ...more }).catch(() => {});
  expect(sent).toMatchObject([{ readOnly }]);
});

test('the registry copies a body, keeps its identity, and takes it in any form', async () => {
  const registry = memoryRegistry();
  const body = list();
  const first = await registry.register(body);
  body.name = first.name = 'Changed';
  await expect(registry.register(body)).rejects.toThrow(ParserDefinitionConflictError);
  for (const same of [JSON.stringify(list()), compile(list())])
    expect(await registry.register(same, { metadata: { team: 'a' } })).toMatchObject({
      name: 'List',
      metadata: { team: 'a' },
    });
  await expect(registry.register(list({ __cheetah_x: 1 }))).rejects.toThrow('reserved');
  expect(await registry.list()).toHaveLength(1);
});
