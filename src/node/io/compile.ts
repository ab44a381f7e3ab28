import { compileDefinition, parseDefinitionText } from '../../engine/formats/compile.ts';
import { type Definition } from '../../engine/run/definition.ts';
import type { Extensions } from '../../engine/formats/format.ts';
import { PARSERS_OF } from '../../engine/formats/compat/rules/sources.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import { Refusal } from '../../engine/refusal.ts';

export interface CompileOptions extends Partial<Extensions> {
  /** Stands in for a name that the definition does not state. */
  name?: string;
  /** Supplies the id or version that the definition does not state. What it states must agree. */
  identity?: Partial<Identity>;
}

/** A batch records one version for each id, and a second function under it would be passed over unseen. */
export function checkExtensions({ operations = [], ruleTypes = [] }: Partial<Extensions>): void {
  const requireDistinct = (place: string, names: string[]): void => {
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (twice !== undefined)
      throw new Refusal('bad_extension', `"${twice}" is registered already. Keep one of that name.`, place);
  };
  requireDistinct(
    'operations',
    operations.map(({ id }) => id),
  );
  requireDistinct('ruleTypes', [...Object.keys(PARSERS_OF), ...ruleTypes.map(({ type }) => type)]);
}

/** Checks a definition of any format, as an object or as JSON text. Compile once, and run it many times. */
export function compile(definition: string | object, options: CompileOptions = {}): Definition {
  checkExtensions(options);
  // Text that was read from a file may still begin with its byte-order mark.
  const body =
    typeof definition === 'string' ? parseDefinitionText(definition.replace(/^\ufeff/, '')) : definition;
  return compileDefinition(body, options);
}

export function isCompiled(definition: unknown): definition is Definition {
  return typeof (definition as Partial<Definition> | undefined)?.outcome === 'function';
}

/** For callers without types, who would otherwise meet a TypeError deep in the engine. */
export function requireCompiled(definition: Definition): void {
  if (!isCompiled(definition))
    throw new Refusal('not_compiled', 'This is not a compiled definition. Pass it through compile() first.');
}
