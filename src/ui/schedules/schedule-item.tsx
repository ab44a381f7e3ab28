import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { RunHeader } from '../../model/run-header.ts';
import { troubleAfterNews, type Outcome, type Schedule } from '../../model/schedule.ts';
import { ask } from '../extension.ts';
import { titleOf } from '../kit/time-wording.ts';
import { Button } from '../kit/button.tsx';
import { Confirm } from '../kit/confirm.tsx';
import { useTask } from '../kit/hooks.ts';
import { Menu } from '../kit/menu.tsx';
import { Failed, Notice } from '../kit/notice.tsx';
import { counted, shortAddress } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { VerdictTag } from '../verdict/run-item.tsx';
import { rowCount, useRun, verdictOf } from '../verdict/stored-run.ts';
import { isStored, outcomeInWords, timetableInWords } from './wording.ts';
import './schedules.css';

function open(outcome: Outcome): void {
  if (outcome.kind === 'changed') navigate('changes', { before: outcome.before, after: outcome.runId });
  else if (outcome.kind !== 'failed') navigate('run', { runId: outcome.runId });
}

/** Null once the run has been deleted, and where there was none. */
const useRunOf = (outcome?: Outcome): RunHeader | null | undefined =>
  useRun(outcome && 'runId' in outcome ? outcome.runId : '').value;

function wordsFor(news: Outcome, run: RunHeader | null | undefined): [title: string, text?: string] {
  if (news.kind === 'changed') return ['Something changed', outcomeInWords(news)];
  if (news.kind === 'first')
    return ['The page showed another list', 'Its filters were not set as before, so nothing was compared.'];
  if (!run) return ['The last run was not whole'];
  return [`The last run is ${verdictOf(run)[2]}`, [...run.verdict.issues, ...run.verdict.doubts][0]?.message];
}

function News({ news, dismiss }: { news: Outcome; dismiss?: () => void }): VNode {
  const run = useRunOf(news);
  if (news.kind === 'failed')
    return (
      <Notice
        tone="bad"
        title={isStored(news) ? 'The rows were stored, but not compared' : 'Nothing was captured'}
        onDismiss={dismiss}
      >
        {news.problem.message} {news.problem.nextStep}
      </Notice>
    );
  const changed = news.kind === 'changed';
  const [title, text] = wordsFor(news, run);
  const look = (): void => {
    dismiss?.();
    open(news);
  };
  return (
    <Notice
      tone={changed ? 'info' : 'warn'}
      title={title}
      actions={
        run !== null && (
          <Button small onClick={look}>
            {changed ? 'See what changed' : 'Open the run'}
          </Button>
        )
      }
      onDismiss={dismiss}
    >
      {text}
    </Notice>
  );
}

function LastRun({ last, run }: { last: Outcome | undefined; run: RunHeader | null | undefined }): VNode {
  if (!last) return <>Not yet</>;
  if (last.kind === 'failed')
    return (
      <span title={last.problem.message}>
        {titleOf(last.at)} · {outcomeInWords(last)}
      </span>
    );
  if (!run)
    return (
      <>
        {titleOf(last.at)}
        {run === null && ' · since deleted'}
      </>
    );
  return (
    <>
      {titleOf(last.at)} · {counted(rowCount(run), 'row')} ·{' '}
      <button type="button" class="link" onClick={() => open(last)}>
        {last.kind === 'changed' ? 'changed' : outcomeInWords(last)}
      </button>{' '}
      {run.verdict.result !== 'complete' && <VerdictTag run={run} />}
    </>
  );
}

export function ScheduleItem({ schedule }: { schedule: Schedule }): VNode {
  const { id, name, url, timetable, nextAt, last, news, waiting, running } = schedule;
  const [asking, setAsking] = useState(false);
  const task = useTask();
  const lastRun = useRunOf(last);
  const trouble = !waiting && troubleAfterNews(schedule);
  const items = [
    { label: 'Edit…', choose: () => navigate('schedule', { schedule }) },
    { label: 'Delete…', choose: () => setAsking(true) },
  ];
  return (
    <li class="stack schedule">
      <div class="line">
        <div class="grow">
          <h3 class="clipped">{name}</h3>
          <p class="muted small clipped" title={url}>
            {shortAddress(url)}
          </p>
        </div>
        <Button small busy={running} onClick={() => task.start(() => ask('runScheduleNow', { id }))}>
          {running ? 'Running' : 'Run now'}
        </Button>
        <Menu small kind="quiet" icon="more" label={`More about ${name}`} items={items} />
      </div>
      <dl class="terms small">
        <dt>Runs</dt>
        <dd>{timetableInWords(timetable)}</dd>
        <dt>Last</dt>
        <dd>
          <LastRun last={last} run={lastRun} />
        </dd>
        <dt>Next</dt>
        <dd>{waiting ? 'Once you have signed in' : titleOf(new Date(nextAt).toISOString())}</dd>
      </dl>
      {waiting && (
        <Notice
          tone="warn"
          title="Waiting for you to sign in"
          actions={
            <Button small onClick={() => void browser.tabs.create({ url })}>
              Open the site
            </Button>
          }
        >
          {lastRun?.crawl?.state === 'stopped'
            ? `The last run had stored ${counted(rowCount(lastRun), 'row')} when it stopped.`
            : 'Nothing was stored.'}{' '}
          It starts again by itself after you sign in.
        </Notice>
      )}
      {news && <News news={news} dismiss={() => task.start(() => ask('dismissNews', { id }))} />}
      {trouble && <News news={trouble} />}
      <Failed title="That did not work" error={task.error} onDismiss={task.dismiss} />
      {asking && (
        <Confirm
          title="Delete this schedule?"
          action="Delete"
          onConfirm={() => ask('deleteSchedule', { id })}
          onClose={() => setAsking(false)}
        >
          The runs that it made stay in the history.
        </Confirm>
      )}
    </li>
  );
}
