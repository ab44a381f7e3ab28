// Injected when a tab is first asked for something. It does nothing but answer the service worker.
import { dispatch, isEnvelope, type Handlers } from '../protocol/rpc.ts';
import type { PageCalls } from '../protocol/page.ts';
import { apply, shouldChangePage } from './actions/actions.ts';
import { hearAnswers, noteStep } from './http-status.ts';
import { framePath } from './snapshot/frames.ts';
import { releaseNodes } from './snapshot/live-nodes.ts';
import { forgetReadRows, noteReadRows } from './snapshot/read-rows.ts';
import { clearHighlight, highlight } from './highlight.ts';
import { documentId, heldNode, takeSnapshot } from './snapshot/take-snapshot.ts';
import { noteCaptured, startRecorder, stopRecorder, watchForUser } from './actions/recorder.ts';
import { awaitVisible, scrollList, setList } from './actions/scrolling.ts';
import { sweepGrid, sweptSnapshot } from './sweep/sweeping.ts';
import { isProbed, stopWatching, watch } from './watch.ts';

const steps = new Set<string>();

const handlers: Handlers<PageCalls> = {
  describe: () => ({
    documentId,
    url: location.href,
    address: framePath(window),
    steps: [...steps],
    used: steps.size > 0 || navigator.userActivation.hasBeenActive,
  }),
  read({ hold, swept, isAbridged, isAhead }) {
    if (hold && !isAbridged) forgetReadRows();
    if (!hold && !isAhead) noteCaptured();
    return sweptSnapshot(swept) ?? takeSnapshot(hold, { isAbridged, isAhead });
  },
  act({ step, reading, position, action }) {
    if (steps.has(step)) return true;
    const element = heldNode(reading, position);
    if (!element) return false;
    releaseNodes();
    noteStep();
    watch().noteAction(shouldChangePage(element as Element, action));
    apply(element as Element, action);
    steps.add(step);
    return true;
  },
  watch({ on }) {
    hearAnswers(on);
    if (on) watch();
    else stopWatching();
    if (!on) watchForUser(false);
    if (!on) forgetReadRows();
    return { isProbed: on && isProbed() };
  },
  async turnPage({ step, snapshot, target, list, option, stored = [] }) {
    if (steps.has(step)) return 'waiting';
    const [control, rows] = [target, list ?? -1].map((position) => heldNode(snapshot, position));
    if (!control) return 'missed';
    noteReadRows(stored.flatMap((position) => heldNode(snapshot, position) ?? []));
    releaseNodes();
    noteStep();
    watchForUser(true);
    watch().noteAction(true);
    const redrawn = watch().awaitRedraw(rows);
    apply(control as Element, {
      selector: '',
      ...(option === undefined ? { type: 'click' } : { type: 'select', value: option }),
    });
    steps.add(step);
    return redrawn;
  },
  settle: (request) => watch().settle(request),
  awaitEffect: ({ timeoutMs }) => watch().awaitEffect(timeoutMs),
  awaitChange: ({ timeoutMs }) => watch().awaitChange(timeoutMs),
  highlight({ reading, marks }) {
    const live = marks.flatMap(({ position, span, text }) => {
      const node = heldNode(reading, position);
      return node && (!span || (node as Text).data === text) ? { node, span } : [];
    });
    releaseNodes();
    if (live.length === marks.length) highlight(live);
    return live.length === marks.length;
  },
  release() {
    clearHighlight();
    releaseNodes();
  },
  record: ({ on }) => (on ? startRecorder() : stopRecorder()),
  scroll({ step, list, rewind, stored = [] }) {
    noteReadRows(stored.flatMap((position) => heldNode(list.snapshot, position) ?? []));
    const element = heldNode(list.snapshot, list.position);
    if (element) setList(element as Element);
    releaseNodes();
    noteStep();
    watchForUser(true);
    return scrollList(step, rewind);
  },
  sweep(request) {
    if (request.rows) noteStep();
    if (request.watchesUser) watchForUser(true);
    return sweepGrid(request);
  },
  awaitVisible: ({ timeoutMs }) => awaitVisible(timeoutMs),
};

// Each injection runs this file again. A symbol, because an element's id would shadow a name on `window`.
const INSTANCE = Symbol.for('factpin');
const world = globalThis as { [INSTANCE]?: typeof chrome.runtime };

// An instance from before the extension was reloaded has lost its id.
if (!world[INSTANCE]?.id) {
  const runtime = (world[INSTANCE] = chrome.runtime);
  runtime.onMessage.addListener((message: unknown, sender: chrome.runtime.MessageSender) =>
    sender.id === runtime.id && !sender.tab && isEnvelope(message, 'page')
      ? dispatch(handlers, message, sender)
      : undefined,
  );
}
