// Many files as one table: one of them shows what is read, and one click reads them all.
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Screen } from '../kit/screen.tsx';
import { AllFiles, type ReadBy } from './all-files.tsx';
import { FileBody } from './file-body.tsx';
import type { FileSource } from '../../protocol/documents.ts';
import { useTask } from '../kit/hooks.ts';
import { onEvent, emit } from '../../store/events.ts';
import { ask } from '../extension.ts';
import { navigate } from '../kit/navigation.ts';
import { fileName, counted } from '../kit/wording.ts';
import { Button } from '../kit/button.tsx';
import { Failed } from '../kit/notice.tsx';

export default function ManyFilesView({ sources }: { sources: FileSource[] }): VNode {
  const task = useTask();
  const [shown, show] = useState(0);
  const [reading, setReading] = useState<{ runId: string; done: number }>();
  useEffect(
    () =>
      onEvent(
        (event) => event.topic === 'files' && setReading((now) => (now?.runId === event.runId ? event : now)),
      ),
    [],
  );

  const title = counted(sources.length, 'file');

  async function readAll(by: ReadBy): Promise<void> {
    const runId = crypto.randomUUID();
    setReading({ runId, done: 0 });
    // A suggestion is named after the one file that it was made on.
    const named =
      'text' in by ? { text: JSON.stringify({ ...(JSON.parse(by.text) as object), name: title }) } : by;
    await ask('readFiles', { runId, sources, ...named }).finally(() => setReading(undefined));
    navigate('run', { runId });
  }

  const names = sources.map((source) => ('file' in source ? source.name : fileName(source.link)));
  const all = { count: sources.length, busy: task.busy, read: (by: ReadBy) => task.start(() => readAll(by)) };
  return (
    <Screen title={title}>
      {!reading && (
        <label class="line above-rows">
          <span class="muted">Preview</span>
          <select
            class="grow"
            value={shown}
            onChange={({ currentTarget }) => show(currentTarget.selectedIndex)}
          >
            {names.map((name, index) => (
              <option value={index}>{name}</option>
            ))}
          </select>
        </label>
      )}
      {reading && (
        <div class="line above-rows">
          <p class="grow clipped" role="status">
            Reading {reading.done + 1} of {sources.length}: {names[reading.done]}
          </p>
          <Button small onClick={() => emit({ topic: 'stopFiles', runId: reading.runId })}>
            Stop
          </Button>
        </div>
      )}
      {!!task.error && (
        <div class="padded">
          <Failed title="The files were not read" error={task.error} onDismiss={task.dismiss} />
        </div>
      )}
      <AllFiles.Provider value={all}>
        <FileBody key={shown} source={sources[shown]!} />
      </AllFiles.Provider>
    </Screen>
  );
}
