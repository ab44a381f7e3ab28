import { halted, startCrawl } from './crawling.ts';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as after } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { redirect } from '../fixtures/site/route.ts';
import { expect, listDefinition, listOf, PARTNER, STRANGER, test, valuesOf } from './stage.ts';

const clicking = (selector: string, more = {}) =>
  listDefinition({ actions: [{ type: 'click', selector }], ...more });
const slowRows = () => after(1000, { body: listOf('new'), headers: { 'access-control-allow-origin': '*' } });
const SHOW = `.then((reply) => reply.text()).then((text) => (document.body.innerHTML = text))`;

test('a click is waited out through its timer and a slow fetch to an ungranted host', async ({ stage }) => {
  const rows = stage.serve('/stage/rows', slowRows, STRANGER);
  await stage.open(
    `${listOf('old')}<button onclick="setTimeout(() => fetch('${rows}')${SHOW}, 500)">Go</button>`,
  );
  const run = await stage.capture(clicking('button'));
  expect([valuesOf(run), run.complete]).toEqual([[['new']], true]);
  await expect.poll(() => stage.page.evaluate(() => fetch.toString())).toContain('function fetch()');
});

test('a click that leads to a page which loads its rows slowly is waited out', async ({ stage }) => {
  stage.serve('/stage/rows', slowRows);
  stage.serve('/stage/next', `${listOf('placeholder')}<script>fetch('/stage/rows')${SHOW}</script>`);
  await stage.open(`${listOf('old')}<a href="/stage/next">Next</a>`);
  expect(valuesOf(await stage.capture(clicking('a')))).toEqual([['new']]);
});

test('a new page is watched from before its scripts ask an ungranted host', async ({ stage }) => {
  const rows = stage.serve('/stage/rows', slowRows, STRANGER);
  const probed = () =>
    stage.page.waitForFunction(() => !fetch.toString().includes('fetch'), null, { polling: 20 });
  stage.serve('/stage/app.js', () => probed().then(() => ({ body: `fetch('${rows}')${SHOW}` })));
  stage.serve('/stage/next', `${listOf('placeholder')}<script src="/stage/app.js"></script>`);
  await stage.open(`<a href="/stage/next">Next</a>`);
  expect(valuesOf(await stage.capture(clicking('a')))).toEqual([['new']]);
});

test('a tab that lands on another site is not read', async ({ stage, extension }) => {
  const login = stage.serve('/stage/login', listOf('private'), PARTNER);
  stage.serve('/stage/next', () => redirect(login));
  await stage.open('<a href="/stage/next">Next</a>');
  const result = await extension.call('runCommand', await stage.command(clicking('a')));
  expect(result).toMatchObject({ ok: false, problem: { code: 'left_site' } });
  expect(await stage.stored('snapshot')).toEqual([]);
});

test('each kind of action reaches its element, also in shadow roots and frames', async ({ stage }) => {
  const frame = stage.serve(
    '/stage/frame',
    `<b onclick="this.outerHTML = '<li>in frame</li>'">x</b>`,
    PARTNER,
  );
  await stage.open(`<ul id="log"></ul><x-box></x-box><input><a href="javascript:log('link')">x</a>
    <select onchange="log(this.value)"><option>A<option value="b">Bee</select>
    <iframe src="${frame}"></iframe><div style="height: 3000px"></div>
    <script>
      const log = (text) => void document.getElementById('log').insertAdjacentHTML('beforeend', '<li>' + text);
      const root = document.querySelector('x-box').attachShadow({ mode: 'closed' });
      root.innerHTML = '<button hidden></button><button>x</button>';
      for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
        root.lastChild.addEventListener(type, () => log(type));
      document.querySelector('input').oninput = (event) => log(event.target.value);
      onscroll = () => scrollY > 2000 && !window.ended && (window.ended = true) && log('end');
    </script>`);
  const actions = [
    { type: 'click', selector: 'x-box button' },
    { type: 'type', selector: 'input', text: 'typed' },
    { type: 'select', selector: 'select', value: 'Bee' },
    { type: 'click', selector: 'a' },
    { type: 'click', selector: 'iframe b' },
    { type: 'scroll' },
  ];
  expect(valuesOf(await stage.capture(listDefinition({ actions }))).join()).toBe(
    'pointerdown,mousedown,pointerup,mouseup,click,typed,b,link,end,in frame',
  );
});

