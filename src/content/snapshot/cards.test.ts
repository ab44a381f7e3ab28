import { expect, test } from 'vitest';
import { withoutCardNumbers } from './cards.ts';

test.each([
  '4111111111111111',
  '5555 5555 5555 4444',
  '2223-0031-2200-3222',
  '3782 822463 10005',
  '36227206271667',
  '4111 1111 1111 1111 110',
])('the card number %s is masked', (number) =>
  expect(withoutCardNumbers(`No. ${number}, thanks`)).toBe(`No. ${number.replace(/\d/g, '•')}, thanks`),
);

test('a card number is masked when its expiry or code follows', () => {
  expect(withoutCardNumbers('4111 1111 1111 1111 123')).toBe('•••• •••• •••• •••• 123');
});

test.each([
  '4111111111111112',
  '4006381333931',
  '1234567812345670',
  '41111111111111110000',
  '2027-03-02 1234',
])('%s is no card number', (text) => expect(withoutCardNumbers(text)).toBe(text));
