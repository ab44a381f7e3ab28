// A whole list is the one that the user is looking at: it is read in their tab, and a shortcut must prove itself.
import type { Reply, Visit } from '../fixtures/site/route.ts';
import { halted, startCrawl, steer } from './crawling.ts';
import { expect, listDefinition, listOf, test, valuesOf, type Stage } from './stage.ts';

const PAGED = listDefinition({ paging: { type: 'next' } });
const pageOf = ({ url }: Visit) => Number(url.searchParams.get('page') ?? 1);
const links = (page: number, last: number) =>
  `<nav class="pagination">${page > 1 ? `<a rel="prev" href="?page=${page - 1}">Previous</a>` : ''}
   ${page < last ? `<a rel="next" href="?page=${page + 1}">Next</a>` : ''}</nav>`;

function serve(stage: Stage, reply: (visit: Visit) => Reply | Promise<Reply>) {
  const url = stage.serve('/stage', '');
  stage.replies.set('/stage', reply);
  return url;
}

const start = (stage: Stage, definition: object = PAGED) =>
  startCrawl(stage.extension, definition, { tabId: stage.tabId });

async function resultOf(stage: Stage, runId: string) {
  const { verdict } = await halted(stage.extension, runId);
  return [valuesOf(await stage.storedRun(runId)).join(), verdict.result];
}

/** Six rows on three pages, drawn by a script from what a filter leaves.  The page numbered `slow` asks the server first. */
const SCRIPTED = `<input id="filter"><ul id="list"></ul>
  <nav class="pagination"><button id="back">Previous</button> <button id="on">Next</button></nav><script>
  let at = 0;
  const all = ['a1', 'b1', 'a2', 'b2', 'a3', 'b3', 'a4', 'a5', 'a6'];
  async function draw(page) {
    if (page === window.slow) await fetch('/stage/slow');
    const rows = all.filter((row) => row.includes(filter.value));
    at = page;
    list.innerHTML = rows.slice(at * 2, at * 2 + 2).map((row) => '<li>' + row + '</li>').join('');
    back.disabled = !at;
    on.disabled = at * 2 + 2 >= rows.length;
  }
  back.onclick = () => draw(at - 1);
  on.onclick = () => draw(at + 1);
  filter.oninput = () => draw(0);
  draw(0);
</script>`;

test('a typed filter holds, the list is read from its first page, and the tab is put back', async ({
  stage,
  page,
}) => {
  await stage.open(SCRIPTED);
  await page.fill('#filter', 'a');
  await page.click('#on');
  expect(await resultOf(stage, await start(stage))).toEqual(['a1,a2,a3,a4,a5,a6', 'complete']);
  await expect(page.locator('li')).toHaveText(['a3', 'a4']);
});

test('a list that the user changes in mid-run pauses it, and no foreign row gets in', async ({
  stage,
  page,
  extension,
}) => {
  let release = () => {};
  const held = new Promise<Reply>((resolve) => (release = () => resolve({ body: '' })));
  stage.serve('/stage/slow', () => held);
  await stage.open(`${SCRIPTED}<script>slow = 2</script>`);
  await page.fill('#filter', 'a');
  const runId = await start(stage);
  await expect.poll(() => stage.site.requests).toContain('GET /stage/slow');
  await page.fill('#filter', 'b');
  release();
  expect((await halted(extension, runId)).crawl).toMatchObject({
    state: 'paused',
    pause: { reason: 'user_acted' },
  });
  await page.fill('#filter', 'a');
  await steer(extension, runId, 'resume');
  expect(await resultOf(stage, runId)).toEqual(['a1,a2,a3,a4,a5,a6', 'complete']);
});

test('text that a style sheet hides on a later page stays out', async ({ stage, page }) => {
  const rows = ['11', '<span class="gone">9</span>12', '13'];
  const style = '<link rel="stylesheet" href="/stage/style">';
  stage.serve('/stage/style', () => ({
    body: '.gone { display: none }',
    headers: { 'content-type': 'text/css' },
  }));
  await page.goto(
    serve(stage, (visit) => ({ body: style + listOf(rows[pageOf(visit) - 1]!) + links(pageOf(visit), 3) })),
  );
  expect(await resultOf(stage, await start(stage))).toEqual(['11,12,13', 'complete']);
  await expect(page.locator('li')).toHaveText(['11']);
});

test('a row that is deleted in mid-run has the list read again', async ({ stage, page }) => {
  let rows = ['a', 'b', 'c', 'd', 'e', 'f'];
  const url = serve(stage, (visit) => {
    const at = pageOf(visit);
    if (at === 2) rows = rows.filter((row) => row !== 'a');
    return { body: `<p>${rows.length}</p>${listOf(...rows.slice(at * 2 - 2, at * 2))}${links(at, 3)}` };
  });
  await page.goto(url);
  const runId = await start(stage, { ...PAGED, expectedCount: { selector: 'p' } });
  expect(await resultOf(stage, runId)).toEqual(['b,c,d,e,f', 'complete']);
});

test('a filter that the server keeps for the session is not reset by a fetch of the first page', async ({
  stage,
  page,
}) => {
  let wanted = '';
  const url = serve(stage, (visit) => {
    // Asking for the bare address clears the filter, as it does in many older applications.
    if (!visit.url.searchParams.has('page')) wanted = visit.method === 'POST' ? 'a' : '';
    const rows = ['a1', 'b1', 'a2', 'b2', 'a3', 'b3'].filter((row) => row.includes(wanted));
    const at = pageOf(visit);
    return {
      body: `<form method="post"><button>Only a</button></form>${listOf(rows[at - 1]!)}${links(at, rows.length)}`,
    };
  });
  await page.goto(url);
  await page.click('button');
  await expect(page.locator('li')).toHaveText(['a1']);
  expect(await resultOf(stage, await start(stage))).toEqual(['a1,a2,a3', 'complete']);
});

test('a maintenance page in place of a clicked page is tried again', async ({ stage, page }) => {
  let isDown = true;
  const url = serve(stage, (visit) => {
    const at = pageOf(visit);
    if (at === 2 && isDown) return ((isDown = false), { body: '<h1>Back in a minute</h1>' });
    const next = `<button name="page" value="${at + 1}" ${at === 3 ? 'disabled' : ''}>Next</button>`;
    return { body: `${listOf(`row ${at}`)}<form class="pagination">${next}</form>` };
  });
  await page.goto(url);
  const runId = await startCrawl(stage.extension, PAGED, { tabId: stage.tabId, waitMs: 1000 });
  expect(await resultOf(stage, runId)).toEqual(['row 1,row 2,row 3', 'complete']);
});
