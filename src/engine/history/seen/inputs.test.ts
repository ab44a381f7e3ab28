// Changes and all rows over real runs of many inputs.
import { expect, test } from 'vitest';
import { diffRuns } from '../../diff/diff.ts';
import { listOfRun, relationOf } from '../../diff/same-list.ts';
import { rowsOf } from '../../formats/testing.ts';
import { menu, ServedRig } from '../../job/inputs/testing.ts';
import { list, listDefinition, SITE } from '../../job/testing.ts';
import type { Run } from '../../run/run.ts';
import { allRows } from './seen-rows.ts';

/** The rows of each input as letters. A number is the status of a page that fails. */
type Lists = Record<string, string | number>;

const pageOf = (rows: string | number, above = '') => (typeof rows === 'number' ? rows : above + list(rows));

function byMenu(years: Lists): Promise<Run> {
  const forEach = [{ type: 'option', column: 'Year', selector: '#year', submit: 'form button' }];
  const offered = Object.keys(years).reverse();
  return new ServedRig(listDefinition({ id: 'test', forEach }, { key: 'name' }), (url) => {
    const year = url.searchParams.get('year') ?? offered[0]!;
    return pageOf(years[year]!, `<form>${menu('year', offered, year)}<button>Show</button></form>`);
  }).run();
}

function byAddress(pages: Lists): Promise<Run> {
  const values = Object.keys(pages)
    .reverse()
    .map((name) => new URL(`/list/${name}`, SITE).href);
  const definition = listDefinition(
    { id: 'test', forEach: [{ type: 'address', column: 'Year', values }] },
    { key: 'name' },
  );
  return new ServedRig(definition, (url) => pageOf(pages[url.pathname.slice(-4)] ?? ''), false).run();
}

test.each([byMenu, byAddress])('%o: a new year, a change in an old one, and one that fails', async (read) => {
  const before = await read({ 2024: 'ab', 2025: 'ab' });
  const after = await read({ 2024: 404, 2025: 'ac', 2026: 'a' });
  expect(relationOf(listOfRun(before), listOfRun(after)).kind).toBe('same');
  const diff = diffRuns(before, after);
  const named = (kind: 'added' | 'removed' | 'changed' | 'notSeen') =>
    diff[kind].map(({ input, key }) => `${input!.slice(-4)} ${key}`);
  expect([named('added'), named('removed'), named('changed'), named('notSeen')]).toEqual([
    ['2026 a', '2025 c'],
    ['2025 b'],
    [],
    ['2024 a', '2024 b'],
  ]);
  const rows = rowsOf(allRows([before, after])).map(([year, name]) => `${year!.slice(-4)} ${name}`);
  expect(rows.sort()).toEqual(['2024 a', '2024 b', '2025 a', '2025 b', '2025 c', '2026 a']);
});
