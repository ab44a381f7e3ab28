import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Schedule } from '../../model/schedule.ts';
import type { Outcome } from '../../model/schedule.ts';
import { ask } from '../extension.ts';
import { titleOf } from '../kit/time-wording.ts';
import { Button } from '../kit/button.tsx';
import { Confirm } from '../kit/confirm.tsx';
import { useTask } from '../kit/hooks.ts';
import { Menu } from '../kit/menu.tsx';
import { Failed, Notice } from '../kit/notice.tsx';
import { shortAddress } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { VerdictTag } from '../verdict/run-item.tsx';
import { useRun, verdictOf } from '../verdict/stored-run.ts';
import { outcomeInWords, timetableInWords } from './wording.ts';
import './schedules.css';

function open(outcome: Outcome): void {
  if (outcome.kind === 'changed') navigate('changes', { before: outcome.before, after: outcome.runId });
  else if (outcome.kind !== 'failed') navigate('run', { runId: outcome.runId });
}

function News({ news, dismiss }: { news: Outcome; dismiss: () => void }): VNode {
  const run = useRun(news.kind === 'doubtful' ? news.runId : '').value;
  const [cause] = run ? [...run.verdict.issues, ...run.verdict.doubts] : [];
  if (news.kind === 'failed')
    return (
      <Notice tone="bad" title="Nothing was captured" onDismiss={dismiss}>
        {news.problem.message} {news.problem.nextStep}
      </Notice>
    );
  const changed = news.kind === 'changed';
  const look = (): void => {
    dismiss();
    open(news);
  };
  return (
    <Notice
      tone={changed ? 'info' : 'warn'}
      title={changed ? 'Something changed' : run ? `The last run is ${verdictOf(run)[2]}` : 'The last run'}
      actions={
        <Button small onClick={look}>
          {changed ? 'See what changed' : 'Open the run'}
        </Button>
      }
      onDismiss={dismiss}
    >
      {changed ? outcomeInWords(news) : cause?.message}
    </Notice>
  );
}

function LastRun({ last }: { last: Outcome | undefined }): VNode {
  const run = useRun(last && 'runId' in last ? last.runId : '').value;
  if (!last) return <>Not yet</>;
  if (last.kind === 'failed') return <span title={last.problem.message}>{titleOf(last.at)} · failed</span>;
  return (
    <>
      {titleOf(last.at)} ·{' '}
      <button type="button" class="link" onClick={() => open(last)}>
        {last.kind === 'changed' ? 'changed' : outcomeInWords(last)}
      </button>{' '}
      {run && run.verdict.result !== 'complete' && <VerdictTag run={run} />}
    </>
  );
}

export function ScheduleItem({ schedule }: { schedule: Schedule }): VNode {
  const { id, name, url, timetable, nextAt, last, news, waiting, running } = schedule;
  const [asking, setAsking] = useState(false);
  const task = useTask();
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
          <LastRun last={last} />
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
          Nothing was stored. The run goes on by itself after you sign in.
        </Notice>
      )}
      {news && <News news={news} dismiss={() => task.start(() => ask('dismissNews', { id }))} />}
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
