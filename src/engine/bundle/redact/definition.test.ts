import { expect, test } from 'vitest';
import { compileDefinition } from '../../formats/compile.ts';
import { bundleOf } from '../testing.ts';

const BODY = {
  factpin: 1,
  url: 'https://shop.example/list?sectok=PlantedToken',
  actions: [{ type: 'type', selector: '#pin', text: 'PlantedText' }],
  fields: [{ id: 'total', selector: 'b' }],
};

test('a bundle has neither the text that its definition types, nor a hash to try guesses on', async () => {
  const { text, verified, warnings } = await bundleOf(BODY, '<b>5</b>');
  expect(text).not.toContain('Planted');
  expect(text).not.toContain(compileDefinition(BODY).ref.version);
  expect([verified.faults, warnings]).toEqual([[], []]);
});

test('it has both if the hidden content is kept', async () => {
  const { files, verified } = await bundleOf(BODY, '<b>5</b>', { keepHidden: true });
  expect([JSON.parse(files['definition.json']!), verified.faults]).toEqual([BODY, []]);
});
