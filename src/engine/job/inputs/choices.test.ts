import { expect, test } from 'vitest';
import { pageOf } from '../../signs/testing.ts';
import { choicesOf, shownLabel, type PageLevel } from './choices.ts';

const options = (...texts: string[]) => texts.map((text) => `<option>${text}</option>`).join('');
const MENU: PageLevel = { type: 'option', column: 'X', selector: '#x' };
const LINKS: PageLevel = { type: 'link', column: 'X', selector: '#x a' };

test.each([
  [
    MENU,
    '<div id="x" aria-controls="l">B</div><div><div id="l" role="listbox" style="height: 0px"><i role="option">2</i></div><p aria-selected="false">A</p><p aria-selected="true">B</p></div>',
    ['A', 'B'],
    'B',
  ],
  [
    MENU,
    `<select id="x"><option value="">-- Year --</option><option disabled>2027</option>${options('2026', '2025')}</select>`,
    ['2026', '2025'],
    '-- Year --',
  ],
  [
    MENU,
    `<select id="x"><option value="">All</option><option value="7" selected>Select Saver</option></select>`,
    ['All', 'Select Saver'],
    'Select Saver',
  ],
  [MENU, `<select id="x">${options('Pickup', 'Delivery')}</select>`, ['Pickup', 'Delivery'], 'Pickup'],
  [
    MENU,
    `<select id="x">${options('Savings – $1,200.50', 'Card (4471) – $12.00')}</select>`,
    ['Savings', 'Card (4471)'],
    'Savings',
  ],
  [
    MENU,
    `<select id="x"><option value="1">Savings</option><option value="2" selected>Savings</option></select>`,
    ['Savings', 'Savings (2)'],
    'Savings (2)',
  ],
  [
    MENU,
    `<select id="x"><optgroup label="2026">${options('May')}</optgroup><optgroup label="2025"><option selected>May</option></optgroup></select>`,
    ['2026: May', '2025: May'],
    '2025: May',
  ],
  [
    MENU,
    '<ul id="x" role="listbox"><li role="option">A</li><li role="option" aria-selected="true">B</li></ul>',
    ['A', 'B'],
    'B',
  ],
  [
    LINKS,
    '<ul id="x"><li class="active"><a href="/a">Open (12)</a></li><li><a href="/b">Paid <span class="badge">3</span></a></li></ul>',
    ['Open', 'Paid'],
    'Open',
  ],
  [
    LINKS,
    '<ul id="x"><li><a href="/a">Open</a></li><li class="current">Paid</li><li><a href="/c">Void</a></li></ul>',
    ['Open', 'Paid', 'Void'],
    'Paid',
  ],
  [
    LINKS,
    '<p id="x">Year: <a href="/a">2026</a> | 2025 | <a href="/c">2024</a></p>',
    ['2026', '2025', '2024'],
    '2025',
  ],
  [
    LINKS,
    '<p id="x"><b>Show:</b> <a href="/a">Open</a> <strong>Paid</strong> <a href="/c">Void</a></p>',
    ['Open', 'Paid', 'Void'],
    'Paid',
  ],
  [
    { ...LINKS, selector: '#x input' },
    '<p id="x"><label><input type="radio" name="y"> 2026</label><input type="radio" name="y" id="b" checked><label for="b">2025</label></p>',
    ['2026', '2025'],
    '2025',
  ],
])('%j in %s', (level, html, labels, shown) => {
  const { tree } = pageOf(html);
  expect([choicesOf(tree, level), shownLabel(tree, level)]).toEqual([labels, shown]);
});
