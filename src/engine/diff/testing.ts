import { compileDefinition } from '../formats/compile.ts';
import { ORIGIN } from '../formats/testing.ts';
import { runOnPage } from '../run/run-on-page.ts';
import type { Run } from '../run/run.ts';
import { htmlTree } from '../tree/testing.ts';
import { diffRuns } from './diff.ts';

export const FIELDS = [
  { id: 'no', selector: 'b' },
  { id: 'price', selector: 'i', type: 'money' },
];
export const items = (rows: string) =>
  rows
    .split(' ')
    .map((row) => row.split('='))
    .map(([no, price = '']) => `<li><b>${no}</b><i>${price}</i></li>`)
    .join('');

/** Each entry as `kind path before>after…`. */
export function changes(before: Run, after: Run) {
  const diff = diffRuns(before, after);
  return (['added', 'removed', 'changed', 'notSeen'] as const).flatMap((kind) =>
    diff[kind].map(({ parents, key, fields }) => {
      const path = [...parents, { key }].map((each) => each.key ?? '-').join('/');
      return [kind, path, ...fields.map((each) => [each.before?.value, each.after?.value].join('>'))].join(
        ' ',
      );
    }),
  );
}

export const ITEMS = {
  factpin: 1,
  locale: 'en-GB',
  records: [{ name: 'item', selector: 'li', key: 'no', fields: FIELDS }],
};

/** A run on a day of March 2027. `rows` are such as `A=4 B=5`, and `record` changes the definition's record. */
export function listAt(rows: string, { path = '/o', day = 1, above = '', record = {} } = {}): Run {
  const definition = compileDefinition({ ...ITEMS, records: [{ ...ITEMS.records[0], ...record }] });
  const tree = htmlTree(`${above}<ul>${items(rows)}</ul>`, `https://shop.example${path}`);
  return runOnPage(definition, tree, { ...ORIGIN, observedAt: new Date(Date.UTC(2027, 2, day)) });
}
