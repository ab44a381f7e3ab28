import type { VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { isSaved } from '../../model/versions.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { withDataSource } from '../../store/runs/data-source.ts';
import { readRunHeader } from '../../store/runs/runs.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { navigate } from '../kit/navigation.ts';
import { Failed } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';
import type { DefinitionRecord } from '../../model/registry.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';

/** The run of each draft whose whole list was read while this panel was open, by the draft's text. */
export const runsOfDrafts = new Map<string, string>();

/** The draft as its run has left it. */
async function settledText(text: string, runId: string | undefined): Promise<string> {
  const run = runId === undefined ? undefined : await readRunHeader(runId);
  const record = run && (await definitions.get(run.definition));
  if (!record) return text;
  const isSettled = run.crawl?.settings.settling === 'done' && run.complete;
  const whole = await withDataSource(record.text, run.id);
  return isSettled ? JSON.stringify({ ...(JSON.parse(whole) as object), provisional: undefined }) : whole;
}

export async function saveDraft(
  text: string,
  name: string,
  runId = runsOfDrafts.get(text),
): Promise<DefinitionRecord> {
  const settled = await settledText(text, runId);
  // Many inputs take long to read, so their run is kept as the definition's first.
  const firstRun = (JSON.parse(settled) as FactpinDefinition).forEach && runId;
  const record = await ask('saveDefinition', { text: settled, name, firstRun });
  toast(`Saved “${record.name}”. It will be offered on this page.`);
  navigate('page');
  return record;
}

/** Under the whole list of a suggestion: keeps the definition that gave these rows. */
export function SaveDraft({ run }: { run: RunHeader }): VNode | null {
  const task = useTask();
  const record = useLoaded(() => definitions.get(run.definition), [run.definition.version]).value;
  if (!record || isSaved(record)) return null;
  return (
    <div class="stack foot">
      <Failed title="Not saved" error={task.error} onDismiss={task.dismiss} />
      <div class="line">
        <p class="muted small grow">Get the same table next time.</p>
        <Button
          kind="primary"
          busy={task.busy}
          onClick={() => task.start(() => saveDraft(record.text, record.name, run.id))}
        >
          Save
        </Button>
      </div>
    </div>
  );
}
