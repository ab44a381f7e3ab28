// Values as pages print them, from the suggestion through the evaluator.
import { describe, expect, test } from 'vitest';
import { batchOf } from '../../formats/testing.ts';
import { htmlTree } from '../../tree/testing.ts';
import { answerQuestion } from '../answer.ts';
import { suggest } from '../suggest.ts';
import { read } from '../testing.ts';

const NAMES = ['Oak shelf', 'Pine stool', 'Wool rug', 'Desk lamp', 'Clay vase', 'Steel hook'];
const cells = (text: string) => text.split('|');

/** `rows` are the cells after each name, parted by `|`. */
const table = (headers: string, rows: string[], lang = 'en', above = '') =>
  htmlTree(`<html lang="${lang}">${above}<table><tr><th>Item<th>${cells(headers).join('<th>')}
    ${rows.map((row, at) => `<tr><td>${NAMES[at]}<td>${cells(row).join('<td>')}`).join('')}</table>`);

const list = (parts: string[]) =>
  htmlTree(
    `<html lang="en"><ul>${parts.map((part, at) => `<li class="product"><h2>${NAMES[at]}</h2>${part}`).join('')}</ul>`,
    'https://shop.example/',
  );

function column(tree, id: string, later = tree) {
  const { complete, rows } = read(suggest(tree)[0]!.definition, later);
  return [...rows.map((row) => row[id]), ...(complete ? [] : ['incomplete'])].join('|');
}

const written = (field: object, tree) => {
  const batch = batchOf(
    { factpin: 1, records: [{ name: 'row', table: 'table', fields: [{ id: 'A', column: 'A', ...field }] }] },
    tree,
  );
  return {
    batch,
    values: [
      ...batch.facts.map(({ value }) => value),
      ...batch.resolutions.map(({ code }) => `!${code}`),
    ].join('|'),
  };
};

