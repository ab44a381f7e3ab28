import { expect, test } from 'vitest';
import { compileDefinition } from '../../engine/formats/compile.ts';
import { answerQuestion } from '../../engine/infer/answer.ts';
import {
  afterRenaming,
  changeField,
  isOpen,
  moveField,
  removeField,
  setKey,
  whyKept,
  withDetails,
} from './edits.ts';

const definition = {
  factpin: 1,
  fields: [{ id: 'balance', selector: '.balance', type: 'money' }],
  records: [
    {
      name: 'invoice',
      selector: 'li',
      key: ['link', 'amount'],
      fields: [
        { id: 'link', selector: 'a', attribute: 'href', type: 'url' },
        { id: 'amount', selector: 'b', type: 'money' },
        {
          id: 'due',
          selector: 'i',
          when: { all: [{ not: { compare: { field: 'amount', operator: 'lt', value: 0 } } }] },
        },
      ],
      follow: { field: 'link', fields: [{ id: 'payer', selector: 'h1' }] },
    },
  ],
  totals: [{ sum: 'amount', equals: 'balance' }],
};

test('a new name reaches keys, conditions, totals and followed links', () => {
  const renamed = changeField(changeField(definition, [1, 1], { id: '__proto__' }), [1, 0], { id: 'page' });
  expect(JSON.stringify(renamed)).toBe(
    JSON.stringify(definition).replaceAll('"amount"', '"__proto__"').replaceAll('"link"', '"page"'),
  );
  expect(() => compileDefinition(renamed)).not.toThrow();
});

test('a column that another depends on is kept, and says why', () => {
  expect(whyKept(definition, [1, 0])).toMatch(/links/);
  expect(whyKept(definition, [1, 1])).toMatch(/“due”/);
  expect(whyKept(definition, [1, 2])).toBeUndefined();
});

test('removing a column takes along what is left without meaning', () => {
  const rest = removeField(removeField(definition, [2, 0]), [0, 0]);
  expect(Object.keys(rest)).toEqual(['factpin', 'records']);
  expect(rest.records[0].follow).toBeUndefined();
  expect(setKey(rest, [1, 0], false).records[0].key).toBe('amount');
  expect([0, 0, 0].reduce((each) => removeField(each, [1, 0]), rest)).toEqual({ factpin: 1 });
});

test('an answer types the column in its locale, or leaves it text, and is not asked for again', () => {
  const question = { field: 'due', type: 'date', example: '03/04/2026', readings: [] };
  expect(isOpen(definition, question)).toBe(true);
  expect(answerQuestion(definition, question, { locale: 'en-GB' }).records[0].fields[2]).toMatchObject({
    type: 'date',
    locale: 'en-GB',
  });
  expect(isOpen(answerQuestion(definition, question), question)).toBe(false);
});

test('columns of a linked page never take a name that the row has', () => {
  const { follow } = withDetails(definition, 'link', [{ id: 'amount' }, { id: 'payer' }]).records[0];
  expect(follow.fields.map(({ id }) => id)).toEqual(['detail amount', 'payer']);
});

test('a question follows its column to a new name, and stays put when columns move or go', () => {
  const questions = [{ field: 'due', type: 'date' }];
  const renamed = changeField(definition, [1, 2], { id: 'Due on' });
  const [followed] = afterRenaming(questions, definition, renamed);
  expect([followed.field, isOpen(renamed, followed)]).toEqual(['Due on', true]);
  expect(afterRenaming([followed], renamed, definition)).toEqual(questions);
  for (const other of [moveField(definition, [1, 2], 0), removeField(definition, [1, 2])])
    expect(afterRenaming(questions, definition, other)).toEqual(questions);
});
