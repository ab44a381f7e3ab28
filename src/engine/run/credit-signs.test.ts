import { expect, test } from 'vitest';
import { rowsOf } from '../formats/testing.ts';
import { Rig } from '../job/testing.ts';

const page = (amounts: string[], next = '') =>
  `<ul>${amounts.map((each) => `<li>${each}`).join('')}</ul>${next}`;

function runOf(last: string[], field = {}) {
  const definition = {
    factpin: 1,
    records: [{ name: 'line', selector: 'li', fields: [{ id: 'Amount', type: 'money', ...field }] }],
    paging: { type: 'next', selector: 'a' },
  };
  const first = page(['$5.00', '$2.00 CR'], '<a href="/2">Next</a>');
  return new Rig(definition, { '/1': first, '/2': page(last) }).run();
}

test('a page with credits alone does not silently get the other sign', async () => {
  expect((await runOf(['$3.00 CR'])).verdict.issues.map(({ code }) => code)).toEqual(['mixed_signs']);
  const settled = await runOf(['$3.00 CR'], { negative: 'credit' });
  expect(rowsOf(settled).map(([amount]) => amount)).toEqual(['5.00', '-2.00', '-3.00']);
  expect(settled.verdict.issues).toEqual([]);
});

test('pages that read their credits alike raise no alarm', async () => {
  expect((await runOf(['$3.00 CR', '$1.00'])).verdict.issues).toEqual([]);
});
