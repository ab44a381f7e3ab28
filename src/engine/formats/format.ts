import type { z } from 'zod';
import type { Engine } from '../plan/batch.ts';
import type { Operation } from '../values/transforms.ts';
import type { RuleType } from './compat/rules/sources.ts';
import type { Compiled } from '../run/definition.ts';

/** What the program that hosts the engine adds to it. */
export interface Extensions {
  operations: readonly Operation[];
  ruleTypes: readonly RuleType[];
}

/** A schema, a compiler and an output view. No format has an interpreter of its own. */
export interface Format {
  engine: Engine;
  /** The top-level key that tells a definition of this format from the others. */
  marker: string;
  schemaVersion: string;
  schema: z.ZodType;
  compile(body: unknown, extensions: Extensions): Compiled;
}