test('`ready` is waited for, and a page read without it is incomplete', async ({
  stage,
  extension,
  page,
}) => {
  await stage.open('<p>Wait</p>');
  const limits = { waitMs: 200 };
  const definition = listDefinition({ ready: 'li' });
  expect((await stage.capture(definition, { limits })).traversal).toMatchObject({
    failures: [{ code: 'not_ready' }],
  });
  const missing = await extension.call('runCommand', await stage.command(clicking('button'), { limits }));
  expect(missing).toMatchObject({ ok: false, problem: { code: 'target_missing' } });
  await page.evaluate((html) => void setTimeout(() => (document.body.innerHTML = html), 400), listOf('late'));
  expect(valuesOf(await stage.capture(definition))).toEqual([['late']]);
});

test('a page that never settles is read in the end, and its run says so', async ({ stage }) => {
  await stage.open(
    `${listOf('a')}<script>setInterval(() => document.querySelector('ul').insertAdjacentHTML('beforeend', '<li>b</li>'), 10)</script>`,
  );
  const run = await stage.capture(listDefinition(), { action: { type: 'wait' }, limits: { waitMs: 250 } });
  expect(valuesOf(run)[0]).toEqual(['a']);
  expect(run).toMatchObject({ complete: false, traversal: { failures: [{ code: 'unsettled' }] } });
});

for (const [what, script, result] of [
  ['a ticking clock', `setInterval(() => (p.textContent = new Date().toISOString()), 50)`, 'complete'],
  ['a ticker beside the list', `setInterval(() => p.append(document.createElement('br')), 50)`, 'complete'],
  ['a long poll', `fetch('/stage/poll')`, 'unverified'],
])
  test(`${what} costs neither the whole wait nor a false alarm`, async ({ stage }) => {
    stage.serve('/stage/poll', () => new Promise(() => {}));
    const url = stage.serve('/stage/list', `${listOf('a')}<p id="p"></p><script>${script}</script>`);
    // A run that waited as long as it may would outlast the test.
    const runId = await startCrawl(stage.extension, listDefinition(), { url, waitMs: 120_000 });
    expect((await halted(stage.extension, runId)).verdict).toMatchObject({ result, issues: [] });
    expect(valuesOf(await stage.storedRun(runId))).toEqual([['a']]);
  });

test('rows that come over a WebSocket or after a long timer are waited for, behind a spinner too', async ({
  stage,
  page,
}) => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  server.on('connection', (socket) =>
    socket.on('message', () => setTimeout(() => socket.send('pushed'), 1000)),
  );
  await stage.open(`${listOf('old')}<b onclick="this.append('…'); socket.send('rows')">Ask</b>
    <i onclick="this.append('…'); setTimeout(show, 2100, { data: 'timed' })">Wait</i>
    <script>
      const show = ({ data }) => (document.querySelector('li').textContent = data);
      const socket = Object.assign(new WebSocket('ws://127.0.0.1:${(server.address() as AddressInfo).port}'), { onmessage: show });
    </script>`);
  await page.waitForFunction('socket.readyState === socket.OPEN');
  const runs = [await stage.capture(clicking('b')), await stage.capture(clicking('i'))];
  server.close();
  expect(runs.map((run) => [valuesOf(run).join(), run.complete])).toEqual([
    ['pushed', true],
    ['timed', true],
  ]);
});

test('a click that changes nothing is not passed off as done', async ({ stage }) => {
  await stage.open(`${listOf('old')}<button>Go</button>`);
  const run = await stage.capture(clicking('button', { ready: 'li' }), { limits: { waitMs: 1000 } });
  expect(run).toMatchObject({ complete: false, traversal: { failures: [{ code: 'no_effect' }] } });
});

test('a button that went with the first capture is not missed by the second, unless nobody was there', async ({
  stage,
  extension,
}) => {
  await stage.open(`<button onclick="this.outerHTML = '<li>shown'">Show</button>`);
  const definition = clicking('button', { ready: 'li' });
  await stage.capture(definition);
  const again = await stage.capture(definition);
  expect([valuesOf(again), again.complete]).toEqual([[['shown']], true]);
  const command = await stage.command(definition, { limits: { waitMs: 100 } });
  command.parsers[0]!.unattended = true;
  expect(await extension.call('runCommand', command)).toMatchObject({ problem: { code: 'target_missing' } });
});

test('`ready` excuses a long poll, but not beside the rows from before the click', async ({ stage }) => {
  stage.serve('/stage/poll', () => new Promise(() => {}));
  await stage.open(
    `${listOf('old')}<button onclick="fetch('/stage/poll'); document.querySelector('li').textContent = 'new'">Go</button>`,
  );
  const capture = () => stage.capture(clicking('button', { ready: 'li' }), { limits: { waitMs: 400 } });
  expect((await capture()).traversal.failures).toEqual([]);
  expect((await capture()).traversal.failures).toMatchObject([{ code: 'unsettled' }]);
});
