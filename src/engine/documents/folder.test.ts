import { expect, test } from 'vitest';
import { documentsAmong, sheetLoaderOf } from './folder.ts';

const among = (...names: string[]) => documentsAmong(names.map((name) => ({ name })));

test('a saved page has its own sheets and the shared ones, and its parts are no documents', () => {
  const files = among(
    'a.html',
    'a_files/site.css',
    'a_files/logo.png',
    'a_files/bill.pdf',
    'b.htm',
    'b-Dateien/site.css',
    'c_files/scan.png',
    'shared.css',
  );
  expect(files.map(({ name, sheets }) => [name, sheets?.map((sheet) => sheet.name)])).toEqual([
    ['a_files/bill.pdf', undefined],
    ['a.html', ['a_files/site.css', 'shared.css']],
    ['b.htm', ['b-Dateien/site.css', 'shared.css']],
    ['c_files/scan.png', undefined],
  ]);
});

test.each(['./Q&A März_files/a b.css?v=2', 'Q%26A%20M%C3%A4rz_files/a%20b.css'])(
  '%s is found',
  async (href) => {
    const sheets = [{ name: 'saved/Q&A März_files/a b.css' }];
    const loader = sheetLoaderOf('saved/Q&A März.html', sheets, async () => Uint8Array.of(1));
    expect(await loader.load(new URL(href, loader.base).href)).toEqual(Uint8Array.of(1));
  },
);
