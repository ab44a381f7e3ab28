import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bundleOf } from '../bundle/testing.ts';
import { diffRuns } from '../diff/diff.ts';
import { countChanges, totalOf } from '../diff/list.ts';
import { readHtml } from '../documents/html/read.ts';
import { rowsOf, runOf } from '../formats/testing.ts';
import { looksRandom } from '../token-values.ts';
import { buildTree } from '../tree/tree.ts';
import { runWithoutTokens, tokenRulesOf } from './tokens.ts';

const T = 'k3Jq9Zr7Lm2Xw8Vb5Nc1Td6Y';
const [A, B] = ['3f2b8c1e-9d4a-4e6b-8a7c-1b2c3d4e5f60', '7c9e6679-7425-40de-944b-e07fc1f90ae7'];
const FIELDS = [{ id: 'text' }, { id: 'link', selector: 'a', attribute: 'href' }];
const DEFINITION = { factpin: 1, records: [{ name: 'row', selector: 'li', fields: FIELDS }] };

function page(links: string[], { query = '', rest = '', text = 'open' } = {}) {
  const rows = links.map((link) => `<li><a href="${link}">${text}</a></li>`).join('');
  return buildTree(readHtml(`${rest}<ul>${rows}</ul>`, `https://shop.example/list${query}`));
}
const linksOf = (tree: ReturnType<typeof page>) =>
  rowsOf(runWithoutTokens(runOf(DEFINITION, tree))).map((row) => row[1]);
const hidden = (name: string, value: string) => `<input type="hidden" name="${name}" value="${value}">`;

test.each([
  ['in every link', page([`/v?o=1&zk=${T}`, `/v?o=2&zk=${T}`]), ['/v?o=1', '/v?o=2']],
  ['beside a UUID', page([`/v?zk=${T}&o=${A}`, `/v?zk=${T}&o=${B}`]), [`/v?o=${A}`, `/v?o=${B}`]],
  ['in the address', page([`/v?o=1&zk=${T}`], { query: `?zk=${T}` }), ['/v?o=1']],
  ['in a hidden field', page([`/v?o=1&zk=${T}`], { rest: hidden('f7', T) }), ['/v?o=1']],
  ['in a meta tag', page([`/v?o=1&zk=${T}%2B%3D`], { rest: `<meta name="x" content="${T}+=">` }), ['/v?o=1']],
  ['declared', page([`/v?o=1&id=${T}`], { rest: hidden('csrf', T) }), ['/v?o=1']],
  ['declared, in a path', page([`/s/${T}/1`], { rest: hidden('csrf', T) }), [`/s/${'*'.repeat(24)}/1`]],
  [
    'declared for each row',
    page([`/v?o=1&zk=${T}a`, `/v?o=2&zk=${T}b`], {
      rest: hidden('nonce', `${T}a`) + hidden('nonce', `${T}b`),
    }),
    ['/v?o=1', '/v?o=2'],
  ],
])('a token under any name, %s, leaves in no run and no bundle', async (_, tree, links) => {
  expect(linksOf(tree)).toEqual(links);
  const once = runWithoutTokens(runOf(DEFINITION, tree));
  expect(JSON.stringify(once)).not.toContain(T);
  expect(runWithoutTokens(once)).toEqual(once);
  const { text, verified, warnings } = await bundleOf(DEFINITION, tree);
  expect([text.includes(T), verified.faults, warnings]).toEqual([false, [], []]);
});

test.each([
  ['differs from row to row', [`/v?o=${A}`, `/v?o=${B}`], {}],
  ['differs beside a number', [`/v?n=1&o=${A}`, `/v?n=2&o=${B}`], { query: `?o=${A}` }],
  [
    'is in each row’s hidden field',
    [`/v?n=1&o=${A}`, `/v?n=2&o=${B}`],
    { rest: hidden('o', A) + hidden('o', B) },
  ],
  [
    'alone tells rows apart',
    [`/c/${T}a`, `/c/${T}b`],
    { rest: hidden('token', `${T}a`) + hidden('token', `${T}b`) },
  ],
  ['is in the only link', [`/v?o=${A}`], {}],
  ['names the account', [`/v?account_id=${A}&o=1`, `/v?account_id=${A}&o=2`], { rest: hidden('a', A) }],
  ['is shown', [`/v?p=${T}&o=1`, `/v?p=${T}&o=2`], { text: `Parcel ${T}` }],
  ['is made of words', ['/v?c=summer-collection-2027&o=1', '/v?c=summer-collection-2027&o=2'], {}],
])('a value stays that %s', (_, links, more) => expect(linksOf(page(links, more))).toEqual(links));

test('a value that alone tells two pages apart stays in their addresses', () => {
  const batches = [A, B].flatMap((id) => runOf(DEFINITION, page([], { query: `?c=${id}&zk=${T}` })).batches);
  expect([...tokenRulesOf({ batches }).names]).toEqual(['zk']);
});

test('such a token that changes is no change', () => {
  const [before, after] = [T, `9x${T}`].map((token) =>
    runOf(DEFINITION, page([`/v?o=1&zk=${token}`, `/v?o=2&zk=${token}`], { query: `?zk=${token}` })),
  );
  expect(totalOf(countChanges(diffRuns(before!, after!)))).toBe(0);
});

test.each(['hex', 'base64', 'base64url'] as const)('nearly every token in %s looks random', (encoding) => {
  const tokens = Array.from({ length: 2000 }, (_, seed) =>
    createHash('md5').update(String(seed)).digest(encoding),
  );
  expect(tokens.filter(looksRandom).length).toBeGreaterThan(1970);
});

test.each([
  'DE89370400440532013000',
  'INV-2027-000123-A',
  'QuarterlyReport2027Final',
  '2027-03-04T10:00:00.000Z',
  'reports/statement_march.pdf',
  'shipping_address.postcode',
])('%s does not', (value) => expect(looksRandom(value)).toBe(false));

test('with any links, a bundle verifies and rows with other ids stay apart', async () => {
  const value = fc.constantFrom(T, `${T}%3D`, A, B, '1', '', '%', '%zz', '😀', '********');
  const parameter = fc
    .tuple(fc.constantFrom('zk', 'o', 'token', 'sig', 'id'), value)
    .map((pair) => pair.join('='));
  const query = fc.array(parameter, { maxLength: 3 }).map((list) => list.join('&'));
  const rest = fc.tuple(fc.constantFrom('csrf', 'f7'), value).map((pair) => hidden(...pair));
  await fc.assert(
    fc.asyncProperty(
      fc.array(query, { minLength: 1, maxLength: 3 }),
      query,
      rest,
      async (queries, own, field) => {
        const tree = page(
          queries.map((each, at) => `/v?n=${at}&${each}`),
          { query: `?${own}`, rest: field },
        );
        expect(linksOf(tree).map((link) => /n=(\d)/.exec(link!)?.[1])).toEqual(
          queries.map((_, at) => `${at}`),
        );
        expect((await bundleOf(DEFINITION, tree)).verified.faults).toEqual([]);
      },
    ),
  );
});

test('a token for each of 20,000 rows takes no long time', () => {
  const tokens = Array.from({ length: 20_000 }, (_, row) => createHash('md5').update(`${row}`).digest('hex'));
  const rest = tokens.map((token) => hidden('nonce', token)).join('');
  expect(
    linksOf(
      page(
        tokens.map((token, row) => `/v?o=${row}&zk=${token}`),
        { rest },
      ),
    ).at(-1),
  ).toBe('/v?o=19999');
}, 60_000);
