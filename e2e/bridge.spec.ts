// A program and the user's own browser.
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket as Client } from 'ws';
import { signIn } from '../fixtures/site/sign-in.ts';
import { Bridge } from '../src/node/client/bridge.ts';
import { loadPairing } from '../src/node/client/pairing.ts';
import {
  AppNode,
  memoryRegistry,
  rows,
  type AppCommand,
  type Mode,
  type Transport,
} from '../src/node/library/index.ts';
import { killServiceWorker } from './harness.ts';
import { button, expectAccessible } from './panel.ts';
import { CLI, definitionPath, definitionText, factpin, pair, start, useHome } from './programs.ts';
import { expect, HOME, listDefinition, listOf, PARTNER, test as staged, type Stage } from './stage.ts';

const CLICK = { type: 'click', selector: 'button' } as const;
const LIST = listDefinition({ id: 'list', version: '1' });
const REF = { engine: 'factpin', parser_id: 'list', version: '1' } as const;
const parsers = [{ ...REF, output_key: 'list', required: true }];

// The app is allowed HOME. The extension is allowed PARTNER as well.
const test = staged.extend<{ program: Awaited<ReturnType<typeof programFor>> }>({
  program: async ({ extension, stage }, use) => {
    const program = await programFor(extension, stage);
    await use(program);
    await Promise.all([program.bridge.close(), program.pairing.remove()]);
  },
});

async function programFor(extension: Parameters<typeof pair>[0], stage: Stage) {
  const pairing = await pair(extension, [`http://${HOME}/`]);
  const bridge = new Bridge(() => loadPairing(pairing.code));
  const sent: AppCommand[] = [];
  const transport: Transport = {
    send: (command, delivery) => (sent.push(command), bridge.send(command, delivery)),
    close: () => bridge.close(),
  };
  const appWith = async (definition: object, mode?: Mode) => {
    const registry = memoryRegistry();
    await registry.register(definition);
    return new AppNode({ registry, transport, mode });
  };
  // The tab is gone after the command, so the page reports each click to its server.
  const load = `fetch('/stage/click').then((reply) => reply.text()).then((html) => (out.innerHTML = html))`;
  stage.serve('/stage/click', () => ({ body: listOf('a', 'b') }));
  const url = stage.serve('/stage/list', `<button onclick="${load}">Show</button><div id="out"></div>`);
  const count = (path: string) => stage.site.requests.filter((request) => request === `GET ${path}`).length;
  return { pairing, bridge, sent, appWith, app: await appWith(LIST), url, count };
}

const texts = ({ _capture: { list } }: any) => rows(list.run).map(({ text }) => text);

test('a cold cache takes two commands and one click, and a warm one takes one', async ({ program }) => {
  const { app, url, sent, count } = program;
  const cold = await app.send({ url, action: CLICK, parsers });
  expect(texts(cold)).toEqual(['a', 'b']);
  expect(cold._capture.list).toMatchObject({ ...REF, complete: true, outcome: { schemaVersion: 2 } });
  expect(sent.map(({ capture }) => capture?.parser_definitions.length)).toEqual([undefined, 1]);
  expect([count('/stage/list'), count('/stage/click')]).toEqual([1, 1]);

  expect(await app.send({ id: cold.id, url, action: CLICK, parsers })).toEqual(cold);
  expect([count('/stage/list'), count('/stage/click')]).toEqual([1, 1]);
  await expect(app.send({ id: cold.id, url: `${url}?other`, action: CLICK, parsers })).rejects.toMatchObject({
    code: 'command_id_reused',
  });

  sent.length = 0;
  const optional = { ...REF, parser_id: 'absent', output_key: 'absent', required: false };
  const warm = await app.send({ url, action: CLICK, parsers: [...parsers, optional] });
  expect(texts(warm)).toEqual(['a', 'b']);
  expect(warm._capture.absent).toMatchObject({
    parser_id: 'absent',
    ok: false,
    problem: { code: 'parser_definition_missing' },
  });
  expect(sent.map(({ capture }) => capture)).toEqual([undefined]);
  expect(count('/stage/click')).toBe(2);
});

