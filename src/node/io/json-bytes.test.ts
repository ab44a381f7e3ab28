import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonBytes } from './json-bytes.ts';

const attempt = (parse: () => unknown) => {
  try {
    return parse();
  } catch {
    return 'refused';
  }
};

test('pieces give what JSON.parse gives, also for damaged text', () => {
  const damage = fc.option(fc.tuple(fc.nat(), fc.constantFrom('', ',', '"', ':', '[', ']', '{', '}', '\\')));
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), fc.nat(2), damage, (value, indent, change) => {
      const text = Array.from(JSON.stringify(value, null, indent));
      if (change) text[change[0] % text.length] = change[1];
      const bytes = Buffer.from(text.join(''));
      expect(attempt(() => parseJsonBytes(bytes, 4))).toEqual(attempt(() => JSON.parse(text.join(''))));
    }),
  );
});
