import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { readApps } from '../../store/apps.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { ProgramCard } from './program-card.tsx';
import { SettingsSection } from './section.tsx';
import './programs.css';

/** Below the ports that systems hand out by themselves, so that the chosen one stays free. */
const PORTS = { first: 20_000, count: 10_000 };

function pair(name: string): Promise<void> {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const secret = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const port = PORTS.first + Math.floor(Math.random() * PORTS.count);
  return ask('pairApp', { id: crypto.randomUUID(), name, port, secret, sites: [] });
}

const focus = (input: HTMLInputElement | null): void => input?.focus();

export function ProgramsSection(): VNode {
  const apps = useStored('apps', readApps);
  const [naming, setNaming] = useState(false);
  const task = useTask();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const name = (new FormData(event.target as HTMLFormElement).get('name') as string).trim();
    task.start(() => pair(name || 'My scripts').then(() => setNaming(false)));
  }

  return (
    <SettingsSection title="Programs">
      <p class="muted small">
        A program on this computer can capture from this browser, where you are signed in, on the sites that
        you allow it. {apps.value?.length === 0 && 'This is off until you pair one.'}
      </p>
      {apps.value?.map((app) => (
        <ProgramCard key={app.id} app={app} />
      ))}
      <Failed title="The program could not be paired" error={apps.error ?? task.error} />
      {naming ? (
        <form class="line" onSubmit={submit}>
          <input
            class="grow"
            name="name"
            aria-label="Name of the program"
            placeholder="My scripts"
            maxLength={60}
            ref={focus}
          />
          <Button type="submit" kind="primary" busy={task.busy}>
            Pair
          </Button>
          <Button kind="quiet" icon="close" label="Cancel" onClick={() => setNaming(false)} />
        </form>
      ) : (
        <div>
          <Button onClick={() => setNaming(true)}>Pair a program</Button>
        </div>
      )}
    </SettingsSection>
  );
}
