// A definition that is not saved yet, on a stored snapshot: its rows, their exports, and the ways to keep it.
import { useContext } from 'preact/hooks';
import type { ComponentChildren, VNode } from 'preact';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import type { Question } from '../../engine/infer/columns/column-types.ts';
import { NO_TAB } from '../../protocol/command.ts';
import type { OpenedDocument } from '../../protocol/documents.ts';
import { refusalOf } from '../../model/result.ts';
import { textOf } from '../author/edits.ts';
import { newDraft } from '../author/opening.ts';
import { Preview } from '../author/preview.tsx';
import { useTrial } from '../author/trial.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Waiting } from '../kit/empty-state.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';
import { copyRows, ExportMenu } from '../export/export-menu.tsx';
import { navigate } from '../kit/navigation.ts';
import '../author/author.css';
import { AllFiles, ReadAllFiles } from './all-files.tsx';

/** The rows are captured like any others, and so are in the history too. */
export function exportOf({ snapshot }: OpenedDocument, definition: FactpinDefinition) {
  return async (format: string, region?: string): Promise<{ blob: Blob; fileName: string }> => {
    const draft = { id: crypto.randomUUID(), tabId: NO_TAB, snapshot, text: textOf(definition) };
    return ask('buildExport', { runId: (await ask('captureDraft', draft)).runId, format, region });
  };
}

interface Props {
  opened: OpenedDocument;
  definition: FactpinDefinition;
  questions?: Question[];
  /** Stands above the rows. */
  children?: ComponentChildren;
}

export function Unsaved({ opened, definition, questions = [], children }: Props): VNode {
  const { snapshot, url } = opened;
  const [text, name] = [textOf(definition), definition.name!];
  const trial = useTrial(text, snapshot);
  const [exporting, copying, saving] = [useTask(), useTask(), useTask()];
  const build = exportOf(opened, definition);
  // An export from here would hold the first file alone.
  const isOneOfMany = !!useContext(AllFiles);

  async function save(): Promise<void> {
    const record = await ask('saveDefinition', { text, name });
    toast(`Saved “${record.name}” to the library.`);
  }

  function rows(): VNode {
    if (trial?.text !== text) return <Waiting title="Reading the rows" />;
    if (!trial.run) {
      const error = trial.problem ? refusalOf(trial.problem) : new Error('Open the page or file again.');
      return (
        <div class="padded grow">
          <Failed title="The rows could not be read" error={error} />
        </div>
      );
    }
    if (isOneOfMany) return <Preview key={text} run={trial.run} />;
    return (
      <Preview key={text} run={trial.run}>
        <Button
          small
          busy={copying.busy}
          title="Copy for a spreadsheet"
          onClick={() => copying.start(() => copyRows(build))}
        >
          Copy
        </Button>
        <ExportMenu build={build} task={exporting} />
      </Preview>
    );
  }

  return (
    <>
      <div class="stack above-rows">
        {children}
        <Failed title="Nothing was copied" error={copying.error} onDismiss={copying.dismiss} />
        <Failed title="Nothing was exported" error={exporting.error} onDismiss={exporting.dismiss} />
        <Failed title="Not saved" error={saving.error} onDismiss={saving.dismiss} />
      </div>
      {rows()}
      <div class="line foot">
        <Button
          icon="edit"
          onClick={() => navigate('editor', { draft: newDraft({ name, text, url, snapshot, questions }) })}
        >
          Edit
        </Button>
        {isOneOfMany && (
          <Button busy={saving.busy} onClick={() => saving.start(save)}>
            Save
          </Button>
        )}
        <ReadAllFiles by={{ text }}>
          <Button class="grow" kind="primary" busy={saving.busy} onClick={() => saving.start(save)}>
            Save as a definition
          </Button>
        </ReadAllFiles>
      </div>
    </>
  );
}
