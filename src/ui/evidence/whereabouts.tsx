import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { callBackground, type EvidenceRequest } from '../../protocol/panel.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { Icon } from '../kit/icon.tsx';
import { lazy } from '../kit/lazy.tsx';
import { moment, shortAddress } from '../kit/wording.ts';
import { IS_FULL_TAB } from '../shell/surface.ts';
import type { Origin } from './origin.ts';

const SavedPage = lazy(() => import('./saved-page.tsx'));

const WHY_SAVED: Record<string, string> = {
  page_gone: 'That page is no longer open.',
  page_changed: 'The page has changed since.',
  not_shown: 'The page does not show these words.',
};

interface Props {
  origin: Origin;
  cited: Omit<EvidenceRequest, 'runId'>;
}

/** Lights the quote up in the live page, and shows the saved one where that cannot be done or is asked for. */
export function Whereabouts({ origin, cited }: Props): VNode {
  const { runId } = origin;
  const [wantsSaved, setWantsSaved] = useState(IS_FULL_TAB);
  const light = async (activate: boolean) =>
    runId ? callBackground('showEvidence', { runId, ...cited, activate }) : undefined;
  const { value: live } = useLoaded(() => light(!IS_FULL_TAB), [cited]);
  useEffect(() => {
    const clear = (): void => void callBackground('clearEvidence', {});
    addEventListener('pagehide', clear);
    return () => {
      removeEventListener('pagehide', clear);
      clear();
    };
  }, []);

  const showsSaved = wantsSaved || !runId || live?.ok === false;
  const { url, observedAt } = cited.evidences[0]!;
  return (
    <>
      <div class="line whereabouts small" role="status">
        {live?.ok && !IS_FULL_TAB && (
          <>
            <span class="line grow lit">
              <Icon name="pin" /> Lit up in the page
            </span>
            <Button small onClick={() => setWantsSaved(!wantsSaved)}>
              {wantsSaved ? 'Hide saved copy' : 'Show saved copy'}
            </Button>
          </>
        )}
        {live?.ok && IS_FULL_TAB && (
          <Button small icon="pin" onClick={() => void light(true)}>
            Show in the open page
          </Button>
        )}
        {live?.ok === false && (
          <span class="muted">{WHY_SAVED[live.problem.code] ?? live.problem.message}</span>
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
