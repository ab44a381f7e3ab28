import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import type { Run } from '../../../engine/run/run.ts';
import { exportOnceRead } from '../../export/awaited-export.tsx';
import { ExportMenu } from '../../export/export-menu.tsx';
import { ask } from '../../extension.ts';
import { useTask, type Task } from '../../kit/hooks.ts';
import { Failed } from '../../kit/notice.tsx';
import { allowList, captureDraftList, hostsOf } from '../../kit/start-crawl.ts';
import { runsOfDrafts } from '../../run/save-draft.tsx';
import { pagedDefinition } from '../../../model/paged-definition.ts';
import { offersOn } from '../../verdict/offers.ts';
import { isAboutUnreadPages } from '../../verdict/wording.ts';
import { textOf } from '../edits.ts';

interface Props {
  tab: { id: number; url: string };
  definition: FactpinDefinition;
  /** The preview, whose verdict says whether the list goes on. */
  run: Run;
  task: Task;
}

/** The rows of an unsaved definition. They are captured like any others, and so are in the history too. */
export function DraftExport({ tab, definition, run, task }: Props): VNode {
  const onlyThese = useTask();

  async function build(format: string, region?: string): Promise<{ blob: Blob; fileName: string }> {
    const { runId } = await ask('captureDraft', {
      id: crypto.randomUUID(),
      tabId: tab.id,
      text: textOf({ ...definition, forEach: undefined }),
    });
    return ask('buildExport', { runId, format, region });
  }

  async function deliverWhole(_: unknown, format: string): Promise<void> {
    await allowList(tab.url, hostsOf(definition));
    const whole = await pagedDefinition(definition, run.verdict, offersOn(run.batches[0]!.sourceVersion));
    const runId = await captureDraftList(whole, tab);
    runsOfDrafts.set(textOf(definition), runId);
    void exportOnceRead(runId, format);
  }

  if (!definition.forEach && !run.verdict.issues.some(isAboutUnreadPages))
    return <ExportMenu build={build} task={task} />;
  return (
    <>
      <ExportMenu build={build} deliver={deliverWhole} task={task} />
      <div class="line small whole-row">
        <span class="muted grow">Excel reads every {definition.forEach ? 'list' : 'page'} first.</span>
        <ExportMenu build={build} lesser="Only these rows" task={onlyThese} />
      </div>
      <Failed title="Nothing was exported" error={onlyThese.error} onDismiss={onlyThese.dismiss} />
    </>
  );
}
