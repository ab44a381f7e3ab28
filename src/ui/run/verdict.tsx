import type { ComponentChildren, VNode } from 'preact';
import type { RunHeader } from '../../store/runs.ts';
import { Icon } from '../kit/icon.tsx';
import { counted } from '../kit/wording.ts';
import { rowCount, verdictOf } from './stored-run.ts';

interface Props {
  run: RunHeader;
  /** A run that is still growing is not called complete. */
  recording: boolean;
  children: ComponentChildren;
}

export function Verdict({ run, recording, children }: Props): VNode {
  const { coverage, batchCount, crawl } = run;
  const [tone, icon, word] = recording ? (['info', 'record', 'Recording'] as const) : verdictOf(run);
  const confirmed = coverage.verdict === 'confirmed';
  return (
    <div class="verdict line" data-tone={tone}>
      <Icon name={icon} />
      <p class="grow" role="status" title={run.traversal.stop}>
        <strong>{word}</strong>{' '}
        <span class="small">
          {counted(rowCount(run), 'row')}
          {confirmed
            ? ', as the site counts'
            : ` from ${counted(crawl?.progress.pages ?? batchCount, run.ofFiles ? 'file' : 'page')}`}
        </span>
      </p>
      {children}
    </div>
  );
}
