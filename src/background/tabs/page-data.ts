// Asks a tab's page for the requests that it has made, and for their answers.
import { z } from 'zod';
import type { PageRequest } from '../../engine/job/host.ts';
import type { DataAnswer } from '../../protocol/job.ts';
import { PROBE_EVENTS } from '../../protocol/page.ts';
import { answerWithin } from '../../protocol/rpc.ts';
import { siteOf } from './own-refusal.ts';
import { listRequests, readAnswer, type Listed } from './page-scripts.ts';

const DEADLINE_MS = 30_000;
/** Well within what a script's result can carry. */
const MAX_BYTES = 60_000_000;

// The page can have replaced any function that these answers come from.
const listed = z.object({
  requests: z
    .array(
      z.object({
        url: z.url({ protocol: /^https?$/ }).catch(''),
        size: z.number().optional(),
        id: z.number().optional(),
        method: z.string().optional(),
      }),
    )
    .max(100_000),
  timeZone: z.string().regex(/^[\w/+:-]+$/),
  hasPicture: z.boolean(),
  loadedAt: z.number(),
});
const answer = z.union([z.literal('refused'), z.object({ text: z.string() })]);

async function inPage<Given extends unknown[]>(
  tabId: number,
  func: (...given: Given) => unknown,
  args: Given,
): Promise<unknown> {
  const running = chrome.scripting.executeScript({ target: { tabId }, world: 'MAIN', func, args });
  const result = await answerWithin<unknown>(
    DEADLINE_MS,
    running.then(([top]) => ({ ok: true, value: top?.result })),
  );
  return result.ok ? result.value : undefined;
}

/** Of the requests that were not watched, only those to the page's own site: an advertiser is not asked again. */
export async function pageRequests(
  tabId: number,
  pageUrl: string,
): Promise<Partial<Listed> & Pick<Listed, 'requests'>> {
  const { data } = listed.safeParse(await inPage(tabId, listRequests, [PROBE_EVENTS.data]));
  const site = siteOf(pageUrl);
  const isOwn = ({ url, id }: PageRequest): boolean => !!url && (id !== undefined || siteOf(url) === site);
  return { ...data, requests: data?.requests.filter(isOwn) ?? [] };
}

export async function pageAnswer(tabId: number, request: PageRequest): Promise<DataAnswer> {
  const { data } = answer.safeParse(await inPage(tabId, readAnswer, [PROBE_EVENTS.data, request, MAX_BYTES]));
  return typeof data === 'object' ? new Blob([data.text]) : (data ?? null);
}
