// Keeps one connection for each program that is paired and not cut off. Without any, nothing here runs.
import browser from 'webextension-polyfill';
import type { Handlers } from '../../protocol/rpc.ts';
import type { AppCalls } from '../../protocol/calls/panel.ts';
import { changeApp, changeApps, readApps, removeApp } from '../../store/apps.ts';
import { type PairedApp } from '../../model/paired-app.ts';
import { ClientConnection } from './connection.ts';

/** The offscreen document wakes the service worker for a program. This alarm brings that document back after a crash. */
const BRIDGE_ALARM = 'bridge';

const links = new Map<string, ClientConnection>();

/** A connection must be closed when one of its sites is withdrawn, since it may be reading that site. */
const stillHolds = ({ app: was }: ClientConnection, now: PairedApp | undefined): boolean =>
  now?.secret === was.secret && now.port === was.port && was.sites.every((site) => now.sites.includes(site));

export function syncBridge(): Promise<void> {
  return navigator.locks.request('bridge', async () => {
    const apps = new Map((await readApps()).filter(({ enabled }) => enabled).map((app) => [app.id, app]));
    for (const [id, link] of links) {
      if (stillHolds(link, apps.get(id))) link.app = apps.get(id)!;
      else {
        links.delete(id);
        await link.end();
      }
    }
    for (const [id, app] of apps) if (!links.has(id)) links.set(id, new ClientConnection(app));
    if (!links.size) await browser.alarms.clear(BRIDGE_ALARM);
    else await browser.alarms.create(BRIDGE_ALARM, { periodInMinutes: 5 });
  });
}

export function wakeBridge(port: unknown): void {
  for (const link of links.values()) if (link.app.port === port) link.wake();
}

export const appHandlers: Handlers<AppCalls> = {
  async pairApp(app) {
    await changeApps((apps) => [
      ...apps.filter(({ id }) => id !== app.id),
      { ...app, appVersion: 1, enabled: true },
    ]);
    await syncBridge();
  },
  changeApp: ({ id, ...change }) => changeApp(id, change).then(syncBridge),
  removeApp: ({ id }) => removeApp(id).then(syncBridge),
};
