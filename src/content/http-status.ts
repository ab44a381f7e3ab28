// How the site answered this document and its scripts. A list whose next rows were refused looks as if it had ended.
import { UNANSWERED, REDIRECTED } from '../engine/job/host.ts';
import { PROBE_EVENTS } from '../protocol/page.ts';

/** By path, the last answer if it was a refusal. */
const refusals = new Map<string, number>();
/** What was refused while the page loaded its first rows, and so has nothing to do with rows. */
let usual: Set<string> | undefined;

function note({ detail }: CustomEventInit<unknown>): void {
  const [, digits, address = ''] = /^(\d+) (.*)/s.exec(String(detail)) ?? [];
  const url = digits ? URL.parse(address, document.baseURI) : null;
  if (!url?.host) return;
  const [path, status] = [url.host + url.pathname, Number(digits)];
  // A request to another host may have been stopped by an ad blocker.
  const isLost = status === UNANSWERED && url.origin === location.origin;
  if (isLost || [REDIRECTED, 401, 403, 408, 429].includes(status) || status >= 500)
    refusals.set(path, status);
  else refusals.delete(path);
}

export function hearAnswers(on: boolean): void {
  if (on) return addEventListener(PROBE_EVENTS.answered, note as EventListener);
  removeEventListener(PROBE_EVENTS.answered, note as EventListener);
}

export function pageStatus(): number | undefined {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.responseStatus || undefined;
}

/** Called before each click and scroll. */
export function noteStep(): void {
  usual ??= new Set(refusals.keys());
}

/** The latest last. Telling the site's own hosts from others takes a list that is too large for a content script. */
export function refusedRequests(): [hostAndPath: string, status: number][] {
  return [...refusals].filter(([path]) => !usual?.has(path));
}

/** Whether this document's own host, or any host of the site, has turned a script down. */
export function isRefusedBy(site: string | undefined): boolean {
  const hosts = refusedRequests().map(([path]) => URL.parse(`http://${path}`)?.hostname);
  return hosts.some((host) => host === location.hostname || `.${host}`.endsWith(`.${site}`));
}
