// Small files that would grow without end. Each must be refused by the limit that it is past, or be read.
import { deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { Watchdog } from '../../engine/limits.ts';
import { readDocument } from '../../engine/documents/open.ts';
import { openingDeadline, withinDeadline } from '../io/deadline.ts';
import { extractCommand } from './commands/extract.ts';
import { suggestCommand } from './commands/suggest.ts';
import { tablesCommand } from './commands/tables.ts';
import { commandLine } from './testing.ts';

const { file, run } = commandLine();
const FIELD = { factpin: 1, fields: [{ id: 'a', selector: 'p' }] };
const extract = (definition: unknown, page: unknown) =>
  run(extractCommand, file('definition.json', definition), file('page', page));
const refusal = (limit: RegExp) => ({ status: 2, said: expect.stringMatching(limit) });

test.each([
  ['deep HTML', () => '<div>'.repeat(100_000), /1,024 levels/],
  ['deep XML', () => '<item>'.repeat(100_000), /1,024 levels/],
  ['comments', () => `<p>${'<!>'.repeat(2_000_001)}`, /2,000,000 nodes/],
  ['entities', () => '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>', /DTD/],
  ['packed spaces', () => Buffer.concat(Array(11).fill(gzipSync(Buffer.alloc(10_000_000, ' ')))), /100 MB/],
])('%s', async (_, page, limit) => expect(await extract(FIELD, page())).toMatchObject(refusal(limit)));

test.each([
  ['size', { ...FIELD, name: 'a'.repeat(1_000_000) }, /1 MB/],
  [
    'fields',
    { factpin: 1, fields: Array.from({ length: 1001 }, (_, id) => ({ id: `f${id}` })) },
    /1,000 fields/,
  ],
  ['nesting', `{"factpin":1,"fields":${'['.repeat(100_000)}`, /16 levels/],
])('the %s of a definition', async (_, definition, limit) =>
  expect(await extract(definition, '<p>a')).toMatchObject(refusal(limit)),
);

const wideTable = (rows: number) => `<table><tr><td colspan=1000>a${'<tr><td>b'.repeat(rows - 1)}</table>`;

test('the slots of several tables count together', async () => {
  const definition = { parser: { type: 'HTML' }, tables: [{ name: 'grid', selector: 'table' }] };
  expect(await extract(definition, wideTable(2600).repeat(2))).toMatchObject(refusal(/5,000,000 slots/));
});

test('suggest names the limit that a table is past', async () => {
  const page = file(
    'page.html',
    `<table><tr>${'<td colspan=1000 rowspan=0>a'.repeat(10)}${'<tr>'.repeat(600)}</table>`,
  );
  expect(await run(suggestCommand, page)).toMatchObject(refusal(/5,000,000 slots/));
});

test('more values than memory holds', async () => {
  const fields = Array.from({ length: 1000 }, (_, id) => ({ id: `f${id}` }));
  const definition = { factpin: 1, records: [{ name: 'row', selector: 'p', fields }] };
  expect(await extract(definition, '<p>a'.repeat(3001))).toMatchObject(refusal(/3,000,000 values/));
});

test('transforms that multiply a text', async () => {
  const transforms = [1, 2].map(() => ({ op: 'template', template: '{value}'.repeat(40_000) }));
  const definition = { factpin: 1, fields: [{ id: 'a', transforms }] };
  expect(await extract(definition, '<p>a')).toMatchObject(refusal(/list of transforms/));
});

test('parsing is ended at the deadline too', async () => {
  const bytes = Buffer.from('<div>'.repeat(1000) + '</x>'.repeat(1_000_000));
  const watched: Watchdog = (work) => withinDeadline(work, 1);
  await expect(readDocument({ bytes, url: 'about:blank' }, watched)).rejects.toThrow(/30 s/);
});

test('suggest stands a page that nests almost to the limit', async () => {
  const { said } = await run(
    suggestCommand,
    file('page.html', '<table><tr><td>a<td>b<tr><td>c<td>'.repeat(250)),
  );
  expect(said).toMatch(/rows|No list/);
});

/** A PDF of one page, whose content is the first stream. Each stream can draw the next as the form X. */
function pdf(...streams: [dictionary: string, content: string | Buffer][]) {
  const resources = (next: number) => `/Resources<</XObject<</X ${next} 0 R>>>>`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R${resources(5)}>>`,
    ...streams.map(
      ([dictionary, content], index) =>
        `<<${dictionary}${resources(5 + index)}/Length ${content.length}>>stream\n${content.toString('latin1')}\nendstream`,
    ),
  ].map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`);
  return Buffer.from(`%PDF-1.4\n${objects.join('')}trailer<</Root 1 0 R>>\n%%EOF\n`, 'latin1');
}

test('forms that draw each other in a PDF', async () => {
  const form = (content: string): [string, string] => ['/Subtype/Form/BBox[0 0 9 9]', content];
  const calls = form('/X Do '.repeat(100));
  const bytes = pdf(calls, calls, calls, calls, form('1 w 2 w '.repeat(5000)));
  expect(await run(tablesCommand, file('a.pdf', bytes))).toMatchObject(refusal(/page 1: .*drawing steps/));
});

test('a PDF stream that is packed twice', async () => {
  const packed = deflateSync(deflateSync(Buffer.alloc(101_000_000, ' '), { level: 1 }));
  const bytes = pdf(['/Filter[/FlateDecode/FlateDecode]', packed]);
  expect(await run(tablesCommand, file('a.pdf', bytes))).toMatchObject(refusal(/100 MB/));
});

test('a PDF is ended at the deadline, however short each piece of its work is', async () => {
  const bytes = pdf(['', '1 w 2 w '.repeat(400_000)]);
  const deadline = openingDeadline(20);
  let pieces = 0;
  // The first piece checks the file as a whole, and the deadline is to fall among those of the page.
  const watched: Watchdog = (work) => (pieces++ ? deadline(work) : work());
  await expect(readDocument({ bytes, url: 'about:blank' }, watched)).rejects.toThrow(/page 1: .*3 minutes/);
});