test('another body under a known identity is refused in both modes', async ({ program, stage }) => {
  await stage.define({ ...LIST, name: 'The first body' });
  for (const mode of ['inline', 'cache_aware'] as const) {
    const sending = (await program.appWith(LIST, mode)).send({ url: program.url, action: CLICK, parsers });
    await expect(sending).rejects.toMatchObject({ code: 'parser_definition_conflict' });
  }
  expect(program.sent).toHaveLength(2);
  expect(program.count('/stage/list')).toBe(0);
});

test('an error page is no result', async ({ program, stage }) => {
  const url = stage.serve('/stage/down', () => ({ status: 503, body: listOf('Try later') }));
  await expect(program.app.capture(REF, url)).rejects.toThrow('status 503');
});

test("a whole list keeps to the program's sites", async ({ program, stage }) => {
  const next = stage.serve('/stage/partner', listOf('private'), PARTNER);
  const url = stage.serve('/stage/paged', `${listOf('own')}<a href="${next}">Next</a>`);
  const app = await program.appWith({
    ...LIST,
    allowedHosts: [HOME, PARTNER],
    paging: { type: 'next', selector: 'a' },
  });
  const run = await app.capture(REF, url, { allowHosts: [PARTNER] });
  expect([rows(run), run.complete, program.count('/stage/partner')]).toEqual([[{ text: 'own' }], false, 0]);
});

test('a command whose connection is lost after the click is not clicked again', async ({
  program,
  stage,
  extension,
}) => {
  stage.serve('/stage/click', async () => {
    await killServiceWorker(extension);
    return { body: listOf('late') };
  });
  expect(texts(await program.app.send({ url: program.url, action: CLICK, parsers }))).toEqual(['late']);
  expect([program.count('/stage/list'), program.count('/stage/click')]).toEqual([1, 1]);
  await expect.poll(() => extension.context.pages().map((page) => page.url())).not.toContain(program.url);
});

test('the service worker may sleep while a program is away, and wakes when it listens', async ({
  program,
  extension,
}) => {
  const control = await extension.controlPage();
  const contexts = () =>
    control.evaluate(async () =>
      (await chrome.runtime.getContexts({})).map(({ contextType }) => contextType),
    );
  await expect.poll(contexts).toContain('OFFSCREEN_DOCUMENT');
  await control.waitForTimeout(500);
  await killServiceWorker(extension);
  await control.waitForTimeout(1200);
  expect(await contexts()).not.toContain('BACKGROUND');
  const prompt = new Bridge(async () => program.pairing, { connectMs: 15_000 });
  expect(await prompt.connect().finally(() => prompt.close())).toMatchObject({ ok: true });
});

test('a program that gave its browser the secret goes on waiting when another browser knocks', async ({
  program,
}) => {
  const other = async () => ({ ...program.pairing, secret: '0'.repeat(32) });
  const waiting = new Bridge(other, { connectMs: 2000, ownSecret: true });
  const outcome = await waiting.connect().finally(() => waiting.close());
  expect(outcome).toMatchObject({ ok: false, problem: { code: 'browser_unreachable' } });
});

test("a wrong secret and a web page's Origin are refused", async ({ program, stage }) => {
  const { pairing, bridge, url } = program;
  const wrong = new Bridge(async () => ({ ...pairing, secret: '0'.repeat(32) }));
  const refused = await wrong
    .send({ id: '1', url, parsers: [] }, { readOnly: true })
    .finally(() => wrong.close());
  expect(refused).toMatchObject({ ok: false, problem: { code: 'wrong_secret' } });
  expect(program.count('/stage/list')).toBe(0);

  await bridge.listen();
  await stage.page.goto(`${stage.site.url}/login`);
  const opened = await stage.page.evaluate(
    (port) =>
      new Promise((resolve) =>
        Object.assign(new WebSocket(`ws://127.0.0.1:${port}`), {
          onopen: () => resolve(true),
          onerror: () => resolve(false),
        }),
      ),
    pairing.port,
  );
  expect(opened).toBe(false);
  // A page is not told why.
  const asPage = new Client(`ws://127.0.0.1:${pairing.port}`, { origin: stage.site.url });
  expect(String(await once(asPage, 'error'))).toContain('403');
  expect(await bridge.connect()).toMatchObject({ ok: true });
});

