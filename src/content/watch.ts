/**
 * Tells when the page has settled: it is loaded, the probe reports no open request or timer, nothing says that
 * it is busy, and its content has kept still for a moment.
 */
import { pause, type RequestOf } from '../protocol/rpc.ts';
import {
  PROBE_EVENTS,
  type Effect,
  type PageActivity,
  type PageCalls,
  type Turned,
} from '../protocol/page.ts';
import {
  attribute,
  checkVisibility,
  isConnected,
  nodeType,
  parentNode,
  readyState,
  textContent,
  windowOf,
} from './dom.ts';
import { nextTask } from './next-frame.ts';
import { rememberSecret } from './snapshot/secrets.ts';
import type { Root } from './snapshot/walk.ts';

const CHECK_MS = 25;
/** How long a list is watched frame by frame after a click, before the slower wait takes over. */
const REDRAW_MS = 1500;
/** How long an action that has changed nothing is given to do so. */
const EFFECT_MS = 5000;
/** An element whose attributes change more often than this between two readings is being animated. */
const ANIMATED_AFTER = 8;
/** An element whose content is swapped for as much again more often than this, with no action between, is a clock. */
const TICKING_AFTER = 3;
/** In characters. */
const LONGEST_CLOCK = 80;

let roots: Root[] = [document];
let watcher: Watcher | undefined;

const saysBusy = (root: Root): boolean =>
  [...root.querySelectorAll('[aria-busy=true]')].some((element) => checkVisibility(element));

/** Has the probe run the callbacks that Chrome is holding back. */
function tick(): void {
  for (const root of roots)
    if (nodeType(root) === Node.DOCUMENT_NODE)
      windowOf(root as Document)?.dispatchEvent(new Event(PROBE_EVENTS.tick));
}

const probeAgrees = (type: string): boolean => !dispatchEvent(new Event(type, { cancelable: true }));

export const isProbed = (): boolean => roots.length === 1 && !window.length && probeAgrees(PROBE_EVENTS.ping);

/** A hidden tab draws no frames, and has one timer a second. Messages are not held back. */
async function nextFrame(): Promise<unknown> {
  if (!document.hidden) return Promise.race([new Promise(requestAnimationFrame), pause(60).then(tick)]);
  tick();
  for (const end = performance.now() + 16; performance.now() < end;) await nextTask();
  return undefined;
}

function looksBusy(root: Root): boolean {
  const isEnding = (animation: Animation): boolean =>
    animation.playState === 'running' &&
    animation.timeline instanceof DocumentTimeline &&
    Number(animation.effect?.getComputedTiming().endTime) <= 1000;
  return saysBusy(root) || root.getAnimations().some(isEnding);
}

/** What has come of the latest action. */
interface ActionEffect {
  at: number;
  /** It should change the page, and has not yet. */
  isOwed: boolean;
  /** Long timers and socket messages that are still open. */
  expected: number;
  /** A request or a short timer has ended. */
  answered: boolean;
  /** The page changed after that, and so has most likely drawn the answer. */
  drawn: boolean;
}

class Watcher {
  readonly #ending = new AbortController();
  readonly #observer = new MutationObserver((records) => records.forEach((each) => this.#note(each)));
  #attributeChanges = new WeakMap<Node, number>();
  #openWork = 0;
  #swaps = new WeakMap<Node, { count: number; length: number }>();
  #lastWork = 0;
  #lastChange = performance.now();
  #changes = 0;
  #changed = true;
  #action: ActionEffect | undefined;

