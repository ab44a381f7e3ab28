import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { opened } from '../bundle/testing.ts';
import { diffRuns } from '../diff/diff.ts';
import { countChanges, totalOf } from '../diff/list.ts';
import { exportRows } from '../export/export.ts';
import { rowsOf, runOf } from '../formats/testing.ts';
import { FOLLOW, listDefinition, Rig, SITE } from '../job/testing.ts';
import { runWithoutTokens } from './tokens.ts';

const TOKEN = 'k3Jq9Zr7Lm2Xw8Vb';

/** Two pages of a list whose every address needs the token. */
async function crawl(token: string) {
  const link = (path: string, query: string) => `${path};jsessionid=${token}?${query}&sectok=${token}`;
  const page = (names: string[], rest = '') =>
    `<ul>${names.map((name) => `<li><b>${name}</b><a href="${link('/d', `id=${name}`)}">open</a>`).join('')}</ul>${rest}`;
  const pages = {
    [link('/list', 'page=1')]: page(['a', 'b'], `<a class="next" href="${link('/list', 'page=2')}">Next</a>`),
    [link('/list', 'page=2')]: page(['c']),
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [link('/d', `id=${name}`), `<p>Note ${name}`])),
  };
  const rig = new Rig(
    listDefinition({ paging: { type: 'next', selector: '.next' } }, { ...FOLLOW, key: 'link' }),
    pages,
  );
  return { rig, run: await rig.run({ url: SITE + link('/list', 'page=1') }) };
}

test('links are followed with their tokens, which are in no export', async () => {
  const { rig, run } = await crawl(TOKEN);
  expect(rowsOf(runWithoutTokens(run))).toEqual(
    ['a', 'b', 'c'].map((name) => [name, `/d?id=${name}`, `Note ${name}`]),
  );
  expect(JSON.stringify(rig.definition.outcome(run))).not.toContain(TOKEN);
  for (const format of ['csv', 'tsv', 'jsonl', 'md', 'xlsx'] as const) {
    const bytes = new Uint8Array(await (await exportRows(run, format)).arrayBuffer());
    const text = (format === 'xlsx' ? Object.values(unzipSync(bytes)) : [bytes])
      .map((each) => strFromU8(each))
      .join();
    expect([format, text.includes('Note c'), text.includes(TOKEN)]).toEqual([format, true, false]);
  }
});

test('a bundle has none of them, and verifies', async () => {
  const { rig, run } = await crawl(TOKEN);
  const trees = new Map([...rig.trees].map(([{ url }, tree]) => [url, tree]));
  const { text, verified, warnings } = await opened({
    run,
    definition: rig.definition,
    snapshotOf: ({ url }) => trees.get(url)!.snapshot,
  });
  expect(text).not.toContain(TOKEN);
  expect([verified.faults, verified.verdict!.result, warnings]).toEqual([[], run.verdict.result, []]);
});

test('a token that changes is no change', async () => {
  const [before, after] = [await crawl(TOKEN), await crawl(`${TOKEN}Longer`)];
  expect(totalOf(countChanges(diffRuns(before.run, after.run)))).toBe(0);
});

test('a parameter that alone tells rows apart stays', () => {
  const links = ['0x12ab34', '0x56cd78'].map((id) => `https://coins.example/view?token=${id}`);
  const run = runOf(
    listDefinition({}, { fields: [{ id: 'link', selector: 'a', attribute: 'href' }] }),
    links.map((href) => `<li><a href="${href}&sectok=${TOKEN}">x</a>`).join(''),
  );
  expect(rowsOf(runWithoutTokens(run)).flat()).toEqual(links);
});
