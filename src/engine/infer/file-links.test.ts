import { expect, test } from 'vitest';
import { fileLinks } from './file-links.ts';
import { readHtml } from '../documents/html/read.ts';
import { buildTree } from '../tree/tree.ts';

const linksOf = (body: string) => fileLinks(buildTree(readHtml(body, 'https://bank.test/account/')));

test.each([
  ['<a href="May.PDF#page=2">May</a><a href="May.PDF">again</a>', '/account/May.PDF', 'May'],
  ['<a href="/export?format=xlsx&year=2">All</a>', '/export?format=xlsx&year=2', 'All'],
  ['<a href="/d/7" download="7.docx">Letter</a>', '/d/7', 'Letter'],
  ['<a href="/d/7" aria-label="Download PDF"><img></a>', '/d/7', 'Download PDF'],
  ['<base href="/files/"><embed src="7" type="application/pdf">', '/files/7', ''],
])('%s leads to a file', (body, path, label) => {
  expect(linksOf(body)).toEqual([{ url: `https://bank.test${path}`, label }]);
});

test.each([
  '<a href="/pdf-tools">Tools</a>',
  '<a href="/news/7">Why the PDF will outlive every one of us, explained</a>',
  '<a href="javascript:save()">PDF</a><a href="#">Excel</a>',
  '<a href="old.pdf" hidden>Old</a>',
  '<object data="logo.svg" type="image/svg+xml"></object>',
])('%s does not', (body) => {
  expect(linksOf(body)).toEqual([]);
});
