// The programs that the user has paired, and what each of them ran. With none, the bridge is off.
import browser from 'webextension-polyfill';
import { DEFINITION_MISSING } from '../protocol/command.ts';
import type { Problem } from '../protocol/result.ts';
import { announce } from './changes.ts';
import { readSession, writeSession } from './session.ts';

export interface PairedApp {
  appVersion: 1;
  id: string;
  name: string;
  port: number;
  secret: string;
  /** Host permission patterns. The extension must have been granted them as well. */
  sites: string[];
  /** False after the user has cut it off. */
  enabled: boolean;
  /** It ends with the browser, and never reaches the disk. */
  temporary?: boolean;
  /** ISO 8601. Absent until it has proved the secret. */
  lastConnectedAt?: string;
}

export interface AppDeed {
  commandId: string;
  at: string;
  url: string;
  /** The definitions' ids. */
  definitions: string[];
  /** Without any text that it typed. */
  action?: string;
  /** Absent while it runs. */
  end?: { runId?: string; complete: boolean; problem?: Problem };
}

/** `peer` is what the connected program calls itself. */
export type Presence = { peer: string } | { refusedAt: string };

const MOST_DEEDS = 50;
const { local, session } = browser.storage;

export async function readApps(): Promise<PairedApp[]> {
  const stored = await Promise.all([local.get('apps'), session.get('apps')]);
  return stored.flatMap(({ apps = [] }) => apps as PairedApp[]);
}

export async function changeApps(change: (apps: PairedApp[]) => PairedApp[]): Promise<void> {
  await navigator.locks.request('apps', async () => {
    const apps = change(await readApps());
    await local.set({ apps: apps.filter(({ temporary }) => !temporary) });
    await session.set({ apps: apps.filter(({ temporary }) => temporary) });
  });
  announce({ topic: 'apps' });
}

export function changeApp(id: string, change: Partial<PairedApp>): Promise<void> {
  return changeApps((apps) => apps.map((app) => (app.id === id ? { ...app, ...change } : app)));
}

export async function removeApp(id: string): Promise<void> {
  await changeApps((apps) => apps.filter((app) => app.id !== id));
  await local.remove(`deeds:${id}`);
}

/** The latest first. */
export async function readDeeds({ id, temporary }: PairedApp): Promise<AppDeed[]> {
  return (
    ((await (temporary ? session : local).get(`deeds:${id}`))[`deeds:${id}`] as AppDeed[] | undefined) ?? []
  );
}

/** It takes the place of the same command's entry, unless that one has ended: a program cannot rewrite its past. */
export async function writeDeed(app: PairedApp, deed: AppDeed): Promise<void> {
  await navigator.locks.request('apps', async () => {
    if (!(await readApps()).some(({ id }) => id === app.id)) return;
    const others = (await readDeeds(app)).filter(
      ({ commandId, end }) =>
        commandId !== deed.commandId || (end && end.problem?.code !== DEFINITION_MISSING),
    );
    await (app.temporary ? session : local).set({
      [`deeds:${app.id}`]: [deed, ...others].slice(0, MOST_DEEDS),
    });
  });
  announce({ topic: 'apps' });
}

export function readPresence(id: string): Promise<Presence | undefined> {
  return readSession(`presence:${id}`);
}

export async function writePresence(id: string, presence: Presence | undefined): Promise<void> {
  await writeSession(`presence:${id}`, presence);
  announce({ topic: 'apps' });
}
