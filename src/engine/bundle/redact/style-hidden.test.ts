import { expect, test } from 'vitest';
import { list, listDefinition, nextTo, Rig } from '../../job/testing.ts';
import { htmlTree } from '../../tree/testing.ts';
import { Flag, type SnapshotElement } from '../../tree/snapshot.ts';
import { readDocument } from '../../documents/open.ts';
import { buildTree } from '../../tree/tree.ts';
import { bundleOf, opened } from '../testing.ts';

test('text that a style sheet hid on the first page is blanked on a fetched one too', async () => {
  const notes = (word: string) =>
    `<p class="note staff"><i>secret ${word}</i></p><p class="note">public ${word}</p>`;
  const pages = { '/1': list('a', nextTo('2') + notes('one')), '/2': list('b', notes('two')) };
  const rig = new Rig(listDefinition({ paging: { type: 'next', selector: '.next' } }), pages);
  const run = await rig.run();
  const [first, second] = run.batches.map(({ url }, at) => ({
    ...htmlTree(Object.values(pages)[at]!).snapshot,
    url,
  }));
  const staff = first!.nodes.findIndex((node) => node.includes('note staff'));
  for (const position of [staff, staff + 1]) (first!.nodes[position] as SnapshotElement)[1] |= Flag.hidden;

  const { text, verified } = await opened({
    run,
    definition: rig.definition,
    snapshotOf: ({ url }) => (url === first!.url ? first! : second!),
  });
  expect([text.includes('secret'), text.includes('public two'), verified.faults]).toEqual([false, true, []]);
});

test('where no page was drawn, text is kept only if no class or id could hide it', async () => {
  const page = `<link rel="stylesheet" href="site.css"><h1>Orders</h1><p class="staff">secret <i>secret</i></p>
    <p class="count">Showing 1–2 of 2</p><table class="list"><thead class="top"><tr><th>Item<th class="n">Sum</thead>
    <tr class="row"><td>Tea<td class="n">3<tr class="row"><td>Mug<td class="n">6</table><p id="debug">secret</p>`;
  const tree = buildTree(await readDocument({ bytes: Buffer.from(page), url: 'https://shop.example/' }));
  const records = [{ name: 'row', table: 'table', fields: [{ id: 'item', column: 'Item' }] }];
  const { text, verified, warnings } = await bundleOf({ factpin: 1, records }, tree);
  expect([text.includes('secret'), text.includes('Orders'), verified.faults, warnings]).toEqual([
    false,
    true,
    [],
    [],
  ]);
});
