import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Button } from '../kit/button.tsx';
import { Icon } from '../kit/icon.tsx';
import { lazy } from '../kit/lazy.tsx';
import { moment, shortAddress } from '../kit/wording.ts';
import { useLivePage, type Cited } from './live-page.ts';
import type { Origin } from './origin.ts';

const SavedPage = lazy(() => import('./saved-page.tsx'));

/** Lights the quote up in the live page, and shows the saved one where that is out of sight or is asked for. */
export function Whereabouts({ origin, cited: given }: { origin: Origin; cited: Cited }): VNode {
  // A growing run is read again and again. The page must not scroll back to the same quote each time.
  const cited = useMemo(() => given, [JSON.stringify(given)]);
  const [wantsSaved, setWantsSaved] = useState(false);
  const [live, goToPage] = useLivePage(origin.runId, cited);
  const showsSaved = wantsSaved || !origin.runId || (live && live.state !== 'in_view');
  const { url, observedAt } = cited.evidences[0]!;
  return (
    <>
      <div class="line whereabouts small" hidden={!origin.runId}>
        <span class={live?.state === 'in_view' ? 'line grow lit' : 'grow muted'} role="status">
          {live?.state === 'in_view' && <Icon name="pin" />}
          {live?.message}
        </span>
        {live?.state === 'in_view' && (
          <Button small onClick={() => setWantsSaved(!wantsSaved)}>
            {wantsSaved ? 'Hide saved copy' : 'Show saved copy'}
          </Button>
        )}
        {live?.state === 'elsewhere' && (
          <Button small icon="pin" onClick={goToPage}>
            Show it there
          </Button>
        )}
      </div>
      {showsSaved && (
        <figure class="saved">
          <figcaption class="muted small clipped" title={url}>
            <strong>Saved {moment(observedAt)}</strong> · {shortAddress(url)}
          </figcaption>
          <SavedPage origin={origin} batch={cited.batch} evidences={cited.evidences} />
        </figure>
      )}
    </>
  );
}
