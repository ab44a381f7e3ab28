import { captureCommand } from '../src/protocol/command.ts';
import { unwrap } from '../src/model/result.ts';
import { killServiceWorker, pressCaptureShortcut } from './harness.ts';
import { CLICK_COUNTER, expect, listDefinition, listOf, STRANGER, test, valuesOf } from './stage.ts';

const REVEALING = `${CLICK_COUNTER}<button onclick="fetch('/stage/rows').then((r) => r.text()).then((t) => out.innerHTML = t)">Show</button><div id="out"></div>`;
const CLICK = { type: 'click', selector: 'button' } as const;
const IDENTITY = { engine: 'factpin', parser_id: 'list', version: '1' } as const;
const clicking = listDefinition({ id: 'list', version: '1', actions: [CLICK] });
const refused = (code: string) => ({ ok: false, problem: { code } });

test('a failed preflight leaves the page untouched', async ({ stage, extension, page }) => {
  const send = (more = {}) =>
    extension.call('runCommand', { ...captureCommand(stage.tabId, IDENTITY), ...more });
  await stage.open(REVEALING);
  expect(await send({ action: CLICK })).toMatchObject(refused('parser_definition_missing'));

  await stage.define(clicking);
  await extension.call('archiveDefinition', IDENTITY);
  expect(await send()).toMatchObject(refused('parser_definition_missing'));

  const elsewhere = await stage.command(
    listDefinition({ actions: [CLICK], match: { urls: ['https://a.test/*'] } }),
  );
  expect(await extension.call('runCommand', elsewhere)).toMatchObject(refused('page_mismatch'));
  expect(await stage.clicks()).toBe(0);

  await stage.define(clicking);
  await stage.open(REVEALING, STRANGER);
  expect(await send()).toMatchObject(refused('site_not_granted'));
  expect(await stage.clicks()).toBe(0);

  await page.goto('chrome://version');
  const explained = {
    code: 'protected_page',
    message: expect.stringContaining('does not let extensions read'),
  };
  expect(await send()).toMatchObject({ ok: false, problem: explained });
});

test('delivered definitions fill the cache, and a resend does not act again', async ({
  stage,
  extension,
}) => {
  stage.serve('/stage/rows', listOf('a', 'b'));
  await stage.open(REVEALING);
  const command = {
    id: 'one',
    tabId: stage.tabId,
    action: CLICK,
    outcomes: true,
    parsers: [
      { ...IDENTITY, output_key: '__proto__', required: true },
      { ...IDENTITY, parser_id: 'other', output_key: 'extra', required: false },
    ],
    capture: { parser_definitions: [{ ...IDENTITY, definition: listDefinition() }] },
  };
  const [first, second] = await Promise.all([1, 2].map(() => extension.call('runCommand', command)));
  expect(Object.entries(unwrap(first!)._capture)).toMatchObject([
    [
      '__proto__',
      { ...IDENTITY, ok: true, complete: true, outcome: { facts: [{ value: 'a' }, { value: 'b' }] } },
    ],
    ['extra', { parser_id: 'other', ...refused('parser_definition_missing') }],
  ]);
  expect(second).toEqual(first);
  expect(await stage.stored('run')).toHaveLength(1);

  const send = (more: object) => extension.call('runCommand', { ...command, id: 'two', ...more });
  const deliver = (entry: object) => send({ capture: { parser_definitions: [{ ...IDENTITY, ...entry }] } });
  expect(await send({ id: 'one', parsers: [] })).toMatchObject(refused('command_id_reused'));
  expect(await deliver({ definition: listDefinition({ name: 'B' }) })).toMatchObject(
    refused('parser_definition_conflict'),
  );
  expect(await deliver({ definition: { ...listDefinition(), __cheetah_x: 1 } })).toMatchObject(
    refused('bad_definition'),
  );
  expect(await deliver({ signed_url: 'x' })).toMatchObject({
    problem: { message: expect.stringContaining('signed reference') },
  });
  expect(await send({ tabId: 'first' })).toMatchObject({ problem: { code: 'bad_request', place: 'tabId' } });
  expect(await stage.clicks()).toBe(1);
});

