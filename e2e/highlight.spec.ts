import type { Frame, Page } from '@playwright/test';
import { tablesOf } from '../src/engine/run/rows.ts';
import { expect, listOf, PARTNER, test, type Stage } from './stage.ts';

const fields = [
  { id: 'name', selector: 'b' },
  { id: 'price', selector: 'i', pattern: '/(?<value>\\d[\\d.]+)/' },
];
const definition = { factpin: 1, records: [{ name: 'item', selector: 'li', fields }] };
const item = (name: string, price: string) => `<b>${name}</b> <i>😀 only ${price} €</i>`;

async function captured(stage: Stage) {
  const run = await stage.capture(definition);
  return (row: number) => {
    const [context, evidences] = tablesOf(run)[0]!.rows[row]!.cells.map((cell) => cell.facts[0]!.evidences);
    return stage.extension.call('showEvidence', {
      runId: run.runId,
      batch: 0,
      evidences: evidences!,
      context: context!,
    });
  };
}

/** The lit words, if they are inside the window. */
const lit = (frame: Page | Frame) =>
  frame.evaluate(() =>
    [...CSS.highlights.values()]
      .flatMap((highlight) => [...highlight] as Range[])
      .filter(
        (range) => range.getBoundingClientRect().top >= 0 && range.getBoundingClientRect().top < innerHeight,
      )
      .join(''),
  );

test('a quote is lit and scrolled to, in shadow roots and frames too, and leaves no trace', async ({
  stage,
  page,
}) => {
  const other = stage.serve('/stage/other', listOf(item('D', '4.40')), PARTNER);
  await stage.open(`<div style="height: 3000px"></div>${listOf(item('A', '1.<u>10</u>'))}
    <div><template shadowrootmode="closed">${listOf(item('B', '2.20'))}</template></div>
    <iframe srcdoc="${listOf(item('C', '3.30'))}"></iframe><iframe src="${other}"></iframe>`);
  const before = await page.content();
  const show = await captured(stage);
  const [, inner, remote] = page.frames();
  for (const [row, expected] of [
    ['1.10', '', ''],
    ['2.20', '', ''],
    ['', '3.30', ''],
    ['', '', '4.40'],
  ].entries()) {
    expect(await show(row)).toEqual({ ok: true, value: { tabId: stage.tabId } });
    expect(await Promise.all([page, inner!, remote!].map(lit))).toEqual(expected);
  }
  await show(0);
  await stage.extension.call('clearEvidence', {});
  expect(await page.evaluate(() => CSS.highlights.size + document.adoptedStyleSheets.length)).toBe(0);
  expect(await page.content()).toBe(before);
});

test('another row with the same words is never lit', async ({ stage, page }) => {
  await stage.open(listOf(item('A', '5.00'), item('B', '5.00'), item('C', '5.00')));
  const show = await captured(stage);
  await page.evaluate(() => document.querySelectorAll('li')[1]!.remove());
  expect(await show(0)).toMatchObject({ ok: true });
  expect(await show(1)).toMatchObject({ ok: false, problem: { code: 'page_changed' } });
  expect(await lit(page)).toBe('');
  await page.goto(stage.serve('/stage/elsewhere', listOf(item('A', '5.00'))));
  expect(await show(0)).toMatchObject({ ok: false, problem: { code: 'page_gone' } });
});
