import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { problemsOutsideRows } from '../../run/rows.ts';
import { runOfBatch } from '../../run/run.ts';
import { rawText } from '../../plan/sources/sources.ts';
import { resolvePath } from '../../tree/path.ts';
import { htmlTree } from '../../tree/testing.ts';
import { compileDefinition } from '../compile.ts';
import { matchesUrl } from '../match.ts';
import { batchOf, rowsOf } from '../testing.ts';

const list = (fields: unknown[], more = {}) => ({
  factpin: 1,
  records: [{ name: 'item', selector: 'li', fields, ...more }],
});
const page = (fields: unknown[]) => ({ factpin: 1, fields });
const rows = (body: unknown, html: string) => rowsOf(runOfBatch(batchOf(body, html)));

describe('fields', () => {
  test('a fallback serves only when the first selector gives nothing in any record', () => {
    const body = list([{ id: 'price', selector: ['b', 'i'] }]);
    expect(rows(body, '<li><b>1</b><li><i>2</i>')).toEqual([['1'], ['']]);
    expect(batchOf(body, '<li><i>1</i>').facts).toMatchObject([{ value: '1', fallback: true }]);
  });

  test('equal values agree and different ones conflict', () => {
    const body = page([{ id: 'n', selector: 'b', type: 'number' }]);
    expect(rows(body, '<b>4</b><b>4.0</b>')).toEqual([['4']]);
    expect(rows(body, '<b>4</b><b>5</b>')).toEqual([['!conflict']]);
  });

  test('hidden text splits a quote', () => {
    const [fact] = batchOf(page([{ id: 'a', selector: 'p' }]), '<p> 🛶 8<s hidden>99</s>0 kg').facts;
    expect(fact.value).toBe('🛶 80 kg');
    expect(fact.evidences.map(({ wording, location }) => [wording, location.offset])).toEqual([
      ['🛶 8', 1],
      ['0 kg', 6],
    ]);
  });

  test('a closed disclosure shows its summary alone', () => {
    expect(
      rows(page([{ id: 'a', selector: 'details' }]), '<details><summary>More</summary>loose<p>inner'),
    ).toEqual([['More']]);
  });

  test('controls give their value, and secret ones give nothing', () => {
    const html =
      '<li><input value=7><li><select><option>a<option selected>b</select><li><input type=password value=x>';
    expect(rows(list([{ id: 'v' }]), html)).toEqual([['7'], ['b'], ['']]);
    expect(
      JSON.stringify(htmlTree('<input name=cardNumber value=4111><input name=shipping value=kept>').snapshot),
    ).toMatch(/^(?!.*4111).*kept/);
  });

  test('machine-written numbers ignore the locale, but a number in a sentence does not', () => {
    const body = {
      ...page([
        { id: 'json', selector: 'script', json: ['price'], type: 'number' },
        { id: 'meta', selector: '#a', attribute: 'content', type: 'number' },
        { id: 'prose', selector: '#b', attribute: 'content', pattern: '/[\\d.]+/', type: 'number' },
      ]),
      locale: 'de-DE',
    };
    const html =
      '<script>{"price":"3.350"}</script><meta id=a content=3.350><meta id=b content="ab 3.350 Euro">';
    expect(rows(body, html)).toEqual([['3.350', '3.350', '3350']]);
  });

  test('conditions see later fields and enclosing records', () => {
    const body = {
      factpin: 1,
      records: [
        {
          name: 'order',
          selector: 'ul',
          fields: [{ id: 'state', attribute: 'title' }],
          records: [
            {
              name: 'line',
              selector: 'li',
              fields: [
                {
                  id: 'fee',
                  selector: 'b',
                  when: { all: [{ equals: { field: 'state', value: 'open' } }, { not: { exists: 'free' } }] },
                },
                { id: 'free', selector: 'i' },
              ],
            },
          ],
        },
      ],
    };
    const html = '<ul title=open><li><b>1</b><li><b>2</b><i>y</i></ul><ul title=shut><li><b>3</b></ul>';
    expect(rows(body, html).map((row) => row[1])).toEqual(['1', '!not_applicable', '!not_applicable']);
  });
});