test('of two bodies written at once under one identity, one wins', async ({ stage }) => {
  const write = (name: string) =>
    stage.extension.call('importDefinition', { text: JSON.stringify({ ...clicking, name }) });
  const results = await Promise.all(['A', 'B', 'C', 'D'].map(write));
  const codes = results.map((result) => (result.ok ? 'ok' : result.problem.code));
  expect(codes.sort()).toEqual(['ok', ...Array(3).fill('parser_definition_conflict')]);
});

test('a service worker killed after the click loses nothing and clicks once', async ({
  stage,
  extension,
}) => {
  let answer!: () => void;
  const held = new Promise<void>((resolve) => (answer = resolve));
  stage.serve('/stage/rows', () => held.then(() => ({ body: listOf('a', 'b') })));
  await stage.open(REVEALING);
  const command = await stage.command(clicking);
  const cutOff = extension.call('runCommand', command).catch(() => 'cut off');
  await expect.poll(() => stage.clicks()).toBe(1);
  await killServiceWorker(extension);
  expect(await cutOff).toBe('cut off');
  answer();
  // Nobody sends anything: the command is finished unasked.
  await expect.poll(() => stage.stored('run')).toHaveLength(1);
  expect(valuesOf(await stage.run(command))).toEqual([['a'], ['b']]);
  expect(await stage.stored('run')).toHaveLength(1);
  expect(await stage.clicks()).toBe(1);
});

test('a runaway pattern is ended, and the next capture works', async ({ stage, extension }) => {
  await stage.open(listOf(`${'a'.repeat(60)}!`));
  const runaway = { factpin: 1, fields: [{ id: 'x', selector: 'li', pattern: '/^(a|aa)+$/' }] };
  const command = await stage.command(runaway, { limits: { evaluationMs: 500 } });
  expect(await extension.call('runCommand', command)).toMatchObject(refused('limit'));
  expect(await stage.stored('snapshot')).toEqual([]);
  expect((await stage.capture(listDefinition())).complete).toBe(true);
});

test('the shortcut captures with the access that it gives', async ({ stage, page }) => {
  await stage.open(listOf('a'), STRANGER);
  await stage.define(listDefinition({ match: { urls: [page.url()] } }));
  await stage.define(listDefinition({ name: 'For no page in particular' }));
  await pressCaptureShortcut(page);
  await expect.poll(() => stage.stored('run')).toMatchObject([{ name: 'List', complete: true }]);
});

test('a snapshot is stored once, compressed, and can be previewed on', async ({ stage, extension }) => {
  await stage.open(listOf('a'));
  const { batches } = await stage.capture(listDefinition());
  const { snapshot } = unwrap(await extension.call('takeSnapshot', { tabId: stage.tabId }));
  expect(snapshot).toBe(batches[0]!.sourceVersion);
  await expect.poll(() => stage.stored('snapshot')).toMatchObject([{ encoding: 'gzip' }]);
  const text = JSON.stringify({ factpin: 1, fields: [{ id: 'all', selector: 'ul' }] });
  expect(unwrap(await extension.call('preview', { text, snapshot })).batches[0].facts).toMatchObject([
    { value: 'a' },
  ]);
  expect(await stage.stored('run')).toHaveLength(1);
});

test('a content script reaches neither the definitions nor the panel’s calls', async ({
  stage,
  extension,
}) => {
  await stage.open(listOf('a'));
  await stage.define(clicking);
  const [reached] = await (
    await extension.controlPage()
  ).evaluate((tabId) => {
    const func = async () => [
      await Promise.resolve()
        .then(() => chrome.storage.local.get(null))
        .catch(() => 'closed'),
      await chrome.runtime.sendMessage({ channel: 'panel', name: 'describeTab', request: { tabId: 1 } }),
      await chrome.runtime.sendMessage({ channel: 'offscreen', name: 'wakeAfter', request: { lock: 'x' } }),
    ];
    return chrome.scripting.executeScript({ target: { tabId }, func });
  }, stage.tabId);
  expect(reached!.result).toEqual(['closed', null, null]);
});