test.each([
  // Signs
  ['en', '5.00 DR|20.00 CR|£1,200.50DR', '-5.00|20.00|-1200.50'],
  ['en', '5.00|20.00 CR|7.10', '5.00|-20.00|7.10'],
  ['en', 'Dr 5.00|Cr 20.00|0.00', '-5.00|20.00|0.00'],
  ['de', '1.150,00 S|2,50 H|42,10 € S', '-1150.00|2.50|-42.10'],
  ['nl', '12,00 Af|2,50 Bij|4,10 Af', '-12.00|2.50|-4.10'],
  ['de', '2.350,10-|3,50+|1,00+', '-2350.10|3.50|1.00'],
  ['en', '100+|20+|50+', '100+|20+|50+'],
  ['en', '20 C|25 C|31 C', '20 C|25 C|31 C'],
  ['en-IN', '₹1.25 Cr|₹2.50 Cr|₹3.10 Cr', '₹1.25 Cr|₹2.50 Cr|₹3.10 Cr'],
  // Raised digits
  ['en', '1,204|987<sup>1</sup>|312<sup><a href="#n">12</a></sup>|55<sup>[a]</sup>|7*', '1204|987|312|55|7'],
  ['en', '$12<sup>99</sup>|$1,208<sup>50</sup>|$7', '12.99|1208.50|7'],
  ['fr', '12€<sup>99</sup>|8<span class="cents">50</span> €|7<sup>,10</sup> €', '12.99|8.50|7.10'],
  ['en', '$12.50<sup>1</sup>|$8.00|$7.10<sup>2,3</sup>', '12.50|8.00|7.10'],
  ['en', '10<sup>3</sup>|10<sup>6</sup>|2<sup>8</sup>', '10³|10⁶|2⁸'],
  // Scales
  ['en', '$1.2 trillion|$3 billion|$12k', '1200000000000|3000000000|12000'],
  ['de', '1,2 Mio. €|3 Mrd. €|1,5 Billionen €', '1200000|3000000000|1500000000000'],
  ['ja', '1.2万円|3億円|980円', '12000|300000000|980'],
  ['es', '12 mil|30 mil|45 mil', '12 mil|30 mil|45 mil'],
  ['en', '1.20E-03|4.5e6|2 × 10<sup>−2</sup>', '0.00120|4500000|0.02'],
  // Codes and names
  ['en', 'R-100|R-101|R-102', 'R-100|R-101|R-102'],
  ['en', 'R201|R202|R305', 'R201|R202|R305'],
  ['en', '+33142000001|+33142000002|+4930123456', '+33142000001|+33142000002|+4930123456'],
  ['en', '12E3|14E5|19E2', '12E3|14E5|19E2'],
  ['de', 'Miete März 3|Miete März 4|Miete März 5', 'Miete März 3|Miete März 4|Miete März 5'],
  ['en', '3 High Street|14 High Street|9 High Street', '3 High Street|14 High Street|9 High Street'],
  ['en', 'from $3|from $14|from $9', '3|14|9'],
  [
    'en',
    '$20.00 overdrawn|$7.00 overdrawn|$9.00 overdrawn',
    '$20.00 overdrawn|$7.00 overdrawn|$9.00 overdrawn',
  ],
  ['en', '$20.00 each|$7.00 each|$9.00 each', '20.00|7.00|9.00'],
  ['en', '(20.00)|(7.00)|(9.00)', '-20.00|-7.00|-9.00'],
  ['sv', '1,2 mdkr|3,4 mdkr|2,5 mdkr', '1,2 mdkr|3,4 mdkr|2,5 mdkr'],
  ['de', '1,2 T€|3,4 T€|2,5 T€', '1,2 T€|3,4 T€|2,5 T€'],
  ['en', '1.2 kg|3.4 kg|2.5 kg', '1.2|3.4|2.5'],
  [
    'fr',
    '1 rue de la Paix|2 rue de la Paix|3 rue de la Paix',
    '1 rue de la Paix|2 rue de la Paix|3 rue de la Paix',
  ],
  [
    'en',
    'Transfer from 101|Transfer from 202|Transfer from 303',
    'Transfer from 101|Transfer from 202|Transfer from 303',
  ],
  ['de', '987<sup>1)</sup>|455|12', '987|455|12'],
  // No value
  ['en', '1.50|NULL|—|n/a', '1.50|||'],
  ['en', 'Call first|NULL|-|None', 'Call first|||None'],
  // As Django, WordPress, Redmine and phpMyAdmin print dates
  ['en-us', 'Jan. 1, 2025|Sept. 25, 2025|March 4, 2025|-', '2025-01-01|2025-09-25|2025-03-04|'],
  [
    'en-us',
    'May 1, 2025, noon|May 2, 2025, midnight|May 3, 2025, 3 p.m.',
    '2025-05-01T12:00:00|2025-05-02T00:00:00|2025-05-03T15:00:00',
  ],
  ['en-US', '2025/01/02 at 12:00 am|2025/03/04 at 3:05 pm', '2025-01-02T00:00:00|2025-03-04T15:05:00'],
  ['en', '08/18/2025 10:15 AM|08/02/2025 01:00 PM', '2025-08-18T10:15:00|2025-08-02T13:00:00'],
  ['en', '2025-01-02|0000-00-00|NULL|2025-01-03', '2025-01-02|||2025-01-03'],
])('in %s, %s', (lang, texts, values) => expect(column(table('A', cells(texts), lang), 'A')).toBe(values));

describe('on a later page', () => {
  test('a leading zero is a problem of that value', () => {
    expect(written({ type: 'number' }, table('A', ['12', '0042', '0.5', '+33142000001'])).values).toBe(
      '12|0.5|!leading_zero|!code_as_number',
    );
  });

  test('credits stay negative where there are no charges', () => {
    expect(column(table('A', ['5.00', '9.00 CR', '1.00']), 'A', table('A', ['3.00 CR', '4.00 CR']))).toBe(
      '-3.00|-4.00',
    );
  });

  test('a bare amount is not taken for a credit', () => {
    expect(column(table('A', ['5.00 CR', '9.00 CR']), 'A', table('A', ['3.00 CR', '4.00']))).toBe(
      '3.00||incomplete',
    );
  });

  test('another unit is not cut off', () => {
    expect(column(table('A', ['5 g', '9 g', '12 g']), 'A', table('A', ['3 g', '4 gal']))).toBe(
      '3||incomplete',
    );
  });
});

