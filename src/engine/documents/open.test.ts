import fc from 'fast-check';
import { gzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../refusal.ts';
import { findTables } from '../infer/tables/find.ts';
import { rowsOf, runOf } from '../formats/testing.ts';
import { checkLimit } from '../limits.ts';
import { readDocument, type DocumentInput } from './open.ts';
import { readHtml } from './html/read.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { buildTree } from '../tree/tree.ts';
import { unpack } from './unpack.ts';

type More = Partial<DocumentInput>;
const latin1 = (text: string) => Buffer.from(text, 'latin1');
const read = (content: string | Uint8Array, more?: More) =>
  readDocument({ bytes: Buffer.from(content), url: 'https://site.example/', ...more });
const textOf = async (content: string | Uint8Array, more?: More) =>
  visibleText(buildTree(await read(content, more)).root);

test.each<[string, More, string]>([
  ['<table><tr><td>1', {}, 'html'],
  ['Warning: x<br><html>', {}, 'html'],
  ['<?xml version="1.0"?><html><p>a', {}, 'html'],
  ['<!-- <p> --><feed/>', {}, 'xml'],
  ['<table/>', { mimeType: 'application/atom+xml' }, 'xml'],
  ['<?xml version="1.0"?><rss/>', { mimeType: 'text/html' }, 'xml'],
  ['<p>%PDF-1.7', {}, 'html'],
  ['<table>', { mimeType: 'application/vnd.ms-excel' }, 'html'],
  ['item,price\ntea,3', {}, 'csv'],
  ['item,note\ntea,<b>new</b>', { mimeType: 'text/csv' }, 'csv'],
  ['{"nodes": [{"id": 1}]}', {}, 'json'],
  ['<!DOCTYPE a SYSTEM "a.dtd" [<!ELEMENT a ANY><!-- it\'s empty -->]><a/>', {}, 'xml'],
  ['<feed/>', { kind: 'html' }, 'html'],
  ['<html/>', { kind: 'xml' }, 'xml'],
])('%s with %j is %s', async (source, more, kind) => expect((await read(source, more)).kind).toBe(kind));

test.each<[string, Uint8Array, More]>([
  ['nothing', Buffer.from('<p>é'), {}],
  ['a byte-order mark', Buffer.from('\ufeff<?xml version="1.0" encoding="UTF-16"?><x>é</x>', 'utf16le'), {}],
  ['the header', latin1('<meta charset=utf-8><p>é'), { mimeType: 'text/html; Charset="ISO-8859-1"' }],
  ['the user', latin1('<p>é'), { mimeType: 'text/html; charset=utf-8', encoding: 'latin1' }],
  ['the XML declaration', latin1('\n<?xml version="1.0" encoding="ISO-8859-15"?><x>é</x>'), {}],
  ['a declaration of UTF-16 in UTF-8', Buffer.from('<?xml version="1.0" encoding="utf-16"?><x>é</x>'), {}],
  ['a late meta', latin1(`<!-- <meta charset=gbk> ${' '.repeat(2000)}--><meta charset=latin1><p>é`), {}],
  ['the file inside a gzip', gzipSync(latin1('<meta charset=latin1><p>é')), {}],
])('the encoding is told by %s', async (_, bytes, more) => expect(await textOf(bytes, more)).toBe('é'));

test.each<[string | Uint8Array, More, RegExp]>([
  ['\ufeff \n', {}, /empty/],
  [latin1('<p>é'), {}, /not valid UTF-8/],
  ['<p>', { encoding: 'latin-99' }, /"latin-99" is not a known encoding/],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), {}, /damaged or cut off/],
  [Buffer.from('GIF89a'), {}, /PNG or JPEG/],
  [Buffer.from('7f454c460000', 'hex'), {}, /binary/],
  ['From: <Saved>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\r\n<html>', {}, /cut off/],
  ['// a, b\n[1, 2]', { mimeType: 'application/json' }, /not valid JSON/],
  ['Too many requests, try later.', {}, /plain text/],
  ['{"rows": [', {}, /not valid JSON.*line 1/],
  ['<html>Sign in', { mimeType: 'text/csv' }, /should be a data file.*sign in/],
  ['<!DOCTYPE a SYSTEM "a.dtd"><a/>', { kind: 'xml' }, /rules config.*DTD/],
  ['<html>Sign in', { mimeType: 'application/pdf' }, /should be a PDF.*sign in/],
  ['<html>Sign in', { kind: 'pdf' }, /for PDF, but this document is HTML/],
  [gzipSync(Buffer.from('<p>one two three four five')).subarray(0, 24), {}, /cut off/],
])('refusal %#', (content, more, message) => expect(read(content, more)).rejects.toThrow(message));

test('a stray byte in a declared encoding is a problem only for the value that holds it', async () => {
  const page = latin1('<meta charset=utf-8><p>\xa9 Shop<ul><li>Tea<li>Caf\xe9</ul>');
  const records = [{ name: 'item', selector: 'li', fields: [{ id: 'name' }] }];
  const tree = buildTree(await read(page));
  expect(rowsOf(runOf({ factpin: 1, records }, tree))).toEqual([['Tea'], ['!error']]);
});

test('unpacking stops at the limit', () => {
  expect(() =>
    unpack(gzipSync(new Uint8Array(2000)), 'gzip', (size) => checkLimit('documentBytes', 99_999_000 + size)),
  ).toThrow(/100 MB/);
});

describe('a stored snapshot', () => {
  const snapshot = readHtml(
    '<table><tr><th>A<th>B<tr><td>1<td><input value=2></table>',
    'https://shop.example/',
  );
  const changed = (change: object) => read(JSON.stringify({ ...snapshot, ...change }));

  test('comes back as it was, plain or gzipped', async () => {
    expect(await changed({})).toEqual(snapshot);
    expect(await read(gzipSync(Buffer.from(JSON.stringify(snapshot))))).toEqual(snapshot);
  });

  test.each([
    [{ snapshotVersion: 2 }, /Update Factpin/],
    [{ values: [[snapshot.nodes.indexOf('A'), '2']] }, /values\[0\]/],
    [
      {
        nodes: [
          ['html', 0, 2],
          ['p', 0, 2, 'id'],
        ],
      },
      /nodes\[1\]/,
    ],
    [{ values: [[99, 'x']] }, /values\[0\]/],
    [{ frames: [{ position: 0 }] }, /frames\[0\]\.url/],
  ])('with %j is refused', (change, message) => expect(changed(change)).rejects.toThrow(message));

  test('with any node changed is read or refused, and never crashes', async () => {
    const element = fc.tuple(
      fc.constantFrom('table', 'tr', 'td'),
      fc.integer(),
      fc.integer({ min: -1, max: 20 }),
    );
    const node = fc.oneof(fc.jsonValue({ maxDepth: 2 }), element);
    await fc.assert(
      fc.asyncProperty(fc.nat(snapshot.nodes.length - 1), node, async (at, value) => {
        await changed({ nodes: snapshot.nodes.with(at, value as never) })
          .then((each) => findTables(buildTree(each)))
          .catch((error) => expect(error).toBeInstanceOf(Refusal));
      }),
    );
  });
});
