import type { VNode } from 'preact';
import type { Engine } from '../../engine/plan/batch.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { currentOf, groupVersions } from '../../model/versions.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { textOf } from '../author/edits.ts';
import { openCopy, openToEdit } from '../author/opening.ts';
import { describeStep } from '../author/wording.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { download } from '../kit/download.ts';
import { useTask } from '../kit/hooks.ts';
import { ListItem } from '../kit/list-item.tsx';
import { Failed, Notice } from '../kit/notice.tsx';
import { moment } from '../kit/wording.ts';
import { Screen } from '../kit/screen.tsx';
import '../kit/grouped-list.css';
import { useState } from 'preact/hooks';
import { definitionKey, type DefinitionId } from '../../model/run-history.ts';
import { deleteDefinition } from '../../store/definitions/deletion.ts';
import { readSchedules } from '../../store/schedules.ts';
import { Confirm } from '../kit/confirm.tsx';
import { navigate } from '../kit/navigation.ts';

function saveFile({ name, text }: DefinitionRecord): void {
  const blob = new Blob([`${textOf(JSON.parse(text) as object)}\n`], { type: 'application/json' });
  download(blob, `${name.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || 'definition'}.json`);
}

async function remove(definition: DefinitionId): Promise<void> {
  for (const schedule of await readSchedules())
    if (definitionKey(schedule.definition) === definitionKey(definition))
      await ask('deleteSchedule', { id: schedule.id });
  await deleteDefinition(definition);
  navigate('library', {});
}

/** One definition of the library, with all its versions. */
export default function DefinitionView({ engine, id }: { engine: Engine; id: string }): VNode {
  const { value: records = [], error } = useStored('definitions', () => definitions.list());
  const task = useTask();
  const [isDeleting, setDeleting] = useState(false);
  const versions = groupVersions(records).find(([{ ref }]) => ref.engine === engine && ref.parser_id === id);
  if (!versions) return <Failed title="The definition could not be read" error={error} />;
  const current = currentOf(versions);
  const isArchived = current.status === 'archived';
  const archive = (): Promise<unknown> => Promise.all(versions.map(({ ref }) => definitions.archive(ref)));
  return (
    <Screen title={current.name} detail={current.match.urls.join(', ') || 'Any page'}>
      <div class="library scrolls">
        <div class="stack padded">
          {isArchived && (
            <Notice tone="info" title="Archived">
              It is offered on no page. Its rows stay in the history.
            </Notice>
          )}
          <div class="line">
            <Button small kind="primary" class="grow" onClick={() => task.start(() => openToEdit(current))}>
              Edit
            </Button>
            <Button small onClick={() => task.start(() => openCopy(current))}>
              Duplicate
            </Button>
            <Button small onClick={() => saveFile(current)}>
              Export
            </Button>
            <Button
              small
              onClick={() => task.start(isArchived ? () => definitions.register(current) : archive)}
            >
              {isArchived ? 'Restore' : 'Archive'}
            </Button>
          </div>
          {current.actions.length > 0 && (
            <p class="muted small">Before reading: {current.actions.map(describeStep).join('; ')}</p>
          )}
          <Failed title="That did not work" error={task.error} onDismiss={task.dismiss} />
        </div>
        <h3>Versions</h3>
        <ul aria-label="Versions">
          {versions.map((record) => (
            <ListItem
              key={record.ref.version}
              title={`Version ${record.ref.version}`}
              detail={`Saved ${moment(record.registeredAt)}`}
              onOpen={() => task.start(() => openToEdit(record))}
            >
              {record === current && !isArchived && (
                <span class="tag" data-tone="good">
                  In use
                </span>
              )}
            </ListItem>
          ))}
        </ul>
        <div class="padded">
          <Button small onClick={() => setDeleting(true)}>
            Delete this definition
          </Button>
        </div>
        {isDeleting && (
          <Confirm
            title={`Delete “${current.name}”?`}
            action="Delete"
            onConfirm={() => remove(current.ref)}
            onClose={() => setDeleting(false)}
          >
            This deletes all its versions, drafts and schedules, with any text that it types. Its rows stay in
            the history.
          </Confirm>
        )}
      </div>
    </Screen>
  );
}
