import { describe, expect, it } from 'vitest';
import { compileDefinition } from '../formats/compile.ts';
import { outcomeOf, runOf } from '../formats/testing.ts';
import { unwatched } from '../limits.ts';
import { runOnFiles } from '../run/run-on-files.ts';
import type { Run } from '../run/run.ts';
import { decideVerdict } from '../run/verdict.ts';
import { htmlTree } from '../tree/testing.ts';
import { diffRuns } from './diff.ts';
import { readOutcome } from './outcomes.ts';
import { listOfRun, relationOf } from './same-list.ts';
import { changes, ITEMS, items, listAt } from './testing.ts';

const menu = (name: string, chosen: string, ...others: string[]) =>
  `<select name=${name}>${others.map((each) => `<option>${each}`).join('')}<option selected>${chosen}</select>`;
const relation = (a: Run, b: Run) => relationOf(listOfRun(a), listOfRun(b)).kind;

describe('the same list', () => {
  it.each([
    ['/o', '/o/?page=1&sort=date&utm_source=mail#top', 'same'],
    ['/o?a=1&b=2', '/o?b=2&a=1&q=', 'same'],
    ['/o;jsessionid=A1B2C3D4E5F6', '/o;jsessionid=F6E5D4C3B2A1', 'same'],
    ['/o?year=2025', '/o?year=2026', 'other'],
    ['/o', '/o?status=open', 'other'],
    ['/o#/2025', '/o#/2026', 'other'],
    ['/o?start=2024-01-01', '/o?start=2025-01-01', 'other'],
    ['/o?from=2026-12-02', '/o?from=2026-12-09', 'moved'],
  ])('%s and %s a week later: %s', (first, second, kind) =>
    expect(relation(listAt('A', { path: first }), listAt('A', { path: second, day: 8 }))).toBe(kind),
  );

  const tabs = (chosen: number, count: number) =>
    `<div role=tablist>${['Open', 'Paid'].map((label, at) => `<a role=tab aria-selected=${at === chosen}>${label} (${count})</a>`).join('')}</div>`;
  it.each([
    [menu('year', '2025', '2026'), menu('year', '2026', '2025'), 'other'],
    [menu('year', '2025', '2026'), menu('year', '2025', '2026', '2027'), 'same'],
    [menu('a', 'Card (1234)', 'Card (5678)'), menu('a', 'Card (5678)', 'Card (1234)'), 'other'],
    [menu('a', 'Savings $1,200.00', 'Card $5.00'), menu('a', 'Savings $80.00', 'Card $7.00'), 'same'],
    [menu('rows', '25', '10'), menu('sort', 'Price', 'Name'), 'same'],
    [menu('sort', 'Name', 'Price'), menu('sort', 'Price', 'Name'), 'same'],
    ['<input name=q value=lamp>', '<input name=q>', 'other'],
    ['<input type=checkbox name=paid checked>', '<input type=checkbox name=paid>', 'other'],
    ['<input name=from value=02/12/2026>', '<input name=from value=09/12/2026>', 'moved'],
    [tabs(0, 3), tabs(0, 4), 'same'],
    [tabs(0, 3), tabs(1, 3), 'other'],
  ])('under %s and then %s: %s', (first, second, kind) =>
    expect(relation(listAt('A', { above: first }), listAt('A', { above: second, day: 8 }))).toBe(kind),
  );

  it('lets a menu stand for the parameter that it sets', () => {
    const above = menu('year', '2026', '2025');
    expect(relation(listAt('A', { above }), listAt('A', { above, path: '/o?year=2026' }))).toBe('same');
  });

  it('keeps no typed text', () =>
    expect(JSON.stringify(listAt('A', { above: '<input name=q value=lamp>' }))).not.toContain('lamp'));
});

