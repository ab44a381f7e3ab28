// The panel reads a page before Capture is clicked. What it reads then may be painted, and nothing more.
import type { Page } from '@playwright/test';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { storedRun } from './crawling.ts';
import { button, expect, expectAccessible, shownRows, test, verdict } from './panel.ts';

const PAGE = `<style></style><h1>Stock</h1><ul><li><b>Rope</b> <input value="3"><li><b>Cleat</b> <input value="5"></ul>`;
const DEFINITION = {
  records: [
    {
      name: 'item',
      selector: 'li',
      fields: [
        { id: 'name', selector: 'b' },
        { id: 'count', selector: 'input' },
      ],
    },
  ],
};
const ROWS = [
  ['Rope', '3'],
  ['Cleat', '5'],
];

/** Ends when the page has been read ahead anew, and says whether that gave rows. */
function pointAtCapture(panel: Page) {
  return button(panel, 'Capture').evaluate((element) => {
    const channel = new BroadcastChannel('factpin-early-rows');
    const again = setInterval(() => element.dispatchEvent(new PointerEvent('pointerenter')), 200);
    return new Promise((done) => {
      channel.onmessage = ({ data }) => (clearInterval(again), channel.close(), done(!!data.table));
    });
  });
}

/** A real click would bring the pointer to the button, and have the page read ahead once more. */
const capture = (panel: Page) => button(panel, 'Capture').dispatchEvent('click');

async function storedKeys(extension: ExtensionBrowser) {
  return (await extension.controlPage()).evaluate(async () => {
    const ask = (request) => new Promise<any>((done) => (request.onsuccess = () => done(request.result)));
    const database = await ask(indexedDB.open('factpin'));
    const keys: string[][] = await ask(database.transaction('records').objectStore('records').getAllKeys());
    database.close();
    return keys;
  });
}

async function storedBatches(extension: ExtensionBrowser) {
  const runIds = (await storedKeys(extension)).filter(([kind]) => kind === 'run').map(([, id]) => id!);
  return Promise.all(runIds.map(async (id) => (await storedRun(extension, id)).batches[0]!));
}

test('paints the rows at the click, and offers nothing of them until they are stored', async ({
  extension,
  openOn,
}) => {
  const panel = await openOn(PAGE, DEFINITION);
  expect(await pointAtCapture(panel)).toBe(true);
  expect(await shownRows(panel)).toEqual([]);
  // The command waits for this lock before it takes its own snapshot.
  const lease = await panel.evaluateHandle(async () => {
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    return new Promise<() => void>((held) => {
      void navigator.locks.request(
        `commands:${tab!.id}`,
        () => new Promise<void>((release) => held(release)),
      );
    });
  });
  await capture(panel);
  await expect.poll(() => shownRows(panel)).toEqual(ROWS);
  await expect(panel.getByRole('status').filter({ hasText: 'Checking' })).toContainText('not saved yet');
  await expect(panel.locator('[role=grid][inert]')).toHaveCount(1);
  await expect(panel.getByRole('button', { name: /export|copy/i })).toHaveCount(0);
  await expectAccessible(panel, 'early rows');
  expect(await storedKeys(extension)).toEqual([]);

  await lease.evaluate((release) => release());
  await expect(verdict(panel)).toContainText('2 rows');
  await expect(panel.locator('[role=grid][inert]')).toHaveCount(0);
  expect(await shownRows(panel)).toEqual(ROWS);
  await expectAccessible(panel, 'confirmed rows');
});

test('stores what was read ahead once, and as a plain capture would', async ({ extension, openOn, page }) => {
  const panel = await openOn(PAGE, DEFINITION);
  await pointAtCapture(panel);
  // The time of a reading is kept to the second.
  await page.waitForTimeout(1100);
  const clickedAt = Math.floor(Date.now() / 1000) * 1000;
  await capture(panel);
  await expect(verdict(panel)).toContainText('2 rows');
  await capture(panel);
  await expect.poll(async () => (await storedBatches(extension)).length).toBe(2);
  const [ahead, plain] = (await storedBatches(extension)).sort((a, b) =>
    a.observedAt.localeCompare(b.observedAt),
  );
  expect(Date.parse(ahead!.observedAt)).toBeLessThan(clickedAt);
  expect(Date.parse(plain!.observedAt)).toBeGreaterThanOrEqual(clickedAt);
  expect(JSON.stringify(ahead).replaceAll(ahead!.observedAt, plain!.observedAt)).toBe(JSON.stringify(plain));
});

const CHANGES: [string, () => unknown, string[][]][] = [
  ['a word', () => (document.querySelector('b')!.textContent = 'Line'), [['Line', '3'], ROWS[1]!]],
  // No observer of the page is told of these two.
  ['a field', () => (document.querySelector('input')!.value = '4'), [['Rope', '4'], ROWS[1]!]],
  ['a style', () => document.styleSheets[0]!.insertRule('li:first-child { display: none }'), [ROWS[1]!]],
];

for (const [what, change, rows] of CHANGES)
  test(`replaces the rows when ${what} has changed since`, async ({ extension, openOn, page }) => {
    const panel = await openOn(PAGE, DEFINITION);
    await pointAtCapture(panel);
    await page.evaluate(change);
    await capture(panel);
    await expect(verdict(panel)).toBeVisible();
    expect(await shownRows(panel)).toEqual(rows);
    const [batch] = await storedBatches(extension);
    expect(batch!.facts.map(({ value }) => value).sort()).toEqual(rows.flat().sort());
  });

test('keeps nothing of a page that a capture would have to wait for', async ({ openOn, page }) => {
  const panel = await openOn(PAGE, { ...DEFINITION, ready: '#late' });
  expect(await pointAtCapture(panel)).toBe(false);
  await capture(panel);
  await expect(panel.getByRole('heading', { name: 'Reading the page' })).toBeVisible();
  await page.evaluate(() =>
    document
      .querySelector('ul')!
      .insertAdjacentHTML('beforeend', '<li id="late"><b>Oar</b> <input value="1">'),
  );
  await expect(verdict(panel)).toContainText('3 rows');
});
