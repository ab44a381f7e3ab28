import type { VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { ListItem } from '../kit/list-item.tsx';
import { counted, moment } from '../kit/wording.ts';
import { rowCount, verdictOf } from './stored-run.ts';

export function VerdictTag({ run }: { run: RunHeader }): VNode {
  const [tone, , word] = verdictOf(run);
  return (
    <span class="tag" data-tone={tone}>
      {word}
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
