import type { Evidence } from '../batch.ts';

/** Whether the words stand in a PDF, XML or Office file, or in a file of the user's, and so in no live page. */
export function isFromFile({ url, location }: Evidence): boolean {
  return url.startsWith('file:') || !/^\/html\b/.test(location?.nodePath ?? '/html');
}
