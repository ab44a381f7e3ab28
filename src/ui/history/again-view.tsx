import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { definitions } from '../../store/definitions/definitions.ts';
import { readSavedPages } from '../../store/retention.ts';
import { listRuns } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import {
  sourceRunId,
  captures,
  definitionKey,
  runsOf,
  unreadBy,
  type DefinitionId,
} from '../../model/run-history.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { ListItem } from '../kit/list-item.tsx';
import { Failed, Notice } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { VerdictTag } from '../verdict/run-item.tsx';
import { rowCount } from '../verdict/stored-run.ts';
import './history.css';
import { navigate } from '../kit/navigation.ts';
import { Screen } from '../kit/screen.tsx';
import { titleOf, versionOf } from '../kit/time-wording.ts';
import { messageOf } from '../../engine/refusal.ts';

/** Applies a version of a definition to the saved pages of its past captures. */
export default function AgainView({ definition: family }: { definition: DefinitionId }): VNode {
  const stored = useStored('runs', () => Promise.all([listRuns(), readSavedPages()]));
  const library = useStored('definitions', () => definitions.list());
  const [chosen, choose] = useState<string>();
  const [failures, setFailures] = useState(new Map<string, string>());
  const task = useTask();
  const isShown = useRef(true);
  useEffect(() => () => void (isShown.current = false), []);

  const versions = library.value?.filter(
    ({ ref, status }) => status === 'active' && definitionKey(ref) === definitionKey(family),
  );
  const record = versions?.find(({ ref }) => ref.version === chosen) ?? versions?.[0];
  const runs = runsOf(stored.value?.[0] ?? [], family);
  const hasPages = ({ id }: RunHeader): boolean => stored.value![1].ofRun.has(id);
  const waiting = record ? unreadBy(record.ref, runs).filter(hasPages) : [];

  async function readAll(): Promise<void> {
    setFailures(new Map());
    // The earliest first, so that each is measured against the one before it.
    for (const run of waiting.toReversed()) {
      if (!isShown.current) return;
      await ask('runAgain', { runId: run.id, definition: record!.ref }).catch((error: unknown) =>
        setFailures((known) => new Map(known).set(run.id, `${titleOf(run.startedAt)}: ${messageOf(error)}`)),
      );
    }
  }

  const readings = new Map(
    runs
      .filter(({ definition }) => definition.version === record?.ref.version)
      .map((run) => [sourceRunId(run), run]),
  );
  function itemOf(capture: RunHeader): VNode {
    const run = readings.get(sourceRunId(capture));
    const title = titleOf(capture.startedAt);
    if (!run)
      return (
        <ListItem
          key={capture.id}
          title={title}
          detail={
            hasPages(capture)
              ? `Read with ${versionOf(capture.definition)}`
              : 'Its saved pages are no longer kept'
          }
        />
      );
    return (
      <ListItem
        key={run.id}
        title={title}
        detail={`${counted(rowCount(run), 'row')} · ${versionOf(run.definition)}`}
        onOpen={() => navigate('run', { runId: run.id })}
      >
        <VerdictTag run={run} />
      </ListItem>
    );
  }

  return (
    <Screen title="Read saved pages again" detail={record?.name ?? runs[0]?.name}>
      <div class="stack padded">
        <p class="muted">
          A corrected definition can read the pages of past captures without the site. Each gives a new run
          with the date of its capture, and the old run stays.
        </p>
        <Failed title="The history could not be read" error={stored.error ?? library.error} />
        {versions?.length === 0 && <Notice tone="info" title="The definition is no longer in the library" />}
        {record && versions!.length > 1 && (
          <select
            aria-label="Version"
            value={record.ref.version}
            disabled={task.busy}
            onChange={({ currentTarget }) => choose(currentTarget.value)}
          >
            {versions!.map(({ ref }, index) => (
              <option value={ref.version}>
                With {versionOf(ref)}
                {index ? '' : ', the latest'}
              </option>
            ))}
          </select>
        )}
        {waiting.length > 0 && (
          <Button kind="primary" busy={task.busy} onClick={() => task.start(readAll)}>
            {task.busy
              ? `${waiting.length.toLocaleString()} to go`
              : `Read ${counted(waiting.length, 'capture')} again`}
          </Button>
        )}
        {record && stored.value && !waiting.length && (
          <Notice tone="good" title="Up to date">
            This version has read every saved page.
          </Notice>
        )}
        {failures.size > 0 && (
          <Notice tone="bad" title={`${counted(failures.size, 'capture')} could not be read`}>
            {[...failures.values()].slice(0, 3).join('\n')}
          </Notice>
        )}
      </div>
      <ul class="ruled" aria-label="Captures">
        {captures(runs).map(itemOf)}
      </ul>
    </Screen>
  );
}