describe('a mark apart from its amount', () => {
  test.each([
    ['|A', '|20.00;−|27.00;|3.00', '20.00|-27.00|3.00'],
    ['A||Balance', '20.00|S|80.00;27.00|H|107.00;3.00|S|104.00', '-20.00|27.00|-3.00'],
    ['A|Kind|Balance', '20.00|Debit|80.00;27.00|Credit|107.00;3.00|Debit|104.00', '-20.00|27.00|-3.00'],
    ['A|Size', '20.00|S;27.00|S;3.00|S', '20.00|27.00|3.00'],
    ['Credit|A', '-|20.00;-|27.00;-|3.00', '20.00|27.00|3.00'],
  ])('under %s: %s', (headers, rows, values) =>
    expect(column(table(headers, rows.split(';')), 'A')).toBe(values),
  );

  test('under a header that spans both cells', () => {
    const tree = htmlTree(
      '<table><tr><th>Item<th colspan=2>A<tr><td>Rent<td>-<td>5.00<tr><td>Pay<td><td>7.00</table>',
    );
    const { values, batch } = written({ type: 'money' }, tree);
    expect(values).toBe('-5.00|7.00');
    expect(batch.facts[0]!.evidences.map(({ wording }) => wording)).toEqual(['5.00', '-']);
  });

  test('between two amounts, a minus is not guessed', () => {
    expect(written({ type: 'money' }, table('A||B', ['5.00|-|7.00'])).values).toBe('!ambiguous');
    expect(written({ type: 'money', sign: { column: 3 } }, table('A||B', ['5.00|-|7.00'])).values).toBe(
      '-5.00',
    );
  });

  test.each([
    ['<p>−<span class="price">$4.00</span></p>', '-4.00'],
    ['<p><i>-</i><b>$</b><span class="price">4.00</span></p>', '-4.00'],
    ['<p><span class="price">$4.00</span> <small>DR</small></p>', '-4.00'],
    ['<p><span class="price">$4.00</span> <span>S</span></p>', '4.00'],
    ['<p>Blue - <span class="price">$4.00</span></p>', '4.00'],
    ['<p><span class="price">$4.00</span> - <span>$9.00</span></p>', '4.00'],
    ['<p><button>−</button><span class="price">$4.00</span></p>', '4.00'],
  ])('in %s', (html, value) => {
    const plain = ['$1.00', '$2.00', '$3.00'].map((price) => `<p><span class="price">${price}</span></p>`);
    expect(column(list(plain), 'price', list([html, plain[0]!]))).toBe(`${value}|1.00`);
  });
});

test('Debit and Credit are one amount, which quotes the cell that holds it', () => {
  const tree = table('Debit|A', ['42.10|', '|900.00', '3.00|0.00', '-|5.00', '|']);
  const { values, batch } = written({ type: 'money', minus: { column: 'Debit' } }, tree);
  expect(values).toBe('-42.10|900.00|-3.00|5.00');
  expect(batch.facts.map(({ evidence }) => evidence.wording)).toEqual(['42.10', '900.00', '3.00', '5.00']);
  expect(written({ type: 'money', minus: { column: 'Debit' } }, table('Debit|A', ['£1|€2'])).values).toBe(
    '!mixed_currencies',
  );
});

describe('a struck price', () => {
  const plain = (price: number) => `<div><span class="price">$${price}.00</span></div>`;
  test.each([
    '<div><span class="price"><del>$32.00</del> <ins>$22.00</ins></span></div>',
    '<div><s class="price">$32.00</s> <strong>now $22.00</strong></div>',
    '<div><s><span class="price">$32.00</span></s> <b>$22.00</b></div>',
    '<div><span class="price price--old">$32.00</span> <span class="price">$22.00</span></div>',
    '<div><span class="price" style="text-decoration: line-through">$32.00</span> <b>$22.00</b></div>',
  ])('is not the price: %s', (sale) => {
    const before = list([1, 2, 3, 4].map(plain));
    expect(column(before, 'price', list([sale, sale]))).toBe('22.00|22.00');
    expect(column(list([plain(1), sale, plain(3), plain(4), plain(5)]), 'price')).toBe(
      '1.00|22.00|3.00|4.00|5.00',
    );
  });

  test('has a column of its own, and the sale price stands with the usual ones', () => {
    const amount = (price: number) => `<span class="amount"><bdi>${price}.00 <span>€</span></bdi></span>`;
    const sale = `<del>${amount(32)}</del> <span class="screen-reader-text">Old price: 32.00 €</span><ins>${amount(22)}</ins>`;
    const tree = list(
      [amount(1), sale, amount(3), amount(4), amount(5)].map((each) => `<span class="price">${each}</span>`),
    );
    expect([column(tree, 'amount'), column(tree, 'old_price')]).toEqual([
      '1.00|22.00|3.00|4.00|5.00',
      '|32.00|||',
    ]);
  });

  test('is read where it stands alone, as that of a cancelled payment does', () => {
    expect(column(table('A|B', ['$1.00|$9.00', '<s>$2.00</s>|$8.00', '$3.00|$7.00']), 'A')).toBe(
      '1.00|2.00|3.00',
    );
  });
});

