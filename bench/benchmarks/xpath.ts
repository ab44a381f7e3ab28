import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { HTML_PAGE, XML_FEED } from '../../e2e/selectors/documents.ts';
import { HTML_XPATH, XML_XPATH } from '../../e2e/selectors/expressions.ts';
import { readHtml } from '../../src/engine/documents/html/read.ts';
import type { Snapshot } from '../../src/engine/tree/snapshot.ts';
import { readXml } from '../../src/engine/documents/xml.ts';
import type { Benchmark } from '../benchmark.ts';
import { bundle, openPages } from '../browser.ts';
import type * as InPage from '../in-page/xpath.ts';
import { race, type Contender } from '../race.ts';

declare const inPage: typeof InPage;

const EXPRESSIONS = [
  '//a',
  '//a/@href',
  '//li//a[starts-with(@href, "/")]',
  '//*[@id]',
  '//div[contains(concat(" ", normalize-space(@class), " "), " row ")]',
  '//span[contains(., "Shipped")]',
  '//dt[. = "Total"]/following-sibling::dd[1]',
  '//li[last()]',
  '//div/*[2]',
  '(//p)[10]/ancestor::*',
  '//img/ancestor::li[1]',
  '//h1 | //h2 | //h3',
  '//p/text()',
  'count(//li[.//img and not(@hidden)])',
  '/html/body//table//tr[td]/td[2]',
];

const PATIENCE_MS = 3000;

const NAMES = { factpin: 'Factpin', wickedGood: 'wicked-good-xpath', xpathPackage: 'xpath' } as const;

function load(tab: Page, snapshot: Snapshot, expressions: string[], source?: string): Promise<void> {
  const input = { json: JSON.stringify(snapshot), expressions, source };
  return tab.evaluate((given) => inPage.load(given.json, given.expressions, given.source), input);
}

/** Each expression once. The libraries need minutes for some, and are stopped. */
async function check(
  tab: Page,
  engine: InPage.Engine,
  total: number,
): Promise<{ ms: number; verdict: string }> {
  await tab.evaluate((name) => inPage.startChecking(name), engine);
  const session = await tab.context().newCDPSession(tab);
  let [ms, differing, stopped] = [0, 0, 0];
  for (let index = 0; index < total; index++) {
    const call = { expression: `inPage.check(${index})`, returnByValue: true, timeout: PATIENCE_MS };
    const answer = await session.send('Runtime.evaluate', call).catch(() => undefined);
    const outcome = answer?.result.value as ReturnType<typeof InPage.check> | undefined;
    ms += outcome?.ms ?? PATIENCE_MS;
    if (!outcome) stopped++;
    else if (!outcome.agrees) differing++;
  }
  await session.detach();
  return {
    ms,
    verdict: `${differing} of ${total} differ${stopped ? `, ${stopped} stopped after ${PATIENCE_MS / 1000} s` : ''}`,
  };
}

/** On the expressions of the differential test, which are chosen to be awkward. */
async function printAgreement(tab: Page): Promise<void> {
  for (const [source, read, all] of [
    [HTML_PAGE, readHtml, HTML_XPATH],
    [XML_FEED, readXml, XML_XPATH],
  ] as const) {
    const snapshot = read(source, 'about:blank');
    // A snapshot has no comments, which `node()` would count against the engines that run on it.
    const expressions = all.filter((each) => !each.includes('node()'));
    await load(tab, snapshot, expressions, source);
    const counts: string[] = [];
    for (const [engine, name] of Object.entries(NAMES))
      counts.push(`${name} ${(await check(tab, engine as InPage.Engine, expressions.length)).verdict}`);
    console.log(`  Against Chromium on awkward ${snapshot.kind.toUpperCase()}: ${counts.join(', ')}`);
  }
}

export default {
  title: `${EXPRESSIONS.length} XPath expressions over a page, parsing them included`,
  sides: ['engine', 'Chromium'],
  async *run({ pages, rounds }) {
    const scripts = [
      await readFile('bench/node_modules/wicked-good-xpath/dist/wgxpath.install.js', 'utf8'),
      await bundle('xpath'),
    ];
    for await (const { page, tab } of openPages(pages)) {
      for (const script of scripts) await tab.evaluate(script);
      await load(tab, readHtml(page.html, tab.url()), EXPRESSIONS);
      const time =
        (engine: InPage.Engine): Contender =>
        () =>
          tab.evaluate((name) => inPage.time(name), engine);
      const times = await race({ factpin: time('factpin'), chromium: time('chromium') }, rounds);
      const { verdict } = await check(tab, 'factpin', EXPRESSIONS.length);
      yield {
        subject: page.name,
        measured: times.factpin,
        against: times.chromium,
        target: 3,
        note: verdict,
      };
      for (const engine of ['wickedGood', 'xpathPackage'] as const) {
        const { ms, verdict: note } = await check(tab, engine, EXPRESSIONS.length);
        yield { subject: `  ${NAMES[engine]}, one round`, measured: ms, against: times.chromium, note };
      }
      if (page === pages.at(-1)) await printAgreement(tab);
    }
  },
} satisfies Benchmark;
