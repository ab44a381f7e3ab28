// Record mode in the page: says when the user has acted. Events that a script made do not count.
import type { Envelope, RequestOf } from '../../protocol/rpc.ts';
import type { RecorderCalls } from '../../protocol/page.ts';
import { attempt } from '../../model/result.ts';
import { takeSnapshot } from '../snapshot/take-snapshot.ts';
import { hearSteps } from './steps.ts';

let listening: AbortController | undefined;
/** The page may show something that no capture has seen. */
let unread = true;

function tell<Name extends keyof RecorderCalls>(name: Name, request: RequestOf<RecorderCalls, Name>): void {
  const envelope: Envelope = { channel: 'recorder', name, request };
  // Once the extension has been reloaded or removed, nobody is listening.
  if (chrome.runtime?.id) chrome.runtime.sendMessage(envelope).catch(() => undefined);
  else stopRecorder();
}

function isByUser(event: Event): boolean {
  if (event instanceof KeyboardEvent) return event.isTrusted && event.key === 'Enter';
  // A script's `click()` on a box makes a trusted `change`. A person's is heard as the click itself.
  const { type, target } = event;
  const isTicked =
    type === 'change' && target instanceof HTMLInputElement && /checkbox|radio/.test(target.type);
  return event.isTrusted && !isTicked;
}

function onLeave({ isTrusted }: Event): void {
  if (isTrusted) stopRecorder();
}

/** A quick second click would replace the rows before they were captured, so they are read ahead of it. */
function beforeAction(event: Event): void {
  if (!isByUser(event) || !unread || window !== top) return;
  unread = false;
  void attempt(() => tell('keepReading', takeSnapshot(false)));
}

function afterAction(event: Event): void {
  if (!isByUser(event)) return;
  unread = true;
  tell('userActed', {});
}

export function noteCaptured(): void {
  unread = false;
  if (listening && window === top) tell('pageRead', {});
}

export function startRecorder(): void {
  if (listening) return;
  listening = new AbortController();
  // These come first, so that what was typed is told before the rows that it brought.
  hearSteps(
    { took: (step) => tell('userStepped', step), wrote: () => tell('pageWrote', {}) },
    listening.signal,
  );
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, beforeAction, options);
  for (const type of ['click', 'change', 'keyup']) addEventListener(type, afterAction, options);
  // A search box may filter as it is typed in, and the next click must not replace those rows unread.
  addEventListener('input', () => (unread = true), options);
  // A page in the back/forward cache would not hear that the recording has ended.
  addEventListener('pagehide', onLeave, options);
}

export function stopRecorder(): void {
  listening?.abort();
  listening = undefined;
  unread = true;
}

const CONTROLS = 'a[href], button, input, select, label, summary, th, [role], [onclick], [tabindex]';

/** A click on plain text, as when the user selects some or returns to the window, changes no list. */
function onUse(event: Event): void {
  const [target] = event.composedPath();
  if (!isByUser(event) || !(target instanceof Element)) return;
  const control = target.closest(CONTROLS);
  const isControl =
    !!control && !control.matches('[role=main], [role=grid], [role=gridcell], [role=row], main, body');
  if (event.type !== 'click' || isControl || getComputedStyle(target).cursor === 'pointer')
    tell('userInterfered', {});
}

/** While a job pages through a list, tells when the user does something that may change it. */
export function watchForUser(on: boolean): void {
  for (const type of ['click', 'input', 'keydown'])
    (on ? addEventListener : removeEventListener)(type, onUse, {
      capture: true,
      passive: true,
    } as AddEventListenerOptions);
}
