// Looks among the page's responses for the records of its list, gets all of them, and proves them on drawn rows.
import type { DataColumn } from '../../tree/data-view.ts';
import type { PageRequest } from '../host.ts';
import { endpointOf, likelyFirsts } from './likely.ts';
import { followRule, guessedLater, largerPage, recordsAt, rulesFor } from './paging.ts';
import type { Proof } from './prove.ts';
import { listsIn, RecordList, type Response } from './records.ts';
import type { Requests } from './requests.ts';
import type { Sample, Sampler } from './sampler.ts';

export interface Proven {
  list: RecordList;
  columns: DataColumn[];
  seen: string;
  isAsEarlier: boolean;
  isEndShown: boolean;
}

/** A response whose first records are the first rows. */
interface Match {
  request: PageRequest;
  response: Response;
  list: RecordList;
}

/** A larger page is asked for where that would save more requests than this. */
const MANY_PAGES = 10;
/** A list of fewer records is gone through faster than the tab draws one view. */
const SURVEYED_OFTEN = 3000;

export class Search {
  /** `proof` has the first rows already. With `wantsAll`, the drawn rows are not enough, as for a member that they lack. */
  constructor(
    private readonly requests: Requests,
    private readonly sampler: Sampler,
    private readonly proof: Proof,
    private readonly wantsAll: boolean,
  ) {}

  /** With `isQuiet`, the tab is left alone, so that it need not be shown. */
  async run(isQuiet: boolean): Promise<Proven | undefined> {
    const { requests, sampler } = this;
    if (!isQuiet && !(await this.#turn())) return undefined;
    let match = await this.#match();
    if (!match && !requests.wasRefused) return undefined;
    if (match && match.list.length !== sampler.total && (match.request.method ?? 'GET') !== 'GET')
      return this.wantsAll ? this.#readWhileTurning(match) : undefined;
    if (!isQuiet) {
      if (!this.#add(await sampler.tail())) return undefined;
      // A grid asks for its last rows only now.
      await requests.refresh();
      match ??= await this.#match();
    }
    const { total } = sampler;
    if (!match || total === undefined) return undefined;
    const list = match.list.length < total ? await this.#gather(match, total) : match.list;
    return list?.length === total ? this.#prove(list, isQuiet) : undefined;
  }

  /** False for rows that could not be read, which may be just those that disagree. */
  #add(sample: Sample | null | undefined): boolean {
    if (sample) this.proof.add(sample.rows, sample.start);
    return sample !== undefined;
  }

  /** A request that is watched shows how the page pages, with which authorisation, and whether it is a GET at all. */
  async #turn(): Promise<boolean> {
    const { sampler, requests } = this;
    // The answer to a POST for the first page can be had only by having the page ask again.
    if (this.wantsAll && (await sampler.turnAndReturn())) {
      if ((await requests.refresh()).all.some(({ method = 'GET' }) => method !== 'GET')) return true;
    }
    const isRead = this.#add(await sampler.second());
    await requests.refresh();
    return isRead;
  }

  async #match(): Promise<Match | undefined> {
    const { requests, proof, sampler } = this;
    for (const request of likelyFirsts(requests.all)) {
      const response = await requests.answerTo(request);
      for (const [pointer, records] of response ? listsIn(response.root) : []) {
        if (records.length < Math.min(proof.drawn.size, 5) || records.length > (sampler.total ?? Infinity))
          continue;
        const list = new RecordList(pointer).add(response!, records);
        if (proof.mayAgree(list)) return { request, response: response!, list };
      }
    }
    return undefined;
  }

  async #gather({ request, response, list }: Match, total: number): Promise<RecordList | undefined> {
    const { requests } = this;
    if ((request.method ?? 'GET') !== 'GET') return undefined;
    const { pointer, length } = list;
    const records = recordsAt(response, pointer)!;
    const made = requests.laterThan(request);
    const get = (url: string): Promise<Response | undefined> => requests.get(url);
    for (const later of made.length ? made : guessedLater(response.url, length)) {
      const larger = total > length * MANY_PAGES ? largerPage(response, length, later) : undefined;
      const large = larger && (await get(larger.url));
      const starts = [
        ...(large && recordsAt(large, pointer)?.[length] ? [[large, larger.fixed] as const] : []),
        [response, undefined] as const,
      ];
      for (const [first, fixed] of starts)
        for (const rule of rulesFor(response, records, later, fixed)) {
          const whole = await followRule(rule, first, pointer, total, get);
          if (whole) return whole;
        }
    }
    return undefined;
  }

  /** Only the page may send anything but a GET. So its pager is turned to the end, and each answer is read as it comes. */
  async #readWhileTurning({ request, list }: Match): Promise<Proven | undefined> {
    const { requests, sampler, proof } = this;
    for (let last = request; list.length !== sampler.total;) {
      const sample = await sampler.toward(list.length);
      const latest = (await requests.refresh()).all.findLast(
        ({ url }) => endpointOf(url) === endpointOf(request.url),
      );
      const response =
        sample && latest?.id !== undefined && latest.id !== last.id && (await requests.answerTo(latest));
      const records = response && recordsAt(response, list.pointer);
      if (!records || records.length !== sample.rows.length) return undefined;
      proof.add(sample.rows, sample.start);
      list.add(response, records);
      last = latest;
    }
    return this.#prove(list, false);
  }

  async #prove(list: RecordList, isQuiet: boolean): Promise<Proven | undefined> {
    const { proof, sampler } = this;
    const add = (columns: DataColumn[], { rows, start, isNear }: Sample): boolean => {
      const place = isNear ? proof.locate(list, columns, rows, start) : start;
      if (place !== undefined) proof.add(rows, place);
      return place !== undefined && place + rows.length <= list.length;
    };
    for (;;) {
      const columns = proof.learn(list);
      if (!columns) return undefined;
      const { wanted, ...survey } = proof.survey(list, columns);
      if (!wanted.length) return { list, columns, ...survey, isEndShown: proof.drawn.has(list.length - 1) };
      const { size } = proof.drawn;
      // Whether a record is out of order shows only beside the one before it.
      const isDrawn = (index: number): boolean =>
        proof.drawn.has(index) && (!index || proof.drawn.has(index - 1));
      for (const index of isQuiet ? [] : wanted) {
        while (!isDrawn(index)) {
          const before = proof.drawn.size;
          const sample = await sampler.toward(index);
          if (!sample || !add(columns, sample) || proof.drawn.size === before) return undefined;
        }
        // The rows on the way may have settled what a later record was wanted for.
        if (list.length < SURVEYED_OFTEN) break;
      }
      if (proof.drawn.size === size) return undefined;
    }
  }
}
