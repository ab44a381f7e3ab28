import type { VNode } from 'preact';
import type { Evidence } from '../../engine/plan/batch.ts';
import { useLoaded } from '../kit/hooks.ts';
import { lazy } from '../kit/lazy.tsx';
import type { Origin } from './origin.ts';
import { SavedPage } from './saved-page.tsx';

const PrintedPage = lazy(() => import('./printed-page.tsx'));

interface Props {
  origin: Origin;
  batch: number;
  evidences: Evidence[];
}

/** The printed page where a PDF was kept, and else the snapshot, redrawn for reading. */
export default function SavedCopy(props: Props): VNode {
  const { origin, batch, evidences } = props;
  const isPrinted = evidences.some(({ location }) => location?.box);
  const { value, error } = useLoaded(
    async () => (isPrinted ? { origin, batch, file: await origin.originalOf?.(batch) } : undefined),
    [origin, batch, isPrinted],
  );
  const text = <SavedPage {...props} />;
  if (!isPrinted || error) return text;
  if (value?.origin !== origin || value.batch !== batch) return <div class="saved-page" aria-busy />;
  return value.file ? <PrintedPage file={value.file} evidences={evidences} text={text} /> : text;
}
