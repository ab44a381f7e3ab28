// The programs that the user has paired, and what each of them ran. With none, the bridge is off.
import browser from 'webextension-polyfill';
import { DEFINITION_MISSING } from '../protocol/command.ts';
import type { Problem } from '../model/result.ts';
import { emit } from './events.ts';
import { readSession, writeSession } from './session.ts';
import type { PairedApp } from '../model/paired-app.ts';

export interface AuditEntry {
  commandId: string;
  at: string;
  url: string;
  /** The definitions' ids. */
  definitions: string[];
  /** Without any text that it typed. */
  action?: string;
  /** Absent while it runs. */
  end?: { runId?: string; complete: boolean; unverified?: boolean; problem?: Problem };
}

/** `peer` is what the connected program calls itself. */
export type Presence = { peer: string } | { refusedAt: string };

const MAX_DEEDS = 50;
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
  emit({ topic: 'apps' });
}

export function changeApp(id: string, change: Partial<PairedApp>): Promise<void> {
  return changeApps((apps) => apps.map((app) => (app.id === id ? { ...app, ...change } : app)));
}

export async function removeApp(id: string): Promise<void> {
  await changeApps((apps) => apps.filter((app) => app.id !== id));
  await local.remove(`deeds:${id}`);
}

/** The latest first. */
export async function readAuditLog({ id, temporary }: PairedApp): Promise<AuditEntry[]> {
  return (
    ((await (temporary ? session : local).get(`deeds:${id}`))[`deeds:${id}`] as AuditEntry[] | undefined) ??
    []
  );
}

/** It takes the place of the same command's entry, unless that one has ended: a program cannot rewrite its past. */
export async function writeAuditEntry(app: PairedApp, deed: AuditEntry): Promise<void> {
  await navigator.locks.request('apps', async () => {
    if (!(await readApps()).some(({ id }) => id === app.id)) return;
    const others = (await readAuditLog(app)).filter(
      ({ commandId, end }) =>
        commandId !== deed.commandId || (end && end.problem?.code !== DEFINITION_MISSING),
    );
    await (app.temporary ? session : local).set({
      [`deeds:${app.id}`]: [deed, ...others].slice(0, MAX_DEEDS),
    });
  });
  emit({ topic: 'apps' });
}

export function readPresence(id: string): Promise<Presence | undefined> {
  return readSession(`presence:${id}`);
}

export async function writePresence(id: string, presence: Presence | undefined): Promise<void> {
  await writeSession(`presence:${id}`, presence);
  emit({ topic: 'apps' });
}
