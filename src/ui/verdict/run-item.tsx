import type { VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { ListItem } from '../kit/list-item.tsx';
import { counted, moment } from '../kit/wording.ts';
import { mayBePart, rowCount, verdictOf } from './stored-run.ts';

export function VerdictTag({ run }: { run: RunHeader }): VNode {
  const [tone, , word] = verdictOf(run);
  // Only the open run checks its page for more rows, so a list claims no more than was read.
  const isUnchecked = tone === 'good' && mayBePart(run);
  return (
    <span class="tag" data-tone={isUnchecked ? 'info' : tone}>
      {isUnchecked ? counted(run.batchCount, 'page') : word}
    </span>
  );
}

export function RunItem({ run, onOpen }: { run: RunHeader; onOpen: () => void }): VNode {
  return (
    <ListItem
      title={run.name}
      detail={`${counted(rowCount(run), 'row')} · ${moment(run.startedAt)}`}
      onOpen={onOpen}
    >
      <VerdictTag run={run} />
    </ListItem>
  );
}
