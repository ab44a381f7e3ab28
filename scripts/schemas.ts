// Writes each format's JSON Schema to schemas/, for editors to complete and check definitions with.
import { mkdirSync, writeFileSync } from 'node:fs';
import { FORMATS } from '../src/engine/formats/compile.ts';
import { jsonSchemaOf } from '../src/engine/formats/json-schema.ts';

mkdirSync('schemas', { recursive: true });
for (const format of FORMATS) {
  writeFileSync(`schemas/${format.engine}.schema.json`, `${JSON.stringify(jsonSchemaOf(format), null, 2)}\n`);
}
