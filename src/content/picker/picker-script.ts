// Injected into every frame when picking starts; see protocol/picker.ts.
import browser from 'webextension-polyfill';
import { dispatch, isEnvelope, type Handlers } from '../../protocol/rpc.ts';
import { PORTS, type ForwardedKey, type PickerCalls } from '../../protocol/picker.ts';
import { isHtml } from '../snapshot/frames.ts';
import { heldNodes, releaseNodes } from '../snapshot/live-nodes.ts';
import { onSession } from '../ports.ts';
import { Picker } from './picker.ts';

onSession(PORTS.picker, (port, signal) => {
  // A frame of its parent's origin is read with its parent, and so is picked from there.
  if (frameElement || !isHtml(document)) return;
  const picker = new Picker((event) => port.postMessage(event), signal);
  const handlers: Handlers<PickerCalls> = {
    positions({ reading, marks }) {
      const live = heldNodes(reading);
      return marks
        .map((mark): [string, number] => [mark, live.indexOf(picker.marks.get(mark)!)])
        .filter(([, position]) => position >= 0);
    },
    outline: ({ reading, ...positions }) => picker.outline(heldNodes(reading), positions),
  };
  const answer = (message: unknown, sender: browser.Runtime.MessageSender) =>
    sender.id === browser.runtime.id && !sender.tab && isEnvelope(message, 'picker')
      ? dispatch(handlers, message, sender)
      : undefined;
  browser.runtime.onMessage.addListener(answer);
  port.onMessage.addListener((message) => picker.press((message as ForwardedKey).key));
  signal.addEventListener('abort', () => {
    browser.runtime.onMessage.removeListener(answer);
    releaseNodes();
  });
});
