import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isLocal } from '../../protocol/documents.ts';
import { deleteRun } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Menu, type MenuItem } from '../kit/menu.tsx';
import { counted, moment } from '../kit/wording.ts';
import { goBack, navigate } from '../kit/navigation.ts';

function itemsFor({ definition, url, ofFiles }: RunHeader): MenuItem[] {
  return [
    { label: 'Read saved pages again…', choose: () => navigate('again', { definition }) },
    ...(ofFiles || isLocal(url)
      ? []
      : [{ label: 'Schedule…', choose: () => navigate('schedule', { page: { definition, url } }) }]),
  ];
}

/** What can be done with one run. */
export function RunMenu({ run }: { run: RunHeader }): VNode {
  const [asking, setAsking] = useState(false);
  const items = [...itemsFor(run), { label: 'Delete this run…', choose: () => setAsking(true) }];
  return (
    <>
      <Menu kind="quiet" icon="more" label="More about this run" items={items} />
      {asking && (
        <Confirm
          title="Delete this run?"
          action="Delete"
          onConfirm={() => deleteRun(run.id).then(goBack)}
          onClose={() => setAsking(false)}
        >
          The rows captured {moment(run.startedAt)} go for good, with the saved pages that no other run uses.
        </Confirm>
      )}
    </>
  );
}

/** What can be done with all the runs of a definition, which have the latest first. */
export function RunsMenu({ runs }: { runs: RunHeader[] }): VNode {
  const [asking, setAsking] = useState(false);
  const latest = runs[0]!;
  const compare = { label: 'What changed', choose: () => navigate('changes', { after: latest.id }) };
  const items = [
    ...(runs.length > 1 ? [compare] : []),
    ...itemsFor(latest),
    { label: `Delete ${counted(runs.length, 'run')}…`, choose: () => setAsking(true) },
  ];
  async function deleteAll(): Promise<void> {
    for (const { id } of runs) await deleteRun(id);
  }
  return (
    <>
      <Menu small kind="quiet" icon="more" label={`More about ${latest.name}`} items={items} />
      {asking && (
        <Confirm
          title={`Delete ${counted(runs.length, 'run')}?`}
          action="Delete"
          onConfirm={deleteAll}
          onClose={() => setAsking(false)}
        >
          All that “{latest.name}” has captured goes for good. The definition stays in the library.
        </Confirm>
      )}
    </>
  );
}
