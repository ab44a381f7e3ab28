import type { VNode } from 'preact';
import type { Followed } from '../../engine/history/trend.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { Screen } from '../kit/screen.tsx';
import { Trend } from './trend.tsx';
import './changes.css';

export default function TrendView({ runId, followed }: { runId: string; followed: Followed }): VNode {
  return (
    <Screen title="Over time" detail={[followed.key, followed.field].filter(Boolean).join(' · ')}>
      <div class="stack padded scrolls">
        <Trend runId={runId} followed={followed}>
          <EmptyState icon="trend" title="Only one value so far">
            The chart begins when a second capture of this page has the same row.
          </EmptyState>
        </Trend>
      </div>
    </Screen>
  );
}
