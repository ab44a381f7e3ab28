// A command under way, written down so that the next service worker can finish it.
import browser from 'webextension-polyfill';
import type { Command } from '../../protocol/command.ts';
import { readSession, writeSession } from '../../store/session.ts';

export interface Journal {
  command: Command;
  /** The site that the tab was on when the command began. */
  site: string;
  /** The last action that may have been applied, and the document that it was sent to. */
  sent?: { index: number; frameId: number; documentId: string };
}

const PREFIX = 'command:';

export function readJournal(commandId: string): Promise<Journal | undefined> {
  return readSession(PREFIX + commandId);
}

export function writeJournal({ command, ...progress }: Journal): Promise<void> {
  // Delivered definitions are in the cache by now.
  const { capture: _, ...rest } = command;
  return writeSession(PREFIX + command.id, { command: rest, ...progress });
}

export function closeJournal(commandId: string): Promise<void> {
  return writeSession(PREFIX + commandId, undefined);
}

export async function openJournals(): Promise<Journal[]> {
  const entries = Object.entries(await browser.storage.session.get(null));
  return entries.filter(([key]) => key.startsWith(PREFIX)).map(([, journal]) => journal as Journal);
}
