import { describe, expect, test } from 'vitest';
import { readDocument } from '../../documents/open.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { ORIGIN } from '../../formats/testing.ts';
import { extract, pageAt } from '../../plan/extract.ts';
import { buildTree } from '../../tree/tree.ts';
import { drawnRows, Proof } from './prove.ts';
import { listsIn, RecordList, responseOf } from './records.ts';
import { dataViews } from './views.ts';

const DRAWN = 30;
const URL = 'https://shop.example/list';

function listOf(records: unknown[]) {
  const response = responseOf(`${URL}.json`, JSON.stringify({ items: records }))!;
  const [pointer, items] = listsIn(response.root)[0]!;
  return new RecordList(pointer).add(response, items);
}

/** A list of one column, of which the first rows and those at `also` are drawn. */
async function prove<T>(
  records: T[],
  draw: (record: T, at: number) => string,
  field = {},
  also: number[] = [],
) {
  const definition = compileDefinition({
    factpin: 1,
    locale: 'en-US',
    records: [{ name: 'row', selector: 'li', fields: [{ id: 'x', ...field }] }],
  });
  const html = `<ul>${records.map((each, at) => `<li>${draw(each, at)}</li>`).join('')}</ul>`;
  const tree = buildTree(
    await readDocument({
      bytes: new TextEncoder().encode(html),
      url: URL,
      mimeType: 'text/html; charset=utf-8',
    }),
  );
  const shown = extract(definition, tree, ORIGIN);
  const rows = drawnRows(shown)!;
  const page = pageAt(tree, ORIGIN);
  const proof = new Proof(definition.plan.fields, { page, timeZone: 'Asia/Tokyo' });
  proof.add(rows.slice(0, DRAWN), 0);
  for (const at of also) proof.add(rows.slice(at - 1, at + 1), at - 1);
  const list = listOf(records);
  const columns = proof.learn(list);
  const wanted = columns && proof.survey(list, columns).wanted;
  if (wanted?.length === 0) {
    // Whatever is proved must give all that the page would have drawn.
    const [view] = dataViews(list, { columns, checkedRows: DRAWN }, page);
    const read = extract(definition, buildTree(view!), ORIGIN);
    const valuesOf = ({ facts }: typeof read) =>
      facts.map(({ groupKey, value, currency }) => [groupKey, value, currency]);
    expect([valuesOf(read), read.resolutions]).toEqual([valuesOf(shown), []]);
  }
  return wanted;
}

const many = <T>(make: (at: number) => T, changes: Record<number, Partial<T>> = {}) =>
  Array.from({ length: 200 }, (_, at): T => ({ ...make(at), ...changes[at] }));
const scattered = (at: number) => 100 + ((at * 7919) % 90_000);
const dollars = (amount: number) => amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
const MONEY = { type: 'money' };

