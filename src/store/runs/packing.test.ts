import { expect, test } from 'vitest';
import { batchOf } from '../../engine/formats/testing.ts';
import { splitBatch } from './chunks.ts';
import { packPart, unpackPart } from './packing.ts';

test('a part comes back whole, in a fraction of its size', () => {
  const fields = [
    { id: 'same', column: 'A' },
    { id: 'money', column: 'B', type: 'money', transforms: [{ op: 'trim' }] },
    { id: 'list', selector: ['u', 'td'], cardinality: 'list' },
    { id: 'count', selector: { xpath: 'count(td)' } },
  ];
  const rows = '<tr><td>a<td>€ 1.50'.repeat(20) + '<tr><td>x<s hidden>y</s>z<td>€  2';
  const batch = batchOf(
    { factpin: 1, records: [{ name: 'r', table: 'table', fields }] },
    `<table><tr><th>A<th>B${rows}`,
  );
  const [part] = splitBatch(batch, 0, new Map(), new Map()).parts.values();
  expect(unpackPart(packPart(part))).toEqual(part);
  expect(packPart(part).length).toBeLessThan(JSON.stringify(part).length / 3);
});
