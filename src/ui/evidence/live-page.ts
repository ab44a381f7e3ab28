import { useEffect, useRef, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { callBackground, type EvidenceRequest } from '../../protocol/panel.ts';

export type Cited = Omit<EvidenceRequest, 'runId'>;

export interface LivePage {
  state: 'in_view' | 'elsewhere' | 'unlit';
  message: string;
}

const WHY_UNLIT: Record<string, string> = {
  page_gone: 'That page is no longer open.',
  page_changed: 'The page has changed since.',
  not_shown: 'The page does not show these words.',
};

async function light(request: EvidenceRequest, activate: boolean): Promise<LivePage> {
  const result = await callBackground('showEvidence', { ...request, activate });
  if (!result.ok)
    return { state: 'unlit', message: WHY_UNLIT[result.problem.code] ?? result.problem.message };
  const [beside, own] = await Promise.all([
    browser.tabs.query({ active: true, currentWindow: true }),
    browser.tabs.getCurrent(),
  ]);
  return !own && beside[0]?.id === result.value.tabId
    ? { state: 'in_view', message: 'Lit up in the page' }
    : { state: 'elsewhere', message: 'The page is open in another tab.' };
}

/** Keeps the quote lit while the caller is shown. Returns how that went, and a way to bring its tab forward. */
export function useLivePage(runId: string | undefined, cited: Cited): [LivePage | undefined, () => void] {
  const [live, setLive] = useState<LivePage>();
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    if (!runId) return;
    let wanted = true;
    // Each call reads the whole page, so the cells that a held arrow key passes are skipped.
    turn.current = turn.current.then(async () => wanted && setLive(await light({ runId, ...cited }, false)));
    return () => void (wanted = false);
  }, [runId, cited]);
  useEffect(() => {
    const clear = (): void => void callBackground('clearEvidence', {});
    addEventListener('pagehide', clear);
    return () => {
      removeEventListener('pagehide', clear);
      clear();
    };
  }, []);
  return [live, () => void light({ runId: runId!, ...cited }, true).then(setLive)];
}
