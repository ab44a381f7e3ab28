import { expect, test } from 'vitest';
import { tablesOf } from '../../run/rows.ts';
import { answer, BUTTON, list, listDefinition, NEXT, nextTo, Rig } from '../testing.ts';

const namesOf = (run) =>
  tablesOf(run)[0]
    .rows.map(({ cells }) => cells[0].facts[0].value)
    .join('');

/** Each step shows its effect only once it has been waited for. */
const late = (rig) => ({
  async openTab(options) {
    const tab = await rig.site.openTab(options);
    let pending;
    return {
      ...tab,
      waitMs: 15_000,
      async step(step) {
        if (step.type === 'click' || step.type === 'scroll') {
          pending = step;
          return {
            ...(await tab.step({ type: 'read' })),
            outcome: step.type === 'scroll' ? 'end' : undefined,
          };
        }
        const due = step.type === 'wait' ? pending : undefined;
        pending = undefined;
        if (step.type === 'wait') rig.time += 1000;
        return tab.step(due ?? step);
      },
    };
  },
});

test.each([
  [NEXT, [list('ab', BUTTON), list('cd', BUTTON), list('e')]],
  [
    { paging: { type: 'more', selector: '.next' } },
    [list('ab', BUTTON), list('abcd', BUTTON), list('abcde')],
  ],
  [{ paging: { type: 'scroll' } }, [list('ab'), list('bcd'), list('de')]],
])(
  'rows that come late are waited for, also on the way back to a saved place: %j',
  async (paging, frames) => {
    const rig = new Rig(listDefinition(paging), { '/1': frames }, late);
    const halt = new AbortController();
    const first = rig.crawl({ onProgress: ({ rows }) => rows === 4 && halt.abort() });
    expect(await first.run(halt.signal)).toMatchObject({ reason: 'asked' });
    const run = await rig.run();
    expect([namesOf(run), run.complete]).toEqual(['abcde', true]);
  },
);

test('a Next that leads to no rows is no end of the list, and can be retried', async () => {
  const pages = { '/1': list('ab', nextTo('/2')), '/2': list('c') };
  const rig = new Rig(listDefinition(NEXT), pages, () => ({ openTab: undefined }));
  rig.mishaps['/2'] = [1, 2].map(() => answer(200, {}, '<p>We will be back shortly.</p>'));
  const crawl = rig.crawl();
  await crawl.run();
  expect(rig.result(crawl).traversal.failures).toMatchObject([{ code: 'empty_page' }]);
  await crawl.retryFailures();
  await crawl.run();
  expect([namesOf(rig.result(crawl)), rig.result(crawl).complete]).toEqual(['abc', true]);
});
