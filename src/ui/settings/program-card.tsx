import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { pairingCode } from '../../protocol/app.ts';
import { readPresence, type Presence } from '../../store/apps.ts';
import { type PairedApp } from '../../model/paired-app.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Confirm } from '../kit/confirm.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed, Notice, type Tone } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';
import { moment } from '../kit/wording.ts';
import { ProgramDeeds } from './program-audit-log.tsx';
import { ProgramSites } from './program-sites.tsx';

function stateOf(app: PairedApp, presence: Presence | undefined): [Tone, tag: string, detail: string] {
  if (!app.enabled) return ['warn', 'Cut off', 'It cannot connect until you allow it.'];
  if (presence && 'peer' in presence) return ['good', 'Connected', presence.peer];
  if (presence)
    return ['bad', 'Refused', `A program with a wrong code was refused ${moment(presence.refusedAt)}.`];
  const last = app.lastConnectedAt;
  return ['info', 'Not connected', last ? `Last connected ${moment(last)}` : 'It has never connected.'];
}

export function ProgramCard({ app }: { app: PairedApp }): VNode {
  const { id, name, enabled } = app;
  const presence = useStored('apps', () => readPresence(id), [id]);
  const [removing, setRemoving] = useState(false);
  const task = useTask();
  const [tone, tag, detail] = stateOf(app, presence.value);

  async function copyCode(): Promise<void> {
    await navigator.clipboard.writeText(pairingCode({ ...app, extensionId: browser.runtime.id }));
    toast('The pairing code is copied.');
  }

  return (
    <div class="program stack" role="group" aria-label={name}>
      <div>
        <div class="line">
          <h3 class="grow clipped">{name}</h3>
          <span class="tag" data-tone={tone}>
            {tag}
          </span>
        </div>
        <p class="muted small">{detail}</p>
      </div>
      {enabled && !app.lastConnectedAt && (
        <Notice
          tone="info"
          title="Give it the pairing code"
          actions={
            <Button small onClick={() => task.start(copyCode)}>
              Copy the code
            </Button>
          }
        >
          Run <code>factpin pair</code> in a terminal, and paste the code. Keep it as you would a password.
        </Notice>
      )}
      <Failed title="That did not work" error={task.error} onDismiss={task.dismiss} />
      <div class="line">
        <Button small onClick={() => task.start(() => ask('changeApp', { id, enabled: !enabled }))}>
          {enabled ? 'Cut off' : 'Allow again'}
        </Button>
        <Button small kind="quiet" onClick={() => setRemoving(true)}>
          Remove
        </Button>
      </div>
      <ProgramSites app={app} />
      <ProgramDeeds app={app} />
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove it"
          onConfirm={() => ask('removeApp', { id })}
          onClose={() => setRemoving(false)}
        >
          Its pairing code stops working. The runs that it made stay in History.
        </Confirm>
      )}
    </div>
  );
}
