import { Validator } from '@cfworker/json-schema';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileDefinition, FORMATS } from './compile.ts';
import { jsonSchemaOf } from './json-schema.ts';

const read = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const accepts = (engine: string, body: unknown) =>
  new Validator(read(`schemas/${engine}.schema.json`), '2020-12').validate(body).valid;

test.each(FORMATS)('the published $engine schema is current (npm run schemas)', (format) => {
  expect(read(`schemas/${format.engine}.schema.json`)).toEqual(jsonSchemaOf(format));
});

test.each(readdirSync('fixtures/definitions'))('the schema accepts %s, and no misspelt key', (name) => {
  const body = read(`fixtures/definitions/${name}`);
  const { engine } = compileDefinition(body).ref;
  expect(accepts(engine, { ...body, $schema: 'x' })).toBe(true);
  expect(accepts(engine, { ...body, feilds: [] })).toBe(false);
});

test('null stands for an absent key where the format says so', () => {
  expect(accepts('facts', { version: 1, fields: [{ id: 'a', selector: 'p', pattern: null }] })).toBe(true);
});