test('each image has its own address, loaded or not', () => {
  const images = [
    'src="/1.jpg"',
    'src="/grey.png" data-lazy-src="/2.jpg"',
    'src="data:," srcset="/3.jpg 1x, /3b.jpg 2x"',
    'data-src="/4.jpg"',
  ];
  const tree = list(images.map((image, at) => `<img ${image}><span class="price">$${at}.50</span>`));
  expect(column(tree, 'image')).toBe([1, 2, 3, 4].map((n) => `https://shop.example/${n}.jpg`).join('|'));
});

describe("the page's lang", () => {
  test('is overruled by a decimal comma, and by dates with dots', () => {
    expect(column(table('A|B', ['01-02-2026|€ 9,00', '03-02-2026|€ 1,40'], 'en-US'), 'A')).toBe(
      '2026-02-01|2026-02-03',
    );
    expect(column(table('A', ['01.02.2026', '03.02.2026'], 'en-US'), 'A')).toBe('2026-02-01|2026-02-03');
  });

  test.each([
    ['en-US', 'A|Importe', '12'],
    ['en-US', 'A|B', '£9.00'],
    ['de', 'A|B', '$1,200.50'],
  ])('%s is doubted beside %s, %s', (lang, headers, amount) => {
    const [{ questions }] = suggest(table(headers, [`01/02/2026|${amount}`, `03/02/2026|${amount}`], lang));
    expect(questions[0]!.readings.map(({ value }) => value).toSorted()).toEqual(['2026-01-02', '2026-02-01']);
  });
});

describe('a year of two digits', () => {
  const dates = ['12 Mar 41', '30 Jul 68', '02 Jan 55'];
  test('lies where the name of its column says', () => {
    expect(column(table('Born', dates, 'en-GB'), 'Born')).toBe('1941-03-12|1968-07-30|1955-01-02');
    expect(column(table('Maturity', dates, 'en-GB'), 'Maturity')).toBe('2041-03-12|2068-07-30|2055-01-02');
  });

  test('is asked about when it is far from today', () => {
    const tree = table('A', dates, 'en-GB');
    const [{ definition, questions }] = suggest(tree);
    const answers = questions[0]!.readings.map(
      (each) => read(answerQuestion(definition, questions[0]!, each), tree).rows[0]!.A,
    );
    expect(answers).toEqual(['1941-03-12', '2041-03-12']);
  });
});

describe('a day without a year', () => {
  test.each([
    [
      'en-GB',
      '<p>Statement period: 15 December 2025 to 14 January 2026</p>',
      '28 Dec|3 Jan',
      '2025-12-28|2026-01-03',
    ],
    ['en-US', '<p>Dec 15 – Jan 14, 2026</p>', '12/28|01/03', '2025-12-28|2026-01-03'],
    ['de', '<dl><dt>Zeitraum<dd>01.03.2026 bis 31.03.2026</dl>', '27.02.|14.03.', '2026-02-27|2026-03-14'],
    ['fr', '<h2>Relevé du 1er au 31 mars 2026</h2>', '2 mars|14 mars', '2026-03-02|2026-03-14'],
    ['ja', '<h2>2026年3月</h2>', '3月2日|3月14日', '2026-03-02|2026-03-14'],
    ['en-GB', '<p>Statement date: 5 January 2026</p>', '28 Dec|3 Jan', '2025-12-28|2026-01-03'],
    [
      'en-GB',
      '<p>Offer valid 1 March 2024 to 31 March 2024</p><p>© 2026</p>',
      '2 Mar|14 Mar',
      '2 Mar|14 Mar',
    ],
    ['en-GB', '<p>Period: 1 January 2024 to 31 December 2025</p>', '2 Mar|14 Mar', '2 Mar|14 Mar'],
  ])('in %s, under %s', (lang, above, days, values) =>
    expect(
      column(
        table(
          'A|B',
          cells(`${days}|${days}`).map((day) => `${day}|1.00`),
          lang,
          above,
        ),
        'A',
      ),
    ).toBe(`${values}|${values}`),
  );

  test('quotes the period too', () => {
    const { batch } = written(
      { type: 'date' },
      table('A', ['14 Mar'], 'en', '<p>Period: 1 – 31 March 2026</p>'),
    );
    expect(batch.facts[0]!.evidences.map(({ wording }) => wording)).toEqual(['14 Mar', '1 – 31 March 2026']);
  });
});
