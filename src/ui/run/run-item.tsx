import type { VNode } from 'preact';
import type { RunHeader } from '../../store/runs.ts';
import { ListItem } from '../kit/list-item.tsx';
import { counted, moment } from '../kit/wording.ts';
import { rowCount } from './stored-run.ts';

export function RunItem({ run, onOpen }: { run: RunHeader; onOpen: () => void }): VNode {
  return (
    <ListItem
      title={run.name}
      detail={`${counted(rowCount(run), 'row')} · ${moment(run.startedAt)}`}
      onOpen={onOpen}
    >
      <span class="tag" data-tone={run.complete ? 'good' : 'bad'}>
        {run.complete ? 'Complete' : 'Incomplete'}
      </span>
    </ListItem>
  );
}
