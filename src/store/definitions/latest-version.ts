import type { DefinitionRecord } from '../../model/registry.ts';
import { fail } from '../../model/result.ts';
import { latestOf, type DefinitionId } from '../../model/run-history.ts';
import { definitions } from './definitions.ts';

export async function latestVersion(family: DefinitionId): Promise<DefinitionRecord> {
  return (
    latestOf(await definitions.list(), family) ??
    fail('no_definition', `"${family.parser_id}" is no longer in the library.`, 'Add it again.')
  );
}
