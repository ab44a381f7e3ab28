import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Steering } from '../../protocol/crawl.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import type { CrawlHeader, CrawlState } from '../../store/crawl-state.ts';
import { isOpen } from '../../store/series.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { ReportButton } from './report.tsx';
import { verdictOf } from '../run/stored-run.ts';
import './crawl.css';

type Pause = NonNullable<CrawlState['pause']>;

const WALLS: Pause['reason'][] = ['login', 'challenge', 'elsewhere'];

function sentenceOf({ crawl, traversal }: CrawlHeader): string {
  const { state, pause, progress } = crawl;
  if (pause?.reason === 'asked') return `${counted(progress.waiting, 'page')} still to read.`;
  if (pause) return pause.message;
  if (state !== 'running') return traversal.stop.replace(/\.?$/, '.');
  const failed = progress.failures ? `, ${counted(progress.failures, 'failure')}` : '';
  return `${counted(progress.waiting, 'page')} to go so far${failed}.`;
}

async function showTab(tabId: number): Promise<void> {
  const { windowId } = await browser.tabs.update(tabId, { active: true });
  await browser.windows.update(windowId!, { focused: true });
}

/** Under a crawl's verdict: how far it is or why it stopped, and what can be done about that. */
export default function CrawlBar({ run }: { run: CrawlHeader }): VNode {
  const { state, pause, canRetry } = run.crawl;
  const task = useTask();
  const buttons = useRef<HTMLDivElement>(null);
  const hadFocus = buttons.current?.contains(document.activeElement);
  // The button that was pressed is gone once the state has changed.
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body)
      buttons.current!.querySelector('button')!.focus();
  });

  const steer = (move: Steering['move'], allow?: string) => ask('steerCrawl', { runId: run.id, move, allow });
  const action = (label: string, work: () => Promise<unknown>): VNode => (
    <Button key={label} small onClick={() => task.start(work)}>
      {label}
    </Button>
  );

  function remedy({ reason, url, tabId, leadsTo }: Pause): (VNode | false)[] {
    const allow = async (address: string): Promise<unknown> =>
      (await browser.permissions.request({ origins: [sitePatternOf(address)] })) && steer('resume', address);
    return [
      tabId !== undefined && action('Show the tab', () => showTab(tabId)),
      WALLS.includes(reason) &&
        action(reason === 'login' ? 'Sign in' : 'Open the page', () => browser.tabs.create({ url })),
      !!leadsTo && action(`Allow ${new URL(leadsTo).hostname}`, () => allow(leadsTo)),
    ];
  }

  const goesOn = isOpen(run);
  return (
    <div class="crawl-bar stack small" data-tone={verdictOf(run)[0]}>
      <p role={pause && pause.reason !== 'asked' ? 'alert' : undefined}>{sentenceOf(run)}</p>
      <div ref={buttons} class="line">
        {pause && remedy(pause)}
        {state === 'running' && action('Pause', () => steer('pause'))}
        {(state === 'paused' || state === 'stopped') && action('Resume', () => steer('resume'))}
        {pause && WALLS.includes(pause.reason) && action('Skip this page', () => steer('skip'))}
        {goesOn && action('Stop', () => steer('stop'))}
        {!goesOn && canRetry && action('Retry the failures', () => steer('retry'))}
        {state !== 'running' && pause?.reason !== 'interrupted' && <ReportButton key="report" run={run} />}
      </div>
      <Failed title="That did not work" error={task.error} onDismiss={task.dismiss} />
    </div>
  );
}