test('a site that only the extension was granted is out of reach', async ({
  program: { app, count },
  stage,
}) => {
  const partner = stage.serve('/stage/partner', listOf('private'), PARTNER);
  for (const url of [partner, 'chrome://settings/', 'file:///'])
    await expect(app.capture(REF, url)).rejects.toMatchObject({
      code: url === partner ? 'site_not_granted' : 'protected_page',
    });
  expect(count('/stage/partner')).toBe(0);

  const framed = await app.capture(
    REF,
    stage.serve('/stage/framed', `${listOf('own')}<iframe src="${partner}"></iframe>`),
  );
  expect(rows(framed)).toEqual([{ text: 'own' }]);
  expect(framed.batches[0]!.unreadFrames).toEqual([partner]);

  const moved = stage.serve('/stage/moved', () => ({ status: 302, headers: { location: partner } }));
  await expect(app.capture(REF, moved)).rejects.toMatchObject({ code: 'sign_in_needed' });
  const leaving = stage.serve('/stage/leaving', `<button onclick="location = '${partner}'">Go</button>`);
  await expect(app.send({ url: leaving, action: CLICK, parsers })).rejects.toThrow('another site');
});

test('the user pairs in the panel, allows a site, sees what ran, and cuts the program off', async ({
  extension,
  page,
  stage,
}) => {
  test.slow();
  const home = useHome();
  const capture = () =>
    factpin('capture', definitionPath('orders'), `${stage.site.url}/orders`, '-f', 'jsonl');
  try {
    expect(await capture()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('No browser is paired'),
    });
    await extension.grantSite(stage.site.url);
    await signIn(page, stage.site);
    const panel = await extension.clickToolbar(page);
    await button(panel, 'Settings').click();
    await expect(panel.getByText('This is off until you pair one.')).toBeVisible();
    await button(panel, 'Pair a program').click();
    await panel.getByLabel('Name of the program').fill('Weekly report');
    await button(panel, 'Pair').click();
    await panel.evaluate(
      () => (navigator.clipboard.writeText = async (text) => sessionStorage.setItem('copied', text)),
    );
    await button(panel, 'Copy the code').click();
    await expectAccessible(panel, 'program unpaired');
    const code = await panel.evaluate(() => sessionStorage.copied as string);

    const paired = await start(process.execPath, [CLI, 'pair'], { input: `${code}\r\n` }).ended;
    expect(paired).toMatchObject({ status: 0, stderr: expect.not.stringContaining(code.slice(-32)) });
    const file = join(process.env.FACTPIN_HOME!, 'pairing.json');
    expect([statSync(file).mode & 0o777, readFileSync(file, 'utf8').includes(code)]).toEqual([0o600, true]);

    expect(await capture()).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('127.0.0.1'),
    });
    await button(panel, 'Allow 127.0.0.1').click();
    await expect(button(panel, 'Withdraw 127.0.0.1')).toBeVisible();
    const { status, stdout } = await capture();
    const numbers = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).Order);
    expect([status, numbers]).toEqual([0, stage.site.data.orders.slice(0, 12).map(({ number }) => number)]);
    await expect(panel.getByRole('list', { name: 'What it ran' })).toContainText(
      /Complete.*larkfield.orders.*Refused/,
    );

    // This one waits for an element that never comes.
    const registry = memoryRegistry();
    const { ref } = await registry.register({ ...JSON.parse(definitionText('rates')), ready: '#never' });
    const app = new AppNode({ registry, transport: new Bridge(loadPairing) });
    const running = app
      .capture(ref, `${stage.site.url}/rates`, { limits: { waitMs: 120_000 } })
      .catch((error) => error);
    await expect(panel.getByRole('group', { name: 'Weekly report' })).toContainText(
      new RegExp(`Connected.*process ${process.pid}.*Running`),
    );
    await expectAccessible(panel, 'program connected');
    await button(panel, 'Cut off').click();
    expect(await running.finally(() => app.close())).toMatchObject({ code: 'cut_off' });
    await expect
      .poll(() => extension.context.pages().some((each) => each.url().endsWith('/rates')))
      .toBe(false);
    const later = new Bridge(loadPairing, { connectMs: 1200 });
    expect(await later.connect().finally(() => later.close())).toMatchObject({
      problem: { code: 'browser_unreachable' },
    });

    await button(panel, 'Remove').click();
    await button(panel, 'Remove it').click();
    await expect(panel.getByText('This is off until you pair one.')).toBeVisible();
  } finally {
    home.remove();
  }
});
