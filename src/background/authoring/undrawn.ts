// Guesses for a page whose rows are a picture, from the JSON that it has fetched.
import { likelyFirsts } from '../../engine/job/data/likely.ts';
import type { Guess, Guesses, PageAnswer } from '../../protocol/authoring.ts';
import { pause } from '../../protocol/rpc.ts';
import { callEngine } from '../engine.ts';
import { pageAnswer, pageRequests } from '../tabs/page-data.ts';

/** Where the page shows a list of its own, the user does not wait long for further guesses. */
const WAIT_MS = { withList: 700, without: 20_000 };

/** The panel asks again at each change in the page, and the site is not asked again for that. */
let latest: { key: string; answers: Promise<PageAnswer[]> } | undefined;

/** A list of one column may be no more than the labels of a chart's axis. */
const isWeak = (guess: Guess | undefined): boolean =>
  !guess || guess.definition.records?.every(({ fields, records }) => fields.length < 2 && !records) === true;

export async function withUndrawn(found: Guesses, tabId: number, url: string): Promise<Guesses> {
  const { requests, hasPicture, loadedAt } = await pageRequests(tabId, url);
  const likely = hasPicture ? likelyFirsts(requests) : [];
  if (!likely.length) return found;
  const key = JSON.stringify([tabId, loadedAt, requests.length, likely]);
  const read = async (): Promise<PageAnswer[]> => {
    const answers: PageAnswer[] = [];
    for (const request of requests.filter((each) => likely.includes(each)).reverse()) {
      const body = await pageAnswer(tabId, request);
      if (body instanceof Blob) answers.push({ url: request.url, body });
    }
    return answers;
  };
  if (latest?.key !== key) latest = { key, answers: read() };
  const { snapshot, guesses } = found;
  const isFirst = isWeak(guesses[0]);
  const answers = await Promise.race([latest.answers, pause(isFirst ? WAIT_MS.without : WAIT_MS.withList)]);
  const undrawn = answers?.length ? await callEngine('suggestUndrawn', { snapshot, answers }) : [];
  return { ...found, guesses: isFirst ? [...undrawn, ...guesses] : [...guesses, ...undrawn] };
}
