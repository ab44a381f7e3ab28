import { capture, openDemo } from '../scripts/demo.ts';
import { button, expect, expectAccessible, shownRows, test } from './panel.ts';

test('shows the saved copy once the page has changed or gone', async ({ extension, page, site }) => {
  const panel = await openDemo(extension, page, site);
  await capture(panel);
  await button(page, 'Next').click();
  await page.getByText('Orders 13–24').waitFor();
  await panel.getByRole('gridcell', { name: '004864' }).click();
  await expect(panel.getByText('The page has changed since.')).toBeVisible();
  await expect(panel.locator('.saved-page mark')).toHaveText('004864');

  await page.goto('about:blank');
  await panel.getByRole('button', { name: /Larkfield orders 12 rows/ }).click();
  await panel.getByRole('gridcell', { name: '1117.20' }).click();
  await expect(panel.getByText('That page is no longer open.')).toBeVisible();
  await expect(panel.locator('.saved-page mark')).toHaveText('€1,117.20');
  await expect(panel.locator('.saved-page mark')).toBeInViewport();
  await expect(panel.locator('.saved-page .item', { has: panel.locator('mark') })).toContainText(
    'Baking paper',
  );
  await expectAccessible(panel, 'saved copy');
});

const BUSY_PAGE = `<!doctype html><base href="/base/"><title>Busy</title>
  <meta http-equiv="refresh" content="3600; url=/refresh">
  <link rel="stylesheet" href="/sheet.css"><link rel="prefetch" href="/prefetch"><link rel="icon" href="/icon">
  <style>@import '/import.css'; @font-face { font-family: a; src: url(/font) } p { background: url(/ground) }</style>
  <script type="application/ld+json">{"note": "🙂 first", "offers": {"sku": "K-77", "price": 12.5}}</script>
  <body background="/body" style="background: url(/inline)">
  <p class="name">🙂 Kettle <b>No. 9</b></p>
  <img src="/img" srcset="/srcset 2x" alt="A kettle" onerror="fetch('/handler')">
  <picture><source srcset="/source"><img alt=""></picture><video poster="/poster" src="/video"></video>
  <svg><image href="/svg-image"/><use href="/svg-use#a"/><a href="/svg-link"><text y="20">Drawn link</text></a></svg>
  <object data="/object"></object><embed src="/embed"><iframe src="/frame"></iframe>
  <table background="/table"><tr><td background="/cell">Cell</td></tr></table>
  <a class="more" href="/link?id=7" ping="/ping">Read more</a>
  <form action="/form"><input name="size" value="Large"><input type="image" src="/input"><button>Send</button></form>
  <script>fetch('/script')</script>`;

test('the saved copy shows hidden data, and runs and loads nothing', async ({ openOn, page, site }) => {
  const panel = await openOn(BUSY_PAGE, {
    fields: [
      { id: 'name', selector: '.name', pattern: '/Kettle.*/' },
      { id: 'sku', selector: 'script[type]', json: ['offers', 'sku'] },
      { id: 'link', selector: '.more', attribute: 'href', type: 'url' },
      { id: 'size', selector: '[name=size]' },
    ],
  });
  await capture(panel);
  expect(site.requests).toEqual(expect.arrayContaining(['GET /sheet.css', 'GET /script', 'GET /svg-image']));
  await page.goto('about:blank');
  await panel.getByRole('button', { name: /Test 1 row/ }).click();
  site.requests.length = 0;
  const asked: string[] = [];
  panel.on('request', (request) => asked.push(request.url()));

  const saved = panel.locator('.saved-page');
  await panel.getByRole('gridcell').nth(0).click();
  await expect(saved.locator('mark')).toHaveText(['Kettle ', 'No. 9']);
  for (const text of ['Read more', 'Send', 'Drawn link', 'A kettle']) await saved.getByText(text).click();
  const markup = await saved
    .locator('*')
    .evaluateAll((all) => [...new Set(all.flatMap((each) => [each.localName, ...each.getAttributeNames()]))]);
  expect(markup.sort()).toEqual(['class', 'div', 'mark', 'span', 'table', 'tbody', 'td', 'tr']);

  for (const [column, place, quote] of [
    [3, 'Entered in a form', 'Large'],
    [2, 'as “href”', '/link?id=7'],
    [1, 'data that the page does not show', 'K-77'],
  ] as const) {
    await panel.getByRole('gridcell').nth(column).click();
    await expect(saved.locator('.aside')).toContainText(place);
    await expect(saved.locator('mark')).toContainText(quote);
    await expect(saved.locator('mark')).toBeInViewport();
  }
  await expectAccessible(panel, 'hidden data');
  expect(site.requests).toEqual([]);
  expect(asked.filter((url) => !url.startsWith('chrome-extension://'))).toEqual([]);
  expect(panel.url()).toMatch(/panel\.html$/);
});

test('markup in values and names stays text', async ({ openOn }) => {
  const markup = (text) => `<img src=x onerror=alert(1)><i>${text}</i>`;
  const panel = await openOn(`<ul><li><p>${markup('value').replaceAll('<', '&lt;')}</p></li></ul>`, {
    name: markup('name'),
    records: [
      { name: markup('record'), selector: 'li', fields: [{ id: markup('column'), selector: 'p' }] },
      { name: '__proto__', selector: 'ul', fields: [{ id: '__proto__', selector: 'p' }] },
    ],
  });
  await capture(panel);
  await expect(panel.getByRole('heading', { name: markup('name') })).toBeVisible();
  await expect(panel.getByRole('columnheader').last()).toHaveText(markup('column'));
  await expect(button(panel, `${markup('record')} (1)`)).toBeVisible();
  await button(panel, '__proto__ (1)').click();
  await expect(panel.getByRole('columnheader').last()).toHaveText('__proto__');
  await expect.poll(() => shownRows(panel)).toEqual([[markup('value')]]);
  await panel.getByRole('gridcell').click();
  await button(panel, 'Show saved copy').click();
  await expect(panel.locator('mark')).toHaveText([markup('value'), markup('value')]);
  await expect(panel.locator('img, i')).toHaveCount(0);
});
