// The interface's two ways to the rest of the extension: asking the service worker, and watching the store.
import type { AnswerOf, RequestOf } from '../protocol/rpc.ts';
import type { PanelCalls } from '../protocol/calls/panel.ts';
import { callBackground } from '../protocol/panel.ts';
import { unwrap } from '../model/result.ts';
import { onEvent, type StoreEvent } from '../store/events.ts';
import { useLoaded, type Loaded } from './kit/hooks.ts';

/** Throws the problem, for a `useTask` or a `useLoaded` to hold and a `Failed` to show. */
export async function ask<Name extends keyof PanelCalls>(
  name: Name,
  request: RequestOf<PanelCalls, Name>,
): Promise<AnswerOf<PanelCalls, Name>> {
  return unwrap(await callBackground(name, request));
}

/** Stored data, read again whenever its topic changes. */
export function useStored<T>(
  topic: StoreEvent['topic'],
  read: () => Promise<T>,
  inputs: unknown[] = [],
): Loaded<T> {
  return useLoaded(read, inputs, (reload) => onEvent((change) => change.topic === topic && reload()));
}
