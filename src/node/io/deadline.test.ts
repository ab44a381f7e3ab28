import { expect, test } from 'vitest';
import { withinDeadline } from './deadline.ts';

test('a runaway pattern is ended with a refusal that names the limit', () => {
  expect(() => withinDeadline(() => /^(a+)+$/.test(`${'a'.repeat(64)}!`), 50)).toThrow('limit of 30 s');
  expect(withinDeadline(() => 7)).toBe(7);
});
