// A definition may type a customer number or a password, so deleting one takes every copy of its text.
import type { DefinitionRecord } from '../../model/registry.ts';
import { definitionKey, type DefinitionId } from '../../model/run-history.ts';
import { isSaved, UNSAVED_SUFFIX } from '../../model/versions.ts';
import { listRuns } from '../runs/runs.ts';
import { definitions, removeDefinitions } from './definitions.ts';
import { deleteDraft, listDrafts } from './drafts.ts';
import { removeDisplaced } from './displaced.ts';

/** Its versions, the copies that ran before they were saved, and the drafts that change it. */
export async function deleteDefinition(id: DefinitionId): Promise<void> {
  const records = await definitions.list();
  const versions = records.filter(({ ref }) => definitionKey(ref) === definitionKey(id));
  const unsavedIds = new Set(versions.map(({ name }) => name + UNSAVED_SUFFIX));
  const isCopy = (record: DefinitionRecord): boolean =>
    !isSaved(record) && unsavedIds.has(record.ref.parser_id);
  for (const draft of await listDrafts()) if (draft.successorOf === id.parser_id) await deleteDraft(draft.id);
  await removeDisplaced(({ ref }) => definitionKey(ref) === definitionKey(id));
  await removeDefinitions([...versions, ...records.filter(isCopy)]);
}

/** An unsaved definition is kept only for the runs that it made. One that is active is about to make one. */
export async function sweepUnsavedDefinitions(): Promise<void> {
  const unsaved = (await definitions.list()).filter(
    (record) => !isSaved(record) && record.status === 'archived',
  );
  if (!unsaved.length) return;
  const used = new Set((await listRuns()).map(({ definition }) => definition.hash));
  await removeDefinitions(unsaved.filter(({ ref }) => !used.has(ref.hash)));
}
