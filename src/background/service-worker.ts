// Chrome may stop this at any moment, and starts it for an event only if the listener is added at once.
import browser from 'webextension-polyfill';
import { dispatch, isEnvelope } from '../protocol/rpc.ts';
import { RECORDER_CALLS } from '../protocol/calls/recorder.ts';
import { checked } from '../protocol/calls/table.ts';
import { attempt, unwrap } from '../model/result.ts';
import { sweepRestore } from '../store/backup/journal.ts';
import { emit } from '../store/events.ts';
import { findInterrupted } from '../store/runs/crawls.ts';
import { sweepReceipts } from '../store/receipts.ts';
import { readRecording } from '../store/session.ts';
import { sweepSnapshots } from '../store/snapshots.ts';
import { keptAwake } from './awake.ts';
import { syncBridge, wakeBridge } from './clients/bridge.ts';
import { resumeCommands } from './jobs/commands.ts';
import { browserHandlers } from './jobs/browser-calls.ts';
import { OFFSCREEN_PAGE } from './engine.ts';
import { answerPanel, recorderHandlers } from './router.ts';
import { captureIfRecording, followTabs } from './jobs/recording.ts';
import { startSchedules } from './schedules/schedules.ts';
import { captureByShortcut } from './jobs/shortcut.ts';
import { sweepUnsavedDefinitions } from '../store/definitions/deletion.ts';

const DAY_MS = 86_400_000;

browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) => {
  if (sender.id !== browser.runtime.id) return undefined;
  // A content script's `url` is its page's, so only the extension's own pages pass for the panel.
  if (isEnvelope(message, 'panel') && sender.url?.startsWith(browser.runtime.getURL('')))
    return answerPanel(message);
  if (isEnvelope(message, 'browser') && sender.url === browser.runtime.getURL(OFFSCREEN_PAGE))
    return keptAwake(async () => unwrap(await dispatch(browserHandlers, message, sender)));
  if (isEnvelope(message, 'bridge') && sender.url === browser.runtime.getURL(OFFSCREEN_PAGE))
    wakeBridge(message.request);
  if (isEnvelope(message, 'recorder') && sender.tab)
    return keptAwake(async () =>
      unwrap(await dispatch(recorderHandlers, checked(RECORDER_CALLS, message), sender)),
    );
  return undefined;
});

/** Chrome gives access to the tab with the gesture, and opens the panel only if nothing is awaited first. */
function onGesture({ id: tabId, windowId }: browser.Tabs.Tab): void {
  void attempt(() => chrome.sidePanel.open({ windowId: windowId! }));
  emit({ topic: 'access', tabId: tabId! });
  void keptAwake(() => captureIfRecording(tabId));
}

browser.action.onClicked.addListener(onGesture);

browser.commands.onCommand.addListener((name, tab) => {
  if (name !== 'capture' || tab?.id === undefined) return;
  onGesture(tab);
  void keptAwake(async () => (await readRecording())?.tabId === tab.id || captureByShortcut(tab.id!));
});

browser.runtime.onStartup.addListener(() => {
  void keptAwake(() =>
    Promise.all([
      sweepRestore(),
      sweepUnsavedDefinitions(),
      sweepReceipts(Date.now() - 7 * DAY_MS),
      sweepSnapshots(Date.now() - DAY_MS),
    ]),
  );
});

// A page that has taken over its content script must not read or change the definitions.
void chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });

followTabs(true);
void readRecording().then((recording) => recording ?? followTabs(false));
void keptAwake(resumeCommands);
startSchedules();
void keptAwake(findInterrupted);
void attempt(syncBridge);
