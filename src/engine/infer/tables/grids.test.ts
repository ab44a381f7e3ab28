import { expect, it } from 'vitest';
import { runOf } from '../../formats/testing.ts';
import { htmlTree } from '../../tree/testing.ts';
import { suggest } from '../suggest.ts';
import { findTables } from './find.ts';
import { read } from '../testing.ts';

const NAMES = ['Alder', 'Birch', 'Cedar', 'Damson'];
const rowsWith = (cells: (at: number) => string) =>
  NAMES.map((name, at) => `<tr><td>${name}</td>${cells(at)}</tr>`).join('');

function suggestedRows(html: string) {
  const tree = htmlTree(html);
  return read(suggest(tree)[0]!.definition, tree).rows;
}

it('names the columns by a header that stands in a table of its own', () => {
  const header = '<div><table><thead><tr><th>Name<th>Yard<th>Crates<th></thead></table></div>';
  const body = `<div><div><table>${rowsWith((at) => `<td>Yard ${'ABCD'[at]}<td>${at * 7}`)}</table></div></div>`;
  expect(suggestedRows(`<div>${header}${body}</div>`)[1]).toEqual({
    Name: 'Birch',
    Yard: 'Yard B',
    Crates: '7',
  });
  expect(findTables(htmlTree(header + body)).map(({ tableId, cells }) => [tableId, cells.length])).toEqual([
    ['table-1', 5],
  ]);
});

it.each([
  ['a checkbox', (on: boolean) => `<input type=checkbox ${on ? 'checked' : ''}>`],
  ['a switch', (on: boolean) => `<span role=switch aria-checked=${on} aria-label=Paid></span>`],
  ['an image', (on: boolean) => `<img src="/${on}.svg" alt="${on ? 'True' : 'False'}">`],
  ['an icon', (on: boolean) => `<i role=img aria-label="${on ? 'Yes' : 'No'}"></i>`],
  ['a drawing', (on: boolean) => `<svg><title>${on ? 'yes' : 'no'}</title><path d="M0 0"/></svg>`],
])('reads yes and no from %s, and leaves out selection boxes and menus', (_, sign) => {
  const cells = (at: number) =>
    `<td>${sign(at % 2 === 0)}<td><input type=checkbox><td><button aria-label="More actions"></button>`;
  const rows = suggestedRows(
    `<table><tr><th>Name<th>Paid<th><input type=checkbox><th>Actions${rowsWith(cells)}</table>`,
  );
  expect(rows).toEqual(NAMES.map((Name, at) => ({ Name, Paid: String(at % 2 === 0) })));
});

it('keeps the label of an icon that says more than yes or no', () => {
  const states = ['Paid', 'Overdue', 'Paid', 'Disputed'];
  const cells = (at: number) => `<td><i role=img aria-label="${states[at]}"></i>`;
  expect(
    suggestedRows(`<table><tr><th>Name<th>State${rowsWith(cells)}</table>`).map(({ State }) => State),
  ).toEqual(states);
});

it('keeps all the columns of a wide table', () => {
  const names = Array.from(
    { length: 30 },
    (_, at) => `Col ${String.fromCharCode(97 + (at % 26))}${at > 25 ? 'x' : ''}`,
  );
  const cells = (row: number) => names.map((name) => `<td>${NAMES[row]} of ${name}`).join('');
  const html = `<table><tr><th>Name${names.map((name) => `<th>${name}`).join('')}${rowsWith(cells)}</table>`;
  expect(Object.keys(suggestedRows(html)[0]!)).toHaveLength(31);
});

const fields = ['Name', 'Yard'].map((column) => ({ id: column, column }));
const definition = { factpin: 1, records: [{ name: 'row', table: '#grid', fields }] };
const line = (...texts: string[]) => `<div>${texts.map((text) => `<div>${text}</div>`).join('')}</div>`;

it('reads a saved grid of plain elements, unless a row lacks a cell', () => {
  const page = (row: string) =>
    htmlTree(`<div id=grid>${line('Name', 'Size', 'Yard')}<div>${row}</div></div>`);
  expect(read(definition, page(line('Alder', '', 'North'))).rows).toEqual([{ Name: 'Alder', Yard: 'North' }]);
  expect(read(definition, page(line('Alder', 'North'))).complete).toBe(false);
});

it('says that a grid has not drawn all the columns that it states', () => {
  const codes = (count: number) =>
    runOf(
      definition,
      `<table id=grid aria-colcount=${count}><tr><th>Name<th>Yard${rowsWith(() => '<td>North')}</table>`,
    ).verdict.issues.map(({ code }) => code);
  expect([codes(2), codes(9)]).toEqual([[], ['unread_columns']]);
});
