import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { bytesOnDisk, expireSnapshots, expiring, readSavedPages } from '../../store/retention.ts';
import { listRuns } from '../../store/runs/runs.ts';
import { changeSettings, readSettings } from '../../store/settings.ts';
import { useStored } from '../extension.ts';
import { Confirm } from '../kit/confirm.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { counted, fileSize } from '../kit/wording.ts';
import { SettingsSection } from './section.tsx';

const PERIODS = new Map([
  [365, 'a year'],
  [90, '90 days'],
  [30, '30 days'],
  [7, 'a week'],
]);

async function describeUse(): Promise<string> {
  const [runs, pages] = await Promise.all([listRuns(), readSavedPages()]);
  if (!runs.length) return 'Nothing is stored yet.';
  const saved = counted(new Set([...pages.ofRun.values()].flat()).size, 'saved page');
  return `${counted(runs.length, 'run')} and ${saved} take ${fileSize(bytesOnDisk(pages, runs))} on this device.`;
}

export function StorageSection(): VNode {
  const settings = useStored('settings', readSettings);
  const use = useStored('runs', describeUse);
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
      <p>{use.value}</p>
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
        their quotes always stay until you delete the run.
      </p>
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
