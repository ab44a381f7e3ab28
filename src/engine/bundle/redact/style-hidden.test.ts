import { expect, test } from 'vitest';
import { list, listDefinition, nextTo, Rig } from '../../job/testing.ts';
import { htmlTree } from '../../tree/testing.ts';
import { Flag, type SnapshotElement } from '../../tree/snapshot.ts';
import { opened } from '../testing.ts';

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
