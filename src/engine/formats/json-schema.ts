import { z } from 'zod';
import type { Format } from './format.ts';
import { NOTE_KEYS } from '../schema.ts';

/** What a format accepts, as JSON Schema 2020-12. Selectors, patterns and references are checked only on compiling. */
export function jsonSchemaOf({ engine, schema }: Format): object {
  const nullIsAbsent = engine !== 'factpin' && engine !== 'imprint';
  const generated = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      const { properties, required = [], additionalProperties } = jsonSchema;
      if (!properties || additionalProperties !== false) return;
      for (const [key, member] of Object.entries(properties)) {
        if (nullIsAbsent && !required.includes(key))
          properties[key] = { anyOf: [member as z.core.JSONSchema.BaseSchema, { type: 'null' }] };
      }
      for (const key of NOTE_KEYS) properties[key] = {};
    },
  });
  return { title: `Factpin: a definition in the ${engine} format`, ...generated };
}
