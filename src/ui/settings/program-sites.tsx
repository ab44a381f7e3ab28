import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { fail } from '../../model/result.ts';
import { hostOfPattern, sitePatternsOf } from '../../protocol/site.ts';
import type { PairedApp } from '../../model/paired-app.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';

/** Call it within the user's click, which Chrome's prompt needs. */
export async function allowSite({ id, sites }: PairedApp, typed: string): Promise<void> {
  const origins = sitePatternsOf(typed);
  if (!origins.length) fail('bad_site', 'This is no site.', 'Type one host, such as shop.example.com.');
  if (!(await browser.permissions.request({ origins })))
    fail('site_not_granted', 'Chrome did not get your permission.', 'Choose Allow when it asks.');
  await ask('changeApp', { id, sites: [...new Set([...sites, ...origins])] });
}

export function ProgramSites({ app }: { app: PairedApp }): VNode {
  const task = useTask();
  const withdraw = (host: string): Promise<void> =>
    ask('changeApp', { id: app.id, sites: app.sites.filter((site) => hostOfPattern(site) !== host) });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    task.start(() => allowSite(app, new FormData(form).get('site') as string).then(() => form.reset()));
  }

  return (
    <>
      <h4>It may read and click on</h4>
      {!app.sites.length && <p class="muted">No site yet.</p>}
      <ul>
        {[...new Set(app.sites.map(hostOfPattern))].map((host) => (
          <li key={host} class="line">
            <span class="grow clipped">{host}</span>
            <Button
              kind="quiet"
              small
              icon="close"
              label={`Withdraw ${host}`}
              onClick={() => task.start(() => withdraw(host))}
            />
          </li>
        ))}
      </ul>
      <form class="line" onSubmit={submit}>
        <input class="grow" name="site" aria-label="Site to allow" placeholder="shop.example.com" required />
        <Button type="submit" busy={task.busy}>
          Allow
        </Button>
      </form>
      <Failed title="The sites were not changed" error={task.error} onDismiss={task.dismiss} />
    </>
  );
}
