import { expect, test } from 'vitest';
import { contentOf, workbookOf } from '../../engine/export/export.ts';
import { gather, gatherInto } from '../../engine/job/gather.ts';
import { replayOf } from '../../engine/job/replay.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import { tablesOf } from '../../engine/run/rows.ts';
import { inMemory } from '../../engine/run/run.ts';
import { compile } from './compile.ts';
import { nodeHost } from './job-host.ts';
import { Spool } from './spool.ts';

const SITE = 'https://shop.example';
const definition = compile({
  factpin: 1,
  paging: { type: 'next', selector: '.next' },
  records: [
    {
      name: 'order',
      selector: 'li',
      fields: [{ id: 'link', selector: 'a', attribute: 'href', type: 'url' }],
      follow: {
        field: 'link',
        fields: [{ id: 'total', selector: 'b', type: 'money', required: true }],
        records: [{ name: 'line', selector: 'p', fields: [{ id: 'goods' }] }],
      },
    },
  ],
});
const list = (...numbers: number[]) => numbers.map((n) => `<li><a href="/o/${n}">Order</a></li>`).join('');
const pages = {
  [`${SITE}/1`]: `${list(1, 2)}<a class="next" href="/2">Next</a>`,
  [`${SITE}/2`]: list(3),
  [`${SITE}/o/1`]: '<b>€1.50</b><p>Rope<p>Cleat',
  [`${SITE}/o/2`]: '<p>Block',
  [`${SITE}/o/3`]: '<b>€3.50</b><p>Fender',
};
const node = { ...nodeHost(), now: () => 0 };
const host = { ...node, ...replayOf(pages, node.openDocument), now: () => 0 };
const options = { input: { url: `${SITE}/1` }, delayMs: 0 };

test.each([0, 5])(
  'with %i values in memory, a crawl gives the same run, rows and verdict',
  async (values) => {
    const spool = new Spool(values);
    const [spooled, whole] = [
      await gatherInto(definition, host, options, spool),
      await gather(definition, host, options),
    ];
    const forRows = (batch: Batch) => ({ ...batch, groupCompleteness: {} });
    expect(inMemory({ ...spooled, batches: spooled.batches.map(forRows) })).toEqual({
      ...whole,
      batches: whole.batches.map(forRows),
    });
    expect(spooled.verdict.result).toBe('incomplete');
    expect(
      [...((await contentOf(workbookOf(spooled), 'csv')) as Iterable<string>)].join('').split('\r\n'),
    ).toEqual([
      '\ufefflink,total,total_currency,goods',
      `${SITE}/o/1,1.50,EUR,Rope`,
      `${SITE}/o/1,1.50,EUR,Cleat`,
      `${SITE}/o/2,,,Block`,
      `${SITE}/o/3,3.50,EUR,Fender`,
      '',
    ]);
    expect(tablesOf(whole)[0]!.rows).toHaveLength(4);

    // As when the list has changed and is read again.
    spool.clear();
    await spool.add(whole.batches[1]!);
    expect(Array.from(spool.inOrder([0]), forRows)).toEqual([forRows(whole.batches[1]!)]);
  },
);