describe('numbers', () => {
  const cents = (at: number) => ({ cents: scattered(at) });

  test('cents', async () => {
    expect(await prove(many(cents), (each) => dollars(each.cents / 100), MONEY)).toEqual([]);
  });

  test('a share that is shown as a percentage, and a decimal in a string', async () => {
    const shares = many((at) => ({ share: (scattered(at) % 997) / 1000 + 0.001 })).map(({ share }) => ({
      share: +share.toFixed(3),
    }));
    expect(await prove(shares, ({ share }) => `${(share * 100).toFixed(1)}%`, { type: 'percent' })).toEqual(
      [],
    );
    expect(
      await prove(
        many((at) => ({ sum: (scattered(at) / 100).toFixed(2) })),
        ({ sum }) => dollars(+sum),
        MONEY,
      ),
    ).toEqual([]);
  });

  test('a negative amount must be seen, since a page may drop its sign', async () => {
    const records = many(cents, { 120: { cents: -5 } });
    const draw = (each: { cents: number }) => dollars(Math.abs(each.cents) / 100);
    expect(await prove(records, draw, MONEY)).toEqual([120]);
    expect(await prove(records, draw, MONEY, [120])).toEqual([]);
  });

  test('so must a sign or a currency that another member gives', async () => {
    const records = many((at) => ({ ...cents(at), unit: 'USD', isRefund: false }), {
      90: { unit: 'EUR' },
      150: { isRefund: true },
    });
    const draw = ({ cents, unit, isRefund }: (typeof records)[0]) =>
      `${isRefund ? '-' : ''}${(cents / 100).toFixed(2)} ${unit}`;
    expect(await prove(records, draw, MONEY)).toEqual([90, 91, 150, 151]);
    expect(await prove(records.slice(0, 140), draw, MONEY, [90, 91])).toEqual([]);
    expect(await prove(records, draw, MONEY, [90, 150])).toBeUndefined();
  });

  test('a tie that roundings decide differently must be seen', async () => {
    const records = many((at) => ({ price: +(scattered(at) / 100 + (at % 2 ? 0.002 : 0.008)).toFixed(3) }), {
      77: { price: 1.005 },
    });
    for (const draw of [(price: number) => price.toFixed(2), dollars]) {
      expect(await prove(records, ({ price }) => draw(price), MONEY)).toEqual([77]);
      expect(await prove(records, ({ price }) => draw(price), MONEY, [77])).toEqual([]);
    }
  });

  test('two members that agree on the drawn rows are told apart where they differ', async () => {
    const records = many((at) => ({ billed: scattered(at), paid: scattered(at) }), { 160: { paid: 123 } });
    expect(await prove(records, ({ paid }) => dollars(paid / 100), MONEY)).toEqual([160]);
    expect(await prove(records, ({ paid }) => dollars(paid / 100), MONEY, [160])).toEqual([]);
  });

  test('a drawn row that disagrees leaves no form', async () => {
    expect(
      await prove(many(cents), (each, at) => dollars(each.cents / 100 + +(at === 9)), MONEY),
    ).toBeUndefined();
  });
});

describe('dates', () => {
  const HOUR_MS = 3_600_000;
  const dayIn = (timeZone: string) => (at: string | number) =>
    new Date(at).toLocaleDateString('en-US', { timeZone, dateStyle: 'medium' });
  // Every half hour of the day comes up in January, which settles the offset and says nothing of summer time.
  const winter = (at: number) => ({
    at: new Date(
      Date.UTC(2026, 0, 1, 22, 10) + at * 24 * HOUR_MS * 0.25 + (at % 4) * 0.5 * HOUR_MS,
    ).toISOString(),
  });
  const nearMidnight = (at: number) => ({
    at: new Date(Date.UTC(2026, 0, 1 + (at >> 3), 22, at % 2 ? 59 : 61)).toISOString(),
  });

  test.each(['Europe/Berlin', 'Africa/Lagos'])('summer time in %s must be seen', async (zone) => {
    const records = many(nearMidnight, { 199: { at: '2026-07-01T22:30:00Z' } });
    const draw = ({ at }: { at: string }) => dayIn(zone)(at);
    expect(await prove(records, draw, { type: 'date' })).toEqual([199]);
    expect(await prove(records, draw, { type: 'date' }, [199])).toEqual([]);
  });

  test('a time of day, from seconds since 1970', async () => {
    const records = many((at) => ({ at: Date.parse(winter(at).at) / 1000 + 17 }));
    const draw = ({ at }: { at: number }) =>
      new Date(at * 1000).toLocaleString('sv', { timeZone: 'Asia/Kolkata' }).slice(0, 16);
    expect(await prove(records, draw, { type: 'datetime' })).toEqual([]);
  });

  test('a column whose day and month are read the wrong way round has no form', async () => {
    const records = many((at) => ({ day: `2026-0${1 + (at % 9)}-0${1 + (at % 7)}` }));
    const draw = ({ day }: { day: string }) => day.split('-').reverse().join('/');
    expect(await prove(records, draw, { type: 'date' })).toBeUndefined();
    expect(await prove(records, draw, { type: 'date', locale: 'en-GB' })).toEqual([]);
  });
});

