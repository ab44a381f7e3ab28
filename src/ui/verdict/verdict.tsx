import type { ComponentChildren, VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { Icon } from '../kit/icon.tsx';
import { counted } from '../kit/wording.ts';
import { rowCount, verdictOf } from './stored-run.ts';
import { shareInWords } from './wording.ts';

interface Props {
  run: RunHeader;
  /** A run that is still growing is not called complete. */
  recording: boolean;
  children: ComponentChildren;
}

function extentOf(run: RunHeader): string {
  const rows = counted(rowCount(run), 'row');
  if (run.coverage.verdict === 'confirmed') return `${rows}, as the site counts`;
  const pages = counted(run.crawl?.progress.pages || run.batchCount, run.ofFiles ? 'file' : 'page');
  return shareInWords(run.coverage) ?? `${rows} from ${pages}`;
}

export function Verdict({ run, recording, children }: Props): VNode {
  const [tone, icon, word] = recording ? (['info', 'record', 'Recording'] as const) : verdictOf(run);
  return (
    <div class="verdict line" data-tone={tone}>
      <Icon name={icon} />
      <p class="grow" role="status" title={run.traversal.stop}>
        <strong>{word}</strong> <span class="small">{extentOf(run)}</span>
      </p>
      {children}
    </div>
  );
}

/** What a Complete run rests on, or why an Unverified one could not be proved. Drift has a notice of its own. */
export function Grounds({ run }: { run: RunHeader }): VNode | null {
  const { result, checks, doubts } = run.verdict;
  // The headline says that the count agrees.
  const grounds = (result === 'complete' ? checks : doubts).filter(
    ({ code }) => code !== 'count_agrees' && !code.startsWith('drift_'),
  );
  // So does the bar of a crawl, of all its checks.
  if (!grounds.length || (run.crawl && result === 'complete')) return null;
  return (
    <ul
      class="problems small"
      data-tone={verdictOf(run)[0]}
      aria-label={result === 'complete' ? 'Checks' : 'Doubts'}
      tabIndex={0}
    >
      {[...new Set(grounds.map(({ message }) => message))].map((message) => (
        <li>{message}</li>
      ))}
    </ul>
  );
}