describe('records', () => {
  test('two records of one key are both kept, with a conflict', () => {
    expect(rows(list([{ id: 'no' }], { key: 'no' }), '<li>7<li>8<li>7')).toEqual([
      ['7!conflict'],
      ['8'],
      ['7!conflict'],
    ]);
  });

  test('a hidden element makes no record', () => {
    expect(rows(list([{ id: 'no' }]), '<li>1<li style="display: none">2')).toEqual([['1']]);
  });

  test('no record at all is a problem outside the rows', () => {
    const batch = batchOf(list([{ id: 'no' }]), '<p>Sign in');
    expect(problemsOutsideRows(batch.columns, batch)).toMatchObject([{ field: 'item', code: 'no_records' }]);
    expect(batchOf(list([{ id: 'no' }], { required: false }), '<p>').complete).toBe(true);
  });

  test('a header that is not there is absent even where the field is optional', () => {
    const body = {
      factpin: 1,
      records: [
        {
          name: 'r',
          table: 'table',
          fields: [
            { id: 'a', column: 'Item', selector: 'a', attribute: 'href' },
            { id: 'b', column: 'Cost' },
          ],
        },
      ],
    };
    expect(rows(body, '<table><tr><th>Item<th>Price<tr><td><a href=/oar>Oar</a><td>4')).toEqual([
      ['/oar', '!absent'],
    ]);
  });

  test('records come from embedded JSON', () => {
    const body = {
      factpin: 1,
      records: [
        { name: 'r', selector: 'script', json: ['items', '*'], fields: [{ id: 'sku', json: ['sku'] }] },
      ],
    };
    const batch = batchOf(body, '<script>{"items":[{"sku":"A"},{"sku":"B"}]}</script>');
    expect(batch.facts.map((fact) => [fact.value, fact.evidence.location.pointer])).toEqual([
      ['A', '/items/0/sku'],
      ['B', '/items/1/sku'],
    ]);
  });

  test('a column must add up to the total, in exact decimals', () => {
    const body = {
      ...list([{ id: 'n', type: 'number' }]),
      fields: [{ id: 'sum', selector: 'p', type: 'number' }],
      totals: [{ sum: 'n', equals: 'sum' }],
    };
    expect(batchOf(body, '<p>0.3</p><li>0.1<li>0.2').complete).toBe(true);
    expect(batchOf(body, '<p>0.4</p><li>0.1<li>0.2').resolutions).toMatchObject([{ code: 'total_mismatch' }]);
    expect(batchOf(body, '<li>0.1').complete).toBe(false);
  });
});

test.each([
  [
    page([{ id: 'a', selecter: 'p' }]),
    'fields[0].selecter: Unknown key "selecter". The nearest known key is "selector".',
  ],
  [page([{ id: 'a', selector: { xpth: '//p' } }]), '"xpath"'],
  [page([{ id: 'a', selector: ['p', 'p >>> ('] }]), 'fields[0].selector[1]'],
  [page([{ id: 'a', type: 'float' }]), 'fields[0].type'],
  [page([{ id: 'a' }, { id: 'a' }]), 'Duplicate'],
  [
    page([
      { id: 'a', when: { exists: 'b' } },
      { id: 'b', when: { exists: 'a' } },
    ]),
    'cycle',
  ],
  [list([{ id: 'a' }], { key: 'b' }), 'records[0].key'],
  [list([{ id: 'a', column: 'A' }]), 'records[0].fields[0].column'],
  [page(Array.from({ length: 1001 }, (_, index) => ({ id: `f${index}` }))), '1,000 fields'],
  [{ ...page([{ id: 'a' }]), match: { urls: ['shop.example'] } }, 'match.urls[0]'],
  [{ factpin: 1 }, '"fields" or "records"'],
])('refusal %# names its place or cause', (body, message) => {
  expect(() => compileDefinition(body)).toThrow(message);
});

test.each([
  ['https://shop.example/orders*', 'https://shop.example/orders?page=2#top', true],
  ['https://shop.example/orders', 'https://shop.example/orders?page=2', true],
  ['https://shop.example/index.php?view=orders*', 'https://shop.example/index.php?view=news', false],
  ['https://shop.example/#/orders*', 'https://shop.example/#/orders/7', true],
  ['https://*.shop.example/*', 'https://other.example/.shop.example/', false],
  ['http://127.0.0.1:*/a:b(1)/ö', 'http://127.0.0.1:81/a:b(1)/%C3%B6', true],
])('%s against %s', (pattern, url, expected) => {
  expect(matchesUrl([pattern], url)).toBe(expected);
});

test('every quote stands at its offset', () => {
  const word = fc.constantFrom(
    'a',
    'Z9',
    '🛶',
    '𝒜',
    'e\u0301',
    '👩‍👩‍👧',
    ' ',
    '\n',
    '\u00a0',
    '\u00ad',
    '\u200b',
    '12',
  );
  const text = fc.array(word, { maxLength: 5 }).map((words) => words.join(''));
  const part = fc
    .tuple(fc.constantFrom('b', 'div', 'i hidden', 'br', 'span'), text, text)
    .map(([tag, inside, after]) => `<${tag}>${inside}</${tag.split(' ')[0]}>${after}`);
  const fields = [undefined, '/\\d+/', '/\\S \\S/u', '/ ?[🛶𝒜]+ ?/u'].flatMap((pattern, index) => [
    { id: `text${index}`, pattern, cardinality: 'list' },
    { id: `title${index}`, pattern, cardinality: 'list', attribute: 'title' },
  ]);
  const squeeze = (words: string) => words.replace(/[\s\u00ad\u200b]/g, '');
  fc.assert(
    fc.property(text, fc.array(part, { maxLength: 5 }), (title, parts) => {
      const tree = htmlTree(`<li title="${title}">${title}${parts.join('')}</li>`);
      for (const { value, evidences } of batchOf(list(fields), tree).facts) {
        for (const { wording, location } of evidences) {
          const raw = Array.from(rawText(tree, resolvePath(tree, location.nodePath)));
          expect(raw.slice(location.offset).join('').startsWith(wording)).toBe(true);
        }
        expect(squeeze(evidences.map(({ wording }) => wording).join(''))).toBe(squeeze(value));
      }
    }),
  );
});
