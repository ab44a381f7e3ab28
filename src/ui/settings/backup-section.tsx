import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { isAllRows } from '../../model/run-history.ts';
import { refusalOf, problemOf } from '../../model/result.ts';
import type { Contents } from '../../store/backup/contents.ts';
import type { Restored } from '../../store/backup/restore.ts';
import { Button } from '../kit/button.tsx';
import { Confirm } from '../kit/confirm.tsx';
import { download } from '../kit/download.ts';
import { FileButton } from '../kit/file-button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';
import { counted, fileSize, listed } from '../kit/wording.ts';
import { SettingsSection } from './section.tsx';
import browser from 'webextension-polyfill';
import { hostOfPattern } from '../../protocol/site.ts';
import { noteBackup } from '../../store/backup/reminder.ts';

const amounts = (definitions: number, runs: number, snapshots: number): string =>
  listed([counted(definitions, 'definition'), counted(runs, 'run'), counted(snapshots, 'saved page')]);

const hostsOf = (sites: string[]): string => listed([...new Set(sites.map(hostOfPattern))]);

function describe({ definitions, runs, snapshots, sites, local }: Contents): string {
  const schedules = (local.get('schedules') as unknown[] | undefined)?.length;
  const timed = schedules
    ? ` Its ${counted(schedules, 'schedule')} will run here too, once you allow ${hostsOf(sites)}.`
    : '';
  return `It holds ${amounts(definitions, [...runs.keys()].filter((id) => !isAllRows(id)).length, snapshots)}. What is missing here is added, and nothing is replaced.${timed}`;
}

function Outcome({ restored, onDismiss }: { restored: Restored; onDismiss: () => void }): VNode {
  const { definitions, runs, snapshots, others, conflicts } = restored;
  const names = conflicts.map(({ name, ref }) => `version ${ref.version} of “${name}”`);
  return (
    <Notice
      tone={conflicts.length ? 'warn' : 'good'}
      title={conflicts.length ? 'Restored in part' : 'Restored'}
      onDismiss={onDismiss}
    >
      {definitions + runs + snapshots || others
        ? `Added ${amounts(definitions, runs, snapshots)}.`
        : 'There was nothing to add.'}
      {conflicts.length > 0 &&
        ` Left out ${listed(names)}: that version is a different definition here. Its runs were restored.`}
    </Notice>
  );
}

export function BackupSection({ dropped }: { dropped?: File }): VNode {
  const [saving, restoring] = [useTask(), useTask()];
  const [progress, setProgress] = useState<{ label: string; share: number }>();
  const [asked, setAsked] = useState<Contents>();
  const [restored, setRestored] = useState<Restored>();

  const [lacking, setLacking] = useState<string[]>([]);

  /** Chrome asks only straight from a click. The restore does not wait for the answer. */
  async function allow(origins: string[]): Promise<void> {
    setLacking(origins);
    if (origins.length && (await browser.permissions.request({ origins }).catch(() => false))) setLacking([]);
  }

  async function showing<T>(
    label: string,
    work: (onProgress: (share: number) => void) => Promise<T>,
  ): Promise<T> {
    setRestored(undefined);
    setProgress({ label, share: 0 });
    try {
      return await work((share) => setProgress({ label, share }));
    } catch (error) {
      throw refusalOf(problemOf(error));
    } finally {
      setProgress(undefined);
    }
  }

  async function save(): Promise<void> {
    const { backUp } = await import('../../store/backup/back-up.ts');
    const file = await showing('Backing up', backUp);
    const name = `Factpin-backup-${new Date().toLocaleDateString('sv')}.factpin`;
    download(file, name);
    await noteBackup();
    toast(`Downloading ${name} (${fileSize(file.size)})`);
  }

  async function open(file: File): Promise<void> {
    const { readContents } = await import('../../store/backup/contents.ts');
    setAsked(await showing('Checking the backup', (onProgress) => readContents(file, onProgress)));
  }

  async function add(contents: Contents): Promise<void> {
    void allow(contents.sites);
    const { restore } = await import('../../store/backup/restore.ts');
    setRestored(await showing('Restoring', (onProgress) => restore(contents, onProgress)));
  }

  useEffect(() => dropped && restoring.start(() => open(dropped)), [dropped]);

  return (
    <SettingsSection title="Backup">
      <div class="line">
        <Button icon="download" busy={saving.busy} onClick={() => saving.start(save)}>
          Back up everything
        </Button>
        <FileButton
          icon="upload"
          accept=".factpin"
          multiple={false}
          busy={restoring.busy}
          onFiles={([file]) => file && restoring.start(() => open(file))}
        >
          Restore
        </FileButton>
      </div>
      {progress && (
        <label class="stack">
          <span class="small">{progress.label}. Keep this panel open.</span>
          <progress value={progress.share} />
        </label>
      )}
      <p class="muted small">
        One file with your definitions, runs, saved pages, schedules and settings. Keep it private: it is not
        encrypted, and saved pages keep their hidden text. Sign-in tokens stay only where a schedule or an
        unfinished run needs them.
      </p>
      <Failed title="No backup was made" error={saving.error} onDismiss={saving.dismiss} />
      <Failed title="Nothing was restored" error={restoring.error} onDismiss={restoring.dismiss} />
      {restored && <Outcome restored={restored} onDismiss={() => setRestored(undefined)} />}
      {restored && lacking.length > 0 && (
        <Notice
          tone="warn"
          title="The schedules cannot run yet"
          actions={
            <Button small onClick={() => void allow(lacking)}>
              Allow
            </Button>
          }
        >
          They need access to {hostsOf(lacking)}.
        </Notice>
      )}
      {asked && (
        <Confirm
          title="Restore this backup?"
          action="Restore"
          onConfirm={async () => restoring.start(() => add(asked))}
          onClose={() => setAsked(undefined)}
        >
          {describe(asked)}
        </Confirm>
      )}
    </SettingsSection>
  );
}
