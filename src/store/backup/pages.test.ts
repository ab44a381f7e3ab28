import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readContents } from './contents.ts';
import { backupPageOf, readPages, writePages } from './pages.ts';

async function entriesOf(file) {
  const all = [];
  for await (const entries of readPages(file)) all.push(...entries);
  return all;
}

const fileOf = (...pages) => writePages(pages.map(backupPageOf));

test('stored values come back as they were', async () => {
  const key = fc.constantFrom('$', 'of', '__proto__', 'a');
  const values = [
    fc.string({ unit: 'binary' }),
    fc.integer(),
    fc.constantFrom(undefined, null, Infinity, NaN, true, 'map'),
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.anything({ key, values, withMap: true, withSet: true, maxDepth: 3 })),
      async (stored) => {
        const entries = stored.map((value, at) => [['other', at], value]);
        expect(await entriesOf(await fileOf(entries, []))).toEqual(entries);
      },
    ),
    { numRuns: 30 },
  );
});

test('a blob keeps its bytes and its type, and what cannot be kept is not passed over', async () => {
  const [[, { pdf, empty }]] = await entriesOf(
    await fileOf([[['x'], { pdf: new Blob(['%PDF'], { type: 'application/pdf' }), empty: new Blob() }]]),
  );
  expect([await pdf.text(), pdf.type, empty.size]).toEqual(['%PDF', 'application/pdf', 0]);
  expect(() => backupPageOf([['x', new Date()]])).toThrow('cannot be backed up');
});

test('a file that is cut, changed or extended anywhere is refused', async () => {
  const bytes = new Uint8Array(await (await fileOf([[['x'], new Blob(['abc'])]], [['y', 1]])).arrayBuffer());
  for (let at = 0; at < bytes.length; at += 3) {
    await expect(entriesOf(new Blob([bytes.slice(0, at)]))).rejects.toThrow('cut off');
    await expect(entriesOf(new Blob([bytes.with(at, bytes[at] ^ 1)]))).rejects.toMatchObject({
      code: 'bad_backup',
    });
  }
  await expect(entriesOf(new Blob([bytes, '\n']))).rejects.toThrow('added at its end');
  await expect(entriesOf(new Blob(['Factpin backup 2\n']))).rejects.toThrow('Update Factpin');
});

test('a whole file with entries of the wrong shape is refused, and a pairing in it is ignored', async () => {
  for (const entry of [
    [['run', 'a'], { runVersion: 3 }],
    ['definition:x', {}],
    ['schedules', {}],
    [['snapshot', 'h'], null],
  ])
    await expect(readContents(await fileOf([entry]))).rejects.toThrow('is not valid');
  const { local } = await readContents(
    await fileOf([
      ['apps', [{ secret: 's' }]],
      ['later', 1],
    ]),
  );
  expect([...local]).toEqual([['later', 1]]);
});
