import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { ask } from '../extension.ts';
import type { Task } from '../kit/hooks.ts';
import { ExportMenu } from '../run/export-menu.tsx';
import { holdersOf, textOf } from './edits.ts';

interface Props {
  tabId: number;
  definition: FactpinDefinition;
  task: Task;
}

/** The rows of an unsaved definition. They are captured like any others, and so are in the history too. */
export function DraftExport({ tabId, definition, task }: Props): VNode {
  if (definition.paging || holdersOf(definition).some(({ kind }) => kind === 'detail'))
    return <span class="muted small">Save it to read every page</span>;
  async function build(format: string): Promise<{ blob: Blob; fileName: string }> {
    const { runId } = await ask('captureDraft', { id: crypto.randomUUID(), tabId, text: textOf(definition) });
    return ask('buildExport', { runId, format });
  }
  return <ExportMenu build={build} task={task} />;
}
