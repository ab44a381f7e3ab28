// From a definition file to its plan and identity. `compile.ts` adds the list of all formats.
import { canonicalJson, sha256 } from '../hash.ts';
import { checkLimit, overLimit } from '../limits.ts';
import type { Identity } from '../plan/batch.ts';
import { columnsOf } from '../plan/plan.ts';
import { Unresolved } from '../refusal.ts';
import { parseJson } from '../values/json.ts';
import type { Extensions, Format } from './format.ts';
import type { Definition } from '../run/definition.ts';
import { invalid, isObject, formatPath } from '../schema.ts';
import { runWithoutTokens } from '../run/tokens.ts';

export interface CompileOptions extends Partial<Extensions> {
  /** Stands in for a name that the definition does not state; usually that of its file. */
  name?: string;
  /** The identity that it is registered under. What the definition itself states must agree. */
  identity?: Partial<Identity>;
}

const RESERVED_PREFIX = '__cheetah_';
// Far above what 16 levels of records and of conditions need. It keeps the walks over a body off the stack's end.
const MAX_JSON_LEVELS = 96;

function checkKeys(value: unknown, path: PropertyKey[]): void {
  if (typeof value !== 'object' || value === null) return;
  if (path.length > MAX_JSON_LEVELS) throw overLimit('definitionLevels');
  for (const [key, member] of Object.entries(value)) {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    if (key.startsWith(RESERVED_PREFIX))
      throw invalid(`Keys that start with ${RESERVED_PREFIX} are reserved. Rename it.`, formatPath(here));
    checkKeys(member, here);
  }
}

function agreed(
  what: string,
  stated: string | undefined,
  registered: string | undefined,
): string | undefined {
  if (stated !== undefined && registered !== undefined && stated !== registered) {
    throw invalid(
      `The definition's ${what} is "${stated}", but it is registered as "${registered}". Make them agree.`,
    );
  }
  return registered ?? stated;
}

export function compileAs(
  formats: readonly Format[],
  written: unknown,
  options: CompileOptions = {},
): Definition {
  if (!isObject(written))
    throw invalid('A definition is a JSON object, such as {"factpin": 1, "fields": […]}.');
  checkKeys(written, []);
  const json = JSON.stringify(written);
  checkLimit('definitionBytes', new TextEncoder().encode(json).length);
  const body: unknown = JSON.parse(json);
  const format = formats.find(({ marker }) => Object.hasOwn(written, marker));
  if (!format) {
    throw invalid(
      `This is no known kind of definition. It needs one of the keys ${formats.map(({ marker }) => `"${marker}"`).join(', ')}.`,
    );
  }
  const { identity, operations = [], ruleTypes = [] } = options;
  agreed('engine', format.engine, identity?.engine);
  const { id, version, plan, ...compiled } = format.compile(body, { operations, ruleTypes });
  const hash = sha256(canonicalJson(body));
  const parserId = agreed('id', id, identity?.parser_id);
  const name = compiled.name ?? parserId ?? options.name ?? 'Untitled';
  const registry = Object.fromEntries(operations.map((operation) => [operation.id, operation.version]));
  return {
    ...compiled,
    ref: {
      engine: format.engine,
      parser_id: parserId ?? name,
      version: agreed('version', version, identity?.version) ?? hash.slice(0, 12),
      hash,
    },
    name,
    outcome: (run) => compiled.outcome(runWithoutTokens(run)),
    schemaVersion: format.schemaVersion,
    body,
    match: compiled.match ?? { urls: [], selectors: [] },
    actions: compiled.actions ?? [],
    plan: { ...plan, columns: columnsOf(plan.fields), registryFingerprint: sha256(canonicalJson(registry)) },
  };
}

export function parseDefinitionText(source: string): unknown {
  checkLimit('definitionBytes', source.length);
  // The built-in parser does not say where a fault is in every runtime, and lets a repeated key hide the first.
  const fault = parseJson(source, { uniqueKeys: true, levels: MAX_JSON_LEVELS });
  if (!(fault instanceof Unresolved)) return JSON.parse(source);
  throw fault.code === 'json_too_deep' ? overLimit('definitionLevels') : invalid(fault.reason);
}
