import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Unresolved } from '../refusal.ts';
import { type JsonNode, parseJson, scalarText, walkJson } from './json.ts';

const found = (text: string, path: (string | number)[]) =>
  walkJson(parseJson(text) as JsonNode, path).map(({ node, pointer }) => [pointer, scalarText(node)]);

describe('JSON with positions', () => {
  it('keeps digits and source order', () => {
    const text = '{"9":2.50,"a/b~":1e-5,"1":12345678901234567890.5,"__proto__":"\\u00e9","t":true,"n":null}';
    expect(found(text, ['*'])).toEqual([
      ['/9', '2.5'],
      ['/a~1b~0', '0.00001'],
      ['/1', '12345678901234567890.5'],
      ['/__proto__', 'é'],
      ['/t', 'true'],
      ['/n', undefined],
    ]);
  });

  it('finds only what is there', () => {
    expect(found('[[1,2],3,{"1":4}]', ['*', '1'])).toEqual([
      ['/0/1', '2'],
      ['/2/1', '4'],
    ]);
    expect(found('[1]', ['length'])).toEqual([]);
    expect(found('{"a":1,"a":2}', ['a'])).toEqual([['/a', '2']]);
  });

  it('names the place of a fault, and stops at 64 levels', () => {
    expect(parseJson('{\n"a":1,}')).toMatchObject({ reason: expect.stringContaining('line 2') });
    expect(parseJson('['.repeat(64) + ']'.repeat(64))).toMatchObject({ kind: 'array' });
    expect(parseJson('['.repeat(100_000))).toMatchObject({ code: 'json_too_deep' });
  });

  it('gives spans that hold each value', () => {
    fc.assert(
      fc.property(fc.array(fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' })), (items) => {
        const text = JSON.stringify(items, null, 1);
        const spans = walkJson(parseJson(text) as JsonNode, ['*']).map(({ node }) =>
          text.slice(node.start, node.end),
        );
        expect(spans.map((span) => JSON.parse(span))).toEqual(JSON.parse(text));
      }),
    );
  });

  it('accepts exactly what JSON.parse does', () => {
    const unit = fc.constantFrom(
      ...'{ } [ ] , : " "a" 0 1 - + . e true null \\ \\u00 // /**/ \n \t \f \u00a0 \ufeff'.split(' '),
    );
    const isJson = (text: string) => {
      try {
        return JSON.parse(text) !== undefined;
      } catch {
        return false;
      }
    };
    fc.assert(
      fc.property(
        fc.string({ unit, maxLength: 5 }),
        (text) => parseJson(text) instanceof Unresolved !== isJson(text),
      ),
      { numRuns: 3000 },
    );
  });
});
