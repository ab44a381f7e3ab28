import { expect, test } from 'vitest';
import { compileDefinition } from '../../formats/compile.ts';
import { firstShown } from '../../select/css.ts';
import { htmlTree } from '../../tree/testing.ts';
import { recordedStep } from './recorded-step.ts';
import { replayPlans, viewsOf } from './recorded-views.ts';

const view = (path = '/orders', rows = 'other') => ({ url: `https://shop.test${path}`, rows });
const click = (words: string, more: object = {}) => ({
  action: { type: 'click', selector: words, $comment: words },
  ...more,
});
const tab = (words: string) => click(words, { group: 'tabs', showsList: true });
const choose = (menu: string, value: string, more: object = {}) => ({
  action: { type: 'select', selector: menu, value },
  group: menu,
  ...more,
});
const show = click('Show', { group: 'form', showsList: true });

const inWords = (views: any[]) =>
  views.map(
    ({ label, actions }) =>
      `${label}: ${actions.map(({ selector, value }: any) => value ?? selector).join(' ')}`,
  );
const plan = (trail: any[], options: object = {}) => inWords(viewsOf(trail, { isShort: true, ...options }));

test('each tab is reached directly, and turning pages is left to the paging', () => {
  const trail = [
    view(),
    tab('Paid'),
    view(),
    click('Next', { paging: 'next' }),
    view('/orders?page=2'),
    tab('Open'),
    view(),
  ];
  expect(plan(trail)).toEqual(['As it opens: ', 'Paid: Paid', 'Open: Open']);
  expect(plan(trail, { isShort: false }).at(-1)).toBe('Paid, Open: Paid Open');
});

test('a menu keeps its choice while another changes, and options passed over are dropped', () => {
  const trail = [
    view(),
    choose('account', 'Kiosk'),
    show,
    view(),
    choose('year', '2025'),
    view('/orders', 'same'),
  ];
  trail.push(choose('year', '2024'), show, view(), choose('year', '2023'), show, view());
  expect(plan(trail).slice(1)).toEqual([
    'Kiosk: Kiosk Show',
    'Kiosk, 2024: Kiosk Show 2024 Show',
    'Kiosk, 2023: Kiosk Show 2023 Show',
  ]);
});

test('steps that add up are all kept', () => {
  const back = click('Earlier', { group: 'bar' });
  expect(plan([view(), back, view(), back, view()]).at(-1)).toBe('Earlier, Earlier: Earlier Earlier');
  expect(plan([view(), click('Red'), view(), click('Blue'), view()]).at(-1)).toBe('Red, Blue: Red Blue');
});

test('a filter that finds nothing today is a view, and a page about one row is none', () => {
  const trail = [view(), tab('Late'), view('/orders', 'none'), tab('Paid'), view()];
  trail.push(click('Order 7'), view('/orders/7', 'none'), view('/orders', 'same'), tab('Open'), view());
  trail.push(click('Order 9'), view('/orders/9', 'none'), click('All orders'), view('/orders', 'same'));
  expect(plan(trail)).toEqual(['As it opens: ', 'Late: Late', 'Paid: Paid', 'Open: Open']);
});

test('an address that was typed is opened', () => {
  const views = viewsOf([view(), view('/archive?year=2020')] as any, { isShort: true });
  expect(views[1]).toEqual({
    label: '/archive?year=2020',
    url: 'https://shop.test/archive?year=2020',
    actions: [],
  });
});

test('a step that is left out is in no plan, and menus that are posted are first put back', () => {
  const pay = click('Pay', { wrote: true });
  const trail: any[] = [view(), pay, view(), choose('year', '2024', { initial: '2026' }), show, view()];
  const plans = replayPlans(trail, (step) => step === pay).map(inWords);
  expect(plans).toEqual([
    ['As it opens: 2026 Show', '2024: 2026 Show 2024 Show'],
    ['As it opens: ', '2024: 2024 Show'],
  ]);
});

test('a step is named by its control, and known for a pager’s', () => {
  const tree =
    htmlTree(`<nav class="years"><a href="?y=2025">2025</a> <a id="x4711" href="?y=2024">2024</a></nav>
    <label><input type="checkbox" value="on"> Paid only</label><ol><li>One<li>Two<li>Three</ol>
    <div class="pagination"><b aria-current="page">1</b> <a href="?page=2">2</a> <a href="?page=3">3</a> <a href="?page=2">Next</a></div>`);
  const definition = compileDefinition({
    factpin: 1,
    records: [{ name: 'r', selector: 'li', fields: [{ id: 'text' }] }],
  });
  const stepOn = (selector: string) => recordedStep(definition, tree, firstShown(tree, selector)!.index);
  expect(stepOn('#x4711')).toMatchObject({
    action: { selector: expect.stringContaining('2024') },
    paging: undefined,
  });
  expect(stepOn('#x4711').group).toBe(stepOn('.years a').group);
  expect(stepOn('input')).toMatchObject({ action: { $comment: 'Paid only' }, group: undefined });
  expect(['[href$="3"]', '.pagination a:last-child'].map((each) => stepOn(each).paging)).toEqual([
    'next',
    'next',
  ]);
});
