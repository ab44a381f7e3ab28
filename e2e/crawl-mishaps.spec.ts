// Sites that make a list look shorter than it is, and runs that are paused, stopped and retried.
import { writePdf } from '../fixtures/pdf.ts';
import type { Reply, Visit } from '../fixtures/site/route.ts';
import type { CrawlRequest } from '../src/protocol/crawl.ts';
import { exported, halted, startCrawl, steer, tabsOf } from './crawling.ts';
import { expect, listDefinition, listOf, PARTNER, STRANGER, test, valuesOf, type Stage } from './stage.ts';

const NEXT = { paging: { type: 'next', selector: '.next' } };
const pageOf = ({ url }: Visit) => Number(url.searchParams.get('page') ?? 1);
const rowsOf = async (stage: Stage, runId: string) =>
  valuesOf(await stage.storedRun(runId)).map((row) => row.join(' '));

function serve(stage: Stage, path: string, reply: (visit: Visit) => Reply | Promise<Reply>) {
  const url = stage.serve(path, '');
  stage.replies.set(path, reply);
  return url;
}

async function crawl({ extension }: Stage, definition: object, request: Partial<CrawlRequest>) {
  return halted(extension, await startCrawl(extension, definition, request));
}

test('waits for rows that come long after the page has settled', async ({ stage }) => {
  const url = stage.serve(
    '/stage',
    `${listOf('a', 'b')}<button class="next">Next</button><script>
      const [list, next] = document.querySelectorAll('ul, button');
      next.onclick = () => {
        next.disabled = true;
        setTimeout(() => (list.innerHTML = '<li>c</li>'), 2100);
      };
    </script>`,
  );
  const run = await crawl(stage, listDefinition(NEXT), { url });
  expect(await rowsOf(stage, run.id)).toEqual(['a', 'b', 'c']);
  expect(run.complete).toBe(true);
});

test('a scrolled page whose next rows are refused asks for the login, and has not ended', async ({
  stage,
  page,
}) => {
  let signedIn = false;
  serve(stage, '/stage/rows', () => (signedIn ? { body: '<li>c</li>' } : { status: 401, body: 'No.' }));
  await stage.open(`<style>li { height: 70vh }</style>${listOf('a', 'b')}<hr><script>
    new IntersectionObserver(async ([entry], observer) => {
      if (!entry.isIntersecting) return;
      observer.disconnect();
      const reply = await fetch('/stage/rows');
      if (reply.ok) document.querySelector('ul').insertAdjacentHTML('beforeend', await reply.text());
    }).observe(document.querySelector('hr'));
  </script>`);
  await page.bringToFront();
  const run = await crawl(stage, listDefinition({ paging: { type: 'scroll' } }), {
    tabId: stage.tabId,
    waitMs: 600,
  });
  expect(run.crawl).toMatchObject({ state: 'paused', pause: { reason: 'login' } });
  signedIn = true;
  expect(await steer(stage.extension, run.id, 'resume')).toMatchObject({ complete: true });
  expect(await rowsOf(stage, run.id)).toEqual(['a', 'b', 'c']);
});

test('a tab that lands on another site is not read, until the user allows that site', async ({
  stage,
  extension,
}) => {
  const elsewhere = stage.serve('/stage/elsewhere', listOf('b'), PARTNER);
  const url = stage.serve(
    '/stage',
    `${listOf('a')}<button class="next" onclick="location = '${elsewhere}'">Next</button>`,
  );
  const run = await crawl(stage, listDefinition(NEXT), { url, waitMs: 2000 });
  expect(run.crawl!.pause).toMatchObject({ reason: 'elsewhere', leadsTo: elsewhere });
  expect(await rowsOf(stage, run.id)).toEqual(['a']);
  expect(await stage.stored('snapshot')).toHaveLength(1);
  expect(await steer(extension, run.id, 'resume', elsewhere)).toMatchObject({ complete: true });
  expect(await rowsOf(stage, run.id)).toEqual(['a', 'b']);
});

test('a host that the definition allows is still not asked unless it is granted', async ({ stage }) => {
  const next = stage.serve('/stage/stranger', listOf('b'), STRANGER);
  const url = stage.serve('/stage', `${listOf('a')}<a class="next" href="${next}">Next</a>`);
  const run = await crawl(stage, listDefinition({ ...NEXT, allowedHosts: [STRANGER] }), { url });
  expect(run.crawl!.pause).toMatchObject({ reason: 'elsewhere', leadsTo: next });
  expect(stage.site.requests).not.toContain('GET /stage/stranger');
});

