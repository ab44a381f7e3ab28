import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spanOf } from './json-place.ts';

const marked = (text, place) => {
  const { from, to } = spanOf(text, place);
  return text.slice(from, to);
};
const text = '{"a": [1, {"b.c": 2, "b": {"d": 3}}],\n"e": {\n"f": 4}}';

test('marks the place that is named, or the nearest that is there', () => {
  expect(marked(text, 'a[1].b.d')).toBe('"d": 3');
  expect(marked(text, 'a[1].b.c')).toBe('"b.c": 2');
  expect(marked(text, 'a[0]')).toBe('1');
  expect(marked(text, 'e.missing')).toBe('"e": {');
});

test('marks a fault of syntax', () => {
  expect(marked('{"a": 1 "b": 2}')).toBe('"b"');
});

test('stays within any text', () => {
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string()), fc.string(), (any, place) => {
      const { from, to } = spanOf(any, place);
      return from >= 0 && from <= to && to <= any.length;
    }),
  );
});
