// A tab that works for a program is read on that program's sites alone, whatever else the extension may read.
import { readSession, writeSession } from '../../store/session.ts';

/** Without `sites`, it lifts the confinement. */
export function restrictSites(tabId: number, sites: string[] | undefined): Promise<void> {
  return writeSession(`confined:${tabId}`, sites);
}

/** Nothing, for a tab that is not confined. */
export function sitesOf(tabId: number): Promise<string[] | undefined> {
  return readSession(`confined:${tabId}`);
}
