import { unwrap } from '../src/model/result.ts';
import { killServiceWorker } from './harness.ts';
import { expect, listDefinition, listOf, STRANGER, test, valuesOf, type Stage } from './stage.ts';

const keyed = {
  factpin: 1,
  records: [{ name: 'item', selector: 'li', key: 'text', fields: [{ id: 'text' }] }],
};

async function record(stage: Stage, definition: object) {
  const request = { tabId: stage.tabId, definition: await stage.define(definition) };
  return unwrap(await stage.extension.call('startRecording', request)).runId;
}

test('rows add up by key across clicks, navigation and a killed service worker', async ({
  stage,
  extension,
  page,
}) => {
  const control = await extension.controlPage();
  const badge = () => control.evaluate((tabId) => chrome.action.getBadgeText({ tabId }), stage.tabId);
  const problem = () =>
    control.evaluate(
      async () => ((await chrome.storage.session.get('recording')).recording as any).problem?.code,
    );
  const count = async () => (await stage.stored('run'))[0].tables[0].rowCount;
  const away = stage.serve('/stage/away', listOf('foreign'), STRANGER);
  stage.serve('/stage/help', `<a href="${away}">Away</a>`);
  stage.serve(
    '/stage/2',
    `${listOf('b', 'c')}<button onclick="document.querySelector('ul').innerHTML = '<li>d'">More</button><a href="/stage/help">Help</a>`,
  );
  await stage.open(`${listOf('a', 'b')}<a href="/stage/2">Next</a>`);
  const runId = await record(stage, { ...keyed, paging: { type: 'next', selector: 'a' } });
  expect([await count(), await badge()]).toEqual([2, 'REC']);

  await page.click('a');
  await expect.poll(count).toBe(3);
  expect(await badge()).toBe('REC');
  await killServiceWorker(extension);
  await page.click('button');
  await expect.poll(count).toBe(4);
  await page.click('a');
  await expect.poll(problem).toBe('no_rows');
  await page.click('a');
  await expect.poll(problem).toBe('left_site');

  await extension.call('stopRecording', {});
  const run = await stage.storedRun(runId);
  expect([valuesOf(run).join(), run.complete, await badge()]).toEqual(['a,b,c,d', true, '']);
});

test('quick clicks lose no page, idle clicks repeat none, and a script’s clicks do not count', async ({
  stage,
  extension,
  page,
}) => {
  await stage.open(
    `${listOf('1')}<p>Nothing</p><button onclick="document.querySelector('li').textContent++">Next</button>`,
  );
  const runId = await record(stage, listDefinition());
  await page.click('p');
  await page.click('button', { clickCount: 3 });
  await expect.poll(async () => (await stage.stored('run'))[0].tables[0].rowCount).toBe(4);
  await extension.call('stopRecording', {});
  expect(valuesOf(await stage.storedRun(runId)).join()).toBe('1,2,3,4');

  const second = await record(stage, listDefinition());
  await page.evaluate(() => {
    const button = document.querySelector('button')!;
    button.click();
    document.body.appendChild(Object.assign(document.createElement('input'), { type: 'checkbox' })).click();
    button.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }));
    postMessage({ channel: 'recorder', name: 'userActed', request: {} }, '*');
  });
  await extension.call('stopRecording', {});
  expect(valuesOf(await stage.storedRun(second)).join()).toBe('4');
});

test('a recording goes on in a tab that Chrome has discarded', async ({ stage, extension }) => {
  const control = await extension.controlPage();
  const url = stage.serve('/stage/kept', listOf('a'));
  const tabId = await control.evaluate(
    async (address) => (await chrome.tabs.create({ url: address, active: false })).id!,
    url,
  );
  await expect
    .poll(() => control.evaluate(async (id) => (await chrome.tabs.get(id)).status, tabId))
    .toBe('complete');
  const { runId } = unwrap(
    await extension.call('startRecording', { tabId, definition: await stage.define(keyed) }),
  );
  stage.serve('/stage/kept', listOf('b'));
  const newId = await control.evaluate(async (id) => (await chrome.tabs.discard(id))!.id!, tabId);
  await control.evaluate((id) => chrome.tabs.update(id, { active: true }), newId);
  await expect.poll(async () => valuesOf(await stage.storedRun(runId))).toEqual([['a'], ['b']]);
  await control.evaluate((id) => chrome.tabs.remove(id), newId);
});
