// A page that tries everything that a page can.
import { PROBE_EVENTS } from '../src/protocol/page.ts';
import { unwrap } from '../src/model/result.ts';
import { button, expect, headers, picking, shownRows, startPicking, test } from './author.ts';
import { listDefinition, listOf, PARTNER, valuesOf } from './stage.ts';

const named = (tag: string, names: string) =>
  names
    .split(' ')
    .map((name) => `<${tag} name="${name}" id="${name}" hidden></${tag}>`)
    .join('');

/** A form's controls shadow its properties, and named images those of the document and the window. */
const CLOBBERED = `${named('img', 'querySelectorAll getAnimations createElement elementsFromPoint documentElement addEventListener browser chrome')}
  <form>${named('input', 'firstChild nextSibling nodeType localName getAttribute parentNode parentElement children matches contains assignedSlot assignedElements')}`;

test('clobbered names, markup and script addresses are read, suggested and picked as plain data', async ({
  page,
  panelOn,
  stage,
}) => {
  const titles = ['<img src=x onerror=alert(1)>', '__proto__', '=cmd|calc', 'constructor', '"] , * ['];
  const items = titles.map(
    (
      title,
      at,
    ) => `<li class='a"],*{ b:not(' data-x='"]'><a class="__proto__" href="javascript:alert(${at})">${title.replace('<', '&lt;')}</a>
      <span class="x,li">$${at + 1}.50</span></li>`,
  );
  const panel = await panelOn(`${CLOBBERED}<ul>${items.join('')}</ul></form>`);
  const errors: string[] = [];
  const session = await page.context().newCDPSession(page);
  session.on('Runtime.exceptionThrown', ({ exceptionDetails }) =>
    errors.push(exceptionDetails.exception!.description!),
  );
  await session.send('Runtime.enable');
  // Playwright's own locators do not survive this page.
  const moveTo = async (selector: string) => {
    const { x, y } = await page.evaluate(
      (wanted) => document.querySelector(wanted)!.getBoundingClientRect().toJSON(),
      selector,
    );
    await page.mouse.move(x + 5, y + 5);
  };
  const click = async (selector: string) => {
    await moveTo(selector);
    await page.mouse.down();
    await page.mouse.up();
  };
  const firstColumn = async () => (await shownRows(panel)).map(([title]) => title);
  await expect.poll(firstColumn).toEqual(titles);
  await click('span');
  await expect(panel.locator('img, [href^=javascript]')).toHaveCount(0);

  await startPicking(panel);
  await click('li:nth-child(4) a');
  await expect(picking(panel)).toContainText('5 values');
  await expect.poll(firstColumn).toEqual(titles);
  // Up through the form and down again, and on to the price.
  await moveTo('li:nth-child(3) a');
  for (const key of ['Up', 'Up', 'Up', 'Right', 'Down', 'Down', 'Down', 'Right'])
    await page.keyboard.press(`Arrow${key}`);
  await page.keyboard.press('Enter');
  await expect(headers(panel)).toHaveCount(2);
  await button(panel, 'Done').click();

  const fields = [{ id: '__proto__', selector: 'a', attribute: 'href', type: 'url' }];
  const { batches } = await stage.capture({
    factpin: 1,
    records: [{ name: 'item', selector: 'li', fields }],
  });
  expect([batches[0]!.facts, batches[0]!.resolutions.length, errors]).toEqual([[], 5, []]);
});

test('forged events neither end a recording nor add to it, and no message is answered', async ({
  extension,
  page,
  stage,
}) => {
  await stage.open(
    `${listOf('1')}<button onclick="document.querySelector('li').textContent++">Next</button>`,
  );
  const request = { tabId: stage.tabId, definition: await stage.define(listDefinition()) };
  const { runId } = unwrap(await extension.call('startRecording', request));
  const reached = await page.evaluate(
    async ([types, panel]) => {
      for (const type of [...types, 'pagehide'])
        dispatchEvent(new CustomEvent(type, { detail: { toString: 1 } }));
      postMessage({ channel: 'page', name: 'record', request: { on: false } }, '*');
      return [
        typeof globalThis.chrome?.runtime,
        await fetch(panel).then(
          () => 'loaded',
          () => 'closed',
        ),
      ];
    },
    [Object.values(PROBE_EVENTS), extension.urlOf('src/ui/panel.html')] as const,
  );
  expect(reached).toEqual(['undefined', 'closed']);
  await page.click('button');
  await expect.poll(async () => (await stage.stored('run'))[0].tables[0].rowCount).toBe(2);

  // As if another site had taken over its content script.
  await page.goto(stage.serve('/stage/other', listOf('foreign'), PARTNER));
  const [answers] = await (
    await extension.controlPage()
  ).evaluate(
    ([tabId, home]) => {
      const func = async (url: string) => {
        const send = (channel: string, name: string, request = {}) =>
          chrome.runtime.sendMessage({ channel, name, request });
        const nodes = [['li', 0, 2], 'forged'];
        const json = new Blob([
          JSON.stringify({ snapshotVersion: 1, kind: 'html', url, nodes, values: [], frames: [] }),
        ]);
        const kept = await send('recorder', 'keepReading', {
          documentId: 'x',
          serial: 1,
          url,
          json,
          remoteFrames: [],
        });
        const calls = [
          'panel saveDefinition',
          'panel findRows',
          'panel pairApp',
          'crawler addressOf',
          'engine compile',
          'offscreen run',
        ];
        const others = await Promise.all(calls.map((call) => send(...(call.split(' ') as [string, string]))));
        return [
          kept.problem?.code,
          (await send('recorder', '__proto__')).problem.code,
          ...others.filter(Boolean),
        ];
      };
      return chrome.scripting.executeScript({ target: { tabId }, func, args: [home] });
    },
    [stage.tabId, stage.serve('/stage', '')] as const,
  );
  expect(answers!.result).toEqual(['left_site', 'bad_request']);
  await extension.call('stopRecording', {});
  expect(valuesOf(await stage.storedRun(runId)).join()).toBe('1,2');
});
