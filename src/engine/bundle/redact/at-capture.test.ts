import { expect, test } from 'vitest';
import { htmlTree } from '../../tree/testing.ts';
import { readersOf, withoutSecrets } from './at-capture.ts';

const PAGE = `<meta name="csrf-token" content="meta-0001"><meta property="og:title" content="Orders-2027">
  <script>signIn('code-0002')</script><script id="boot">var price = 'boot-0003'</script>
  <script type="application/json">{"csrf": "meta-0001", "total": "json-0004"}</script>
  <script>window.state = {"rows": ["state-0005"]}</script>
  <ul><li><input type="hidden" name="_token" value="field-0006"><input type="hidden" name="id" value="order-0007"></ul>`;

function keptBy(body: object, page = PAGE) {
  const tree = htmlTree(page);
  const less = withoutSecrets(tree, readersOf([body]));
  expect(less?.snapshot.nodes.length ?? tree.nodes.length).toBe(tree.nodes.length);
  return [...new Set((less?.json ?? JSON.stringify(tree.snapshot)).match(/[a-z]+(?=-000\d)/g))]
    .sort()
    .join(' ');
}

test.each([
  [{ selector: 'meta[property="og:title"]', match: { urls: ['*'] } }, 'json order state'],
  [{ selector: '#boot' }, 'boot json order state'],
  [{ selector: ':scope > [type=hidden]' }, 'field json order state'],
  [{ xpath: '//script[contains(., "price")]' }, 'boot code json meta order state'],
  [{ type: 'regex' }, 'boot code field json meta order state'],
])('%j keeps what it may read, and data', (body, kept) => expect(keptBy(body)).toBe(kept));

test('a token whose copy stays is still declared, so that a bundle can mask the copy', () => {
  const less = withoutSecrets(htmlTree(`${PAGE}<p title="meta-0001">`), readersOf([]))!;
  expect(less.json).toContain('"content","meta-0001"');
});

test('a page with nothing to drop is left as it is', () => {
  expect(withoutSecrets(htmlTree('<p>Orders'), readersOf([]))).toBeUndefined();
});
