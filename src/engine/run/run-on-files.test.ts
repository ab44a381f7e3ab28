import { expect, test } from 'vitest';
import { makeBundle } from '../bundle/make.ts';
import { verifyBundle } from '../bundle/verify.ts';
import { compileDefinition } from '../formats/compile.ts';
import { rowsOf } from '../formats/testing.ts';
import { reextract } from '../history/reextract.ts';
import { unwatched } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import { htmlTree } from '../tree/testing.ts';
import { readRun } from './read.ts';
import { runOnFiles } from './run-on-files.ts';

const definition = compileDefinition({
  factpin: 1,
  records: [
    {
      name: 'line',
      selector: 'li',
      key: 'no',
      fields: [
        { id: 'no', selector: 'b' },
        { id: 'amount', selector: 'i', type: 'integer' },
      ],
    },
  ],
});
const PAGES = {
  'a.html': '<ul><li><b>1</b><i>5</i><li><b>2</b><i>6</i></ul>',
  'broken.html': undefined,
  'b.html': '<ul><li><b>1</b><i>7</i></ul>',
  'a (1).html': '<ul><li><b>1</b><i>5</i><li><b>2</b><i>6</i></ul>',
  'c.html': '<ul><li><b>1</b><i>many</i></ul>',
};
const run = (names: string[], options = {}) =>
  runOnFiles(
    definition,
    names.map((name) => ({
      name,
      url: `file:///${name}`,
      open: async () =>
        PAGES[name]
          ? { tree: htmlTree(PAGES[name], `file:///${name}`), hash: name }
          : Promise.reject(new Refusal('bad_file', 'It is damaged.')),
    })),
    { guard: unwatched, ...options },
  );

test('each row names its file, and the same key in two files is no conflict', async () => {
  const read = await run(['a.html', 'b.html']);
  expect(rowsOf(read)).toEqual([
    ['a.html', '1', '5'],
    ['a.html', '2', '6'],
    ['b.html', '1', '7'],
  ]);
  expect(read.verdict.result).toBe('complete');
});

test('a bad file is named and stops no other, and the same file twice is read once', async () => {
  const read = await run(Object.keys(PAGES));
  expect(read.traversal.inputs!.map(({ result, rows, sameAs }) => sameAs ?? `${result} ${rows}`)).toEqual([
    'complete 2',
    'incomplete undefined',
    'complete 1',
    'a.html',
    'incomplete 1',
  ]);
  expect(read.verdict.issues.map(({ code, url }) => `${code} ${url}`)).toEqual([
    'bad_file file:///broken.html',
    'value_problems file:///c.html',
  ]);
  expect(rowsOf(read)).toHaveLength(4);
  expect(readRun(JSON.parse(JSON.stringify(read))).verdict).toEqual(read.verdict);
});

test('stopping keeps the files that were read, and names the others', async () => {
  const stop = new AbortController();
  const read = await run(['a.html', 'b.html'], {
    signal: stop.signal,
    onProgress: (done) => done && stop.abort(),
  });
  expect([rowsOf(read).length, read.verdict.issues]).toMatchObject([
    2,
    [{ code: 'stopped', url: 'file:///b.html' }],
  ]);
});

test('a run of many files is read again and verified as any other', async () => {
  const read = await run(Object.keys(PAGES));
  const again = await reextract(definition, {
    ...read,
    treeOf: async (name) => htmlTree(PAGES[name], `file:///${name}`),
  });
  expect([rowsOf(again), again.verdict]).toEqual([rowsOf(read), read.verdict]);
  const { blob } = await makeBundle({
    run: read,
    definition,
    snapshotOf: ({ sourceVersion }) => htmlTree(PAGES[sourceVersion], `file:///${sourceVersion}`).snapshot,
  });
  expect(await verifyBundle(new Uint8Array(await blob.arrayBuffer()))).toMatchObject({
    sound: true,
    faults: [],
  });
});
