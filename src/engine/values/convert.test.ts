import { describe, expect, it } from 'vitest';
import { checkLocale, convertColumn } from './convert.ts';
import { converted } from './testing.ts';

describe('a column', () => {
  it('follows a written locale whatever its other values are', () => {
    const values = converted('number', ['1,5', '3.350'], { written: 'en-US', page: 'de' });
    expect(values).toEqual(['!locale_mismatch', '3.350']);
  });

  it("follows the page's lang until a value shows that it is wrong", () => {
    expect(converted('number', ['3.350', 'n/a', '2.5'], { page: 'en' })).toEqual([
      '3.350',
      '!not_a_number',
      '2.5',
    ]);
    expect(converted('number', ['3.350', '1.234,5', '7'], { page: 'en' })).toEqual([
      '!ambiguous',
      '!locale_mismatch',
      '7',
    ]);
    expect(converted('date', ['03/04/2027'], { page: 'en-US' })).toEqual(['2027-03-04']);
    expect(converted('date', ['03/04/2027', '25/04/2027'], { page: 'en-US' })).toEqual([
      '!ambiguous',
      '!locale_mismatch',
    ]);
    expect(converted('date', ['03/04/2027', '25/04/2027'], { page: 'en' })).toEqual([
      '!ambiguous',
      '2027-04-25',
    ]);
    expect(converted('money', ['$1,299'], { page: 'es' })).toEqual(['!ambiguous']);
  });

  it.each(['en_US', '{{lang}}', '', 'xx'])(
    'takes %j for no locale on a page, and refuses it in a definition',
    (tag) => {
      expect(converted('number', ['3.350', '1,5'], { page: tag })).toEqual(['!ambiguous', '1.5']);
      expect(() => checkLocale(tag)).toThrow('de-DE');
    },
  );

  it('names both readings', () => {
    const [failure] = convertColumn('number', [{ text: '3.350', machine: false, baseUrl: '' }], {});
    expect(failure).toMatchObject({ reason: expect.stringContaining('3.350 or 3350') });
  });

  it('reads machine-written numbers without the locale', () => {
    expect(converted('money', ['3.350', '1e3', '$1,299.00'], { page: 'de' }, true)).toEqual([
      '3.350',
      '1000',
      '1299.00 $',
    ]);
  });

  it('resolves addresses as a browser does', () => {
    expect(converted('url', ['../b?x=é', 'tel:+4912', ' JavaScript:go()', 'http://'])).toEqual([
      'https://shop.example/b?x=%C3%A9',
      'tel:+4912',
      '!not_a_url',
      '!not_a_url',
    ]);
  });

  it('reads yes and no', () => {
    expect(converted('boolean', ['Yes', 'NEIN', '✔️', '0', 'x'])).toEqual([
      'true',
      'false',
      'true',
      'false',
      '!not_a_boolean',
    ]);
  });
});
