import { useEffect, useRef, useState } from 'preact/hooks';
import type browser from 'webextension-polyfill';
import { PICKER_KEYS, type ForwardedKey, type PickerEvent } from '../../../protocol/picker.ts';
import { connectTo } from '../connect.ts';

/** `ready` comes first, once the picker is in the page. */
export type PickingEvent = Extract<PickerEvent, { type: 'click' }> | { type: 'undo' } | { type: 'ready' };

export interface PickerState {
  ready: boolean;
  error?: unknown;
  /** For the panel's own buttons, which take their turn with the clicks in the page. */
  send(this: void, event: PickingEvent | { type: 'leave' }): void;
}

const CLOSED_FRAME =
  'That part comes from another site, which Factpin may not read. Open it in a tab of its own.';

/** Keeps the picker in the tab while the caller is shown. Its events are handled one after the other. */
export function usePicker(
  tabId: number,
  handle: (event: PickingEvent) => Promise<void>,
  onLeave: () => void,
): PickerState {
  const [ready, setReady] = useState(false);
  const [error, setError] = useState<unknown>();
  const latest = useRef({ handle, onLeave });
  latest.current = { handle, onLeave };
  const turn = useRef(Promise.resolve());
  const isOver = useRef(false);
  const ownTabId = useRef(tabId).current;

  function send(event: PickerEvent | PickingEvent): void {
    const step = async (): Promise<void> => {
      if (isOver.current) return;
      if (event.type === 'leave') {
        isOver.current = true;
        return latest.current.onLeave();
      }
      if (event.type === 'closed_frame') throw new Error(CLOSED_FRAME);
      await latest.current.handle(event as PickingEvent);
      setError(undefined);
      setReady(true);
    };
    turn.current = turn.current.then(step).catch(setError);
  }

  useEffect(() => {
    if (tabId !== ownTabId) send({ type: 'leave' });
  }, [tabId]);
  useEffect(() => {
    let port: browser.Runtime.Port | undefined;
    // The focus is in the panel until the page is first clicked.
    function onKey({ key, ctrlKey, metaKey, target }: KeyboardEvent): void {
      const usesKey = (target as Element).closest(key === 'Enter' ? 'button, .preview' : '.preview');
      if (key === 'Escape') send({ type: 'leave' });
      else if (key === 'z' && (ctrlKey || metaKey)) send({ type: 'undo' });
      else if (PICKER_KEYS.includes(key) && !usesKey) port?.postMessage({ key } satisfies ForwardedKey);
    }
    async function connect(): Promise<void> {
      port = await connectTo<PickerEvent>('picker', tabId, send, () => send({ type: 'leave' }));
      if (isOver.current) port.disconnect();
      else send({ type: 'ready' });
    }
    connect().catch(setError);
    addEventListener('keydown', onKey);
    return () => {
      isOver.current = true;
      removeEventListener('keydown', onKey);
      port?.disconnect();
    };
  }, []);
  return { ready, error, send };
}
