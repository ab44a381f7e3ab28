import { expect, test } from 'vitest';
import { digestOf, DigestSet } from './digests.ts';

test('it holds exactly what was added, through many growths', () => {
  const digests = Array.from({ length: 2000 }, (_, index) => digestOf(index));
  const set = new DigestSet();
  const added = digests.slice(0, 1000);
  expect(added.every((digest) => set.add(digest))).toBe(true);
  expect(added.some((digest) => set.add(digest))).toBe(false);
  expect(digests.filter((digest) => set.has(digest))).toEqual(added);
  expect([...set].sort()).toEqual(added.toSorted());
});
