// From a definition file of any format to its plan and identity.
import type { Definition } from '../run/definition.ts';
import { crawlFormat } from './compat/crawl/crawl.ts';
import { factpinFormat } from './factpin/factpin.ts';
import { factsFormat } from './compat/facts/facts.ts';
import { imprintFormat } from './compat/imprint/imprint.ts';
import { rulesFormat } from './compat/rules/rules.ts';
import { compileAs, type CompileOptions } from './compile-as.ts';
import type { Format } from './format.ts';

export { parseDefinitionText, type CompileOptions } from './compile-as.ts';

/** In the order in which their markers are tried. */
export const FORMATS: readonly Format[] = [
  factpinFormat,
  imprintFormat,
  crawlFormat,
  rulesFormat,
  factsFormat,
];

export const compileDefinition = (written: unknown, options?: CompileOptions): Definition =>
  compileAs(FORMATS, written, options);
