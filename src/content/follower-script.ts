// Tells an open suggestion or editor that the page shows something new. It only listens.
import type { EarlierPage } from '../protocol/page.ts';
import { PORTS, type FollowerEvent } from '../protocol/picker.ts';
import { matches } from './dom.ts';
import { onSession } from './ports.ts';
import { isSweeping } from './snapshot/live-nodes.ts';
import { Walk } from './snapshot/walk.ts';

/** Changes count for this long after the user did something. A ticker must not keep the panel busy for ever. */
const ATTENTIVE_MS = 15_000;
const QUIET_MS = 200;
const LONGEST_WAIT_MS = 1500;
const CONTROLS = 'a, button, summary, input[type=button], input[type=submit], [role=button], [role=tab]';

onSession(PORTS.follower, (port, signal) => {
  let attentiveUntil = Date.now() + ATTENTIVE_MS;
  let before: EarlierPage | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let dueAt = Infinity;

  function changed(): void {
    if (Date.now() > attentiveUntil || isSweeping()) return;
    dueAt = Math.min(dueAt, Date.now() + LONGEST_WAIT_MS);
    clearTimeout(timer);
    timer = setTimeout(tell, Math.min(QUIET_MS, dueAt - Date.now()));
  }

  function tell(): void {
    dueAt = Infinity;
    port.postMessage({ before } satisfies FollowerEvent);
  }

  const observer = new MutationObserver(changed);
  const observe = (root: Node): void =>
    observer.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ['class', 'hidden', 'open'],
    });

  /** The control is named from the page as it was, since a click often changes or removes it. */
  function noteClick(event: Event): void {
    const control = event.composedPath().find((each) => each instanceof Element && matches(each, CONTROLS));
    before = undefined;
    if (!control) return;
    const { snapshot, live, roots } = new Walk();
    const position = live.indexOf(control as Element);
    if (position >= 0) before = { json: JSON.stringify(snapshot), position };
    roots.forEach(observe);
    changed();
  }

  function onUser(event: Event): void {
    if (!event.isTrusted) return;
    attentiveUntil = Date.now() + ATTENTIVE_MS;
    if (event.type === 'click') noteClick(event);
    // What comes after a filled-in field is not the click's doing alone.
    else if (event.type === 'change') before = undefined;
  }

  observe(document);
  for (const type of ['click', 'change', 'keyup', 'wheel'])
    addEventListener(type, onUser, { capture: true, passive: true, signal });
  // A frame that loads late changes no node of this document.
  document.addEventListener('load', ({ target }) => target instanceof HTMLIFrameElement && changed(), {
    capture: true,
    signal,
  });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    clearTimeout(timer);
  });
});
