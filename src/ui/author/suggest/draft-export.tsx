import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { captureDraftList } from '../../kit/start-crawl.ts';
import { ask } from '../../extension.ts';
import { Button } from '../../kit/button.tsx';
import type { Task } from '../../kit/hooks.ts';
import { ExportMenu } from '../../export/export-menu.tsx';
import { holdersOf, textOf } from '../edits.ts';

interface Props {
  tab: { id: number; url: string };
  definition: FactpinDefinition;
  task: Task;
}

/** The rows of an unsaved definition. They are captured like any others, and so are in the history too. */
export function DraftExport({ tab, definition, task }: Props): VNode {
  if (definition.paging || holdersOf(definition).some(({ kind }) => kind === 'detail'))
    return (
      <Button small busy={task.busy} onClick={() => task.start(() => captureDraftList(definition, tab))}>
        Read every page
      </Button>
    );
  async function build(format: string): Promise<{ blob: Blob; fileName: string }> {
    const { runId } = await ask('captureDraft', {
      id: crypto.randomUUID(),
      tabId: tab.id,
      text: textOf(definition),
    });
    return ask('buildExport', { runId, format });
  }
  return <ExportMenu build={build} task={task} />;
}
