import type { VNode } from 'preact';
import { isBackupDue, noteBackup } from '../../store/backup/reminder.ts';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { navigate } from '../kit/navigation.ts';
import { Notice } from '../kit/notice.tsx';

export function BackupReminder({ runs }: { runs: readonly { startedAt: string }[] }): VNode | null {
  const isDue = useStored('settings', () => isBackupDue(runs), [runs.length]).value;
  if (!isDue) return null;
  const action = (
    <Button small onClick={() => navigate('settings')}>
      Go to Backup
    </Button>
  );
  return (
    <div class="padded">
      <Notice
        tone="info"
        title="Some runs are in no backup"
        actions={action}
        onDismiss={() => void noteBackup()}
      >
        They are only in this browser, and removing Factpin deletes them.
      </Notice>
    </div>
  );
}
