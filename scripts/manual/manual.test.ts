import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { withTables } from './tables.ts';

const read = (path: string) => readFileSync(path, 'utf8');
const prose = (path: string) => read(path).replace(/^```[^]*?^```$/gm, '');
const anchorsOf = (path: string) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(readdirSync('docs/reference'))('%s has the tables that `npm run docs` writes', async (name) => {
  const path = `docs/reference/${name}`;
  expect(read(path)).toBe(await withTables(path));
});

test('every link of the manual leads to a file and a heading', () => {
  const docs = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.md'),
  );
  const broken = ['README.md', 'CHANGELOG.md', ...docs.map((name) => join('docs', name))].flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