  // A listener or an observer that is added twice is there once.
  readonly #onProbe = ({ type }: Event): void => {
    this.#openWork = Math.max(0, this.#openWork + (type === PROBE_EVENTS.started ? 1 : -1));
    this.#lastWork = performance.now();
    if (this.#action && type === PROBE_EVENTS.ended) this.#action.answered = true;
  };
  readonly #onExpectation = ({ type }: Event): void => {
    const action = this.#action;
    if (action) action.expected = Math.max(0, action.expected + (type === PROBE_EVENTS.expected ? 1 : -1));
  };

  constructor() {
    const { signal } = this.#ending;
    addEventListener('pagehide', ({ isTrusted }) => isTrusted && stopWatching(), { signal });
    this.#cover();
    dispatchEvent(new Event(PROBE_EVENTS.watching));
  }

  noteReading(): void {
    this.#changed = false;
    this.#attributeChanges = new WeakMap();
    this.#cover();
  }

  async settle({
    quietMs: fullMs,
    idleMs,
    waitedMs,
    timeoutMs,
    ignoresWork,
  }: RequestOf<PageCalls, 'settle'>): Promise<PageActivity> {
    const start = performance.now();
    for (;;) {
      if (document.hidden) await Promise.resolve(tick());
      else await (fullMs < 100 ? nextFrame() : pause(CHECK_MS).then(tick));
      const now = performance.now();
      if (this.#openWork > 0 || readyState(document) !== 'complete') this.#lastWork = now;
      const isEarly = idleMs !== undefined && probeAgrees(PROBE_EVENTS.idle);
      const quietMs = isEarly ? idleMs : fullMs;
      const stillMs = now - this.#lastChange;
      // What was done to the page just before this call has had no time to show.
      const isStill =
        stillMs >= quietMs &&
        waitedMs + now - start >= Math.min(quietMs, timeoutMs) &&
        !roots.some(looksBusy);
      const isWorking = now - this.#lastWork < quietMs;
      if ((isStill && (ignoresWork || !isWorking)) || now - start >= timeoutMs || document.hidden)
        return { isWorking, isStill, stillMs, isEarly };
    }
  }

  /** Called just before a click. It ends one quiet frame after the list shows other text. */
  async awaitRedraw(list: Node | undefined): Promise<Turned> {
    // The page may replace the list's element, so those around it are kept too.
    const around: Node[] = [];
    for (let node: Node | null | undefined = list; node; node = parentNode(node)) around.push(node);
    const before = list && textContent(list);
    const leaving = new AbortController();
    addEventListener('beforeunload', () => leaving.abort(), { signal: leaving.signal });
    const deadline = performance.now() + REDRAW_MS;
    // What the click draws at once has been noted by the next task, so the first frame can be the quiet one.
    await nextTask();
    for (let changes = this.#changes; list && performance.now() < deadline;) {
      await nextFrame();
      if (leaving.signal.aborted) return 'left';
      const wasQuiet = changes === this.#changes;
      changes = this.#changes;
      if (!wasQuiet || this.#openWork > 0 || roots.some(saysBusy)) continue;
      if (textContent(around.find(isConnected) ?? list) !== before) return (leaving.abort(), 'drawn');
    }
    leaving.abort();
    return 'waiting';
  }

  noteAction(isOwed: boolean): void {
    this.#swaps = new WeakMap();
    this.#action = { at: performance.now(), isOwed, expected: 0, answered: false, drawn: false };
  }

  async awaitEffect(timeoutMs: number): Promise<Effect> {
    const [action, start] = [this.#action, performance.now()];
    if (!action) return 'prompt';
    const mayCome = (): boolean =>
      (action.expected > 0 && !action.drawn) || (action.isOwed && performance.now() - action.at < EFFECT_MS);
    const isLate = mayCome();
    while (mayCome() && performance.now() - start < timeoutMs) await pause(CHECK_MS);
    // A page that asked its site, and found nothing to redraw, is up to date.
    if (action.isOwed && !action.answered) return 'none';
    return isLate ? 'late' : 'prompt';
  }

  isBusy(): boolean {
    return this.#openWork > 0 || roots.some(looksBusy);
  }

  async awaitChange(timeoutMs: number): Promise<void> {
    const start = performance.now();
    while (!this.#changed && performance.now() - start < timeoutMs) await pause(CHECK_MS).then(tick);
  }

  end(): void {
    this.#observer.disconnect();
    this.#ending.abort();
  }

  #cover(): void {
    const changes = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
    for (const root of roots) {
      this.#observer.observe(root, changes);
      const view = nodeType(root) === Node.DOCUMENT_NODE ? windowOf(root as Document) : null;
      for (const type of [PROBE_EVENTS.started, PROBE_EVENTS.ended])
        view?.addEventListener(type, this.#onProbe, { signal: this.#ending.signal });
      for (const type of [PROBE_EVENTS.expected, PROBE_EVENTS.arrived])
        view?.addEventListener(type, this.#onExpectation, { signal: this.#ending.signal });
    }
  }

  #isTicking(target: Node): boolean {
    const swaps = this.#swaps.get(target) ?? { count: 0, length: 0 };
    this.#swaps.set(target, swaps);
    if (++swaps.count < TICKING_AFTER) return false;
    const { length } = textContent(target) ?? '';
    if (swaps.count === TICKING_AFTER) swaps.length = length;
    return swaps.count > TICKING_AFTER && length <= LONGEST_CLOCK && Math.abs(length - swaps.length) <= 3;
  }

  #note({ target, attributeName, oldValue, addedNodes, removedNodes }: MutationRecord): void {
    if (attributeName === null && addedNodes.length === removedNodes.length && this.#isTicking(target))
      return;
    if (attributeName !== null) {
      if (attributeName === 'type' && oldValue?.toLowerCase() === 'password') rememberSecret(target);
      const count = (this.#attributeChanges.get(target) ?? 0) + 1;
      this.#attributeChanges.set(target, count);
      if (count > ANIMATED_AFTER || attribute(target, attributeName) === oldValue) return;
    }
    this.#changed = true;
    this.#lastChange = performance.now();
    this.#changes++;
    if (this.#action) Object.assign(this.#action, { isOwed: false, drawn: this.#action.answered });
  }
}

/** A reading finds the shadow roots and frames, whose changes an observer of the document does not see. */
export function noteReading(found = roots): void {
  roots = found;
  watcher?.noteReading();
}

export function watch(): Watcher {
  return (watcher ??= new Watcher());
}

export function stopWatching(): void {
  watcher?.end();
  watcher = undefined;
}
