// How the site answered this document and its scripts. A list whose next rows were refused looks as if it had ended.
import { REDIRECTED, UNANSWERED } from '../protocol/page.ts';

/** By path, the last answer if it was a refusal. */
const refusals = new Map<string, number>();
/** What was refused while the page loaded its first rows, and so has nothing to do with rows. */
let usual: Set<string> | undefined;
let observer: PerformanceObserver | undefined;

/** Near enough to tell a site's own API from an advertiser's. */
const siteOf = (hostname: string): string => hostname.split('.').slice(-2).join('.');

function note(entries: PerformanceEntryList): void {
  for (const entry of entries as PerformanceResourceTiming[]) {
    const { initiatorType, responseStatus: status, redirectStart } = entry;
    const url = URL.parse(entry.name);
    if (!url || !/^(fetch|xmlhttprequest)$/.test(initiatorType)) continue;
    if (siteOf(url.hostname) !== siteOf(location.hostname)) continue;
    const path = url.host + url.pathname;
    if ([401, 403, 408, 429].includes(status) || status >= 500) refusals.set(path, status);
    else if (redirectStart > 0) refusals.set(path, REDIRECTED);
    // An answer from another origin may have no status although it came.
    else if (!status && url.origin === location.origin) refusals.set(path, UNANSWERED);
    else refusals.delete(path);
  }
}

export function pageStatus(): number | undefined {
  if (!observer) {
    observer = new PerformanceObserver((list) => note(list.getEntries()));
    observer.observe({ type: 'resource', buffered: true });
  }
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.responseStatus || undefined;
}

/** Called before each click and scroll. */
export function noteStep(): void {
  if (usual) return;
  note(observer?.takeRecords() ?? []);
  usual = new Set(refusals.keys());
}

export function refusedStatus(): number | null {
  note(observer?.takeRecords() ?? []);
  return [...refusals].findLast(([path]) => !usual?.has(path))?.[1] ?? null;
}
