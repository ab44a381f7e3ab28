import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Steering } from '../../protocol/crawl.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import type { CrawlHeader } from '../../model/run-header.ts';
import type { CrawlState } from '../../model/run-header.ts';
import { isOpen } from '../../model/run-history.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Menu } from '../kit/menu.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted, withoutScheme } from '../kit/wording.ts';
import { Report } from './report.tsx';
import { verdictOf } from '../verdict/stored-run.ts';
import './crawl.css';

type Pause = NonNullable<CrawlState['pause']>;

type Move = [label: string, work: () => Promise<unknown>];

/** The others are in a menu. */
const SHOWN_MOVES = 3;
const WALLS: Pause['reason'][] = ['login', 'challenge', 'elsewhere'];

function sentenceOf({ crawl, traversal, verdict }: CrawlHeader): string {
  const { state, pause, progress } = crawl;
  if (pause?.reason === 'asked') return `${counted(progress.waiting, 'page')} still to read.`;
  if (pause) return pause.message;
  // The headline above says how many rows there are, and that the count agrees.
  const checks = verdict.checks.filter(({ code }) => code !== 'count_agrees').map(({ message }) => message);
  if (verdict.result === 'complete') return checks.join(' ') || 'The whole list was read.';
  if (state !== 'running')
    return traversal.stop
      .replace(/^[\d,]+ (?:records?|of [\d,]+); (.)/, (_, first: string) => first.toUpperCase())
      .replace(/\.?$/, '.');
  const failed = progress.failures ? `, ${counted(progress.failures, 'failure')}` : '';
  const { input } = progress;
  if (input?.name)
    return `Reading ${withoutScheme(input.name)} (${input.number.toLocaleString()} of ${input.of.toLocaleString()})${failed}.`;
  return `${counted(progress.waiting, 'page')} to go so far${failed}.`;
}

function retryLabel({ traversal }: CrawlHeader): string {
  const failed = traversal.inputs ? new Set(traversal.failures.map(({ input }) => input)).size : 0;
  return failed
    ? `Retry the ${failed === 1 ? 'one' : failed.toLocaleString()} that failed`
    : 'Retry the failures';
}

async function showTab(tabId: number): Promise<void> {
  const { windowId } = await browser.tabs.update(tabId, { active: true });
  await browser.windows.update(windowId!, { focused: true });
}

/** What the user can do about a pause, the likeliest first. */
function remediesFor(
  { reason, url, tabId, leadsTo }: Pause,
  resume: (allow?: string) => Promise<unknown>,
): Move[] {
  const allow = async (address: string): Promise<unknown> =>
    (await browser.permissions.request({ origins: [sitePatternOf(address)] })) && resume(address);
  const moves: (Move | false)[] = [
    tabId !== undefined && ['Show the tab', () => showTab(tabId)],
    WALLS.includes(reason) && [
      reason === 'login' ? 'Sign in' : 'Open the page',
      () => browser.tabs.create({ url }),
    ],
    !!leadsTo && [`Allow ${new URL(leadsTo).hostname}`, () => allow(leadsTo)],
  ];
  return moves.filter((move) => !!move);
}

/** Under a crawl's verdict: how far it is or why it stopped, and what can be done about that. */
export default function CrawlBar({ run }: { run: CrawlHeader }): VNode {
  const { state, pause, canRetry } = run.crawl;
  const { tabId } = run.crawl.settings;
  const task = useTask();
  const [pressed, setPressed] = useState<string>();
  const [reporting, setReporting] = useState(false);
  const buttons = useRef<HTMLDivElement>(null);
  const hadFocus = buttons.current?.contains(document.activeElement);
  // The button that was pressed is gone once the state has changed.
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body)
      buttons.current!.querySelector('button')!.focus();
  });

  const steer = (move: Steering['move'], allow?: string) => ask('steerCrawl', { runId: run.id, move, allow });
  const goesOn = isOpen(run);
  const report: Move = ['Report', async () => setReporting(true)];
  const offered: (Move | false)[] = [
    ...(pause ? remediesFor(pause, (allow) => steer('resume', allow)) : []),

    state === 'running' && ['Pause', () => steer('pause')],
    (state === 'paused' || state === 'stopped') && ['Resume', () => steer('resume')],
    goesOn && ['Stop', () => steer('stop')],
    pause?.reason === 'user_acted' && tabId !== undefined && ['Show the tab', () => showTab(tabId)],
    !goesOn && canRetry && [retryLabel(run), () => steer('retry')],
    !!pause && WALLS.includes(pause.reason) && ['Skip this page', () => steer('skip')],
    state !== 'running' && pause?.reason !== 'interrupted' && report,
  ];
  const moves = offered.filter((move) => !!move);
  const choose = ([label, work]: Move): void => {
    setPressed(label);
    task.start(work);
  };
  const needsUser = !!pause && pause.reason !== 'asked';
  return (
    <div class="crawl-bar stack small" data-tone={verdictOf(run)[0]}>
      <div class="line">
        <p class="grow" role={needsUser ? 'alert' : undefined}>
          {sentenceOf(run)}
        </p>
        <div ref={buttons} class="line">
          {moves.slice(0, SHOWN_MOVES).map((move, index) => (
            <Button
              key={move[0]}
              small
              kind={needsUser && !index ? 'primary' : 'plain'}
              busy={task.busy && pressed === move[0] && move !== report}
              onClick={() => choose(move)}
            >
              {move[0]}
            </Button>
          ))}
          {moves.length > SHOWN_MOVES && (
            <Menu
              small
              icon="more"
              label="More for this run"
              items={moves.slice(SHOWN_MOVES).map((move) => ({ label: move[0], choose: () => choose(move) }))}
            />
          )}
        </div>
      </div>
      <Failed title="That did not work" error={task.error} onDismiss={task.dismiss} />
      {reporting && <Report run={run} onClose={() => setReporting(false)} />}
    </div>
  );
}
