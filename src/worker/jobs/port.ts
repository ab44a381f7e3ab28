// A job Worker's way out: to the service worker for the browser's work, and to its document for a time limit.
import { unwrap } from '../../model/result.ts';
import { JobPort, type BrowserCalls, type JobCalls, type JobMessage } from '../../protocol/job.ts';
import { dispatch, type AnswerOf, type Handlers, type RequestOf } from '../../protocol/rpc.ts';

let port: JobPort;
let limits = 0;
const post = (message: JobMessage): void => postMessage(message);

export function serve(handlers: Handlers<JobCalls>): void {
  port = new JobPort(post, (envelope) => dispatch(handlers, envelope, null));
  addEventListener('message', ({ data }: MessageEvent<JobMessage | null>) => data?.job && port.receive(data));
}

export async function callBrowser<Name extends keyof BrowserCalls>(
  name: Name,
  request: RequestOf<BrowserCalls, Name>,
): Promise<AnswerOf<BrowserCalls, Name>> {
  return unwrap(await port.call({ channel: 'browser', name, request })) as AnswerOf<BrowserCalls, Name>;
}

/** This Worker is ended unless the returned function is called within `limitMs`. */
export function startLimit(limitMs: number): () => void {
  const id = limits++;
  post({ job: 'limit', id, limitMs });
  return () => post({ job: 'limit', id });
}