test('detail pages may be fetched, scripted or PDFs, and rows may share one', async ({
  stage,
  extension,
}) => {
  const before = await tabsOf(extension);
  const pdf = await writePdf([[{ text: 'Ref 東京', x: 50, y: 50, font: 'japanese' }]]);
  stage.serve('/stage/plain', '<p>Ref one</p>');
  stage.serve(
    '/stage/scripted',
    `<script>onload = () => (document.body.innerHTML = '<p>Ref ' + 'two</p>')</script>`,
  );
  stage.serve('/stage/file', () => ({ body: pdf, headers: { 'content-type': 'application/pdf' } }));
  const links = ['plain', 'scripted', 'file', 'plain', 'logout'].map(
    (name) => `<a href="/stage/${name}">${name}</a>`,
  );
  const follow = { field: 'link', fields: [{ id: 'ref', selector: 'p', pattern: '/Ref (?<value>\\S+)/' }] };
  const fields = [{ id: 'text' }, { id: 'link', selector: 'a', attribute: 'href' }];
  const definition = listDefinition({ records: [{ name: 'item', selector: 'li', fields, follow }] });
  const run = await crawl(stage, definition, {
    url: stage.serve('/stage', listOf(...links)),
    concurrency: 1,
  });
  expect(valuesOf(await stage.storedRun(run.id)).map((row) => row[2])).toEqual([
    'one',
    'two',
    '東京',
    'one',
    '',
  ]);
  expect(run.traversal.failures).toMatchObject([{ message: expect.stringContaining('sign you out') }]);
  expect(stage.site.requests.filter((request) => /plain|logout/.test(request))).toEqual(
    // It is fetched, and shown in a tab to prove the fetch.
    ['GET /stage/plain', 'GET /stage/plain'],
  );
  expect(await tabsOf(extension)).toHaveLength(before.length);
});

test('pauses, stops and resumes, and a retried page takes its place among the rows', async ({
  stage,
  extension,
}) => {
  let [mended, release] = [false, () => {}];
  const held = new Promise<void>((resolve) => (release = resolve));
  const url = serve(stage, '/stage', async (visit) => {
    if (pageOf(visit) === 2 && !mended) return { status: 500 };
    if (pageOf(visit) === 3) await held;
    return { body: listOf(`${pageOf(visit)}a`, `${pageOf(visit)}b`) };
  });
  const paging = { type: 'parameter', name: 'page', last: 3 };
  const runId = await startCrawl(extension, listDefinition({ paging, limits: { maxRetries: 1 } }), { url });
  await expect.poll(() => stage.site.requests).toContain('GET /stage?page=3');
  const going = await exported(extension, runId, 'json');
  expect([JSON.parse(going.text).complete, going.fileName]).toEqual([
    false,
    expect.stringContaining('incomplete'),
  ]);

  expect(await steer(extension, runId, 'pause')).toMatchObject({
    complete: false,
    crawl: { state: 'paused' },
  });
  expect(await steer(extension, runId, 'stop')).toMatchObject({
    complete: false,
    crawl: { state: 'stopped' },
  });
  expect(await rowsOf(stage, runId)).toEqual(['1a', '1b']);
  release();
  const ended = await steer(extension, runId, 'resume');
  expect(ended).toMatchObject({ complete: false, crawl: { state: 'ended', canRetry: true } });

  mended = true;
  stage.site.requests.length = 0;
  expect(await steer(extension, runId, 'retry')).toMatchObject({ complete: true, tables: [{ rowCount: 6 }] });
  expect(new Set(stage.site.requests.filter((request) => request.includes('/stage')))).toEqual(
    new Set(['GET /stage?page=2']),
  );
  const run = await stage.storedRun(runId);
  expect(valuesOf(run).flat()).toEqual(['1a', '1b', '2a', '2b', '3a', '3b']);
  expect(run.traversal.report!.pages.map(({ batch }) => batch)).toEqual([0, 1, 2]);
});

test('a crawl config runs as a whole, from its own address', async ({ stage, page }) => {
  const url = serve(stage, '/stage/config', (visit) => ({
    body: `${listOf(`row ${pageOf(visit)}`)}${pageOf(visit) < 2 ? '<a href="?page=2">Next</a>' : ''}`,
  }));
  await page.goto(stage.serve('/stage', 'Another page'));
  const records = {
    selector: 'li',
    namespace: 'n',
    type: 'item',
    key: 'text',
    fields: { text: { selector: ':scope' } },
  };
  const stages = { list: { records, nextLink: 'a' } };
  const run = await stage.capture({
    crawlVersion: 1,
    url,
    allowedHosts: ['home.test'],
    start: 'list',
    stages,
  });
  expect(valuesOf(run).map((row) => row.at(-1))).toEqual(['row 1', 'row 2']);
  expect(run.complete).toBe(true);
});
