import fc from 'fast-check';
import { expect, test } from 'vitest';
import { htmlTree } from '../tree/testing.ts';
import { isElement, textContent } from '../tree/tree.ts';
import { isTable, layOut } from './grid.ts';
import { table, tr } from './testing.ts';

const gridOf = (html: string) => layOut(htmlTree(html).nodes.filter(isElement).find(isTable)!);
const slotsOf = (html: string) =>
  gridOf(html).slots.map((row) => row.map((cell) => (cell ? textContent(cell.node) : '.')).join(' '));
const aria = (...rows: string[]) => `<div role="grid">${rows.join('')}</div>`;
const ariaRow = (attributes: string, ...cells: [string, string?][]) =>
  `<div role="row" ${attributes}>${cells.map(([text, more]) => `<p><i role="gridcell" ${more ?? ''}>${text}</i></p>`).join('')}</div>`;

test.each([
  ['spans fill their slots', table('{rowspan=2}a|{colspan=2}b', 'c|d'), ['a b b', 'a c d']],
  ['short and empty rows keep their place', table('a|b', '<tr></tr>', 'c'), ['a b', '. .', 'c .']],
  [
    'rowspan=0 runs to the end of its group',
    table('{rowspan=0}a|b', 'c', '<tbody>', 'd|e'),
    ['a b', 'a c', 'd e'],
  ],
  [
    'a span past the group adds no rows',
    table('<thead>', '{rowspan=9}a|b', '<tbody>', 'c|d'),
    ['a b', 'c d'],
  ],
  ['sloppy spans', table('{colspan=" 2px"}a|{colspan=0}b|{colspan=-3 rowspan=x}c'), ['a a b c']],
  [
    'the earlier of overlapping cells keeps the slot',
    table('a|{rowspan=2}b', '{colspan=3 rowspan=2}c', '<tr></tr>'),
    ['a b .', 'c b c', 'c c c'],
  ],
  ['a nested table adds no rows', table(`a|<table>${tr('x', 'y')}</table>`), ['a xy']],
  ['a footer written first stays first', table('<tfoot>', 'f', '<tbody>', 'b'), ['f', 'b']],
  ['a cell hidden in some rows takes no room', table('#a|#b', '{hidden}id|c|d'), ['a b', 'c d']],
  ['a column hidden in every row keeps its place', table('#{hidden}a|#b', '{hidden}c|d'), ['a b', 'c d']],
  [
    'ARIA indexes and spans',
    aria(ariaRow('', ['a', 'aria-colspan=2'], ['b']), ariaRow('', ['c', 'aria-colindex=3'])),
    ['a a b', '. . c'],
  ],
  [
    'pinned columns join their row',
    aria(
      ariaRow('aria-rowindex=1', ['a', 'aria-colindex=1']),
      ariaRow('aria-rowindex=1', ['b', 'aria-colindex=2']),
    ),
    ['a b'],
  ],
  [
    'an index repeated by mistake joins nothing',
    aria(ariaRow('aria-rowindex=1', ['a']), ariaRow('aria-rowindex=1', ['b'])),
    ['a', 'b'],
  ],
  ['a grid drawn with two tables', aria(table('#a|#b'), table('c|d')), ['a b', 'c d']],
])('%s', (_, html, expected) => expect(slotsOf(html)).toEqual(expected));

test('a span bomb is refused', () => {
  const wide = Array(100).fill('{colspan=1000 rowspan=0}x').join('|');
  expect(() => gridOf(table(wide, '<tr></tr>'.repeat(1000)))).toThrow(/5,000,000 slots/);
  expect(() => gridOf(aria(ariaRow('', ['a', 'aria-colindex=999999999999'])))).toThrow(/slots/);
});

test('any spans give a rectangle in which every cell holds its own corner and nothing outside its span', () => {
  const cell = fc
    .tuple(fc.nat(4), fc.nat(4))
    .map(([rows, columns]) => `{rowspan=${rows} colspan=${columns}}x`);
  const row = fc.array(cell, { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 5 }), (rows) => {
      const { slots } = gridOf(table(...rows.map((cells) => cells.join('|'))));
      expect(new Set(slots.map(({ length }) => length)).size).toBe(1);
      const placed = slots.flatMap((line, y) => line.flatMap((each, x) => (each ? { ...each, y, x } : [])));
      expect(placed.filter(({ row, column, x, y }) => row === y && column === x)).toHaveLength(
        rows.flat().length,
      );
      expect(placed.every((at) => at.y < at.row + at.rowSpan && at.x < at.column + at.columnSpan)).toBe(true);
    }),
  );
});
