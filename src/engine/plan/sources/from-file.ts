import type { Evidence } from '../batch.ts';

/** Whether the words stand in a record of the page's own data. */
export const isFromData = ({ location }: Evidence): boolean =>
  location?.pointer !== undefined && /^\/records\/record(\[\d+\])?$/.test(location.nodePath ?? '');

/** Whether the words stand in a PDF, XML or Office file, or in a file of the user's, and so in no live page. */
export function isFromFile(evidence: Evidence): boolean {
  const { url, location } = evidence;
  return (
    url.startsWith('file:') || !(/^\/html\b/.test(location?.nodePath ?? '/html') || isFromData(evidence))
  );
}
