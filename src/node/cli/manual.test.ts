import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from './commands.ts';

const read = (path: string) => readFileSync(path, 'utf8');
const prose = (path: string) => read(path).replace(/^```[^]*?^```$/gm, '');
const anchorsOf = (path: string) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('the manual lists each command with its options', () => {
  const rows = [...read('docs/command-line.md').matchAll(/^\| `([a-z]+)[ `].*\|(.*)\|$/gm)];
  const listed = rows.map(([, name, options]) => [name, (options!.match(/--[\w-]+/g) ?? []).toSorted()]);
  const real = COMMANDS.map((each) => [each.name(), each.options.map(({ long }) => long!).toSorted()]);
  expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(real));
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
