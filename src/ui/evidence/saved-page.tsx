import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Evidence } from '../../engine/plan/batch.ts';
import { buildTree, type Tree } from '../../engine/tree/tree.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { cite } from './citation.ts';
import type { Origin } from './origin.ts';
import { readingView } from './reading-view.tsx';

const SavedRecord = lazy(() => import('./saved-record.tsx'));

/** How much of a long page is drawn on each side of the quote, at first and with each "Show more". */
const STEP_NODES = 1500;

const CENTRED = { block: 'center', inline: 'nearest', container: 'nearest' } as const;

interface Props {
  origin: Origin;
  batch: number;
  evidences: Evidence[];
}

function Excerpt({ tree, evidences }: { tree: Tree; evidences: Evidence[] }): VNode {
  const [reach, setReach] = useState(STEP_NODES);
  const scroller = useRef<HTMLDivElement>(null);
  const citation = useMemo(() => cite(tree, evidences), [tree, evidences]);
  const middle = citation.focus?.index ?? 0;
  const [start, end] = [middle - reach, middle + reach];
  useLayoutEffect(() => {
    const quote = scroller.current!.querySelector('mark, .cited');
    quote?.scrollIntoView(CENTRED);
  }, [citation]);
  const more = (
    <Button small onClick={() => setReach(reach + STEP_NODES)}>
      Show more of the page
    </Button>
  );
  return (
    <div
      ref={scroller}
      class="saved-page"
      data-kind={tree.snapshot.kind}
      role="document"
      aria-label="Saved copy of the page"
      tabIndex={0}
    >
      {!citation.focus && <p class="muted">This value has no single place in the page.</p>}
      {start > 0 && more}
      {readingView(tree, citation, { start, end })}
      {end < tree.nodes.length && more}
    </div>
  );
}

export function SavedPage({ origin, batch, evidences }: Props): VNode {
  const { value, error } = useLoaded(async () => {
    const snapshot = await origin.snapshotOf(batch);
    return { origin, batch, tree: snapshot && buildTree(snapshot) };
  }, [origin, batch]);
  if (error) return <Failed title="The saved copy could not be read" error={error} />;
  if (value?.origin !== origin || value.batch !== batch) return <div class="saved-page" aria-busy />;
  if (!value.tree)
    return (
      <p class="saved-page muted">
        The copy of this page is no longer kept. The quote is all that remains of it.
      </p>
    );
  if (value.tree.snapshot.data) return <SavedRecord tree={value.tree} evidences={evidences} />;
  return <Excerpt tree={value.tree} evidences={evidences} />;
}
