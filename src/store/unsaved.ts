/**
 * Snapshots that no run cites yet: pages that the panel made a suggestion for, and files that were only opened. They
 * are not stored. The offscreen document holds them, since it outlives the Workers and the service worker, and every
 * part of the extension asks it for them.
 */

export interface Unsaved {
  json: Blob;
  /** The PDF that it was read from. */
  original?: Blob;
}

/** Each request is answered on the channel that `reply` names. */
type Request = { keep: [string, Unsaved] } | { read: string } | { forget: string[] | 'all' };

/** The name of the channel, and of the lock that shows that somebody answers on it. */
const NAME = 'factpin-unsaved';
/** Past this, those that were used longest ago are forgotten. It is room for a folder of statements. */
const MAX_BYTES = 400_000_000;

const sizeOf = ({ json, original }: Unsaved): number => json.size + (original?.size ?? 0);

/** Called once, by the offscreen document. */
export function holdUnsaved(): void {
  // In the order of their last use.
  const held = new Map<string, Unsaved>();
  let bytes = 0;

  function forget(hash: string): Unsaved | undefined {
    const known = held.get(hash);
    if (held.delete(hash)) bytes -= sizeOf(known!);
    return known;
  }

  function keep(hash: string, unsaved: Unsaved): void {
    forget(hash);
    for (const oldest of held.keys()) {
      if (bytes + sizeOf(unsaved) <= MAX_BYTES) break;
      forget(oldest);
    }
    held.set(hash, unsaved);
    bytes += sizeOf(unsaved);
  }

  function answer(request: Request): Unsaved | undefined {
    if ('read' in request) {
      const known = held.get(request.read);
      if (known) keep(request.read, known);
      return known;
    }
    if ('keep' in request) keep(...request.keep);
    else for (const hash of request.forget === 'all' ? held.keys() : request.forget) forget(hash);
    return undefined;
  }

  new BroadcastChannel(NAME).onmessage = ({ data }: MessageEvent<Request & { reply: string }>) => {
    const channel = new BroadcastChannel(data.reply);
    channel.postMessage(answer(data) ?? null);
    channel.close();
  };
  void navigator.locks.request(NAME, () => new Promise(() => {}));
}

async function ask(request: Request): Promise<Unsaved | undefined> {
  const reply = crypto.randomUUID();
  const [requests, replies] = [new BroadcastChannel(NAME), new BroadcastChannel(reply)];
  const done = new AbortController();
  try {
    return await new Promise((resolve) => {
      replies.onmessage = ({ data }: MessageEvent<Unsaved | null>) => resolve(data ?? undefined);
      // The lock is free only if there is no offscreen document, and then nothing is held.
      navigator.locks
        .request(NAME, { mode: 'shared', signal: done.signal }, () => resolve(undefined))
        .catch(() => {});
      requests.postMessage({ ...request, reply });
    });
  } finally {
    done.abort();
    requests.close();
    replies.close();
  }
}

export async function keepUnsaved(hash: string, unsaved: Unsaved): Promise<void> {
  await ask({ keep: [hash, unsaved] });
}

export function readUnsaved(hash: string): Promise<Unsaved | undefined> {
  return ask({ read: hash });
}

export async function forgetUnsaved(hashes: string[] | 'all'): Promise<void> {
  await ask({ forget: hashes });
}
