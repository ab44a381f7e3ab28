// Files that a tab shows or links to, fetched with the user's login and kept as snapshots.
import { HostPolicy } from '../engine/job/requests/host-policy.ts';
import { followRedirects } from '../engine/job/requests/redirects.ts';
import { Refusal } from '../engine/refusal.ts';
import type { OpenedDocument, ReadAs, FileContent } from '../protocol/documents.ts';
import type { TabSnapshot } from '../protocol/engine.ts';
import { fail, refusalOf } from '../model/result.ts';
import { hostOfPattern } from '../protocol/site.ts';
import { readSnapshotJson } from '../store/snapshots.ts';
import { grantedHosts, isGranted } from './tabs/access.ts';
import { callEngine } from './engine.ts';
import { fetchOnce } from './tabs/fetch-once.ts';

const FETCHING_MS = 120_000;
const SIGN_IN = 'Check that you are signed in, or download the file and drop it on the panel.';

/** `from` is the address of the tab. */
export async function fetchFile(url: string, from: string, sites?: string[]): Promise<FileContent> {
  const policy = new HostPolicy({
    start: from,
    granted: sites?.map(hostOfPattern) ?? (await grantedHosts()),
  });
  const arrival = await followRedirects(url, policy, fetchOnce, AbortSignal.timeout(FETCHING_MS)).catch(
    (error: unknown) => {
      if (error instanceof Refusal) throw error;
      return fail('not_fetched', 'The site did not send the file.', SIGN_IN);
    },
  );
  if ('barred' in arrival) {
    const { code, reason } = arrival.barred;
    const place = code === 'host_not_allowed' ? new URL(arrival.url).origin : undefined;
    throw refusalOf({ code, message: reason, nextStep: '', place });
  }
  const { status, contentType, bytes } = arrival;
  if (status >= 300 && status < 400 && !(await isGranted(url))) {
    const message =
      'The site leads on to another address: that of the file, or of its sign-in. Factpin can follow only on a site that you allow.';
    throw refusalOf({ code: 'host_not_allowed', message, nextStep: '', place: new URL(url).origin });
  }
  if (status !== 200) fail('not_fetched', `The site answered with status ${status}.`, SIGN_IN);
  if (/html/i.test(contentType ?? '') && (arrival.url !== url || url === from))
    fail('wrong_document', 'The site answered with a web page in place of the file.', SIGN_IN);
  return { file: new Blob([bytes as BufferSource]), mimeType: contentType };
}

/** The file is stored under `url`, since a redirect target often holds a token. */
export async function fetchDocument(
  url: string,
  from: string,
  readAs?: ReadAs,
  sites?: string[],
): Promise<OpenedDocument> {
  return callEngine('keepDocument', { ...readAs, url, ...(await fetchFile(url, from, sites)) });
}

/** A stored snapshot in the form of a tab's reading, with no live nodes behind it. `url` is that of its tab. */
export async function storedReading(snapshot: string, url = ''): Promise<TabSnapshot> {
  const json = await readSnapshotJson(snapshot);
  if (!json) fail('snapshot_missing', 'The saved copy is no longer stored.', 'Open the page or file again.');
  return [{ frameId: 0, documentId: snapshot, serial: 0, url, json, remoteFrames: [] }];
}

/** The browser's viewers show something else than the file: nothing of a PDF, and XML as a page about it. */
export function openFileAt(tabUrl: string, readAs?: ReadAs, sites?: string[]): Promise<OpenedDocument> {
  const url = tabUrl.replace(/#.*/, '');
  return fetchDocument(url, url, readAs, sites);
}
