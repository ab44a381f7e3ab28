import type { ComponentChildren, VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { Icon } from '../kit/icon.tsx';
import { counted } from '../kit/wording.ts';
import type { Rest } from './rest-of-list.tsx';
import { rowCount, verdictOf } from './stored-run.ts';

interface Props {
  run: RunHeader;
  /** A run that is still growing is not called complete. */
  recording: boolean;
  /** Nor is one whose page tells of more rows, or has yet to be checked for that. */
  rest: Rest | null | undefined;
  children: ComponentChildren;
}

function headlineOf({ run, recording, rest }: Props): ReturnType<typeof verdictOf> {
  if (recording) return ['info', 'record', 'Recording'];
  const verdict = verdictOf(run);
  if (verdict[0] !== 'good' || rest === null) return verdict;
  return rest ? ['warn', 'alert', 'Part of the list'] : ['info', 'wait', 'Checking'];
}

function extentOf({ run, rest }: Props): string {
  if (rest?.share) return `${rest.share[0].toLocaleString()} of ${counted(rest.share[1], 'row')}`;
  const rows = counted(rowCount(run), 'row');
  if (run.coverage.verdict === 'confirmed') return `${rows}, as the site counts`;
  return `${rows} from ${counted(run.crawl?.progress.pages ?? run.batchCount, run.ofFiles ? 'file' : 'page')}`;
}

export function Verdict(props: Props): VNode {
  const [tone, icon, word] = headlineOf(props);
  return (
    <div class="verdict line" data-tone={tone}>
      <Icon name={icon} />
      <p class="grow" role="status" title={props.run.traversal.stop}>
        <strong>{word}</strong> <span class="small">{extentOf(props)}</span>
      </p>
      {props.children}
    </div>
  );
}