describe('texts', () => {
  const LABELS: Record<number, string> = { 1: 'Open', 2: 'Paid', 9: 'Void' };

  test('a code must be seen to get its label', async () => {
    const records = many((at) => ({ state: 1 + (at % 2) }), { 140: { state: 9 } });
    expect(await prove(records, ({ state }) => LABELS[state]!)).toEqual([140]);
    expect(await prove(records, ({ state }) => LABELS[state]!, {}, [140])).toEqual([]);
  });

  test('so must one among codes that are shown as they are', async () => {
    const records = many((at) => ({ state: at % 2 ? 'Open' : 'Paid' }), { 140: { state: 'on_hold' } });
    expect(await prove(records, ({ state }) => state.replace('on_hold', 'On hold'))).toEqual([140]);
  });

  test('a null must be seen, since a page may have a word for it', async () => {
    const records = many((at) => ({ owner: `Team ${scattered(at)}` as string | null }), {
      60: { owner: null },
    });
    expect(await prove(records, ({ owner }) => owner ?? '')).toEqual([60]);
    expect(await prove(records, ({ owner }) => owner ?? '', {}, [60])).toEqual([]);
    expect(await prove(records, ({ owner }) => owner ?? 'Nobody', {}, [60])).toBeUndefined();
  });

  test('members with words around them, zeros in front, and in an address', async () => {
    const records = many((at) => ({
      id: 7 + at * 3,
      who: { first: `A${scattered(at)}`, last: `B${at % 97}x` },
    }));
    expect(await prove(records, ({ id }) => `INV-${String(id).padStart(5, '0')}`)).toEqual([]);
    expect(await prove(records, ({ who }) => `${who.last}, ${who.first}`)).toEqual([]);
    const link = { selector: 'a', attribute: 'href', type: 'url' };
    expect(await prove(records, ({ id }) => `<a href="/orders/${id}">Open</a>`, link)).toEqual([]);
  });

  test('a far longer text than was drawn may be cut short by the page', async () => {
    const records = many((at) => ({ note: `Note ${scattered(at)}` }), {
      88: { note: 'Note ' + 'long '.repeat(30) },
    });
    expect(await prove(records, ({ note }) => note.slice(0, 50))).toEqual([88]);
  });

  test('a column that is empty in all drawn rows is not guessed', async () => {
    expect(
      await prove(
        many((at) => ({ id: at, flag: null })),
        ({ id }) => (id === 150 ? 'Overdue' : ''),
      ),
    ).toBeUndefined();
  });
});

test('a record that is out of order must be seen, since the page may sort', async () => {
  const records = many((at) => ({ name: `N${1000 + at}` }), { 100: { name: 'N0999' } });
  expect(await prove(records, ({ name }) => name)).toEqual([100]);
});

test('tokens are dropped by their names or their looks, and identifiers stay', () => {
  const jwt = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln';
  const list = listOf(
    [1, 2].map((id) => ({
      id: `3f2c9a7e-0b1d-4c5e-8f6a-00000000000${id}`,
      author: 'A.Writer2',
      authorizedAt: '2026-01-02T10:00:00Z',
      jeton: '9f86d081884c7d659a2feaa0c55ad015',
      meta: { _xsrf: `k3J9x0Qz${id}`, links: [`/x?t=${jwt}`, 'plain'] },
      price: 1.5,
    })),
  );
  expect(JSON.parse(list.storedText(1))).toEqual({
    id: '3f2c9a7e-0b1d-4c5e-8f6a-000000000002',
    author: 'A.Writer2',
    authorizedAt: '2026-01-02T10:00:00Z',
    meta: { links: [null, 'plain'] },
    price: 1.5,
  });
});
