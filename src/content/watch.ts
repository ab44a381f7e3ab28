/**
 * Tells when the page has settled: it is loaded, the probe reports no open request or timer, nothing says that
 * it is busy, and its content has kept still for a moment.
 */
import { pause } from '../protocol/rpc.ts';
import { PROBE_EVENTS, type SettleState, type Effect } from '../protocol/page.ts';
import { attribute, checkVisibility, nodeType, readyState, windowOf } from './dom.ts';
import { rememberSecret } from './snapshot/secrets.ts';
import type { Root } from './snapshot/walk.ts';

const QUIET_MS = 300;
const CHECK_MS = 50;
/** How long a page may go on changing, with nothing to wait for, before we stop expecting an end. */
const RESTLESS_MS = 5000;
/** How long an action that has changed nothing is given to do so. */
const EFFECT_MS = 5000;
/** An element whose attributes change more often than this between two readings is being animated. */
const ANIMATED_AFTER = 8;

let roots: Root[] = [document];
let watcher: Watcher | undefined;

function looksBusy(root: Root): boolean {
  const isEnding = (animation: Animation): boolean =>
    animation.playState === 'running' &&
    animation.timeline instanceof DocumentTimeline &&
    Number(animation.effect?.getComputedTiming().endTime) <= 1000;
  const marked = [...root.querySelectorAll('[aria-busy=true]')];
  return marked.some((element) => checkVisibility(element)) || root.getAnimations().some(isEnding);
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
  #lastEvent = 0;
  #changed = true;
  #action: ActionEffect | undefined;

  // A listener or an observer that is added twice is there once.
  readonly #onProbe = ({ type }: Event): void => {
    this.#openWork = Math.max(0, this.#openWork + (type === PROBE_EVENTS.started ? 1 : -1));
    this.#lastEvent = performance.now();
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
  }

  noteReading(): void {
    this.#changed = false;
    this.#attributeChanges = new WeakMap();
    this.#cover();
  }

  async settle(timeoutMs: number): Promise<SettleState> {
    const start = performance.now();
    let lastLoading = start;
    for (;;) {
      await pause(CHECK_MS);
      const now = performance.now();
      const loading = this.#openWork > 0 || readyState(document) !== 'complete';
      if (loading) lastLoading = now;
      const quiet = now - Math.max(lastLoading, this.#lastEvent) >= QUIET_MS;
      if (quiet && !roots.some(looksBusy)) return 'settled';
      if (now - start >= timeoutMs || now - lastLoading >= RESTLESS_MS)
        return loading ? 'loading' : 'changing';
    }
  }

  noteAction(isOwed: boolean): void {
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
    while (!this.#changed && performance.now() - start < timeoutMs) await pause(CHECK_MS);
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

  #note({ target, attributeName, oldValue }: MutationRecord): void {
    if (attributeName !== null) {
      if (attributeName === 'type' && oldValue?.toLowerCase() === 'password') rememberSecret(target);
      const count = (this.#attributeChanges.get(target) ?? 0) + 1;
      this.#attributeChanges.set(target, count);
      if (count > ANIMATED_AFTER || attribute(target, attributeName) === oldValue) return;
    }
    this.#changed = true;
    this.#lastEvent = performance.now();
    if (this.#action) Object.assign(this.#action, { isOwed: false, drawn: this.#action.answered });
  }
}

/** A reading finds the shadow roots and frames, whose changes an observer of the document does not see. */
export function noteReading(found: Root[]): void {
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
