import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sitePatternsOf } from '../../protocol/site.ts';
import { readAuditLog, type AuditEntry } from '../../store/apps.ts';
import { type PairedApp } from '../../model/paired-app.ts';
import { useStored } from '../extension.ts';
import { useTask } from '../kit/hooks.ts';
import { Failed, type Tone } from '../kit/notice.tsx';
import { moment, shortAddress } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';
import { allowSite } from './program-sites.tsx';

const FIRST_FEW = 3;

function verdictOf({ end }: AuditEntry): [Tone, string] {
  if (!end) return ['info', 'Running'];
  if (end.problem?.code === 'site_not_granted') return ['bad', 'Refused'];
  if (end.problem) return ['bad', 'Failed'];
  if (!end.complete) return ['bad', 'Incomplete'];
  return end.unverified ? ['warn', 'Unverified'] : ['good', 'Complete'];
}

function Deed({ app, deed }: { app: PairedApp; deed: AuditEntry }): VNode {
  const { url, at, definitions, action, end } = deed;
  const task = useTask();
  const [tone, verdict] = verdictOf(deed);
  const runId = end?.runId;
  const canAllow = verdict === 'Refused' && sitePatternsOf(url).some((site) => !app.sites.includes(site));
  return (
    <li class="small">
      <div class="line">
        <strong class="grow clipped" title={url}>
          {shortAddress(url)}
        </strong>
        <span class="tag" data-tone={tone}>
          {verdict}
        </span>
      </div>
      <p class="muted">{[...definitions, action, moment(at)].filter(Boolean).join(' · ')}</p>
      {verdict === 'Failed' && <p class="muted">{end?.problem?.message}</p>}
      {runId && (
        <button type="button" class="link" onClick={() => navigate('run', { runId })}>
          Show the rows
        </button>
      )}
      {canAllow && (
        <button type="button" class="link" onClick={() => task.start(() => allowSite(app, url))}>
          Allow {new URL(url).hostname}
        </button>
      )}
      <Failed title="The site was not allowed" error={task.error} onDismiss={task.dismiss} />
    </li>
  );
}

export function ProgramDeeds({ app }: { app: PairedApp }): VNode | null {
  const deeds = useStored('apps', () => readAuditLog(app), [app.id]).value ?? [];
  const [showsAll, setShowsAll] = useState(false);
  if (!deeds.length) return null;
  return (
    <>
      <h4>What it ran</h4>
      <ul class="deeds stack" aria-label="What it ran">
        {(showsAll ? deeds : deeds.slice(0, FIRST_FEW)).map((deed) => (
          <Deed key={deed.commandId} app={app} deed={deed} />
        ))}
      </ul>
      {deeds.length > FIRST_FEW && (
        <p class="small">
          <button type="button" class="link" onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show the last ${deeds.length}`}
          </button>
        </p>
      )}
    </>
  );
}