describe('a row that the later run lacks', () => {
  it('is not removed from another year, also in result files', () => {
    const file = (year: string, rows: string) =>
      readOutcome(JSON.parse(JSON.stringify(outcomeOf(ITEMS, menu('year', year) + items(rows)))));
    expect(changes(file('2025', 'A'), file('2025', 'B'))).toEqual(['added B >B >', 'removed A A> >']);
    expect(changes(file('2025', 'A'), file('2026', 'B'))).toEqual(['added B >B >', 'notSeen A A> >']);
    expect(diffRuns(file('2025', 'A'), file('2026', 'B')).notes![0]).toContain('"2025", then to "2026"');
  });

  const unproven = (rows: string, report?: object) => {
    const run = listAt(rows);
    const doubts = [{ code: 'end_unproven' as const, message: 'No end.', url: '' }];
    return { ...run, ...decideVerdict({ doubts }), traversal: { ...run.traversal, report } } as Run;
  };
  const kinds = (before: Run, after: Run) =>
    changes(before, after).map((each) => each.split(' ', 2).join(' '));

  it('is removed from an endless list only where the run read past its place', () => {
    const before = unproven('A B C D E', {});
    expect(kinds(before, unproven('B D', {}))).toEqual(['removed A', 'removed C', 'notSeen E']);
    expect(kinds(before, unproven('D B', {}))).toEqual(['notSeen A', 'notSeen C', 'notSeen E']);
    expect(kinds(before, unproven('B D'))).toEqual(['notSeen A', 'notSeen C', 'notSeen E']);
  });

  it('is not removed when the range of dates has left it behind', () => {
    const before = listAt('A B C D', { path: '/o?from=2026-12-02' });
    const after = listAt('B D', { path: '/o?from=2026-12-09', day: 8 });
    expect(kinds(before, after)).toEqual(['removed C', 'notSeen A']);
  });

  it('is matched within its input, and removed only from one that was read whole', async () => {
    const files = (pages: Record<string, string>) =>
      runOnFiles(
        compileDefinition(ITEMS),
        Object.entries(pages).map(([name, html]) => ({
          name,
          url: `file:///${name}`,
          open: async () => ({ tree: htmlTree(html), hash: name }),
        })),
        { guard: unwatched },
      );
    const before = await files({ a: items('A=1 B=2'), b: items('A=5 B=6'), c: items('A=9') });
    const after = await files({ b: items('A=5'), a: `${items('A=3')}<a rel=next href=/2>Next</a>` });
    const diff = diffRuns(before, after);
    const named = (kind: 'changed' | 'removed' | 'notSeen') =>
      diff[kind].map(({ input, key }) => `${input} ${key}`);
    expect([diff.added, named('changed'), named('removed'), named('notSeen')]).toEqual([
      [],
      ['a A'],
      ['b B'],
      ['a B', 'c A'],
    ]);
  });
});

describe('a value that was never read', () => {
  /** The prices are on a followed page. */
  function followed(record: object, isReached: boolean): Run {
    const [run, { batches }] = [listAt('A', { record }), listAt('A=7', { record })];
    const detail = {
      ...batches[0]!,
      records: [],
      facts: batches[0]!.facts.filter(({ field }) => field === 'price'),
    };
    return isReached ? { ...run, batches: [...run.batches, detail] } : { ...run, complete: false };
  }

  it.each([{ key: 'no' }, { key: undefined }])('is no change once it is read (%o)', (record) => {
    expect(changes(followed(record, false), followed(record, true))).toEqual([]);
    expect(changes(followed(record, true), followed(record, false))).toEqual([
      `notSeen ${record.key ? 'A' : '-'} 7>`,
    ]);
  });

  it('is no change where a required value is missing', () => {
    const fields = [
      { id: 'no', selector: 'b' },
      { id: 'price', selector: 'i', required: true },
    ];
    const read = (html: string) => runOf({ ...ITEMS, records: [{ ...ITEMS.records[0], fields }] }, html);
    const [whole, short] = [read(items('A=1 B=2')), read(`${items('A=1')}<li><b>B</b>`)];
    expect([changes(whole, short), changes(short, whole)]).toEqual([['notSeen B 2>'], []]);
  });
});
