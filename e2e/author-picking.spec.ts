import { capture } from '../scripts/demo.ts';
import {
  button,
  expect,
  expectAccessible,
  headers,
  LAMPS,
  lampList,
  pick,
  picking,
  point,
  shownRows,
  startPicking,
  test,
  verdict,
} from './author.ts';
import { CLICK_COUNTER, STRANGER } from './stage.ts';

const html = (page) => page.evaluate(() => document.documentElement.outerHTML);
const picture = async (page) => (await page.screenshot()).toString('base64');

test('outlines, picks without triggering the page, undoes, and leaves no trace', async ({
  page,
  panelOn,
  stage,
}) => {
  const advert = stage.serve(
    '/stage/advert',
    '<body onclick="document.body.textContent = 1" style="height: 99vh">Buy',
    STRANGER,
  );
  const panel = await panelOn(`${CLICK_COUNTER}<iframe height="40" src="${advert}"></iframe>${lampList()}`);
  // The panel takes its room from the page a moment after it has opened.
  const widthOf = (view) => view.evaluate(() => innerWidth);
  await expect
    .poll(async () => {
      const [ofPage, ofPanel] = [await widthOf(page), await widthOf(panel)];
      return ofPanel > 0 && ofPage + ofPanel <= (await page.evaluate(() => outerWidth));
    })
    .toBe(true);
  const [url, markup, plain] = [page.url(), await html(page), await picture(page)];
  await startPicking(panel);
  const idle = await picture(page);
  await point(page, page.getByText('Banker'));
  await expect.poll(() => picture(page)).not.toBe(idle);

  await page
    .locator('.price')
    .first()
    .evaluate((price) => {
      for (const type of ['pointermove', 'pointerdown', 'pointerup'])
        price.dispatchEvent(new PointerEvent(type, { bubbles: true }));
    });
  await pick(page, page.getByText('Banker'), panel, 'Added “title”: 5 values');
  await button(panel, 'Add its link').click();
  await expect(headers(panel)).toHaveCount(2);
  await expect(panel.getByRole('gridcell', { name: '/stage/4' })).toBeVisible();
  await expectAccessible(panel, 'picking');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(headers(panel)).toHaveText(['title']);

  await pick(page, page.locator('iframe'), panel, 'comes from another site');
  await expect(page.frames()[1].locator('body')).toHaveText('Buy');

  // From the price, up to the row, down again, and on to its neighbour.
  await point(page, page.locator('.price').nth(1));
  for (const key of ['ArrowUp', 'ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(headers(panel)).toHaveText(['title', 'stock']);

  expect([page.url(), await stage.clicks()]).toEqual([url, 0]);
  await page.keyboard.press('Escape');
  await expect(picking(panel)).toHaveCount(0);
  await expect.poll(() => html(page)).toBe(markup);
  await expect.poll(() => picture(page)).toBe(plain);

  await startPicking(panel, 'Pick');
  await panel.close();
  await expect.poll(() => html(page)).toBe(markup);
  await page.locator('.price').first().click();
  expect(await stage.clicks()).toBe(1);
});

test('rejects and adds examples, and makes a pattern of dragged words', async ({ page, panelOn }) => {
  const list = lampList(
    [...LAMPS, ['Advert', '1.00', '9']].map(([name, price, left]) => [name, price, `${left} of ${left + 0}`]),
  )
    .replace(/class="product"(?=><h2><a[^>]*>Advert)/, 'class="product promoted"')
    .replace('<span class="price">$19.00</span>', '<div><em class="bargain">$19.00</em></div>');
  const panel = await panelOn(`<style>* { margin: 0; font: 14px monospace }</style>${list}`);
  await startPicking(panel);
  await pick(page, page.getByText('Banker'), panel, '6 values');
  await pick(page, page.getByText('Advert'), panel, 'Narrowed “title”: 5 values');
  await pick(page, page.getByText('$45.50'), panel, 'Added “price”: 4 values');
  await pick(page, page.getByText('$19.00'), panel, 'Widened “price”: 5 values');

  const [left, right, y] = await page.getByText('Only 12 of').evaluate(({ firstChild }) => {
    const range = new Range();
    range.setStart(firstChild, 5);
    range.setEnd(firstChild, 7);
    const box = range.getBoundingClientRect();
    return [box.left + 1, box.right - 1, box.top + box.height / 2];
  });
  await page.mouse.move(left, y);
  await page.mouse.down();
  await page.mouse.move(right, y, { steps: 2 });
  await page.mouse.up();
  await expect
    .poll(() => shownRows(panel))
    .toEqual(LAMPS.map(([name, price, stock]) => [name, expect.stringContaining(price), stock]));
});

test('records a click that must come first', async ({ page, panelOn }) => {
  const panel = await panelOn(
    `<button onclick="list.hidden = !list.hidden">Show all</button><div id="list" hidden>${lampList()}</div>`,
  );
  await startPicking(panel, 'Pick values');
  await button(panel, 'Done').click();
  await button(panel, 'Pages').click();
  await startPicking(panel, 'Add a step');
  await pick(page, page.getByText('Show all'));
  await expect(panel.getByText('Click “Show all”', { exact: true })).toBeVisible();
  await startPicking(panel, 'Pick');
  await pick(page, page.getByText('Davy'), panel, '5 values');
  await panel.keyboard.press('Escape');
  await page.reload();
  await button(panel, 'Take its steps').click();
  await expect(panel.getByRole('gridcell', { name: 'Davy' })).toBeVisible();
  await button(panel, 'Save').click();
  await page.reload();
  await capture(panel);
  await expect(verdict(panel)).toHaveText(/^Complete 5 rows/);
});

test('outlines 5,000 matches as they scroll into view', async ({ page, panelOn }) => {
  const rows = Array.from(
    { length: 5000 },
    (_, at) => `<li class="part"><b class="code">P-${at}</b> <i>Bin ${at % 97}</i></li>`,
  );
  const panel = await panelOn(`<ul>${rows.join('')}</ul>`);
  await startPicking(panel);
  await pick(page, page.locator('.code').nth(3), panel, '5,000 values');
  await page.locator('.code').last().scrollIntoViewIfNeeded();
  await page.mouse.move(300, 5);
  const box = await page.locator('.code').last().boundingBox();
  const lastRow = async () => (await page.screenshot({ clip: box })).toString('base64');
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const outlined = await lastRow();
  await button(panel, 'Undo').click();
  await expect.poll(lastRow).not.toBe(outlined);
});
