import { expect, it } from 'vitest';
import { listAt } from '../engine/diff/testing.ts';
import { addToProfile } from '../engine/history/profile.ts';
import { decideVerdict } from '../engine/run/verdict.ts';
import type { RunHeader } from './run-header.ts';
import { driftOf, previousRun } from './run-history.ts';

let day = 0;
function header(options: Parameters<typeof listAt>[1] = {}, more: object = {}, rows = 'A=1 B=2'): RunHeader {
  const { batches, ...run } = listAt(rows, options);
  const startedAt = new Date(Date.UTC(2027, 2, ++day)).toISOString();
  const definition = { ...run.definition, parser_id: 'Orders (unsaved)' };
  const about = { id: `run ${day}`, url: batches[0]!.url, startedAt, updatedAt: startedAt, definition };
  return { ...run, ...about, profile: addToProfile(undefined, batches[0]!), ...more } as RunHeader;
}

const note = (code: string) => [{ code, message: '', url: '' }] as never;
const STOPPED = { ...decideVerdict({ issues: note('unfinished') }), crawl: { state: 'stopped' } };
const UNVERIFIED = decideVerdict({ doubts: note('end_unproven') });
const year = (chosen: number) => ({
  above: `<form method=post><select name=y><option>${chosen}</select></form>`,
});
const baselineOf = (...runs: RunHeader[]) => runs.indexOf(previousRun(runs, runs.at(-1)!)!);

it('passes over a stopped run, another year, and another page of the same name', () => {
  const others = () => [
    header(year(2026), STOPPED),
    header(year(2025)),
    header({ ...year(2026), path: '/o?status=open' }),
    header({ path: '/another/orders' }),
  ];
  expect(baselineOf(header(year(2026)), ...others(), header(year(2026)))).toBe(0);
  expect(baselineOf(...others(), header(year(2026)))).toBe(-1);
});

it('takes an Unverified run only for a list that is not Complete', () => {
  expect(baselineOf(header(), header({}, UNVERIFIED), header())).toBe(0);
  expect(baselineOf(header(), header({}, UNVERIFIED), header({}, STOPPED), header({}, UNVERIFIED))).toBe(1);
  expect(baselineOf(header({}, UNVERIFIED), header())).toBe(0);
});

it('takes a run of the same inputs, although the menu has gained one', () => {
  const years = (...all: string[]) => {
    const inputs = all.map((Year) => ({ params: { Year }, url: '' }));
    return header({ path: `/o?y=${all[0]}` }, { traversal: { inputs } });
  };
  expect(baselineOf(years('2026', '2025'), years('2025'), years('2024'), years('2027', '2026', '2025'))).toBe(
    0,
  );
  expect(baselineOf(years('2024'), header(), years('2025'))).toBe(-1);
});

it('does not take a shorter year for drift', () => {
  const { startedAt, profile, traversal } = header(year(2025), {}, 'A=1 B=2 C=3 D=4 E=5 F=6');
  const baseline = { startedAt, profile, filters: traversal.filters };
  expect(driftOf(header(year(2026), { baseline }))).toEqual([]);
  expect(driftOf(header(year(2025), { baseline }))).toMatchObject([{ kind: 'fewer_rows' }]);
});
