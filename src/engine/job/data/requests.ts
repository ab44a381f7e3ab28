// The requests that a page has made, their answers, and further GETs of their kind.
import type { PageData, PageRequest } from '../host.ts';
import { endpointOf, isWorthReading } from './likely.ts';
import { responseOf, type Response } from './records.ts';

const MAX_LATER = 3;

export class Requests {
  /** The oldest first. */
  all: PageRequest[] = [];
  timeZone: string | undefined;
  /** The site has turned a repeat down, as it does one that lacks the page's authorisation. */
  wasRefused = false;
  readonly #responses = new Map<string, Response | undefined>();

  /** `pace` is awaited before each request that the page has not made itself. */
  constructor(
    private readonly data: PageData,
    private readonly pace: (url: string) => Promise<void>,
  ) {}

  async refresh(): Promise<this> {
    const { requests, timeZone } = await this.data.requests();
    // A request that was not watched is of the same kind as those to its endpoint that were.
    const methods = new Map(
      requests.flatMap(({ url, method }) => (method ? [[endpointOf(url), method]] : [])),
    );
    const mayBeRead = ({ url, id }: PageRequest): boolean =>
      id !== undefined || (methods.get(endpointOf(url)) ?? 'GET') === 'GET';
    this.all = requests.filter((each) => isWorthReading(each) && mayBeRead(each));
    [this.timeZone, this.wasRefused] = [timeZone, false];
    return this;
  }

  /** The addresses of the latest other GETs to the same endpoint. */
  laterThan({ url: first }: PageRequest): string[] {
    const others = this.all.filter(
      ({ url, method = 'GET' }) => url !== first && method === 'GET' && endpointOf(url) === endpointOf(first),
    );
    return [...new Set(others.map(({ url }) => url).reverse())].slice(0, MAX_LATER);
  }

  /** The answer that the page got. Nothing, if it cannot be had again as it was. */
  async answerTo(request: PageRequest): Promise<Response | undefined> {
    const key = `${request.id} ${request.url}`;
    if (this.#responses.has(key)) return this.#responses.get(key);
    const answer = await this.data.read(request);
    this.wasRefused ||= answer === 'refused';
    if (answer === 'refused') return undefined;
    return this.#responses.set(key, answer && responseOf(request.url, answer.text)).get(key);
  }

  /** A GET as the page would send it. */
  async get(url: string): Promise<Response | undefined> {
    const made = this.all.findLast((each) => each.url === url && each.method === 'GET');
    if (!made) await this.pace(url);
    const answer = await this.data.read(made ?? { url });
    return typeof answer === 'object' ? responseOf(url, answer.text) : undefined;
  }
}
