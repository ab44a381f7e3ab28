import { expect, test } from 'vitest';
import { compileDefinition } from '../../formats/compile.ts';
import { ORIGIN } from '../../formats/testing.ts';
import { undrawnDefinition } from '../../infer/undrawn.ts';
import { runOnPage } from '../../run/run-on-page.ts';
import { buildTree } from '../../tree/tree.ts';
import { likelyFirsts } from './likely.ts';
import { responseOf } from './records.ts';
import { findUndrawn } from './undrawn.ts';
import { dataViews } from './views.ts';

const SITE = 'https://shop.example';

function bestOf(...bodies: string[]) {
  const [{ list, isCutShort }] = findUndrawn(
    bodies.map((body, at) => responseOf(`${SITE}/api/${at}x`, body)!),
  );
  const standing = { checkedRows: 0, isCutShort: isCutShort || undefined };
  const [view] = dataViews(list, standing, { url: SITE, lang: 'de' });
  const definition = undrawnDefinition({ factpin: 1 }, list, { url: view.data.url, list: list.pointer });
  const run = runOnPage(compileDefinition(definition), buildTree(view), ORIGIN);
  const cited = run.batches[0].facts.map(({ field, value, evidence }) => [
    field,
    value,
    evidence.location.pointer,
  ]);
  return { ...run, cited };
}

const SALES =
  '[{"day":"2026-01-05","sum":{"net":12345678901234567.125}},{"day":"2026-01-06","sum":{"net":2}}]';

test('the largest list comes first, with its own names, types and digits', () => {
  const { cited, columns, verdict } = bestOf('{"notices":[{"id":1},{"id":2}]}', `{"sales":${SALES}}`);
  expect(cited).toEqual([
    ['day', '2026-01-05', '/sales/0/day'],
    ['day', '2026-01-06', '/sales/1/day'],
    ['sum.net', '12345678901234567.125', '/sales/0/sum/net'],
    ['sum.net', '2', '/sales/1/sum/net'],
  ]);
  expect([columns.map(({ type }) => type), verdict.result]).toEqual([['date', 'number'], 'unverified']);
});

test('labels and series are the columns of one list', () => {
  const { cited } = bestOf('{"labels":["Jan","Feb","Mar"],"sets":[{"name":"Net","data":[4,5.5,6]}]}');
  expect(cited.slice(2, 5)).toEqual([
    ['labels', 'Mar', '/labels/2'],
    ['sets.1.data', '4', '/sets/0/data/0'],
    ['sets.1.data', '5.5', '/sets/0/data/1'],
  ]);
});

test.each([
  ['"total":40', 'incomplete'],
  ['"page":{"hasNextPage":true}', 'incomplete'],
  ['"total":2,"nextCursor":null', 'unverified'],
  ['"total":30', 'unverified'],
])('a response with %s is %s', (envelope, result) => {
  expect(bestOf(`{${envelope},"rows":[{"n":10},{"n":20}]}`).verdict.result).toBe(result);
});

test('what may have been an action is not asked for again', () => {
  const paths = [
    '/api/orders',
    '/api/logout',
    '/api/markAllRead',
    '/ajax?action=delete_order',
    '/api/updates',
  ];
  const requests = [
    ...paths.map((path) => ({ url: SITE + path, size: 5000 })),
    { url: `${SITE}/api/session`, size: 70 },
  ];
  expect(likelyFirsts(requests).map(({ url }) => url)).toEqual([`${SITE}/api/orders`, `${SITE}/api/updates`]);
});
