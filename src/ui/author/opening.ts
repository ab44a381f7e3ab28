// The ways into the editor.
import { listDrafts, type Draft } from '../../store/definitions/drafts.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { listRuns, readBatchInfo } from '../../store/runs/runs.ts';
import { navigate } from '../kit/navigation.ts';
import { textOf } from './edits.ts';

export function newDraft(start: Pick<Draft, 'name' | 'text'> & Partial<Draft>): Draft {
  const changedAt = new Date().toISOString();
  return { draftVersion: 1, id: crypto.randomUUID(), questions: [], changedAt, ...start };
}

/** It is tried on its last run's page until its own page is open. */
async function draftOf({ ref, name, text }: DefinitionRecord, newName?: string): Promise<Draft> {
  const run = (await listRuns()).find(({ definition }) => definition.parser_id === ref.parser_id);
  const snapshot = run && (await readBatchInfo(run.id, 0))?.sourceVersion;
  const body = JSON.parse(text) as object;
  // In our own format, saving writes the identity.
  const own = ref.engine === 'factpin' && { id: undefined, version: undefined, name: newName ?? name };
  return newDraft({ name: newName ?? name, text: textOf({ ...body, ...own }), url: run?.url, snapshot });
}

/** Changes to this version that were left unsaved are taken up again. */
export async function openToEdit(record: DefinitionRecord): Promise<void> {
  const id = record.ref.hash;
  const left = (await listDrafts()).find((draft) => draft.id === id);
  navigate('editor', {
    draft: left ?? { ...(await draftOf(record)), id, successorOf: record.ref.parser_id },
  });
}

export async function openCopy(record: DefinitionRecord): Promise<void> {
  navigate('editor', { draft: await draftOf(record, `${record.name} copy`) });
}
