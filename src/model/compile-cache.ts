import { compileDefinition, parseDefinitionText } from '../engine/formats/compile.ts';
import { type Definition } from '../engine/run/definition.ts';
import type { Identity } from '../engine/plan/batch.ts';
import { identityKey, type DefinitionSummary } from './registry.ts';
import { summaryOf } from './summary.ts';

const KEPT = 32;
const compiled = new Map<string, Definition>();

export function summarise(text: string, name?: string, identity?: Identity): DefinitionSummary {
  return summaryOf(compileDefinition(parseDefinitionText(text), { name, identity }));
}

/** A registered definition, compiled once however many pages it reads. */
export function definitionOf({ ref, name, text }: DefinitionSummary): Definition {
  const key = identityKey(ref) + ref.hash;
  const definition = compiled.get(key) ?? compileDefinition(JSON.parse(text), { name, identity: ref });
  if (!compiled.has(key) && compiled.size >= KEPT) compiled.clear();
  compiled.set(key, definition);
  return definition;
}
