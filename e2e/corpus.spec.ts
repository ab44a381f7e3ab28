// Saved pages of real sites give the same rows in the extension and in the command. FACTPIN_CORPUS names a folder
// with a lists.json of [{ file, itemSelector, count }]. The pages' scripts and requests are blocked.
import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOfBatch } from '../src/engine/run/run.ts';
import { expect, test, valuesOf } from './stage.ts';

const corpus = process.env.FACTPIN_CORPUS;
const lists: { file: string; itemSelector: string; count: number }[] = corpus
  ? JSON.parse(readFileSync(join(corpus, 'lists.json'), 'utf8'))
  : [];

// Style sheets are blocked too, since the command applies none. Inline styles count in both.
const POLICY = "default-src 'none'; style-src-attr 'unsafe-inline'";

test('the corpus has pages', () => {
  test.skip(!corpus, 'FACTPIN_CORPUS is not set');
  expect(lists.length).toBeGreaterThanOrEqual(3);
});

for (const { file, itemSelector, count } of lists) {
  test(`${file} gives ${count} rows, the same as the command`, async ({ stage, page }, testInfo) => {
    const path = join(corpus!, file);
    const body = readFileSync(path);
    // Many sites name their encoding only in this header.
    const type = isUtf8(body) ? 'text/html; charset=utf-8' : 'text/html';
    const headers = { 'content-type': type, 'content-security-policy': POLICY };
    const url = stage.serve('/stage', () => ({ headers, body }));
    const fields = [
      { id: 'text' },
      { id: 'links', selector: 'a[href]', attribute: 'href', cardinality: 'list' },
    ];
    const definition = { factpin: 1, records: [{ name: 'item', selector: itemSelector, fields }] };
    await page.goto(url);
    const live = valuesOf(await stage.capture(definition));

    const definitionPath = testInfo.outputPath('definition.json');
    writeFileSync(definitionPath, JSON.stringify(definition));
    const call = ['dist/node/cli.js', 'extract', definitionPath, path, '--url', url];
    const { stdout } = spawnSync(process.execPath, call, { encoding: 'utf8', maxBuffer: Infinity });
    expect(live).toHaveLength(count);
    expect(live).toEqual(valuesOf(runOfBatch(JSON.parse(stdout))));
  });
}
