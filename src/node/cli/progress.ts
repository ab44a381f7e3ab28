// What a long run shows on a terminal, and how the user ends it.
import type { Progress } from '../../engine/job/job.ts';

const CLEAR_LINE = '\r\u001b[K';

/** Replaces the status line; an empty text clears it. A log or a pipe gets none. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + text);
}

export function showProgress({ pages, waiting, rows, failures, input }: Progress): void {
  const place = input ? `Input ${input.number} of ${input.of}: ` : '';
  showStatus(`${place}${rows} records from ${pages} pages, ${waiting} waiting, ${failures} failed`);
}

/** The first Ctrl-C aborts the signal, so that what was gathered is kept. A second one ends the process. */
export function interruption(): AbortSignal {
  const interrupt = new AbortController();
  const stop = (): void => {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    interrupt.abort();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return interrupt.signal;
}
