import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isFromData, isFromFile } from '../../engine/plan/sources/from-file.ts';
import { Button } from '../kit/button.tsx';
import { Icon } from '../kit/icon.tsx';
import { lazy } from '../kit/lazy.tsx';
import { moment, shortAddress } from '../kit/wording.ts';
import { useLivePage, type Cited } from './live-page.ts';
import type { Origin } from './origin.ts';
import { withoutTokens } from '../../engine/address-tokens.ts';

const SavedCopy = lazy(() => import('./saved-copy.tsx'));

/** Lights the quote up in the live page, and shows the saved one where that is out of sight or is asked for. */
export function Whereabouts({ origin, cited: given }: { origin: Origin; cited: Cited }): VNode {
  // A growing run is read again and again. The page must not scroll back to the same quote each time.
  const cited = useMemo(() => given, [JSON.stringify(given)]);
  const [wantsSaved, setWantsSaved] = useState(false);
  // Nothing can be lit up in the browser's viewers of files, or in a response.
  const runId = isFromFile(cited.evidences[0]!) || isFromData(cited.evidences[0]!) ? undefined : origin.runId;
  const [live, goToPage] = useLivePage(runId, cited);
  const showsSaved = wantsSaved || !runId || (live && live.state !== 'in_view');
  const { url, observedAt } = cited.evidences[0]!;
  return (
    <>
      <div class="line whereabouts small" hidden={!runId}>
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
          <figcaption class="muted small clipped" title={withoutTokens(url)}>
            <strong>Saved {moment(observedAt)}</strong> · {shortAddress(withoutTokens(url))}
          </figcaption>
          <SavedCopy origin={origin} batch={cited.batch} evidences={cited.evidences} />
        </figure>
      )}
    </>
  );
}
