// Each write emits an event that every page of the extension receives, so none has to poll.

export type StoreEvent =
  | { topic: 'definitions' }
  | { topic: 'apps' }
  | { topic: 'drafts' }
  /** A run was made, added to or deleted. */
  | { topic: 'runs'; runId: string }
  /** How many files of a run are done, and the user's wish to stop it. */
  | { topic: 'files'; runId: string; done: number }
  | { topic: 'stopFiles'; runId: string }
  /** The text of a page of the file that is being opened is about to be recognised. */
  | { topic: 'recognition'; url: string; page: number; pages: number }
  | { topic: 'stopRecognition'; url: string }
  | { topic: 'recording' }
  | { topic: 'settings' }
  | { topic: 'schedules' }
  | { topic: 'activity'; tabId: number }
  /** The toolbar button or the shortcut gave access to a tab. */
  | { topic: 'access'; tabId: number };

interface Channel<Message> {
  emit(this: void, message: Message): void;
  /** Returns the function that stops listening. */
  listen(this: void, listener: (message: Message) => void): () => void;
}

export function channelOf<Message>(name: string): Channel<Message> {
  return {
    emit(message) {
      // A BroadcastChannel does not receive its own messages, but listeners in the writer's page need them.
      const channel = new BroadcastChannel(name);
      channel.postMessage(message);
      channel.close();
    },
    listen(listener) {
      const channel = new BroadcastChannel(name);
      channel.onmessage = (event: MessageEvent<Message>) => listener(event.data);
      return () => channel.close();
    },
  };
}

export const { emit, listen: onEvent } = channelOf<StoreEvent>('factpin-changes');
