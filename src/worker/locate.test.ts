import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchOf } from '../engine/formats/testing.ts';
import { htmlTree } from '../engine/tree/testing.ts';
import { locate } from './locate.ts';

function litWords(field: object, saved: string, live = saved) {
  const { facts } = batchOf({ factpin: 1, fields: [{ id: 'x', ...field }] }, htmlTree(saved));
  const marks = locate(htmlTree(saved), htmlTree(live), facts[0]!.evidences, []);
  return marks.map(({ span, text }) => (span ? text!.slice(...span) : 'element')).join('');
}

test('the marks cover exactly the quote, whatever stands before it and however it is split', () => {
  const words = fc.string({ unit: fc.constantFrom('a', ' ', '😀', 'e\u0301', '<b>', '</b>') });
  fc.assert(
    fc.property(words, words, (before, after) => {
      const field = { selector: 'p', pattern: '/\\d+/' };
      expect(litWords(field, `<p>${before}12<i>34</i>${after}</p>`)).toBe('1234');
    }),
  );
});

test('the same value beside another label is not the same evidence', () => {
  const row = (label: string) => `<p>${label} <b>5</b></p>`;
  expect(litWords({ selector: 'b' }, row('Net'), `${row('Net')}<hr>`)).toBe('5');
  expect(() => litWords({ selector: 'b' }, row('Net'), row('Gross'))).toThrow('has changed');
  expect(() => litWords({ selector: 'b' }, '<b>5</b>', '<b>55</b>')).toThrow('has changed');
  expect(() => litWords({ selector: 'b' }, '<b>5</b>', '<b hidden>5</b>')).toThrow('has changed');
});

test('an attribute lights its element, and hidden data lights nothing', () => {
  expect(litWords({ selector: 'a', attribute: 'href' }, '<a href="/x">y</a>')).toBe('element');
  expect(() => litWords({ selector: 'script', json: ['a'] }, '<script>{"a":1}</script>')).toThrow(
    'does not show',
  );
});
