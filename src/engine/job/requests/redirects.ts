import { Unresolved } from '../../refusal.ts';
import type { DocumentInput } from '../../documents/open.ts';
import { linkTarget } from '../../addresses.ts';
import type { HostPolicy } from './host-policy.ts';

/** The answer to one request. Redirects are not followed. */
export interface Answer {
  status: number;
  bytes: Uint8Array;
  contentType?: string;
  location?: string;
  retryAfter?: string;
}

/** One GET. It throws a `Refusal` where another attempt is pointless, and anything else where it may help. */
export type Fetch = (url: string, signal?: AbortSignal) => Promise<Answer>;

export interface Arrival extends Answer {
  url: string;
}

/** A hop that was not requested. */
export interface Barred {
  url: string;
  barred: Unresolved;
}

const MAX_HOPS = 10;

export const isRedirect = (status: number): boolean => [301, 302, 303, 307, 308].includes(status);

export async function followRedirects(
  start: string,
  policy: HostPolicy,
  fetchOne: Fetch,
  signal?: AbortSignal,
): Promise<Arrival | Barred> {
  let url = start;
  for (let hop = 0; hop <= MAX_HOPS; hop++) {
    const barred = policy.check(url);
    if (barred) return { url, barred };
    const answer = await fetchOne(url, signal);
    if (!isRedirect(answer.status) || answer.location === undefined) return { ...answer, url };
    url = linkTarget(answer.location, url) ?? answer.location;
  }
  return { url, barred: new Unresolved('redirect_loop', `The page redirects more than ${MAX_HOPS} times.`) };
}

export function documentOf({ bytes, url, contentType }: Arrival): DocumentInput {
  return { bytes, url, mimeType: contentType };
}
