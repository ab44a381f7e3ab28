import { expect, test } from 'vitest';
import { rowsOf } from '../formats/testing.ts';
import { answer, list, listDefinition, Rig } from './testing.ts';

const FOUND = listDefinition({ paging: { type: 'next' } });
const TO_SECOND = '<b>1</b> <a href="/1?page=2">2</a>';
const BACK = '<a href="/1">1</a> <b>2</b>';

async function outcomeOf(rig: Rig) {
  const run = await rig.run();
  return [rowsOf(run).flat().join(''), run.verdict.result, ...run.verdict.issues.map(({ code }) => code)];
}

test('numbers without a Next lead to the last page', async () => {
  const rig = new Rig(FOUND, { '/1': list('ab', TO_SECOND), '/1?page=2': list('c', BACK) });
  expect(await outcomeOf(rig)).toEqual(['abc', 'complete']);
});

test('a count that differs on every reading leaves all rows read, and the run incomplete', async () => {
  const rig = new Rig(FOUND, {
    '/1': list('ab', `<p>1–2 of 4</p>${TO_SECOND}`),
    '/1?page=2': list('d', `<p>3–3 of 3</p>${BACK}`),
  });
  expect(await outcomeOf(rig)).toEqual(['abd', 'incomplete', 'list_changed']);
});

test.each([
  [1, ['abcd', 'complete']],
  [2, ['abc', 'incomplete', 'cut_off']],
])('a page that comes cut off %i times', async (cuts, outcome) => {
  let asked = 0;
  const second = () => (asked++ < cuts ? '<!doctype html><ul><li><b>c</b><li' : list('cd', BACK));
  const rig = new Rig(FOUND, {}, () => ({
    openTab: undefined,
    fetch: async (url) =>
      answer(200, { contentType: 'text/html' }, url.endsWith('=2') ? second() : list('ab', TO_SECOND)),
  }));
  expect(await outcomeOf(rig)).toEqual(outcome);
});

test.each([
  ['Only the first 4 results are shown.', ['abcd', 'incomplete', 'capped_list']],
  ['4 results. The list was truncated.', ['abcd', 'incomplete', 'capped_list']],
  ['Showing the first 4 of 4 results', ['abcd', 'complete']],
])('a count of the rows that are shown does not hide "%s"', async (notice, outcome) => {
  const rig = new Rig(listDefinition(), { '/1': list('abcd', `<p>${notice}</p>`) });
  expect(await outcomeOf(rig)).toEqual(outcome);
});
