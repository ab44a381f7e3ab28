// Whoever writes says so, and every page of the extension hears it. Nobody polls.

export type StoreEvent =
  | { topic: 'definitions' }
  | { topic: 'apps' }
  | { topic: 'drafts' }
  /** A run was made, added to or deleted. */
  | { topic: 'runs'; runId: string }
  | { topic: 'recording' }
  | { topic: 'settings' }
  | { topic: 'schedules' }
  | { topic: 'activity'; tabId: number }
  /** The toolbar button or the shortcut gave access to a tab. */
  | { topic: 'access'; tabId: number };

const CHANNEL = 'factpin-changes';

export function emit(change: StoreEvent): void {
  // A channel does not hear itself, and listeners in the writer's own page must.
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(change);
  channel.close();
}

/** Returns the function that stops listening. */
export function onEvent(listener: (change: StoreEvent) => void): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = (event: MessageEvent<StoreEvent>) => listener(event.data);
  return () => channel.close();
}
