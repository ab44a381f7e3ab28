import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { expireSnapshots, expiring } from '../../store/retention.ts';
import { readApps } from '../../store/apps.ts';
import { onEvent } from '../../store/events.ts';
import { deleteEverything, takeInventory } from '../../store/inventory.ts';
import { readSchedules } from '../../store/schedules.ts';
import { Button } from '../kit/button.tsx';
import { changeSettings, readSettings } from '../../store/settings.ts';
import { ask, useStored } from '../extension.ts';
import { Confirm } from '../kit/confirm.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { counted, fileSize, listed } from '../kit/wording.ts';
import { SettingsSection } from './section.tsx';

const PERIODS = new Map([
  [365, 'a year'],
  [90, '90 days'],
  [30, '30 days'],
  [7, 'a week'],
]);

/** Empty if nothing is stored. */
async function describeUse(): Promise<string> {
  const { counts, bytes } = await takeInventory();
  const parts = Object.entries(counts).flatMap(([kind, count]) => (count ? counted(count, kind) : []));
  return parts.length ? `${listed(parts)} (${fileSize(bytes)})` : '';
}

async function deleteAll(): Promise<void> {
  await ask('stopRecording', {});
  for (const { id } of await readSchedules()) await ask('deleteSchedule', { id });
  for (const { id } of await readApps()) await ask('removeApp', { id });
  await deleteEverything();
}

export function StorageSection(): VNode {
  const settings = useStored('settings', readSettings);
  const use = useLoaded(describeUse, [], onEvent);
  const [isDeleting, setDeleting] = useState(false);
  const [asked, setAsked] = useState<{ days: number; count: number; bytes: number }>();
  const task = useTask();

  async function choose(days: number): Promise<void> {
    if (days) setAsked({ days, ...(await expiring(days)) });
    else await changeSettings({ keepSnapshotsDays: null });
  }

  async function limit(days: number): Promise<void> {
    await expireSnapshots(days);
    await changeSettings({ keepSnapshotsDays: days });
  }

  return (
    <SettingsSection title="Storage">
      <p>{use.value ? `On this device: ${use.value}.` : use.value === '' && 'Nothing is stored.'}</p>
      <label class="line">
        <span class="grow">Keep saved pages</span>
        <select
          value={asked?.days ?? settings.value?.keepSnapshotsDays ?? 0}
          onChange={({ currentTarget }) => task.start(() => choose(Number(currentTarget.value)))}
        >
          <option value={0}>until I delete the run</option>
          {[...PERIODS].map(([days, words]) => (
            <option value={days}>for {words}</option>
          ))}
        </select>
      </label>
      <p class="muted small">
        Saved pages show each value in its place, and let a corrected definition read past weeks. Rows and
        their quotes always stay until you delete them.
      </p>
      {use.value && (
        <div class="line">
          <Button onClick={() => setDeleting(true)}>Delete everything</Button>
        </div>
      )}
      {isDeleting && (
        <Confirm
          title="Delete everything?"
          action="Delete everything"
          onConfirm={deleteAll}
          onClose={() => setDeleting(false)}
        >
          This deletes {use.value} and your settings. Only a backup can bring them back.
        </Confirm>
      )}
      <Failed title="The setting could not be used" error={settings.error ?? use.error ?? task.error} />
      {asked && (
        <Confirm
          title={`Delete saved pages after ${PERIODS.get(asked.days)}?`}
          action={asked.count ? `Delete ${counted(asked.count, 'page')}` : 'Set the limit'}
          onConfirm={() => limit(asked.days)}
          onClose={() => setAsked(undefined)}
        >
          {asked.count
            ? `This deletes ${counted(asked.count, 'saved page')} (${fileSize(asked.bytes)}) now, and others as they reach that age.`
            : 'None is that old yet. They will be deleted as they reach that age.'}{' '}
          Rows and quotes stay.
        </Confirm>
      )}
    </SettingsSection>
  );
}
