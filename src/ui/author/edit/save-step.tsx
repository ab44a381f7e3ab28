import type { VNode } from 'preact';
import { definitions } from '../../../store/definitions/definitions.ts';
import { deleteDraft, type Draft } from '../../../store/definitions/drafts.ts';
import { ask, useStored } from '../../extension.ts';
import { VersionTrial } from '../../history/version-trial.tsx';
import { Button } from '../../kit/button.tsx';
import { useTask } from '../../kit/hooks.ts';
import { Failed } from '../../kit/notice.tsx';
import { toast } from '../../kit/toast.tsx';
import { navigate } from '../../kit/navigation.ts';
import { useFocused } from '../form.tsx';

/** Leaves the editor for where the definition is used next. */
export async function saveDraft({ id, text, name, successorOf }: Draft, onPage: boolean): Promise<void> {
  const record = await ask('saveDefinition', { text, name, successorOf });
  await deleteDraft(id);
  toast(`Saved “${record.name}” as version ${record.ref.version}.`);
  navigate(onPage ? 'page' : 'library');
}

interface Props {
  /** It has `successorOf`. */
  draft: Draft;
  onPage: boolean;
  onCancel: () => void;
}

/** The last look before a changed definition takes over from its earlier version. */
export function SaveStep({ draft, onPage, onCancel }: Props): VNode {
  const saving = useTask();
  const library = useStored('definitions', () => definitions.list()).value;
  const current = library?.find(
    ({ ref, status }) => status === 'active' && ref.parser_id === draft.successorOf,
  );
  return (
    <section class="pane short stack" aria-label="Save a new version">
      <h3 ref={useFocused()} tabIndex={-1}>
        Use this from now on?
      </h3>
      <p class="muted">Earlier versions and their rows stay as they are.</p>
      {current && <VersionTrial text={draft.text} against={current.ref} />}
      <Failed title="Not saved" error={saving.error} />
      <div class="line">
        <Button
          class="grow"
          kind="primary"
          busy={saving.busy}
          onClick={() => saving.start(() => saveDraft(draft, onPage))}
        >
          Save as a new version
        </Button>
        <Button onClick={onCancel}>Keep editing</Button>
      </div>
    </section>
  );
}
